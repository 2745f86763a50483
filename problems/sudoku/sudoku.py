"""The sudoku plugin."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import attrs

from backtrack import Prefix, Problem, bits
from problems.sudoku.grid import Grid
from problems.sudoku.pencil import NONE, PencilMarks
from problems.sudoku.reading import as_grid, read_grids

LOOK_AHEAD_FROM = 16
"""On smaller grids, looking ahead costs more than the guesses that it saves."""


@attrs.define
class Sudoku(PencilMarks, Problem):
    """Fill the blanks so that each row, column and box has every digit once.

    A value is a (cell, digit) pair, the cells being numbered row by row. Each level meets the need with the fewest
    ways left, be it a cell's need for a digit or a digit's need for a place in a unit.
    """

    grid: Grid = attrs.field(
        converter=as_grid,
        metadata={
            "help": "the cells row by row, with . or 0 for a blank",
            "text": True,
            "examples": [
                "1...........2...",
                "12....3........3",
                "1234341221434321",
                "1234564561232315645642313...........",
            ],
        },
    )

    @property
    def depth(self) -> int:
        return sum(row.count(0) for row in self.grid)

    def initialize(self) -> None:
        self.pencil_in(self.grid)
        forced = self.forced()
        self.needs = [self.tightest() if forced == NONE else forced]  # the need that each level meets

    def domain(self, x: Prefix) -> Iterable[tuple[int, int]]:
        need = self.needs[-1]
        for place in bits(0 if self.stuck else self.ways[need]):
            cell, digit = divmod(self.choices[need * self.n + place], self.n)
            yield cell, digit + 1

    def update(self, x: Prefix, value: tuple[int, int]) -> None:
        cell, digit = value
        self.save()
        self.choose(cell * self.n + digit - 1)
        self.needs.append(self.next_need())

    def downdate(self, x: Prefix, value: tuple[int, int]) -> None:
        self.needs.pop()
        self.restore()

    def next_need(self) -> int:
        """Deduce, the cheap ways first, until a need is forced or a guess is all that is left."""
        while (need := self.forced()) == NONE and not self.stuck:
            changes = len(self.trail)
            self.lock_candidates()
            if len(self.trail) == changes and self.n >= LOOK_AHEAD_FROM:
                need = self.look_ahead()
            if len(self.trail) == changes:
                return self.tightest() if need == NONE else need
        return need

    def decode(self, x: Prefix) -> tuple[tuple[int, ...], ...]:
        """Return the rows, with 0 in a cell that is still blank."""
        rows = [list(row) for row in self.grid]
        for cell, digit in x:
            rows[cell // len(rows)][cell % len(rows)] = digit
        return tuple(map(tuple, rows))

    def render(self, x: Prefix) -> str:
        return self.grid.picture(self.decode(x))

    @classmethod
    def parse(cls, text: str, **parameters: Any) -> Sequence[Self]:
        """Read sudokus, one a line or as grids."""
        if "grid" in parameters:
            raise ValueError("the file holds the grid: leave out grid=")
        return [cls(grid, **parameters) for grid in read_grids(text)]
