import pytest

from problems.common.lines import numbered_lines


def test_lines_are_numbered_as_an_editor_numbers_them():
    text = "\ufeffa\r\n\r\nb\rc\x0cd\n\ufeffe\n\x1a"
    assert list(numbered_lines(text, 100)) == [(1, "a"), (3, "b"), (4, "c\x0cd"), (5, "e")]


def test_a_text_past_the_limit_is_refused_before_it_is_read():
    with pytest.raises(ValueError, match="has 4 characters, and the limit is 3"):
        numbered_lines("abcd", 3)
