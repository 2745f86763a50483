"""The constraints that are stated in a user's own values: tables, and predicates, which mostly become tables."""

import functools
import itertools
import math
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from problems.model.expressions import Expression, Variable, integer, is_integer, own
from problems.model.network import AT_MOST, PREDICATE, Network

TABULATED = 200_000
"""A predicate on at most so many combinations of values becomes a table. A larger one keeps a model interpreted."""


class Column(NamedTuple):
    """One of the solver's variables, and the values that its numbers stand for."""

    variable: int
    step: int = 1
    offset: int = 0
    values: Mapping[int, Hashable] | None = None
    """If this is None, a number stands for `step * number + offset`."""

    @classmethod
    def of(cls, network: Network, thing: Any) -> "Column":
        if isinstance(thing, Variable) and thing.values:
            return cls(own(network, thing).term()[0], values=thing.values)
        if not isinstance(thing, Expression) and not is_integer(thing):
            raise TypeError(f"expected a variable or an expression, not the {type(thing).__name__} {thing!r:.60}")
        number = integer(network, thing)
        number = number if len(number.terms) == 1 else number.simplified()
        [(variable, step)] = number.terms.items()
        return cls(variable, step, number.constant)

    def size(self, network: Network) -> int:
        return len(self.values) if self.values else network.domains[self.variable].size

    def numbers(self, network: Network) -> Iterable[int]:
        return self.values or network.domains[self.variable].values()

    def value(self, number: int) -> Any:
        return self.values[number] if self.values else self.step * number + self.offset

    def numbering(self) -> Callable[[Any], int | None]:
        """Return the inverse of `value`, which gives None for a value that no number stands for."""
        if self.values:
            return {value: number for number, value in self.values.items()}.get
        return self._number

    def _number(self, value: Any) -> int | None:
        if not (is_integer(value) or (isinstance(value, float) and value.is_integer())):
            return None
        number, remainder = divmod(int(value) - self.offset, self.step)
        return None if remainder else number


def allow(network: Network, columns: Sequence[Column], rows: Iterable[Iterable[Hashable]]) -> None:
    numberings, numbered = [column.numbering() for column in columns], []
    for row in map(tuple, rows):
        if len(row) != len(columns) or any(isinstance(value, Expression) for value in row):
            raise ValueError(f"each row needs {len(columns)} plain values, one for each variable, unlike {row!r}")
        numbered.append([numbering(value) for numbering, value in zip(numberings, row)])
    _post(network, columns, [row for row in numbered if None not in row])


def predicate(network: Network, columns: Sequence[Column], function: Callable[..., object]) -> None:
    accepts = functools.partial(_accepts, function, columns)
    if math.prod(column.size(network) for column in columns) <= TABULATED:
        _post(network, columns, list(filter(accepts, itertools.product(*(it.numbers(network) for it in columns)))))
    else:
        network.post(PREDICATE, [(column.variable, 0) for column in columns], function=accepts)


def possible_values(network: Network, thing: Any) -> list[Any]:
    if not isinstance(thing, Expression):
        return [thing]
    column = Column.of(network, thing)
    return list(map(column.value, column.numbers(network)))


def _post(network: Network, columns: Sequence[Column], rows: Sequence[Sequence[Any]]) -> None:
    if columns:
        network.table([column.variable for column in columns], rows)
    else:
        network.post(AT_MOST, (), constant=int(not rows))


def _accepts(function: Callable[..., object], columns: Sequence[Column], numbers: Sequence[int]) -> bool:
    try:
        arguments = list(map(Column.value, columns, numbers))
    except KeyError:  # a hole beyond the mask, which another constraint will find
        return False
    try:
        return bool(function(*arguments))
    except ZeroDivisionError:
        return False
