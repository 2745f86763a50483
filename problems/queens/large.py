"""One placement of queens on a huge or partly filled board."""

from array import array
from typing import ClassVar

import attrs

from backtrack import Prefix
from problems.common.chess.pictures import READABLE
from problems.queens.puzzle import Completion

PLENTY = 12
"""A line with this many safe squares is in no danger, so counting stops there."""


@attrs.define
class LargeQueens(Completion):
    """Place up to ten million queens, or complete a large position.

    Most rows take the first safe square from a random start. In the endgame, each queen goes on the row or column
    with the fewest safe squares. Every square stays a candidate, so `count` is exact.

    With `left` queens to go, `rows[:left]` and `cols[:left]` are the empty lines. A value picks one of each.
    """

    tree_version = 1

    largest: ClassVar[int] = 10_000_000

    @property
    def depth(self) -> int:
        return self.n - len(self.given)

    def initialize(self) -> None:
        self.rows, self.cols = self.empty_lines()
        self.rising = bytearray(2 * self.n)
        self.falling = bytearray(2 * self.n)
        for row, column in self.given:
            self.mark(row, column, 1)
        self.missing = self.depth
        self.endgame = 10 * self.n.bit_length()  # queens; with 100 on a large board, one dive in 20 fails
        self.crowded = 3 * len(self.given) >= self.n  # fewer queens cannot attack every square of a line

    def domain(self, x: Prefix) -> range:
        left = self.missing - len(x)
        first, step = 0, 1
        if left <= self.endgame:
            first, step = self.tightest(left, PLENTY)
        elif len(x) == 0 and self.crowded:
            first, step = self.tightest(left, 1)  # a line that is lost already ends the search here
        start = first + _scatter(left) % left * step
        return range(start, start + left * step, step)

    def holds(self, x: Prefix, value: int) -> bool:
        i, j = _places(value, self.missing - len(x))
        return self.safe(self.rows[i], self.cols[j])

    def update(self, x: Prefix, value: int) -> None:
        last = self.missing - len(x) - 1
        self.swap(value, last)
        self.mark(self.rows[last], self.cols[last], 1)

    def downdate(self, x: Prefix, value: int) -> None:
        last = self.missing - len(x) - 1
        self.mark(self.rows[last], self.cols[last], 0)
        self.swap(value, last)

    def safe(self, row: int, column: int) -> bool:
        return not (self.rising[row + column] or self.falling[row - column + self.n])

    def mark(self, row: int, column: int, taken: int) -> None:
        self.rising[row + column] = self.falling[row - column + self.n] = taken

    def swap(self, value: int, last: int) -> None:
        i, j = _places(value, last + 1)
        self.rows[last], self.rows[i] = self.rows[i], self.rows[last]
        self.cols[last], self.cols[j] = self.cols[j], self.cols[last]

    def tightest(self, left: int, plenty: int) -> tuple[int, int]:
        """Return the first value and the step of the empty row or column that has the fewest safe squares."""
        fewest, first, step = plenty, 0, 1
        for line in range(left):
            in_row = in_column = 0
            for other in range(left):
                in_row += self.safe(self.rows[line], self.cols[other])
                in_column += self.safe(self.rows[other], self.cols[line])
                if in_row >= fewest and in_column >= fewest:
                    break
            if in_row < fewest:
                fewest, first, step = in_row, line * 2 * left, 1
            if in_column < fewest:
                fewest, first, step = in_column, line, 2 * left
            if fewest == 0:
                break
        return first, step

    def empty_lines(self) -> "tuple[array[int], array[int]]":
        """Return the rows and the columns that hold no given queen."""
        lines = array("i", range(self.n))
        if not self.given:
            return lines, lines[:]
        rows, cols = map(set, zip(*self.given))
        return array("i", (i for i in lines if i not in rows)), array("i", (i for i in lines if i not in cols))

    def name_choice(self, x: Prefix, value: int) -> str:
        if self.n > READABLE:  # finding the square takes a pass over the board
            i, j = _places(value, self.depth - len(x))
            return f"queen {len(x) + 1}: rows[{i}], cols[{j}]"
        [(row, column)] = set(enumerate(self.columns([*x, value]))).difference(enumerate(self.columns(x)))
        return f"queen {len(x) + 1}: row {row}, column {column}"

    def columns(self, x: Prefix) -> list[int | None]:
        rows, cols = self.empty_lines()
        found: list[int | None] = [None] * self.n
        for row, column in self.given:
            found[row] = column
        left = self.depth
        for value in x:
            i, j = value // (2 * left) % left, value % left  # `_places`, whose call would take as long as the rest
            left -= 1
            found[rows[i]] = cols[j]
            rows[i], cols[j] = rows[left], cols[left]
        return found


def _places(value: int, left: int) -> tuple[int, int]:
    """Return the indices of a value's row and column.

    Values number a board of twice the side, so that a `range` can start anywhere on a line and wrap around.
    """
    return value // (2 * left) % left, value % left


def _scatter(seed: int) -> int:
    """Return a number that looks random, and is the same on every run."""
    mixed = seed * 0x9E3779B1 & 0x7FFFFFFF
    return (mixed ^ mixed >> 15) * 0x2C1B3C6D >> 20
