"""n queens on three words (Walker's method, with bitwise operations)."""

import attrs

from backtrack import Prefix, bits
from problems.queens.puzzle import QueensPuzzle


@attrs.define
class BitmaskQueens(QueensPuzzle):
    """Place n queens, with three shifting masks for the squares of the next row.

    Bit c of a mask stands for column c. There is no `downdate`: the engine puts the three numbers back.
    """

    tree_version = 1

    def initialize(self) -> None:
        self.row = (1 << self.n) - 1  # all the squares
        self.free = self.row  # the columns with no queen
        self.rising = 0  # the squares attacked along a diagonal /
        self.falling = 0  # the squares attacked along a diagonal \

    def domain(self, x: Prefix) -> tuple[int, ...]:
        return bits(self.free & ~(self.rising | self.falling))

    def update(self, x: Prefix, value: int) -> None:
        queen = 1 << value
        self.free ^= queen
        self.rising = (self.rising | queen) >> 1
        self.falling = (self.falling | queen) << 1 & self.row
