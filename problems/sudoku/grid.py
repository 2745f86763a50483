"""A grid of clues that obey the rules, and its picture."""

import itertools
import operator
from collections.abc import Iterable, Sequence
from typing import Any, Self

from problems.sudoku.geometry import BOX_HEIGHT, units

SIZES = "a sudoku's side is from 4 to 25, and no prime"


class Clash(ValueError):
    """Two clues break the rules."""

    row = 0
    """The row of the later one."""


class Grid(tuple[tuple[int, ...], ...]):
    """The rows of a sudoku, with 0 for a blank."""

    symbols: Sequence[str] = tuple(map(str, range(1, 26)))
    """How the digits from 1 up are written."""

    @classmethod
    def of(cls, rows: Iterable[Iterable[Any]], symbols: Sequence[str] | None = None) -> Self:
        """Return the grid of some rows of numbers, in which None is a blank too, or refuse them."""
        try:
            grid = cls(tuple([0 if clue is None else operator.index(clue) for clue in row]) for row in rows)
        except TypeError:
            raise ValueError("grid must be text, or rows of whole numbers with 0 for a blank") from None
        if symbols:
            grid.symbols = symbols
        grid._require_shape()
        grid._require_peace()
        return grid

    def __deepcopy__(self, memo: object) -> Self:
        return self  # it never changes, and a copy would take longer than many a search

    def clues(self) -> list[tuple[int, int]]:
        """Return the (cell, digit) pairs that are given, the cells being numbered row by row."""
        return [(cell, clue) for cell, clue in enumerate(itertools.chain(*self)) if clue]

    def picture(self, rows: Iterable[Iterable[int]]) -> str:
        """Draw rows in this grid's symbols, with rules between the boxes."""
        n = len(self)
        height, width = BOX_HEIGHT[n], n // BOX_HEIGHT[n]
        room = max(map(len, self.symbols[:n]))
        shown = [symbol.rjust(room) for symbol in (".", *self.symbols)]
        line = " | ".join([" ".join(["{}"] * width)] * height)
        rule = "-+-".join(["-" * (width * (room + 1) - 1)] * height)
        lines = [line.format(*[shown[digit] for digit in row]) for row in rows]
        return f"\n{rule}\n".join("\n".join(lines[top : top + height]) for top in range(0, n, height))

    def _require_shape(self) -> None:
        n = len(self)
        if n not in BOX_HEIGHT:
            raise ValueError(f"the grid has {n} rows, but {SIZES}")
        for number, row in enumerate(self):
            if len(row) != n:
                raise ValueError(f"row {number} has {len(row)} cells, but the grid has {n} rows")
            if not 0 <= min(row) <= max(row) <= n:
                column = next(column for column, clue in enumerate(row) if not 0 <= clue <= n)
                raise ValueError(f"the cell ({number}, {column}) holds {row[column]}, but the digits are 1 to {n}")

    def _require_peace(self) -> None:
        n = len(self)
        units_of = units(n)
        met_by: dict[int, int] = {}
        for cell, clue in self.clues():
            for unit in units_of[cell]:
                if (rival := met_by.setdefault(unit + clue - 1, cell)) != cell:
                    kind = ("row", "column", "box")[units_of[cell].index(unit)]
                    clash = Clash(
                        f"the cells {divmod(rival, n)} and {divmod(cell, n)} both hold {self.symbols[clue - 1]}, "
                        f"in one {kind} (rows and columns count from 0)"
                    )
                    clash.row = cell // n
                    raise clash
