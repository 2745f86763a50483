"""The sudoku plugin. `geometry.py` explains choices, units and needs."""

from collections.abc import Iterable, Sequence
from typing import Any, Self

import attrs

from backtrack import Prefix, Problem, bits
from problems.sudoku.geometry import geometry
from problems.sudoku.grid import Grid
from problems.sudoku.reading import as_grid, read_grids

MET = ((1 << 30) - 1) << 25
"""The ways of a need that has been met: more than any open need has, and none of them real."""


@attrs.define
class Sudoku(Problem):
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
        n = self.n = len(self.grid)
        units, spots, self.choices, self.meets, self.crossings = geometry(n)
        clues = [clue for row in self.grid for clue in row]
        ways = self.ways = [0] * (4 * n * n)  # for each need, a mask of the choices that can still meet it
        for cell, clue in enumerate(clues):
            if clue:
                row, column, box = units[cell]
                ways[cell] = ways[row + clue - 1] = ways[column + clue - 1] = ways[box + clue - 1] = MET
        for cell, clue in enumerate(clues):
            (row, column, box), (in_row, in_column, in_box) = units[cell], spots[cell]
            for digit in range(0 if clue else n):
                if ways[row + digit] != MET and ways[column + digit] != MET and ways[box + digit] != MET:
                    ways[cell] |= 1 << digit
                    ways[row + digit] |= in_row
                    ways[column + digit] |= in_column
                    ways[box + digit] |= in_box
        self.stuck = 0 in ways
        self.forced = [need for need, left in enumerate(ways) if left & (left - 1) == 0]
        self.need = self.tightest()

    def domain(self, x: Prefix) -> Iterable[tuple[int, int]]:
        for place in bits(0 if self.stuck else self.ways[self.need]):
            cell, digit = divmod(self.choices[self.need * self.n + place], self.n)
            yield cell, digit + 1

    def update(self, x: Prefix, value: tuple[int, int]) -> None:
        cell, digit = value
        choice = cell * self.n + digit - 1
        for index in range(4):
            meets = self.meets[4 * choice + index]
            rivals = self.ways[meets >> 5] ^ 1 << (meets & 31)
            self.ways[meets >> 5] = MET
            self.rule_out(meets >> 5, rivals)
        self.need = self.tightest()

    def rule_out(self, need: int, rivals: int) -> None:
        """Take some of the choices that could meet a need away from every need."""
        for place in bits(rivals):
            choice = self.choices[need * self.n + place]
            for index in range(4):
                meets = self.meets[4 * choice + index]
                left = self.ways[meets >> 5] & ~(1 << (meets & 31))
                self.ways[meets >> 5] = left
                if left & (left - 1) == 0:
                    self.forced.append(meets >> 5)
                    self.stuck |= left == 0

    def tightest(self) -> int:
        """Return the need with the fewest ways left."""
        while not self.stuck:
            while self.forced:
                need = self.forced.pop()
                if self.ways[need] != MET:
                    return need
            if not self.lock_candidates():
                break
        best, fewest = 0, self.n + 1
        for need, left in enumerate(self.ways):
            if left.bit_count() < fewest:
                best, fewest = need, left.bit_count()
                if fewest <= 2:
                    break
        return best

    def lock_candidates(self) -> bool:
        """Where a line's digit must lie in one box, bar it from the rest of the box, and the other way round."""
        changed = False
        for line, off_box, box, off_line in self.crossings:
            for digit in range(self.n):
                rest_of_line = self.ways[line + digit] & (off_box | MET)
                rest_of_box = self.ways[box + digit] & (off_line | MET)
                if (rest_of_line == 0) != (rest_of_box == 0) and not self.stuck:
                    self.rule_out((line if rest_of_line else box) + digit, rest_of_line | rest_of_box)
                    changed = True
        return changed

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
