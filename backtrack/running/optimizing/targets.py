"""The side search near the bound."""

import itertools
import numbers
import time
from collections.abc import Callable, Iterator
from typing import Any

from backtrack.engines.goal import Optimize
from backtrack.engines.hint import margin_for, worsened
from backtrack.engines.search import Search
from backtrack.results import Best

FIRST_SLICES = 4
WHOLE, PARTS = 256, (0, 1, 8, 64, 128)
"""How far the targets lie on the way from the bound to the best value, in parts of the whole."""


class Targets:
    """Searches in order from the top, as if it had a solution that is nearly as good as the bound allows.

    That prunes far more than the true incumbent does. It either finds a better solution, or runs out of time, or
    comes to its end and so proves a tighter bound.
    """

    def __init__(self, search: Search, goal: Optimize, bound: Any, called_off: Callable[[], bool]) -> None:
        """The search must be idle. `called_off` tells a compiled hook that takes long to give up."""
        self.bound = bound
        """No solution is better than this."""
        self.seconds = 0.0
        self._search, self._goal, self._called_off = search.fork(), goal, called_off
        self._best: Best
        self._slices = self._aim()

    def can_aim(self, best: Best) -> bool:
        values = self.bound, best.value
        return all(isinstance(it, numbers.Real) and margin_for(self._goal, it) for it in values)

    def step(self, best: Best) -> Best | None:
        """Run one slice, and return any solution that the present target has led to."""
        started, self._best = time.perf_counter(), best
        found = next(self._slices)
        self.seconds += time.perf_counter() - started
        return found

    def _aim(self) -> Iterator[Best | None]:
        """Try each target in turn for some slices, and for twice as many next time if the last was not enough."""
        slices = FIRST_SLICES
        while True:
            tried = []
            for parts in PARTS:
                if (target := self._target(parts)) not in tried:
                    tried.append(target)
                    yield from itertools.islice(self._search_for(target), slices)
            slices *= 1 if self._search.done else 2

    def _search_for(self, target: Any) -> Iterator[Best | None]:
        search = self._search
        search.load(search.whole, (target,))
        while not (search.done or self._goal.improves(self._best.value, target)):
            search.step(called_off=self._called_off)
            found = search.statistics().best
            target = found.value if found else target
            self.bound = target if search.done else self.bound
            yield found

    def _target(self, parts: int) -> Any:
        """Return an incumbent of the objective's own type, which is the one that compiled code takes."""
        value = self._best.value
        way = (value - self.bound) * parts
        target = self.bound + (way // WHOLE if isinstance(value, numbers.Integral) else way / WHOLE)
        target = type(value)(target) if type(value) is not bool else target
        target = worsened(target, margin_for(self._goal, target))
        return target if self._goal.improves(target, value) else value
