"""A model as the solver takes it: numbered integer variables, and constraints of a few kinds."""

import copy
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from problems.model.domains import WINDOW, Domain

FALSE, TRUE = 0, 1
"""The two variables that every network starts with. Each has its own number as its one value."""
SCORE = 2
"""The third, which is 0 until the model has a score."""

AT_MOST, EQUAL, DIFFERENT, TABLE, MAXIMUM, PRODUCT, QUOTIENT, ELEMENT, COUNT, PREDICATE = range(10)
"""The kinds of constraint. Their propagators say what they mean."""

Term = tuple[int, int]
"""A variable and a number: its coefficient in a sum, and elsewhere an offset that is added to it."""
Rows = tuple[tuple[int, ...], ...]


class Constraint(NamedTuple):
    kind: int
    terms: tuple[Term, ...]
    result: int = TRUE
    """The variable that takes the value, or the truth, of what the constraint computes."""
    constant: int = 0
    rows: Rows = ()
    function: Callable[[list[int]], object] | None = None


class Declaration(NamedTuple):
    """The variables that share a name."""

    shape: tuple[int, ...]
    decisions: tuple[int, ...]
    values: Sequence[Hashable] | Mapping[int, Hashable] | None
    """The value that each integer of a decision stands for, or None if each stands for itself."""


class Network:
    """Variables and constraints are only ever added.

    The values of the `decisions` determine those of all other variables, so no solution is found twice.
    """

    def __init__(self) -> None:
        self.domains = [Domain.between(0, 0), Domain.between(1, 1), Domain.between(0, 0)]
        self.constraints: list[Constraint] = []
        self.names: dict[Hashable, Declaration] = {}
        self.codes: dict[Hashable, int] = {}
        """The integer that stands for a value wherever not all values are integers."""

    def __deepcopy__(self, memo: dict[int, Any]) -> "Network":
        """The entries never change, and to copy those of a large table would take longer than most searches."""
        twin = Network()
        vars(twin).update({name: copy.copy(entries) for name, entries in vars(self).items()})
        return twin

    @property
    def decisions(self) -> list[int]:
        return [variable for declaration in self.names.values() for variable in declaration.decisions]

    def between(self, low: int, high: int) -> int:
        """Add a variable."""
        self.domains.append(Domain.between(low, high))
        return len(self.domains) - 1

    def among(self, values: Iterable[int]) -> int:
        """Add a variable that has these values, and any between them that lie beyond its mask."""
        values = dict.fromkeys(values)
        low = min(values)
        self.domains.append(Domain(low, max(values), sum(1 << it - low for it in values if it - low < WINDOW)))
        return len(self.domains) - 1

    def score(self, terms: Iterable[Term], constant: int, low: int, high: int) -> None:
        """Make `SCORE` equal to a sum, which lies from `low` to `high`."""
        self.domains[SCORE] = Domain.between(low, high)
        self.post(EQUAL, [*terms, (SCORE, -1)], TRUE, constant)

    def post(self, kind: int, terms: Iterable[Term], result: int = TRUE, constant: int = 0, **more: Any) -> None:
        self.constraints.append(Constraint(kind, tuple(terms), result, constant, **more))

    def table(self, variables: Sequence[int], rows: Iterable[Sequence[int]]) -> None:
        """Post a table, in which a variable that has several columns keeps the first."""
        firsts = [variables.index(variable) for variable in variables]
        kept = sorted(set(firsts))
        if len(kept) < len(variables):
            agreeing = (row for row in rows if all(row[first] == value for first, value in zip(firsts, row)))
            rows = ([row[column] for column in kept] for row in agreeing)
        self.post(TABLE, [(variables[column], 0) for column in kept], rows=tuple(sorted(set(map(tuple, rows)))))

    def code(self, value: Hashable) -> int:
        return self.codes.setdefault(value, len(self.codes))
