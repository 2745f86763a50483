"""The search for a knight's tour: which move to try first, and which positions are dead.

Dead ends. A square that is yet to be visited needs two exits, one to come in by and one to leave by. Only the tour's
last square can do with one, and as colours alternate, that square's colour is known. So each missing exit is fined:
1 on a square that could come last, 2 on any other. A position whose fines pass 1 is dead.

A side of 4. The two outer lines hold half the squares and no move joins two of them. A tour that alternated between
outer and inner squares would keep to one colour outside, and so miss the other. It must therefore start outside,
cover the outer squares of one colour, and move once from inner to inner square, exactly half way. It cannot close.
"""

import math

import attrs

from backtrack import Prefix, bits
from problems.knight import moves
from problems.knight.puzzle import TourPuzzle

EXIT = 3
"""In the order of the moves, one exit fewer is worth this many squares of distance. Narrow boards need the mix."""


@attrs.define
class KnightsTour(TourPuzzle):
    """Lead a knight over every square of the board once.

    Each level visits one more square, a knight's move from the last. The board shows the order of the visits.
    """

    tree_version = 1

    def initialize(self) -> None:
        rows, columns, (row, column) = self.rows, self.columns, self.start
        self.first = row * columns + column
        self.steps = [down * columns + across for down, across in moves.JUMPS]
        self.exits = moves.exits(rows, columns)  # the jumps to squares not yet visited
        self.bridges = moves.inner_exits(rows, columns) if 4 in (rows, columns) else bytearray()
        self.halfway = self.depth // 2 if self.bridges else -1
        for square, jumps in enumerate(self.bridges):
            self.exits[square] ^= jumps

        self.fines = 0  # too few only if a square starts with under two exits, and too few cuts nothing
        self.home = self.first if self.closed else -1  # a closed tour keeps its start open, to come back to
        ends_on_corner_colour = (row + column + self.depth - 1) % 2 == 0
        rates = (2, 2) if self.closed else (1, 2) if ends_on_corner_colour else (2, 1)
        self.rate = moves.chequered(rows, columns, *rates)
        self.rate[self.first] = 0

        self.goal_row = float(row) if self.closed else (rows - 1) / 2
        self.goal_column = float(column) if self.closed else (columns - 1) / 2
        self.may_start = self.balanced()

    def balanced(self) -> bool:
        """Tell whether the counts of colours, and of outer and inner squares, allow a tour from the start."""
        row, column = self.start
        if self.depth % 2:  # the corners' colour has one square more, so both ends have that colour
            return not self.closed and (row + column) % 2 == 0
        if self.bridges:
            return not self.closed and (row if self.rows == 4 else column) in (0, 3)
        return True

    def domain(self, x: Prefix) -> list[int]:
        if len(x) == 0:
            return [self.first]
        here = x[-1]
        jumps = self.bridges[here] if len(x) == self.halfway else self.exits[here]
        return sorted([here + self.steps[jump] for jump in bits(jumps)], key=self.rank)

    def rank(self, square: int) -> float:
        """Prefer few onward moves (Warnsdorff's rule) and squares far from the goal, where the tour is to end."""
        down, across = square // self.columns - self.goal_row, square % self.columns - self.goal_column
        return EXIT * self.exits[square].bit_count() - math.sqrt(down * down + across * across)

    def holds(self, x: Prefix, value: int) -> bool:
        if len(x) == 0:
            return self.may_start
        if self.closed and (value == self.home or self.exits[self.home] == 0):
            return False
        return self.fines - self.fine(value) <= 1

    def update(self, x: Prefix, value: int) -> None:
        if value != self.home:
            self.toggle(value, 1)

    def downdate(self, x: Prefix, value: int) -> None:
        if value != self.home:
            self.toggle(value, -1)

    def toggle(self, square: int, sign: int) -> None:
        """Close the ways into a square, or open them again. Its own exits stay as they are, to undo this by."""
        self.fines -= sign * self.fine(square)
        for jump in bits(self.exits[square]):
            neighbour = square + self.steps[jump]
            back = 128 >> jump
            self.exits[neighbour] ^= back
            if (self.exits[neighbour] & ~back).bit_count() < 2:
                self.fines += sign * self.rate[neighbour]

    def fine(self, square: int) -> int:
        return self.rate[square] * max(2 - self.exits[square].bit_count(), 0)
