"""Recognises the renderings that are boards, so that pictures and the explorer can draw their squares."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple, Self

import attrs

Rows = list[list[str]]
"""What stands on each square of a board. An empty square has an empty string."""


class Notation(NamedTuple):
    """A way to write a board, as patterns that the explorer's script reads too."""

    row: str
    square: str
    """Its group is what stands on the square."""
    rule: str
    """A line that only parts two rows."""


BRACKETED = Notation(r"(?:\[[^\[\],]{1,5}\])+", r"\[([^\[\],]{1,5})\]", "(?!)")
"""Rows such as `[ ][0][ ]`."""
DOTTED = Notation(r" *[^ |]{1,5}(?: +(?:\| +)?[^ |]{1,5})+", r"\.(?![^ ])|([^ |]+)", "[-+]+")
"""Rows such as `5 . | . 12`, with a dot for an empty square, and perhaps rules between boxes."""


@attrs.frozen
class BoardReader:
    """Reads the boards of one tree."""

    notation: Notation
    symbols: Mapping[str, str]
    row_boxes: Sequence[int] = ()
    column_boxes: Sequence[int] = ()
    """Where rules part the board into boxes: how many of them lie before each row, and before each column."""

    @classmethod
    def for_root(cls, text: str, symbols: Mapping[str, str]) -> Self:
        """Go by the root's rendering: much text has words in rows, but only a board starts with dots among them."""
        rows = cls(DOTTED, {}).read(text)
        if not rows or all(map(all, rows)):
            return cls(BRACKETED, symbols)
        bands = [band.split("\n") for band in re.split(f"\n{DOTTED.rule}\n", text)]
        stacks = [stack.split() for stack in bands[0][0].split("|")]
        if len(bands) == len(stacks) == 1:
            return cls(DOTTED, symbols)
        return cls(DOTTED, symbols, _numbered(bands), _numbered(stacks))

    def read(self, text: str) -> Rows | None:
        """Return the squares of a rendering, or None if it is no board."""
        lines = [line for line in text.split("\n") if not re.fullmatch(self.notation.rule, line)]
        if len(lines) < 2 or not all(re.fullmatch(self.notation.row, line) for line in lines):
            return None
        marks = [map(str.strip, re.findall(self.notation.square, line)) for line in lines]
        rows = [[self.symbols.get(mark, mark) for mark in row] for row in marks]
        return rows if len(set(map(len, rows))) == 1 else None

    def is_dark(self, row: int, column: int) -> bool:
        """Chequer the boxes if there are any, and else the squares."""
        if row < len(self.row_boxes) and column < len(self.column_boxes):
            row, column = self.row_boxes[row], self.column_boxes[column]
        return (row + column) % 2 == 1


def _numbered(groups: Sequence[Sequence[str]]) -> list[int]:
    return list(itertools.chain.from_iterable([number] * len(group) for number, group in enumerate(groups)))
