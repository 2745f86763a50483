import json
import sys
import textwrap
from typing import NamedTuple

import pytest

from backtrack.cli import main


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    @property
    def records(self):
        return [json.loads(line, parse_constant=pytest.fail) for line in self.out.splitlines()]


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    """Run a command line in an empty folder. The first argument is split at spaces."""
    monkeypatch.chdir(tmp_path)

    def run(line, *words):
        status = main([*line.split(), *words])
        return Outcome(status, *capsys.readouterr())

    digits = sys.get_int_max_str_digits()
    yield run
    sys.set_int_max_str_digits(digits)


@pytest.fixture
def plugin(tmp_path):
    """Write my.py with a class Mine: two levels of two values, and the given further members."""

    def write(members="", head=""):
        (tmp_path / "my.py").write_text(
            f"import attrs\nimport backtrack\n{head}\n\n@attrs.define\nclass Mine(backtrack.Problem):\n"
            "    depth: int = 2\n\n    def domain(self, x):\n        return range(2)\n\n"
            + textwrap.indent(textwrap.dedent(members), "    "),
            encoding="utf-8",
        )

    return write
