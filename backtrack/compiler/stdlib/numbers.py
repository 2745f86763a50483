"""Arithmetic that takes more than one instruction."""

import math
import operator
from typing import Any

from backtrack.compiler.stdlib.intrinsics import assume_range, bail_out, has_own, is_number, ones, unsupported, width


class IntMethods:
    """The methods of `int`."""

    def bit_count(self: Any) -> Any:
        return ones(abs(self))

    def bit_length(self: Any) -> Any:
        return width(abs(self))


def bit_count(number: Any) -> Any:
    return _plain(number).bit_count()


def bit_length(number: Any) -> Any:
    return _plain(number).bit_length()


def _plain(number: Any) -> Any:
    if not isinstance(number, int):
        raise TypeError
    return number


def same(a: Any, b: Any) -> Any:
    """Equality as containers use it. They take an object to equal itself, and only Python knows which are one."""
    if has_own(a, "__eq__") or has_own(b, "__eq__"):
        unsupported("looking for an object with its own __eq__")
    if isinstance(a, float) and a != a:
        bail_out("a NaN is looked for")
    return a == b


def power(base: int, exponent: int) -> int:
    if exponent < 0:
        bail_out("a power of integers is a float")
    result = base - base + exponent - exponent + 1  # of the operands' class, should it be one of numpy's
    while exponent:
        if exponent & 1:
            result *= base
        exponent >>= 1
        if exponent:
            base *= base
    return result


def multiply(a: int, b: int) -> int:
    total, size = 0, abs(b)
    for place in range(0, size.bit_length(), 62):
        total += abs(a) * (size >> place & (1 << 62) - 1) << place
    return -total if (a < 0) != (b < 0) else total


def divide(a: int, b: int, wants_remainder: bool) -> Any:
    """`a // b` or `a % b`, by long division. Each digit is guessed from the top bits, and is never too great."""
    if b == 0:
        raise ZeroDivisionError
    quotient, left, size = 0, abs(a), abs(b)
    drop = max(size.bit_length() - 31, 0)
    head = (size >> drop & (1 << 31) - 1) + (drop > 0)
    while left >= size:
        excess = max(left.bit_length() - 62, 0)
        digit = max((left >> excess & (1 << 62) - 1) // head >> max(drop - excess, 0), 1)
        left = natural(left - (size * digit << max(excess - drop, 0)))
        if not wants_remainder:
            quotient += digit << max(excess - drop, 0)
    if (a < 0) != (b < 0):  # Python rounds downwards
        quotient, left = -quotient - (left != 0), size - left if left else 0
    return (-left if b < 0 else left) if wants_remainder else quotient


def natural(number: int) -> Any:
    """Return a number that is promised not to be negative."""
    return assume_range(number, 0, number)


def pow_(base: Any, exponent: Any) -> Any:
    return base**exponent


def divmod_(a: int, b: int) -> tuple[int, int]:
    if not (is_number(a) and is_number(b)):
        unsupported("divmod on anything but numbers")
    return a // b, a % b


def gcd(a: int, b: int) -> int:
    a, b = abs(operator.index(a)), abs(operator.index(b))
    while b:
        a, b = b, a % b
    return a


def isqrt(number: int) -> int:
    if number < 0:
        raise ValueError
    number = operator.index(number)
    if number < 1 << 52:
        return int(math.sqrt(number))
    root = 1 << (number.bit_length() + 1) // 2
    while (closer := root + number // root >> 1) < root:  # Newton's method, from above
        root = closer
    return root
