"""Holds a plugin's solutions against a plain test of a complete one, both ways."""

import collections
import contextlib
import functools
import itertools
import math
import random
from collections.abc import Callable, Hashable, Iterator
from typing import Any

from backtrack.introspect.objects import signature
from backtrack.plugins.contract import defines
from backtrack.problem import Prefix
from backtrack.running.monitor import Monitor
from backtrack.testing.checked import CheckedProblem, key
from backtrack.testing.mistake import Mistake, short
from backtrack.testing.walk import Walk

Oracle = Callable[..., object]
"""`oracle(x)` or `oracle(problem, x)`: is the tuple `x` a solution?"""

TRIES = 50
"""How many sequences are put to the oracle for each node of the budget."""


def compare_with_oracle(
    oracle: Oracle, walk: Walk, solutions: list[tuple[Any, ...]], budget: int, monitor: Monitor
) -> None:
    """Look for a solution that the oracle rejects, and for a sequence that it accepts and the search misses."""
    problem = walk.checked.original
    try:
        signature(oracle).bind(())
    except TypeError:
        oracle = functools.partial(oracle, problem)
    for x in solutions:
        if not oracle(x):
            hook = "is_solution" if defines(problem, "is_solution") and not defines(problem, "holds") else "holds"
            raise Mistake(problem, hook, x, f"the oracle rejects this solution, which {hook} should have ruled out")
    if defines(problem, "weight"):  # such a plugin leaves solutions out on purpose
        return
    known = {tuple(map(key, x)) for x in solutions}
    replays = budget // 10
    for x in _Candidates(walk, solutions, budget):
        monitor.check()
        if oracle(x) and (keys := tuple(map(key, x))) not in known:
            _expect_reached(CheckedProblem(problem), x)
            known.add(keys)
            if (replays := replays - 1) < 0:
                return


class _Candidates:
    """The sequences that the search may have lost. Each takes its values from those that its levels ever offer."""

    def __init__(self, walk: Walk, solutions: list[tuple[Any, ...]], budget: int) -> None:
        self._problem, self._solutions, self._budget = walk.checked.original, solutions, budget
        lengths = {len(x) for x in solutions} or {walk.checked.depth}
        self._lengths = range(walk.checked.depth + 1) if len(lengths) > 1 else range(min(lengths), min(lengths) + 1)
        self._offered: dict[int, dict[Hashable, Any]] = collections.defaultdict(dict)
        self._random = random.Random(0)
        self._dives = budget // 4

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for x in self._solutions:
            for level, value in enumerate(x):
                self._offered[level][key(value)] = value
        strays = [x for _ in range(self._dives) for x in self._stray()]
        alphabets: list[list[Any]] = []
        for level in range(self._lengths[-1]):
            alphabets.append(list(self._offered[level].values()) or (alphabets[-1] if alphabets else []))
        left = TRIES * self._budget
        for length in self._lengths:  # every sequence, as far as that goes
            if (left := left - math.prod(map(len, alphabets[:length]))) < 0:
                break
            yield from itertools.product(*alphabets[:length])
        else:
            return
        yield from strays
        yield from itertools.islice(self._neighbours(alphabets), TRIES * self._budget)

    def _stray(self) -> Iterator[tuple[Any, ...]]:
        """Follow a random path that overrules `holds` at one level, and wherever it passes nothing."""
        checked, x = CheckedProblem(self._problem), list[Any]()
        overruled = self._random.randrange(checked.depth + 1)
        with contextlib.suppress(Mistake):  # the hooks need not cope with a value that was rejected
            while candidates := checked.candidates():
                self._offered[len(x)].update((key(value), value) for value in candidates)
                passed = [value for value in candidates if bool(checked.ask("holds", value)) != (len(x) == overruled)]
                x.append(self._random.choice(passed or candidates))
                if len(x) in self._lengths:
                    yield tuple(x)
                checked.descend(x[-1])

    def _neighbours(self, alphabets: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
        """Yield the solutions with one value changed, or with two exchanged."""
        for x in self._random.sample(self._solutions, len(self._solutions)):
            for level, own in enumerate(x):
                for value in alphabets[level]:
                    yield (*x[:level], value, *x[level + 1 :])
                for later in range(level + 1, len(x)):
                    if key(own) in self._offered[later] and key(x[later]) in self._offered[level]:
                        yield (*x[:level], x[later], *x[level + 1 : later], own, *x[later + 1 :])


def _expect_reached(checked: CheckedProblem, x: Prefix) -> None:
    lost = f"the search loses {short(x)}, which the oracle accepts"
    for value in x:
        found = [candidate for candidate in checked.candidates() if key(candidate) == key(value)]
        if not found:
            if checked.narrowed:
                return
            raise checked.mistake("domain", f"domain does not offer {short(value)}, so {lost}")
        if not checked.ask("holds", found[0]):
            raise checked.mistake("holds", f"holds rejects {short(value)}, so {lost}")
        checked.descend(found[0])
    if not checked.ask("is_solution"):
        raise checked.mistake("is_solution", f"is_solution is false, so {lost}")
