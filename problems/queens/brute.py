"""n queens with no pruning: the search that backtracking improves on."""

import attrs

from backtrack import Prefix
from problems.queens.puzzle import QueensPuzzle


@attrs.define
class BruteForceQueens(QueensPuzzle):
    """Place n queens by trying every permutation of the columns."""

    tree_version = 1

    def domain(self, x: Prefix) -> range:
        return range(self.n)

    def holds(self, x: Prefix, value: int) -> bool:
        return value not in x

    def is_solution(self, x: Prefix) -> bool:
        return len(x) == self.n and all(abs(x[j] - x[i]) != j - i for j in range(self.n) for i in range(j))
