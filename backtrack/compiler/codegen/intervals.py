"""What the intervals of two integers tell about the result of an operator."""

import itertools
import operator

from backtrack.compiler.types.precision import PRECISIONS
from backtrack.compiler.types.types import Integer

_LONGEST_SHIFT = 2 * PRECISIONS[-1]
"""A longer one overflows, or leaves only the sign, as this one does."""


def settled(name: str, a: Integer, b: Integer) -> int | None:
    """Return the outcome of a comparison, if the intervals alone decide it."""
    if name in ("eq", "ne") and a.low <= b.high and b.low <= a.high and not a.low == a.high == b.low == b.high:
        return None
    outcomes = {getattr(operator, name)(i, j) for i in (a.low, a.high) for j in (b.low, b.high)}
    return int(outcomes.pop()) if len(outcomes) == 1 else None


def result_interval(name: str, a: Integer, b: Integer) -> tuple[int, int]:
    """Return the interval of the result of an integer operator, however wide."""
    if name in ("and", "or", "xor"):
        if a.low == a.high and b.low == b.high:
            exact = getattr(operator, f"__{name}__")(a.low, b.low)
            return exact, exact
        if name == "and" and (a.low >= 0 or b.low >= 0):
            return 0, min(side.high for side in (a, b) if side.low >= 0)
        size = 1 << max(max(side.high, ~side.low, 0) for side in (a, b)).bit_length()
        return 0 if a.low >= 0 and b.low >= 0 else -size, size - 1
    if name == "mod" and not (a.low == a.high and b.low == b.high != 0):
        highest = min(a.high, b.high - 1) if a.low >= 0 and b.low >= 0 else b.high - 1
        return min(b.low + 1, 0), max(highest, 0)
    rights = {b.low, b.high}
    if name in ("floordiv", "mod"):
        rights = {n for n in (*rights, -1, 1) if n and b.low <= n <= b.high}
    if name in ("lshift", "rshift"):
        rights = {min(max(n, 0), _LONGEST_SHIFT) for n in rights}
    corners = list(itertools.starmap(getattr(operator, name), itertools.product((a.low, a.high), rights)))
    return min(corners, default=0), max(corners, default=0)
