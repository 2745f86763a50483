import re
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
SCRIPTS = sorted((ROOT / "examples").glob("*.py"))
SHORTER = {"queens_lesson.py": ["0.5"]}
"""The arguments for scripts that would otherwise take long."""


@pytest.mark.parametrize("script", SCRIPTS, ids=lambda script: script.name)
def test_an_example_runs_and_prints_what_the_gallery_shows(script, tmp_path):
    command = [sys.executable, script, *SHORTER.get(script.name, ())]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stderr
    assert done.stdout or any(tmp_path.iterdir())
    for section in (ROOT / "docs" / "gallery.md").read_text(encoding="utf-8").split("\n### "):
        if f"/{script.name})" in section:
            for shown in re.findall(r"(?s)```text\n(.*?)```", section):
                assert re.search(".*".join(map(re.escape, shown.split("..."))), done.stdout, re.DOTALL), done.stdout
