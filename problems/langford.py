"""Langford pairs."""

from collections.abc import Iterable

import attrs

from backtrack import Prefix, Problem
from problems.common.parameters import size


@attrs.define
class Langford(Problem):
    """Arrange 1, 1, 2, 2, ..., n, n in a row so that k numbers stand between the two copies of k.

    Each level puts a number in the first empty slot, and its twin further on.
    """

    tree_version = 1

    n: int = size("n", attrs.NOTHING, 0, 1000, "the number of pairs", range(8))

    @property
    def depth(self) -> int:
        return self.n

    def initialize(self) -> None:
        self.unused = (2 << self.n) - 2  # bit k stands for the number k
        self.empty = (1 << 2 * self.n) - 1  # bit 0 stands for the first empty slot
        # An even number takes one even and one odd slot, and an odd number two alike. There are as many even slots
        # as odd ones, so the odd numbers must pair off.
        self.balanced = (self.n + 1) // 2 % 2 == 0

    def domain(self, x: Prefix) -> Iterable[int]:
        largest = self.unused.bit_length() - 1
        has_room = self.empty & self.empty >> (largest + 1)
        return range(largest if self.balanced and has_room else 0, 0, -1)

    def holds(self, x: Prefix, value: int) -> bool:
        return (self.unused & self.empty >> 1) >> value & 1 == 1

    def update(self, x: Prefix, value: int) -> None:
        self.unused ^= 1 << value
        empty = self.empty ^ (1 | 2 << value)
        self.empty = empty >> ((empty ^ (empty - 1)).bit_length() - 1)  # drops the filled slots at the front

    def decode(self, x: Prefix) -> tuple[int, ...]:
        """Return the sequence, with 0 in an empty slot."""
        row = [0] * (2 * self.n)
        slot = 0
        for number in x:
            slot = row.index(0, slot)
            row[slot] = row[slot + number + 1] = number
        return tuple(row)

    def render(self, x: Prefix) -> str:
        return " ".join(str(number or ".") for number in self.decode(x)) or "()"

    def name_choice(self, x: Prefix, value: int) -> str:
        return f"pair {len(x) + 1}: number {value}"
