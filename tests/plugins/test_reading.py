import attrs
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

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


@settings(max_examples=300)
@given(st.text("1. \n·×é€“♛│日\xa0\x1a", min_size=1), st.sampled_from(["utf-8", "utf-16-le", "utf-16-be", "utf-32-be"]))
@example("·", "utf-8")
@example("# coding: latin-1\né", "utf-8")
def test_the_look_of_a_text_never_decides_how_it_is_decoded(text, encoding):
    assert reading._text(text.encode()) == reading._text(f"\ufeff{text}".encode(encoding)) == text


@pytest.mark.parametrize("text", ["·", "€", "“x”", "a é", "Größe"])
def test_a_short_file_may_be_in_windows_1252(text):
    assert reading._text(text.encode("cp1252")) == text


@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_last_letter_of_a_long_file_may_decide(encoding):
    assert reading._text(b"1 2\n" * 3_000_000 + "€".encode(encoding))[-3:] == "2\n€"


def test_a_comment_in_another_code_page_leaves_the_rest_readable():
    assert reading._text("# für\n1 2".encode("cp437")).endswith("r\n1 2")


@pytest.mark.parametrize(
    ("data", "said"),
    [(b"bad", "line 1: bad"), (b"", "no problem"), (b"PK\3\4\0\0", "not plain text"), (b"1" * 101, "limit")],
)
def test_a_refusal_names_the_file_and_the_cause(tmp_path, monkeypatch, data, said):
    monkeypatch.setattr(reading, "LARGEST", 100)
    (tmp_path / "puzzle.txt").write_bytes(data)
    with pytest.raises(OptionError, match=rf"puzzle\.txt: .*{said}"):
        reading.read(Echo, tmp_path / "puzzle.txt")
