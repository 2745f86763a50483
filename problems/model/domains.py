"""The values that each variable has left, and the trail that brings back those it has lost."""

from collections.abc import Sequence
from typing import NamedTuple

from backtrack import bits

WINDOW = 62
"""The bits of a mask. Compiled code has 63."""
FULL = (1 << WINDOW) - 1

INDEX, NUMBER = (1 << 31) - 1, (1 << 63) - 1
"""The compiler types a table by its extremes. Unused last rows with these give all models the same compiled code."""


class Domain(NamedTuple):
    """The integers from `low` to `high`, less some of the first `WINDOW`.

    Holes further up are not recorded. So a value may outlive its removal, and every propagator has to check its
    constraint once the variables are fixed.
    """

    low: int
    high: int
    mask: int
    """Bit i tells whether `low + i` is left."""

    @classmethod
    def between(cls, low: int, high: int) -> "Domain":
        return cls(low, high, (1 << min(high - low + 1, WINDOW)) - 1)

    @property
    def size(self) -> int:
        return self.mask.bit_count() + max(self.high - self.low + 1 - WINDOW, 0)

    def values(self) -> list[int]:
        return [value for first, last in self.runs() for value in range(first, last + 1)]

    def runs(self) -> list[tuple[int, int]]:
        """Return the first and the last value of each stretch that has no hole."""
        mask = self.mask | (self.high - self.low >= WINDOW) << WINDOW
        pairs = zip(bits(mask & ~(mask << 1)), bits(mask & ~(mask >> 1)))
        return [(self.low + first, self.high if last == WINDOW else self.low + last) for first, last in pairs]


class Domains:
    """Each variable's domain, as it is at a node. None is ever empty: `failed` says so instead."""

    def __init__(self, domains: Sequence[Domain]) -> None:
        self.current = [(low, high, mask) for low, high, mask in domains] + [(-NUMBER, NUMBER, FULL)]
        """The fields of each `Domain`. The interpreter is quicker with plain tuples."""
        self.failed = False
        self.trail: list[tuple[int, tuple[int, int, int]]] = []
        """Each variable that has changed, with the domain that it had."""

    def low(self, variable: int) -> int:
        return self.current[variable][0]

    def high(self, variable: int) -> int:
        return self.current[variable][1]

    def is_fixed(self, variable: int) -> bool:
        low, high, _ = self.current[variable]
        return low == high

    def size(self, variable: int) -> int:
        low, high, mask = self.current[variable]
        return mask.bit_count() + max(high - low + 1 - WINDOW, 0)

    def remove(self, variable: int, value: int) -> None:
        low, _, mask = self.current[variable]
        place = value - low
        if mask >> (place & 63) & 1 and 0 <= place < WINDOW:  # in this order only one test is hard to predict
            self.keep(variable, ~(1 << place))

    def keep(self, variable: int, keep: int) -> None:
        """Remove the values of the mask whose bits `keep` lacks. This is `restrict`, made quick for the usual case."""
        old = low, high, mask = self.current[variable]
        left = mask & keep
        if high - low >= WINDOW or not left:
            self.restrict(variable, low, high, keep)
        elif left != mask:
            gap = (~left & left - 1 & FULL).bit_length()
            self.trail.append((variable, old))
            self.current[variable] = low + gap, low + (left >> 1).bit_length(), left >> gap

    def restrict(self, variable: int, low: int, high: int, keep: int = FULL) -> None:
        """Keep the values from `low` to `high`, less those of the present mask whose bits `keep` lacks."""
        old = old_low, old_high, old_mask = self.current[variable]
        low, high = max(low, old_low), min(high, old_high)
        mask = (old_mask & keep | ~FULL) >> low - old_low  # negative, so that ones come in from beyond the window
        gap = (~mask & mask - 1 & FULL).bit_length()
        low += gap
        if low > high:
            self.failed = True
            return
        mask = mask >> gap & FULL >> (WINDOW - 1 - min(max(high - low, 0), WINDOW - 1))
        if high - low < WINDOW:
            high = low + mask.bit_length() - 1
        if mask != old_mask or low != old_low or high != old_high:
            self.trail.append((variable, old))
            self.current[variable] = low, high, mask

    def undo(self, mark: int) -> None:
        """Go back to when the trail had this length."""
        for _ in range(mark, len(self.trail)):
            variable, domain = self.trail.pop()
            self.current[variable] = domain
        self.failed = False


def bit(domain: tuple[int, int, int], value: int) -> int:
    """Return the bit that stands for a value in a domain's mask, or one beyond the mask."""
    place = value - domain[0]
    return 1 << (min(place, WINDOW) if place >= 0 else WINDOW)


def contains(domain: tuple[int, int, int], value: int) -> bool:
    low, high, mask = domain
    return (mask & bit(domain, value) != 0) | (low + WINDOW <= value) & (value <= high)
