"""`complex`, as it is used for the points of a grid."""

import sys
from typing import Any, Self

import attrs

from backtrack.compiler.stdlib.intrinsics import bail_out, is_number, is_numpy, libm, narrow, unsupported
from backtrack.compiler.stdlib.numbers import Number

KEEPS_ZEROS = sys.version_info >= (3, 14)
"""Whether a real operand leaves the imaginary part alone. If not, it has one of 0.0, which can change a zero's sign."""


@attrs.frozen(eq=False)
class Complex(Number):
    real: float
    imag: float

    @classmethod
    def of(cls, number: complex) -> Self:
        return cls(number.real, number.imag)

    def restored(self) -> complex:
        return complex(self.real, self.imag)

    def __add__(self, other: Any) -> Any:
        term = _promoted(other, -0.0 if KEEPS_ZEROS else 0.0)
        return Complex(self.real + term.real, self.imag + term.imag)

    def __sub__(self, other: Any) -> Any:
        term = _promoted(other, 0.0)
        return Complex(self.real - term.real, self.imag - term.imag)

    def __rsub__(self, other: Any) -> Any:
        return _promoted(other, -0.0 if KEEPS_ZEROS else 0.0) - self

    def __mul__(self, other: Any) -> Any:
        factor = _promoted(other, 0.0)
        a, b, c, d = self.real, self.imag, factor.real, factor.imag
        if KEEPS_ZEROS and not isinstance(other, Complex):
            return Complex(a * c, b * c)
        return Complex(_exact(a, c) - _exact(b, d), _exact(a, d) + _exact(b, c))

    __radd__, __rmul__ = __add__, __mul__

    def __pow__(self, exponent: Any) -> Any:
        """By squaring, as Python does for small whole exponents."""
        if not isinstance(exponent, int):
            unsupported("a power of a complex number that is no integer")
        if not 0 <= exponent <= 100:
            bail_out("a power of a complex number is negative or great")
        result, square = Complex(1.0, 0.0), self
        while exponent:
            if exponent & 1:
                result = result * square
            if exponent := exponent >> 1:
                square = square * square
        return result

    def __neg__(self) -> Any:
        return Complex(-self.real, -self.imag)

    def __abs__(self) -> Any:
        return libm("hypot", self.real, self.imag)

    def conjugate(self) -> Any:
        return Complex(self.real, -self.imag)

    def __bool__(self) -> bool:
        return self.real != 0 or self.imag != 0

    def __eq__(self, other: Any) -> Any:
        if other is None or isinstance(other, (str, tuple)):
            return False
        if self.real != self.real or self.imag != self.imag:
            bail_out("a NaN is compared")
        return self.imag == _promoted(other, 0.0).imag and self.real == other.real


def _promoted(number: Any, zero: float) -> Any:
    return number if isinstance(number, Complex) else Complex(_part(number), zero)


def _part(number: Any) -> Any:
    if not is_number(number) or is_numpy(number):
        unsupported("a complex number together with anything but Python's numbers")
    return float(number)


def _exact(a: float, b: float) -> float:
    """Multiply. Some builds of Python do not round a product before they add it, so it must need no rounding."""
    if not (_is_short(a) and _is_short(b)):
        bail_out("a product of complex numbers may be rounded")
    return a * b


def _is_short(number: float) -> bool:
    return abs(number) < 1 << 20 and number * 64 == int(number * 64)


def complex_(real: Any = 0.0, imag: Any = 0.0) -> Any:
    return Complex(narrow(real, _part), narrow(imag, _part))
