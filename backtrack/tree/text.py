"""A plugin's text, made fit to show."""

import re

CELL = r"\[([^\[\],]{1,5})\]"
"""One square of a board, such as `[0]`. The explorer's script reads this pattern too."""

_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def shown(value: object) -> str:
    """Return a value as text. Characters that have no shape, and that XML forbids, become escapes such as `\\x00`."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], str(value).replace("\r\n", "\n"))


def board(text: str) -> list[list[str]] | None:
    """Return the squares of a rendering made of rows such as `[ ][0][ ]`, or None if it is anything else."""
    lines = text.split("\n")
    if not all(re.fullmatch(f"(?:{CELL})+", line) for line in lines):
        return None
    rows = [[square.strip() for square in re.findall(CELL, line)] for line in lines]
    return rows if len(rows) > 1 and len(set(map(len, rows))) == 1 else None
