"""The sudoku plugin."""

from array import array
from collections.abc import Sequence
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

    A value is a (cell, digit) pair, the cells being numbered row by row. The first levels place the clues. Each
    later one meets the need with the fewest ways left: a cell's need for a digit, or a digit's for a place in a unit.
    """

    tree_version = 1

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
        return len(self.grid) ** 2

    def initialize(self) -> None:
        self.pencil_in(len(self.grid))
        self.clues = array("h", [cell * self.n + digit - 1 for cell, digit in self.grid.clues()])
        self.needs = [0]  # the need that each level meets, once the clues are in

    def domain(self, x: Prefix) -> list[tuple[int, int]]:
        if self.stuck:
            return []
        if len(x) < len(self.clues):
            return [self.pair(self.clues[len(x)])]
        need = self.needs[-1]
        return [self.pair(self.choices[need * self.n + place]) for place in bits(self.ways[need])]

    def update(self, x: Prefix, value: tuple[int, int]) -> None:
        cell, digit = value
        self.save()
        self.choose(cell * self.n + digit - 1)
        self.needs.append(self.next_need() if len(x) + 1 >= len(self.clues) else NONE)

    def downdate(self, x: Prefix, value: tuple[int, int]) -> None:
        self.needs.pop()
        self.restore()

    def pair(self, choice: int) -> tuple[int, int]:
        return choice // self.n, choice % self.n + 1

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

    def name_choice(self, x: Prefix, value: tuple[int, int]) -> str:
        cell, digit = value
        row, column = divmod(cell, len(self.grid))
        words = f"{self.grid.symbols[digit - 1]} in r{row + 1}c{column + 1}"
        return f"clue: {words}" if self.grid[row][column] else words

    @classmethod
    def parse(cls, text: str, **parameters: Any) -> Sequence[Self]:
        """Read sudokus, one a line or as grids."""
        if "grid" in parameters:
            raise ValueError("the file holds the grid: leave out grid=")
        return [cls(grid, **parameters) for grid in read_grids(text)]
