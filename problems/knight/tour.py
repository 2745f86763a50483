"""The search for a knight's tour."""

import attrs

from backtrack import Prefix
from problems.knight.puzzle import TourPuzzle

JUMPS = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))


@attrs.define
class KnightsTour(TourPuzzle):
    """Lead a knight over every square of the board once."""

    def initialize(self) -> None:
        self.first = self.start[0] * self.columns + self.start[1]
        self.visited = [False] * self.depth
        self.near = [
            [(r + i) * self.columns + c + j for i, j in JUMPS if 0 <= r + i < self.rows and 0 <= c + j < self.columns]
            for r in range(self.rows)
            for c in range(self.columns)
        ]

    def domain(self, x: Prefix) -> list[int]:
        return sorted(self.near[x[-1]], key=self.onward) if len(x) else [self.first]

    def onward(self, square: int) -> int:
        return sum(not self.visited[other] for other in self.near[square])

    def holds(self, x: Prefix, value: int) -> bool:
        return not self.visited[value]

    def update(self, x: Prefix, value: int) -> None:
        self.visited[value] = True

    def downdate(self, x: Prefix, value: int) -> None:
        self.visited[value] = False

    def is_solution(self, x: Prefix) -> bool:
        return len(x) == self.depth and (not self.closed or x[-1] in self.near[self.first])
