"""The arithmetic of an estimate: exact sums over samples, and the intervals that they give."""

import math
import operator
from collections.abc import Sequence
from typing import Self

import attrs

from backtrack.results import Approximation


@attrs.frozen
class Moments:
    """Exact sums over a sample, in which a value that was never added counts as 0."""

    total: int = 0
    squares: int = 0

    @classmethod
    def of(cls, values: Sequence[int]) -> Self:
        return cls(sum(values), sum(map(operator.mul, values, values)))

    def __add__(self, other: "Moments") -> "Moments":
        return Moments(self.total + other.total, self.squares + other.squares)

    def mean(self, count: int) -> Approximation:
        if count < 2:
            return Approximation(_quotient(self.total, count), math.inf)
        spread = math.isqrt(((count * self.squares - self.total**2) << 64) // (count - 1))
        return Approximation(_quotient(self.total, count), _times(_quotient(spread, count << 32), _student(count)))


class Ratio:
    """A cost per node, from samples of both."""

    def __init__(self) -> None:
        self.samples: list[tuple[int, int]] = []

    def scale(self, nodes: Approximation, unit: float = 1.0) -> Approximation:
        """Return the cost of so many nodes."""
        count = len(self.samples)
        costs, sizes = (sum(column) for column in zip(*self.samples))
        squares = sum(((cost * sizes - size * costs) / (costs * sizes or 1)) ** 2 for cost, size in self.samples)
        own = _student(count) * math.sqrt(squares * count / (count - 1)) if count > 1 else 0.0
        value = _times(nodes.value, costs / sizes * unit)
        return Approximation(value, _times(value, math.hypot(own, relative_error(nodes))))


def _student(count: int) -> float:
    """Return the 97.5th percentile of Student's distribution for a sample of this size, to within 2%."""
    return 12.71 if count == 2 else 1.96 + 2.35 / (count - 1) + 2.8 / (count - 1) ** 2 + 3.6 / (count - 1) ** 3


def _quotient(dividend: int, divisor: int) -> float:
    """Divide to a float, or to an int if a float would come near overflowing."""
    return dividend / divisor if dividend.bit_length() - divisor.bit_length() < 1000 else dividend // divisor


def _times(number: float, factor: float) -> float:
    if math.inf in (number, factor):
        return math.inf
    (a, b), (c, d) = number.as_integer_ratio(), factor.as_integer_ratio()
    return _quotient(a * c, b * d)


def relative_error(number: Approximation) -> float:
    if number.error == math.inf:
        return math.inf
    (a, b), (c, d) = number.error.as_integer_ratio(), number.value.as_integer_ratio()
    return a * d / (b * c)
