"""Integers as text: `str`, `bin`, `format` and f-strings."""

import operator
from numbers import Integral
from typing import Any

from backtrack.compiler.stdlib.intrinsics import assume_range, bail_out, narrow, substring, text_from, unsupported

_ZERO, _MINUS, _SPACE = b"0- "


def _written(number: int, prefix: str, base: int, width: int = 0, filler: int = _ZERO) -> Any:
    """Return an integer's digits, filled up to a width. They are gathered from the last to the first."""
    codes: list[int] = []
    size = abs(number)
    while size or len(codes) < max(width - (number < 0) if filler == _ZERO else 1, 1):
        digit = size % base
        codes.append(assume_range(digit + (48 if digit < 10 else 87), 0, 127))
        size //= base
    for letter in reversed(prefix):
        codes.append(ord(letter))
    while number < 0 or len(codes) < width:
        codes.append(_MINUS if number < 0 else filler)
        number = 0
    codes.reverse()
    return text_from(codes)


def bin_(number: int) -> Any:
    return _written(operator.index(number), "0b", 2)


def oct_(number: int) -> Any:
    return _written(operator.index(number), "0o", 8)


def hex_(number: int) -> Any:
    return _written(operator.index(number), "0x", 16)


def str_(value: Any = "") -> Any:
    return narrow(value, _str)


def _str(value: Any) -> Any:
    if isinstance(value, str):
        return value
    if value is None:
        return "None"
    if isinstance(value, bool):
        return "True" if value else "False"
    if not isinstance(value, Integral):
        unsupported("the text of anything but an integer or a string")
    number = int(value)
    return substring("0123456789", number, 1) if 0 <= number <= 9 else _written(number, "", 10)


def format_(value: Any, spec: str = "") -> Any:
    return narrow(value, lambda value: _format(value, spec))


def _format(value: Any, spec: str) -> Any:
    """Know an integer's specifications of the form `5`, `03` and `08b`."""
    if not isinstance(spec, str):
        raise TypeError
    if not spec:
        return _str(value)
    if not isinstance(value, int):
        unsupported("a format for anything but an integer")
    width, base = 0, 10
    for place, letter in enumerate(spec, 1):
        if 0 <= ord(letter) - _ZERO <= 9 and width < 1000:
            width = 10 * width + ord(letter) - _ZERO
        elif place < len(spec) or (kind := "bodx".find(letter)) < 0:
            bail_out("a format is more than a width and a base")
        else:
            base = (2, 8, 10, 16)[kind]
    return _written(+value, "", base, width, _ZERO if ord(spec[0]) == _ZERO else _SPACE)
