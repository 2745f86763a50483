"""n queens on three arrays: Knuth's A, B and C."""

from collections.abc import Sequence

import attrs

from backtrack import Prefix
from problems.queens.puzzle import Completion


@attrs.define
class Queens(Completion):
    """Place n queens so that no two attack each other.

    Each level is a row, and its value is the column of the queen on it.

    Beyond a thousand queens or so, use `LargeQueens` (queens-large).
    """

    tree_version = 1

    def initialize(self) -> None:
        self.column = [False] * self.n  # A
        self.rising = [False] * (2 * self.n - 1)  # B
        self.falling = [False] * (2 * self.n - 1)  # C
        self.note_given()

    def domain(self, x: Prefix) -> Sequence[int]:
        return self.spared(len(x)) if self.given else range(self.n)

    def holds(self, x: Prefix, value: int) -> bool:
        row = len(x)
        return not (self.column[value] or self.rising[row + value] or self.falling[row - value + self.n - 1])

    def update(self, x: Prefix, value: int) -> None:
        self.mark(len(x), value, True)

    def downdate(self, x: Prefix, value: int) -> None:
        self.mark(len(x), value, False)

    def mark(self, row: int, column: int, taken: bool) -> None:
        self.column[column] = self.rising[row + column] = self.falling[row - column + self.n - 1] = taken

    def note_given(self) -> None:
        n = self.n if self.given else 0  # with no given queens these tables are never read
        self.given_column = [-1] * n
        self.given_rising = [False] * (2 * n)
        self.given_falling = [False] * (2 * n)
        for row, column in self.given:
            self.given_column[row] = column
            self.given_rising[row + column] = self.given_falling[row - column + n - 1] = True
        self.spare_columns = sorted(set(range(n)).difference(self.given_column))

    def spared(self, row: int) -> list[int]:
        """Return the columns that the given queens leave to a row, whether they stand above it or below."""
        if self.given_column[row] >= 0:
            return [self.given_column[row]]
        return [
            column
            for column in self.spare_columns
            if not (self.given_rising[row + column] or self.given_falling[row - column + self.n - 1])
        ]
