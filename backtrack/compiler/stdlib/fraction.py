"""`fractions.Fraction`."""

import fractions
import math
import operator
from typing import Any, Self

import attrs

from backtrack.compiler.stdlib.intrinsics import bail_out, is_numpy, narrow, unsupported
from backtrack.compiler.stdlib.numbers import Number


@attrs.frozen(eq=False)
class Fraction(Number):
    numerator: int
    denominator: int

    @classmethod
    def of(cls, number: fractions.Fraction) -> Self:
        return cls(number.numerator, number.denominator)

    def restored(self) -> fractions.Fraction:
        return fractions.Fraction(self.numerator, self.denominator)

    def __add__(self, other: Any) -> Any:
        return _combined(self, other, operator.add, lambda a, b, c, d: (a * d + c * b, b * d))

    def __sub__(self, other: Any) -> Any:
        return _combined(self, other, operator.sub, lambda a, b, c, d: (a * d - c * b, b * d))

    def __mul__(self, other: Any) -> Any:
        return _combined(self, other, operator.mul, lambda a, b, c, d: (a * c, b * d))

    def __truediv__(self, other: Any) -> Any:
        return _combined(self, other, operator.truediv, lambda a, b, c, d: (a * d, b * c))

    def __rsub__(self, other: Any) -> Any:
        return Fraction.__sub__(other, self)

    def __rtruediv__(self, other: Any) -> Any:
        return Fraction.__truediv__(other, self)

    __radd__, __rmul__ = __add__, __mul__

    def __floordiv__(self, other: Any) -> Any:
        return math.floor(Fraction.__truediv__(_rational(self), _rational(other)))

    def __rfloordiv__(self, other: Any) -> Any:
        return Fraction.__floordiv__(other, self)

    def __mod__(self, other: Any) -> Any:
        return self - self // other * other

    def __pow__(self, exponent: Any) -> Any:
        if not isinstance(exponent, int):
            unsupported("a power of a Fraction that is no integer")
        above, below = self.numerator ** abs(exponent), self.denominator ** abs(exponent)
        return fraction(below, above) if exponent < 0 else Fraction(above, below)

    def __neg__(self) -> Any:
        return Fraction(-self.numerator, self.denominator)

    def __pos__(self) -> Any:
        return self

    def __abs__(self) -> Any:
        return Fraction(abs(self.numerator), self.denominator)

    def __bool__(self) -> bool:
        return self.numerator != 0

    def __floor__(self) -> int:
        return self.numerator // self.denominator

    def __ceil__(self) -> int:
        return -(-self.numerator // self.denominator)

    def __int__(self) -> int:
        return math.ceil(self) if self.numerator < 0 else math.floor(self)

    def __float__(self) -> float:
        return self.numerator / self.denominator

    def __eq__(self, other: Any) -> Any:
        return not (other is None or isinstance(other, (str, tuple))) and _excess(self, other) == 0

    def __lt__(self, other: Any) -> Any:
        return _excess(self, other) < 0

    def __le__(self, other: Any) -> Any:
        return _excess(self, other) <= 0

    def __gt__(self, other: Any) -> Any:
        return _excess(self, other) > 0

    def __ge__(self, other: Any) -> Any:
        return _excess(self, other) >= 0

    @property
    def real(self) -> Any:
        return self

    @property
    def imag(self) -> int:
        return 0


def _rational(number: Any) -> Any:
    if isinstance(number, str):
        bail_out("a Fraction meets a string")
    if not isinstance(number, (int, Fraction)):
        unsupported("this operation on a Fraction and anything but an integer or a Fraction")
    return number


def _is_float(number: Any) -> Any:
    return isinstance(number, float) and not is_numpy(number)


def _combined(p: Any, q: Any, on_floats: Any, on_parts: Any) -> Any:
    if _is_float(p) or _is_float(q):
        return on_floats(float(p), float(q))
    return _reduced(*on_parts(_rational(p).numerator, p.denominator, _rational(q).numerator, q.denominator))


def _excess(p: Fraction, q: Any) -> Any:
    """Return a number with the sign of `p - q`. Rounding keeps an order, so unequal floats settle it."""
    if _is_float(q):
        if float(p) == q and p.denominator & p.denominator - 1:
            bail_out("a Fraction is compared with the float nearest to it")
        return float(p) - q
    return p.numerator * _rational(q).denominator - q.numerator * p.denominator


def _reduced(above: int, below: int) -> Fraction:
    if below == 0:
        raise ZeroDivisionError
    common = math.gcd(above, below) * (1 if below > 0 else -1)
    return Fraction(above // common, below // common)


def fraction(above: Any = 0, below: Any = 1) -> Any:
    return narrow(above, lambda p: narrow(below, lambda q: Fraction.__truediv__(_rational(p), _rational(q))))
