"""What a search is for, and what it has found."""

import enum
from itertools import zip_longest
from typing import Any

import attrs

from backtrack.results import Best


class Goal(enum.Enum):
    """What an engine does at each node, beyond counting it. The comments say what its slices return."""

    COUNT = enum.auto()
    MAXIMIZE = enum.auto()
    MINIMIZE = enum.auto()
    LIST = enum.auto()  # each solution, as a tuple
    SOLVE = enum.auto()  # the same, and the domains can be shuffled
    TRACE = enum.auto()  # each node as (level, last value, mark); the root's value is None
    TRACE_ALL = enum.auto()  # the same, and each rejected candidate
    PROBE = enum.auto()  # nothing: it is not searched, but sampled

    @property
    def optimizes(self) -> bool:
        return self in (Goal.MAXIMIZE, Goal.MINIMIZE)

    @property
    def lists(self) -> bool:
        return self in (Goal.LIST, Goal.SOLVE)

    @property
    def traces(self) -> bool:
        return self in (Goal.TRACE, Goal.TRACE_ALL)

    @property
    def bound(self) -> str:
        """The hook that prunes an optimisation."""
        return "upper_bound" if self is Goal.MAXIMIZE else "lower_bound"


REJECTED, NODE, SOLUTION = -1, 0, 1
"""The marks of a trace."""


@attrs.frozen
class Incumbent:
    """The value that a solution must beat."""

    value: Any
    ties: bool = False
    """Whether to equal it is enough, as it is for work that comes earlier in the tree than the solution that set it."""


def improves(maximize: bool, value: Any, bar: Any, ties: bool) -> Any:
    """Tell whether `value` clears the bar. Both engines run this."""
    return (value > bar if maximize else value < bar) or (ties and value == bar)


@attrs.define
class Statistics:
    """The sums over some part of a tree."""

    levels: list[int] = attrs.Factory(list)
    solutions: int = 0
    tests: int = 0
    best: Best | None = None
    """The last solution that cleared the bar."""
    native: bool = False

    def close(self) -> None:
        """Finish an engine's tally, in which `tests` has only the rejected candidates and `levels` may end in zeros."""
        self.tests += sum(self.levels[1:])
        while self.levels and not self.levels[-1]:
            self.levels.pop()

    def add(self, later: "Statistics") -> None:
        """Take in the sums of another part, and its best solution if it has one."""
        self.levels = [a + b for a, b in zip_longest(self.levels, later.levels, fillvalue=0)]
        self.solutions += later.solutions
        self.tests += later.tests
        self.best = later.best or self.best
        self.native |= later.native
