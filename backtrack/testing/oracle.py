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
from backtrack.problem import Prefix, Problem
from backtrack.running.monitor import Monitor
from backtrack.testing.checked import CheckedProblem, key
from backtrack.testing.findings import Mistake, short

Oracle = Callable[..., object]
"""`oracle(x)` or `oracle(problem, x)`: is the tuple `x` a solution?"""

TRIES = 50
"""How many sequences are put to the oracle for each node of the budget."""
BEYOND = 30
"""Where the depth is far off or there is none, sequences end so many levels beyond twice the deepest node."""


def compare_with_oracle(
    oracle: Oracle, problem: Problem, solutions: list[tuple[Any, ...]], height: int, budget: int, monitor: Monitor
) -> None:
    """Look for a solution that the oracle rejects, and for a sequence that it accepts and the search misses.

    `height` is the deepest level that the search was seen to reach.
    """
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
    with CheckedProblem(problem) as checked:
        for x in _Candidates(checked, solutions, height, budget):
            monitor.check()
            if oracle(x) and (keys := tuple(map(key, x))) not in known:
                checked.traverse(functools.partial(_step_towards, checked, x))
                known.add(keys)
                if (replays := replays - 1) < 0:
                    return


class _Candidates:
    """The sequences that the search may have lost. Each takes its values from those that its levels ever offer."""

    def __init__(self, checked: CheckedProblem, solutions: list[tuple[Any, ...]], height: int, budget: int) -> None:
        self._problem, self._solutions, self._budget = checked.original, solutions, budget
        lengths = {len(x) for x in solutions}
        self._depth = min(checked.depth, 2 * max([height, *lengths]) + BEYOND)
        lengths = lengths or {checked.depth}
        single = len(lengths) == 1 and checked.depth == self._depth
        self._lengths = range(min(lengths), min(lengths) + 1) if single else range(self._depth + 1)
        self._offered: dict[int, dict[Hashable, Any]] = collections.defaultdict(dict)
        self._random = random.Random(0)

    def __iter__(self) -> Iterator[tuple[Any, ...]]:
        for x in self._solutions:
            for level, value in enumerate(x):
                self._offered[level][key(value)] = value
        strays = [x for seed in range(self._budget // 4) for x in self._stray(seed)]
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

    def _stray(self, seed: int) -> list[tuple[Any, ...]]:
        """Return the prefixes of a random path that overrules `holds` at one level, and wherever it passes nothing."""
        overruled, prefixes = self._random.randrange(self._depth + 1), list[tuple[Any, ...]]()

        def children() -> list[Any]:
            level = len(checked.x)
            if level in self._lengths:
                prefixes.append(tuple(checked.x))
            candidates = checked.candidates() if level < self._depth else []
            self._offered[level].update((key(value), value) for value in candidates)
            return [it for it in candidates if bool(checked.ask("holds", it)) != (level == overruled)] or candidates

        with CheckedProblem(self._problem) as checked, contextlib.suppress(Mistake):  # no hook need cope with that
            checked.dive(children, seed)
        return prefixes

    def _neighbours(self, alphabets: list[list[Any]]) -> Iterator[tuple[Any, ...]]:
        """Yield the solutions with one value changed, or with two exchanged."""
        for x in self._random.sample(self._solutions, len(self._solutions)):
            for level, own in enumerate(x):
                for value in alphabets[level]:
                    yield (*x[:level], value, *x[level + 1 :])
                for later in range(level + 1, len(x)):
                    if key(own) in self._offered[later] and key(x[later]) in self._offered[level]:
                        yield (*x[:level], x[later], *x[level + 1 : later], own, *x[later + 1 :])


def _step_towards(checked: CheckedProblem, x: Prefix) -> list[Any]:
    """Return the child on the way to a sequence that the oracle accepts, or blame the hook that loses it."""
    lost = f"the search loses {short(x)}, which the oracle accepts"
    if len(checked.x) == len(x):
        if not checked.ask("is_solution"):
            raise checked.mistake("is_solution", f"is_solution is false, so {lost}")
        return []
    value = x[len(checked.x)]
    found = [candidate for candidate in checked.candidates() if key(candidate) == key(value)][:1]
    if not (found or checked.narrowed):
        raise checked.mistake("domain", f"domain does not offer {short(value)}, so {lost}")
    if found and not checked.ask("holds", found[0]):
        raise checked.mistake("holds", f"holds rejects {short(value)}, so {lost}")
    return found
