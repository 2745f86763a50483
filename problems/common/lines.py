"""The numbered lines of a file's text."""

import io
from collections.abc import Iterator

_EXCEL_HINTS = ("sep=,", "sep=;", "sep=\t")


def numbered_lines(text: str, most_characters: int) -> Iterator[tuple[int, str]]:
    """Return each line that is not empty, without its end, and with the number that an editor shows for it."""
    if len(text) > most_characters:
        raise ValueError(f"the file has {len(text):,} characters, and the limit is {most_characters:,}")
    lines = enumerate(io.StringIO(text, newline=None), 1)
    # Files that were joined have a byte order mark in the middle, and old DOS files end with Ctrl-Z.
    stripped = ((number, raw.strip("\n\ufeff\x1a")) for number, raw in lines)
    return ((number, line) for number, line in stripped if line and not (number == 1 and line in _EXCEL_HINTS))
