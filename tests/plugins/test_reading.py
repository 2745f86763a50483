import attrs
import pytest

from backtrack import OptionError, Problem
from backtrack.plugins import reading

TEXT = "café · 1\n×\n"


@attrs.define
class Echo(Problem):
    text: str
    file: int = 0

    @classmethod
    def parse(cls, text, **parameters):
        if "bad" in text:
            raise ValueError("line 1: bad")
        return [cls(text, **parameters)] if text else []


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_a_file_gives_the_same_text_however_it_was_saved(tmp_path, encoding, newline):
    (tmp_path / "file").write_text(TEXT, encoding=encoding, newline=newline)
    assert reading.read(Echo, tmp_path / "file", file=1) == [Echo(TEXT, 1)]


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"bad", "line 1: bad"), (b"", "no problem"), (b"PK\3\4\0\0", "not plain text"), (b"1" * 101, "limit")],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, monkeypatch, data, said):
    monkeypatch.setattr(reading, "LARGEST", 100)
    (tmp_path / "puzzle.txt").write_bytes(data)
    with pytest.raises(OptionError, match=rf"puzzle\.txt: .*{said}"):
        reading.read(Echo, tmp_path / "puzzle.txt")
