"""Find, list, count and optimise solutions."""

from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import attrs

from backtrack.jobs.watch import Watch
from backtrack.problem import Problem
from backtrack.results import Best, Profile
from backtrack.search import ENDLESS, Engine, Search
from backtrack.tally import Goal, Tally

T = TypeVar("T")


def solutions(
    problem: Problem, *, prefix: Iterable[Any] = (), engine: Engine = "auto", timeout: float | None = None
) -> Iterator[tuple[Any, ...]]:
    """Return a lazy iterator of the solutions, in the order of the domains."""
    return _listing(problem, prefix, engine, timeout, ENDLESS)


def first(
    problem: Problem, *, prefix: Iterable[Any] = (), engine: Engine = "auto", timeout: float | None = None
) -> tuple[Any, ...] | None:
    """Return the first solution in the order of the domains, or None."""
    return next(_listing(problem, prefix, engine, timeout, 1), None)


def count(problem: Problem, **options: Any) -> int:
    """Return the number of solutions, each counted by its weight."""
    return _total(problem, Goal.COUNT, lambda tally, whole: tally.solutions, **options)


def profile(problem: Problem, **options: Any) -> Profile:
    """Return the size and shape of the search tree."""

    def result(tally: Tally, whole: bool) -> Profile:
        return Profile(tuple(tally.levels), tally.solutions, tally.tests, None, "native" if tally.native else "python")

    return _total(problem, Goal.COUNT, result, **options)


def maximize(problem: Problem, **options: Any) -> Best | None:
    """Return the earliest solution with the greatest objective, or None."""
    return _total(problem, Goal.MAXIMIZE, _best, **options)


def minimize(problem: Problem, **options: Any) -> Best | None:
    """Return the earliest solution with the least objective, or None."""
    return _total(problem, Goal.MINIMIZE, _best, **options)


def _best(tally: Tally, whole: bool) -> Best | None:
    return tally.best and attrs.evolve(tally.best, proven=whole)


def _listing(
    problem: Problem, prefix: Iterable[Any], engine: Engine, timeout: float | None, wanted: int
) -> Iterator[tuple[Any, ...]]:
    watch = Watch(timeout)
    search = Search(problem, Goal.LIST, engine)
    search.load(search.locate(prefix))

    def slices() -> Iterator[tuple[Any, ...]]:
        while not search.done:
            watch.check(lambda: None)
            yield from search.step(wanted=wanted)

    return slices()


def _total(
    problem: Problem,
    goal: Goal,
    result: Callable[[Tally, bool], T],
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    timeout: float | None = None,
    workers: int | None = None,
) -> T:
    watch = Watch(timeout)
    search = Search(problem, goal, engine)
    piece = search.locate(prefix)
    above = len(piece.prefix)
    tally = Tally([1] * above, tests=max(above - 1, 0))
    search.load(piece)

    def so_far(whole: bool = False) -> T:
        tally.add(search.take())
        return result(tally, whole)

    while not search.done:
        watch.check(so_far)
        search.step()
    return so_far(True)
