"""Place bishops on an n×n board so that no two attack each other."""

from collections.abc import Sequence
from typing import ClassVar

import attrs

from backtrack import Prefix, Problem
from problems.common.chess.pictures import BISHOP, READABLE, Answer, pieces_svg, pieces_text
from problems.common.chess.squares import Square
from problems.common.parameters import size, whole

LARGEST = 2000
EMPTY = -1
"""The candidate that leaves a diagonal without a bishop."""


@attrs.define
class Bishops(Problem):
    """Place k bishops so that no two attack each other, or with `maximize` as many as can be.

    Each level is a rising diagonal, and its value is the column of the bishop on it, or EMPTY. The shortest diagonals
    come first. Two of them are opposite corners, which cannot both be used, so the bound is tight from the start.
    """

    tree_version = 1

    board_symbols: ClassVar = {"0": "♝"}

    n: int = size("n", 8, 0, LARGEST, "the side of the board", range(5))
    k: int | None = attrs.field(
        default=None,
        metadata={"help": "the number of bishops; any number if None", "examples": [None, 0, 1, 2, 4, 6]},
    )

    def __attrs_post_init__(self) -> None:
        if self.k is not None:
            self.k = whole("k", self.k, 0, LARGEST**2)

    @property
    def depth(self) -> int:
        return max(2 * self.n - 1, 0)

    def initialize(self) -> None:
        self.falling = [False] * self.depth
        self.placed = 0
        self.fewest = self.k or 0
        self.most = self.depth if self.k is None else self.k

    def domain(self, x: Prefix) -> list[int]:
        diagonal = self.diagonal(len(x))
        return [*range(max(0, diagonal - self.n + 1), min(diagonal + 1, self.n)), EMPTY]

    def holds(self, x: Prefix, value: int) -> bool:
        later = self.depth - len(x) - 1
        if value == EMPTY:
            return self.placed + later >= self.fewest
        return self.fewest - later <= self.placed + 1 <= self.most and not self.falling[self.crossing(len(x), value)]

    def update(self, x: Prefix, value: int) -> None:
        if value != EMPTY:
            self.falling[self.crossing(len(x), value)] = True
            self.placed += 1

    def downdate(self, x: Prefix, value: int) -> None:
        if value != EMPTY:
            self.falling[self.crossing(len(x), value)] = False
            self.placed -= 1

    def is_solution(self, x: Prefix) -> bool:
        return len(x) == self.depth and self.placed >= self.fewest

    def objective(self, x: Prefix) -> int:
        return self.placed

    def upper_bound(self, x: Prefix) -> int:
        return min(self.placed + self.depth - len(x), self.most)  # each diagonal to come takes one bishop at most

    def lower_bound(self, x: Prefix) -> int:
        return max(self.placed, self.fewest)

    def diagonal(self, level: int) -> int:
        """Return row + column for a level's diagonal: 0, 2n − 2, 1, 2n − 3 and so on, from both ends in turn."""
        return self.depth - 1 - level // 2 if level % 2 else level // 2

    def crossing(self, level: int, column: int) -> int:
        """Return the number of the falling diagonal that crosses a level's diagonal in this column."""
        row = self.diagonal(level) - column
        return row - column + self.n - 1

    def squares(self, x: Prefix) -> list[Square]:
        return sorted((self.diagonal(level) - column, column) for level, column in enumerate(x) if column != EMPTY)

    def decode(self, x: Prefix) -> Answer:
        return Answer.of(self.squares(x), self._svg)

    def render(self, x: Prefix) -> str:
        return pieces_text(self.n, self.squares(x)) if self.n <= READABLE else str(self.squares(x))

    def name_choice(self, x: Prefix, value: int) -> str:
        diagonal = self.diagonal(len(x))
        return f"diagonal {diagonal}: " + ("no bishop" if value == EMPTY else f"row {diagonal - value}, column {value}")

    def _svg(self, squares: Sequence[Square]) -> str:
        return pieces_svg(self.n, BISHOP, squares)
