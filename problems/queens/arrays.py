"""n queens on three arrays: Knuth's A, B and C."""

from collections.abc import Sequence

import attrs

from backtrack import Prefix
from problems.queens.puzzle import Completion


@attrs.define
class Queens(Completion):
    """Place n queens so that no two attack each other."""

    def initialize(self) -> None:
        super().initialize()
        self.column = [False] * self.n  # A
        self.rising = [False] * (2 * self.n - 1)  # B
        self.falling = [False] * (2 * self.n - 1)  # C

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
