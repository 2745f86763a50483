"""The module `math`."""

import math
import operator
from collections.abc import Callable
from typing import Any

from backtrack.compiler.stdlib.intrinsics import Missing, bail_out, is_number, is_numpy, libm, unsupported

FROM_LIBM = ("sqrt", "exp", "sin", "cos", "tan", "asin", "acos", "atan", "sinh", "cosh", "tanh", "log2", "log10")
"""The functions of one float that Python takes from the C library as they are."""


def from_libm(name: str) -> Callable[[Any], Any]:
    def function(number: Any) -> Any:
        return libm(name, _real(number))

    return function


def _real(number: Any) -> Any:
    if isinstance(number, str):
        raise TypeError
    return float(number)


def log(number: Any, base: Any = Missing) -> Any:
    natural = libm("log", _real(number))
    return natural if base is Missing else natural / libm("log", _real(base))


def atan2(y: Any, x: Any) -> Any:
    if not (isfinite(y) and isfinite(x)):
        bail_out("atan2 has an argument that is not finite")
    return libm("atan2", _real(y), _real(x))


def pow_(base: Any, exponent: Any) -> Any:
    return _real(base) ** _real(exponent)


def copysign(size: Any, sign: Any) -> Any:
    return libm("copysign", _real(size), _real(sign))


def fabs(number: Any) -> Any:
    return abs(_real(number))


def trunc(number: Any) -> Any:
    if isinstance(number, str) or (is_number(number) and is_numpy(number)):
        unsupported("trunc of a string or of numpy's numbers")
    return int(number)


def radians(angle: Any) -> Any:
    return _real(angle) * (math.pi / 180)


def degrees(angle: Any) -> Any:
    return _real(angle) * (180 / math.pi)


def isfinite(number: Any) -> Any:
    return fabs(number) < math.inf


def isinf(number: Any) -> Any:
    return fabs(number) == math.inf


def isnan(number: Any) -> Any:
    return _real(number) != _real(number)


def isclose(a: Any, b: Any, *, rel_tol: Any = 1e-9, abs_tol: Any = 0.0) -> Any:
    a, b = _real(a), _real(b)
    if rel_tol < 0 or abs_tol < 0:
        raise ValueError
    if a == b or isinf(a) or isinf(b):
        return a == b
    return (
        abs(b - a) <= abs(_real(rel_tol) * b) or abs(b - a) <= abs(_real(rel_tol) * a) or abs(b - a) <= _real(abs_tol)
    )


def dist(p: Any, q: Any) -> Any:
    if len(p) != len(q):
        raise ValueError
    return _norm([_real(a) - _real(b) for a, b in zip(p, q)])


def hypot(*coordinates: Any) -> Any:
    return _norm([_real(coordinate) for coordinate in coordinates])


def _norm(sides: list[float]) -> Any:
    """The root of a sum of squares, correctly rounded.

    Each version of Python has its own way, whose error before the last rounding is far less than the margin here. So
    they all agree with this, unless the root lies very near the middle between two floats.
    """
    total = error = 0.0
    for side in sides:
        if side and not 1e-100 < abs(side) < 1e100:
            bail_out("a distance is very large or very small")
        square, rest = _square(side)
        before, total = total, total + square
        error += (before - total + square if before >= square else square - total + before) + rest
    if not total:
        return 0.0
    root = math.sqrt(total)
    square, rest = _square(root)
    correction, margin = (total - square - rest + error) / (2 * root), root * 2.0**-80
    if root + (correction - margin) != root + (correction + margin):
        bail_out("a distance is hard to round")
    return root + correction


def _square(number: float) -> tuple[float, float]:
    """Return a square, and what its rounding has lost. The number is split into halves whose products are exact."""
    scaled = number * (2**27 + 1)
    high = scaled - (scaled - number)
    low, square = number - high, number * number
    return square, high * high - square + 2 * high * low + low * low


def gcd(*integers: Any) -> Any:
    a = 0
    for number in integers:
        b = abs(operator.index(number))
        while b:
            a, b = b, a % b
    return a


def lcm(*integers: Any) -> Any:
    multiple = 1
    for number in integers:
        size = abs(operator.index(number))
        multiple = multiple and size and multiple // gcd(multiple, size) * size
    return multiple


def factorial(n: int) -> Any:
    return perm(n, n)


def perm(n: int, k: Any = None) -> Any:
    n, k = operator.index(n), operator.index(n if k is None else k)
    if n < 0 or k < 0:
        raise ValueError
    return math.prod(range(n - k + 1, n + 1)) if k <= n else 0


def comb(n: int, k: int) -> Any:
    n, k = operator.index(n), operator.index(k)
    if n < 0 or k < 0:
        raise ValueError
    ways = int(k <= n)
    for chosen in range(min(k, n - k)):
        ways = ways * (n - chosen) // (chosen + 1)
    return ways


def isqrt(number: int) -> int:
    number = operator.index(number)
    if number < 0:
        raise ValueError
    if number < 1 << 52:
        return int(math.sqrt(number))
    root = 1 << (number.bit_length() + 1) // 2
    while (closer := root + number // root >> 1) < root:  # Newton's method, from above
        root = closer
    return root
