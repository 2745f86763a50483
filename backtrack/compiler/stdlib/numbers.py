"""Arithmetic that takes more than one instruction."""

from typing import Any

from backtrack.compiler.stdlib.intrinsics import ones, width


class Integer:
    """The methods of `int`."""

    def bit_count(self: Any) -> Any:
        return ones(abs(self))

    def bit_length(self: Any) -> Any:
        return width(abs(self))


def same(a: Any, b: Any) -> Any:
    """Equality as containers use it. They take a NaN to equal itself if it is one object, which only Python knows."""
    if isinstance(a, float) and a != a:
        raise ArithmeticError
    return a == b


def power(base: int, exponent: int) -> int:
    if exponent < 0:  # the result is a float
        raise ArithmeticError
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
    return a // b, a % b


def gcd(a: int, b: int) -> int:
    a, b = abs(int(a | 0)), abs(int(b | 0))
    while b:
        a, b = b, a % b
    return a


def isqrt(number: int) -> int:
    if number < 0:
        raise ValueError
    number = int(number | 0)
    root = int(number**0.5)
    while root * root > number:
        root -= 1
    while (root + 1) * (root + 1) <= number:
        root += 1
    return root
