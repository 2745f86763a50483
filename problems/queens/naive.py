"""n queens with no state: the prefix says it all."""

import attrs

from backtrack import Prefix
from problems.queens.puzzle import QueensPuzzle


@attrs.define
class NaiveQueens(QueensPuzzle):
    """Place n queens, testing each new one against every earlier one."""

    tree_version = 1

    def domain(self, x: Prefix) -> range:
        return range(self.n)

    def holds(self, x: Prefix, value: int) -> bool:
        j = len(x)
        for i in range(j):  # noqa: SIM110 - the loop as the book has it
            if value - x[i] in (j - i, 0, i - j):
                return False
        return True
