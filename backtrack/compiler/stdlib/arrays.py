"""The methods of numpy arrays of one or two dimensions, which are held as nested lists."""

from collections.abc import Iterator
from typing import Any

import attrs

from backtrack.compiler.stdlib.intrinsics import as_numpy, bail_out, is_known, is_number, is_unsigned, unsupported
from backtrack.compiler.stdlib.sequences import Slice


class Elements:
    """What can be asked of all the elements of an array, given `flat`."""

    flat: Any

    def __contains__(self, number: Any) -> bool:
        return any(element == number for element in self.flat)

    def __bool__(self) -> bool:
        unsupported("the truth of an array")

    def __eq__(self, number: Any) -> Any:
        if not is_number(number):
            unsupported("a comparison of an array with anything but a number")
        return Matches(list(self.flat), number)

    def any(self) -> Any:
        return as_numpy(any(self.flat))

    def all(self) -> Any:
        return as_numpy(all(self.flat))

    def min(self) -> Any:
        return min(map(_comparable, self.flat))

    def max(self) -> Any:
        return max(map(_comparable, self.flat))

    def sum(self) -> Any:
        return as_numpy(sum(map(_summand, self.flat)))


class Array(Elements):
    @property
    def flat(self: Any) -> Iterator[Any]:
        for part in self:
            if is_number(part):
                yield part
            else:
                yield from part.flat

    @property
    def shape(self: Any) -> tuple[int, ...]:
        first = self[0]
        return (len(self),) if is_number(first) else (len(self), *first.shape)

    def __getitem__(self: Any, where: Any) -> Any:
        if isinstance(where, Slice):
            return Strip(self, where.within(len(self)), None)
        if not _is_short_tuple(where):
            unsupported("indexing an array by anything but integers and slices")
        if len(where) == 1:
            return self[where[0]]
        if not isinstance(where[0], Slice):
            return self[where[0]][where[1:]]
        if len(where) != 2:
            unsupported("a slice of an array of more than two dimensions")
        if not isinstance(where[1], Slice) and not is_number(where[1]):
            unsupported("indexing an array by anything but integers and slices")
        self[0][where[1]]  # numpy checks the column at once
        return Strip(self, where[0].within(len(self)), where[1])

    def __setitem__(self: Any, where: Any, number: Any) -> None:
        if not _is_short_tuple(where) or isinstance(where[0], Slice):
            unsupported("an assignment to more than one element of an array")
        if where[1:]:
            self[where[0]][where[1:]] = number
        else:
            self[where[0]] = number


@attrs.frozen(eq=False)
class Strip(Elements):
    """`array[rows]` or `array[rows, within]`, which looks into the array and does not copy it."""

    array: Any
    rows: range
    within: Any

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> Any:
        if isinstance(index, bool):
            unsupported("indexing by a boolean with numpy")
        row = self.array[self.rows[index]]
        return row if self.within is None else row[self.within]

    def __iter__(self) -> Iterator[Any]:
        for index in range(len(self)):
            yield self[index]

    flat = Array.flat


@attrs.frozen(eq=False)
class Matches(Elements):
    """`array == number`."""

    elements: list[Any]
    number: Any

    @property
    def flat(self) -> Iterator[Any]:
        return (element == self.number for element in self.elements)


def _comparable(element: Any) -> Any:
    if element != element:
        bail_out("an array holds a NaN")
    return element


def _summand(element: Any) -> int:
    if isinstance(element, float) or is_unsigned(element):
        unsupported("the sum of an array of floats or unsigned integers")
    return int(element)


def _is_short_tuple(where: Any) -> bool:
    return isinstance(where, tuple) and is_known(where)
