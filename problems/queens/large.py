"""One placement of queens on a huge or partly filled board."""

import itertools
from array import array
from typing import ClassVar

import attrs

from backtrack import Prefix
from problems.queens.puzzle import Completion

PLENTY = 12
"""A line with this many safe squares is in no danger, so counting stops there."""


@attrs.define
class LargeQueens(Completion):
    """Place up to ten million queens, or complete a large position.

    Most rows take the first safe square from a random start. In the endgame, each queen goes on the row or column
    with the fewest safe squares. Every square stays a candidate, so `count` is exact.

    At level l, `rows[l:]` and `cols[l:]` are the lines with no queen. A value picks one of each by its place there.
    """

    largest: ClassVar[int] = 10_000_000

    @property
    def depth(self) -> int:
        return self.n - len(self.given)

    def initialize(self) -> None:
        self.rows, self.cols = self.empty_lines(0), self.empty_lines(1)
        self.rising = bytearray(2 * self.n)
        self.falling = bytearray(2 * self.n)
        for row, column in self.given:
            self.mark(row, column, 1)
        self.size = self.depth
        self.endgame = 10 * self.n.bit_length()  # queens; with 100 on a large board, one dive in 20 fails
        self.crowded = 3 * len(self.given) >= self.n  # fewer queens cannot attack every square of a line

    def domain(self, x: Prefix) -> range:
        level, left = len(x), self.size - len(x)
        careful = left <= self.endgame or (level == 0 and self.crowded)
        first, step = self.tightest(level) if careful else (0, 1)
        start = first + _scatter(level) % left * step
        return range(start, start + left * step, step)

    def holds(self, x: Prefix, value: int) -> bool:
        i, j = _places(len(x), self.size, value)
        return self.safe(self.rows[i], self.cols[j])

    def update(self, x: Prefix, value: int) -> None:
        self.swap(len(x), value)
        self.mark(self.rows[len(x)], self.cols[len(x)], 1)

    def downdate(self, x: Prefix, value: int) -> None:
        self.mark(self.rows[len(x)], self.cols[len(x)], 0)
        self.swap(len(x), value)

    def safe(self, row: int, column: int) -> bool:
        return not (self.rising[row + column] or self.falling[row - column + self.n])

    def mark(self, row: int, column: int, taken: int) -> None:
        self.rising[row + column] = self.falling[row - column + self.n] = taken

    def swap(self, level: int, value: int) -> None:
        i, j = _places(level, self.size, value)
        self.rows[level], self.rows[i] = self.rows[i], self.rows[level]
        self.cols[level], self.cols[j] = self.cols[j], self.cols[level]

    def tightest(self, level: int) -> tuple[int, int]:
        """Return the first value and the step of the empty row or column that has the fewest safe squares."""
        left = self.size - level
        fewest, first, step = PLENTY, 0, 1
        for line in range(level, self.size):
            in_row = in_column = 0
            for other in range(level, self.size):
                in_row += self.safe(self.rows[line], self.cols[other])
                in_column += self.safe(self.rows[other], self.cols[line])
                if in_row >= fewest and in_column >= fewest:
                    break
            if in_row < fewest:
                fewest, first, step = in_row, (line - level) * 2 * left, 1
            if in_column < fewest:
                fewest, first, step = in_column, line - level, 2 * left
            if fewest == 0:
                break
        return first, step

    def empty_lines(self, axis: int) -> "array[int]":
        taken = {queen[axis] for queen in self.given}
        return array("i", itertools.filterfalse(taken.__contains__, range(self.n)) if taken else range(self.n))

    def columns(self, x: Prefix) -> list[int | None]:
        rows, cols, size = self.empty_lines(0), self.empty_lines(1), self.depth
        found: list[int | None] = [None] * self.n
        for row, column in self.given:
            found[row] = column
        for level, value in enumerate(x):
            i, j = _places(level, size, value)
            found[rows[i]] = cols[j]
            rows[i], cols[j] = rows[level], cols[level]
        return found


def _places(level: int, size: int, value: int) -> tuple[int, int]:
    """Return the indices of a value's row and column.

    Values number a board of twice the side, so that a `range` can start anywhere on a line and wrap around.
    """
    left = size - level
    return level + value // (2 * left) % left, level + value % left


def _scatter(level: int) -> int:
    """Return a number that looks random, and is the same on every run."""
    mixed = (level + 1) * 0x9E3779B1 & 0x7FFFFFFF
    return (mixed ^ mixed >> 15) * 0x2C1B3C6D >> 20
