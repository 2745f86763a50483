"""Find, list, count and optimise solutions.

An option has one meaning on every verb:

- `prefix`: search only below these first choices.
- `engine`: "auto", "python" or "native".
- `workers`: the most cores to use. By default that is all of them, once the search has lasted long enough to gain.
  A verb that follows the order of the domains uses one.
- `timeout`: seconds until `Timeout`. That exception, like `KeyboardInterrupt`, has what was found as `.partial`.
- `progress`: True for a live line on standard error, or a function to call with a `Progress` now and then.
- `checkpoint`: a file in which the search is saved as it goes, and from which it resumes.
- `executor`: a `concurrent.futures.Executor` to do the work.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from os import PathLike
from typing import TYPE_CHECKING, Any

import attrs

from backtrack.engines.search import Engine, Search
from backtrack.engines.statistics import Goal, Statistics
from backtrack.errors import check_count
from backtrack.problem import Problem
from backtrack.results import Best, Profile, Progress
from backtrack.running.job import Task
from backtrack.running.monitor import Listener, Monitor
from backtrack.running.scheduler import Scheduler

if TYPE_CHECKING:
    from concurrent.futures import Executor


def solutions(
    problem: Problem,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
) -> Iterator[tuple[Any, ...]]:
    """Return a lazy iterator of the solutions, in the order of the domains. `.partial` is how many it has given."""
    watch = Monitor(timeout, progress)
    search = _in_order(problem, prefix, engine, workers)
    given = 0

    def slices() -> Iterator[tuple[Any, ...]]:
        nonlocal given
        with watch.over(search, lambda: given, lambda: Progress(nodes=search.nodes, solutions=given)):
            while not search.done:
                watch.check()
                for solution in search.step():
                    given += 1
                    yield solution

    return slices()


def first(
    problem: Problem,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
) -> tuple[Any, ...] | None:
    """Return the first solution in the order of the domains, or None."""
    watch = Monitor(timeout, progress)
    search = _in_order(problem, prefix, engine, workers)
    found: list[tuple[Any, ...]] = []
    with watch.over(search, status=lambda: Progress(nodes=search.nodes, solutions=len(found))):
        while not (found or search.done):
            watch.check()
            found += search.step(wanted=1)
    return found[0] if found else None


def count(
    problem: Problem,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
    checkpoint: str | PathLike[str] | None = None,
    executor: Executor | None = None,
) -> int:
    """Return the number of solutions, each counted by its weight."""
    task = Task(problem, Goal.COUNT, engine)
    return Scheduler(task, prefix, Monitor(timeout, progress), workers, executor).run(_count, checkpoint)


def profile(
    problem: Problem,
    mems: bool = False,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
    checkpoint: str | PathLike[str] | None = None,
    executor: Executor | None = None,
) -> Profile:
    """Return the size and shape of the search tree. With `mems`, interpret the plugin and count its memory accesses."""
    task = Task(problem, Goal.COUNT, engine, bool(mems))
    return Scheduler(task, prefix, Monitor(timeout, progress), workers, executor).run(_profile, checkpoint)


def maximize(
    problem: Problem,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
    checkpoint: str | PathLike[str] | None = None,
    executor: Executor | None = None,
) -> Best | None:
    """Return the earliest solution with the greatest objective, or None."""
    task = Task(problem, Goal.MAXIMIZE, engine)
    return Scheduler(task, prefix, Monitor(timeout, progress), workers, executor).run(_best, checkpoint)


def minimize(
    problem: Problem,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
    checkpoint: str | PathLike[str] | None = None,
    executor: Executor | None = None,
) -> Best | None:
    """Return the earliest solution with the least objective, or None."""
    task = Task(problem, Goal.MINIMIZE, engine)
    return Scheduler(task, prefix, Monitor(timeout, progress), workers, executor).run(_best, checkpoint)


def _count(tally: Statistics, whole: bool) -> int:
    return tally.solutions


def _profile(tally: Statistics, whole: bool) -> Profile:
    engine = "native" if tally.native else "python"
    return Profile(tuple(tally.levels), tally.solutions, tally.tests, getattr(tally, "mems", None), engine, whole)


def _best(tally: Statistics, whole: bool) -> Best | None:
    return tally.best and attrs.evolve(tally.best, proven=whole)


def _in_order(problem: Problem, prefix: Iterable[Any], engine: Engine, workers: int | None) -> Search:
    check_count("workers", workers)
    search = Search(problem, Goal.LIST, engine)
    search.load(search.locate(prefix))
    return search
