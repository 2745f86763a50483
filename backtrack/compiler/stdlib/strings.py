"""The methods of `str`. A string is a row of code points that never changes, so its parts need no copy."""

import operator
from collections.abc import Iterator
from typing import Any

from backtrack.compiler.stdlib.intrinsics import assume_range, code_at, substring, text_from, unsupported
from backtrack.compiler.stdlib.sequences import Slice


def ord_(letter: str) -> Any:
    if len(_text(letter)) != 1:
        raise TypeError
    return code_at(letter, 0)


def chr_(code: int) -> Any:
    if not 0 <= code < 0x110000:
        raise ValueError
    return text_from([assume_range(operator.index(code), 0, 0x10FFFF)])


def bin_(number: int) -> Any:
    size = abs(operator.index(number))
    digits = [48 + (size >> place & 1) for place in range(max(size.bit_length(), 1) - 1, -1, -1)]
    return "-0b"[number >= 0 :] + text_from(digits)


def _text(thing: Any) -> Any:
    if not isinstance(thing, str):
        unsupported("a string method on anything but one string")
    return thing


def _agreement(a: str, b: str) -> int:
    """The length of the common start of two strings."""
    for position in range(min(len(a), len(_text(b)))):
        if code_at(a, position) != code_at(b, position):
            return position
    return min(len(a), len(b))


class String:
    def __iter__(self: Any) -> Iterator[str]:
        for position in range(len(self)):
            yield substring(self, position, 1)

    def __getitem__(self: Any, where: Any) -> Any:
        if not isinstance(where, Slice):
            return substring(self, range(len(self))[where], 1)
        indices = where.within(len(self))
        if indices.step == 1:
            return substring(self, indices.start, len(indices))
        return text_from([code_at(self, index) for index in indices])

    def __eq__(self: Any, other: Any) -> bool:
        if not isinstance(other, str):
            if not (other is None or isinstance(other, (int, float, list, tuple))):
                unsupported("== on a string and an object")
            return False
        return len(self) == len(other) and self.startswith(other)

    def __lt__(self: Any, other: Any) -> Any:
        at = _agreement(self, other)
        return code_at(self, at) < code_at(other, at) if at < min(len(self), len(other)) else len(self) < len(other)

    def __le__(self: Any, other: Any) -> Any:
        return not other < self

    def __add__(self: Any, other: Any) -> Any:
        return "".join((self, other))

    def __mul__(self: Any, times: int) -> Any:
        return "".join(self for _ in range(times))

    __rmul__ = __mul__

    def __contains__(self: Any, part: str) -> Any:
        return self.find(part) >= 0

    def find(self: Any, part: str) -> int:
        for start in range(len(self) - len(_text(part)) + 1):
            if self[start:].startswith(part):
                return start
        return -1

    def count(self: Any, part: str) -> int:
        found = start = 0
        while start + len(_text(part)) <= len(self):
            here = self[start:].startswith(part)
            found, start = found + here, start + max(len(part) * here, 1)
        return found

    def index(self: Any, part: str) -> Any:
        if (start := self.find(part)) < 0:
            raise ValueError
        return start

    def startswith(self: Any, part: str) -> bool:
        return _agreement(self, part) == len(part)

    def endswith(self: Any, part: str) -> Any:
        return len(_text(part)) <= len(self) and self[len(self) - len(part) :] == part

    def join(self: Any, parts: Any) -> Any:
        codes = []
        for number, part in enumerate(parts):
            if not isinstance(part, str):
                raise TypeError
            for text in (self[: len(self) * (number > 0)], part):
                for letter in text:
                    codes.append(ord(letter))
        return text_from(codes)
