"""A job: load a piece, run it for a while, and hand back the tally together with what is left."""

import time
from collections.abc import Callable, Sequence
from typing import NamedTuple

from backtrack.engines.piece import Piece
from backtrack.engines.search import Engine, Search
from backtrack.engines.splitting import has_work
from backtrack.engines.statistics import Goal, Incumbent, Statistics
from backtrack.errors import OptionError
from backtrack.problem import Problem
from backtrack.running.frontier import Name


class Task(NamedTuple):
    """All that it takes to start the same search anywhere."""

    problem: Problem
    goal: Goal
    engine: Engine
    mems: bool = False

    def start(self) -> Search:
        """Return a new search, with its state built."""
        if not self.mems:
            return Search(self.problem, self.goal, self.engine)
        if self.engine not in ("auto", "python"):
            raise OptionError(
                f"only the interpreter counts mems: engine must be 'auto' or 'python', not {self.engine!r}"
            )
        from backtrack.engines.python.mems import MeteredSearch

        return MeteredSearch(self.problem, self.goal)


class Outcome(NamedTuple):
    """What came of a job."""

    tally: Statistics
    left: Piece | None
    overhead: float
    """The seconds spent on loading and unloading."""
    seconds: float
    """Those spent on the slices."""
    steady: bool
    """Whether they all ran on one engine, so that the seconds show its speed."""
    compiled: bool
    reason: str | None
    best: Name | None = None
    """The name of the tally's best solution, if that has to travel."""

    @property
    def nodes(self) -> int:
        return sum(self.tally.levels)


def work(search: Search, piece: Piece, bar: Incumbent | None, enough: Callable[[float], bool]) -> Outcome:
    """Run one slice, and more until the piece is done or `enough` says so of the seconds spent."""
    began = time.perf_counter()
    search.load(piece, bar)
    loaded, engine = time.perf_counter(), (search.compiled, search.reason)
    search.step()
    while not (search.done or enough(time.perf_counter() - loaded)):
        search.step()
    seconds = time.perf_counter() - loaded
    left = None if search.done else search.unload()
    return Outcome(
        search.take(),
        left if left and has_work(left) else None,
        overhead=time.perf_counter() - began - seconds,
        seconds=seconds,
        steady=(search.compiled, search.reason) == engine,
        compiled=search.compiled,
        reason=search.reason,
    )


def typical(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """Return the outcomes that show the speed of the engine that ran last."""
    return [outcome for outcome in outcomes if outcome.steady and outcome.compiled == outcomes[-1].compiled]


def may_yet_compile(search: Search) -> bool:
    """Tell whether a search is interpreted only for the time being."""
    return not (search.compiled or search.reason or search.engine == "python")
