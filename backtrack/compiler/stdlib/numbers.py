"""Arithmetic that takes more than one instruction."""

import operator
from typing import Any

from backtrack.compiler.stdlib.intrinsics import bail_out, has_own, is_number, ones, unsupported, width


class Integer:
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
    root = int(number**0.5)
    while root * root > number:
        root -= 1
    while (root + 1) * (root + 1) <= number:
        root += 1
    return root
