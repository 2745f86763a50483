"""A job: load a piece, run it for a while, and hand back the tally together with what is left."""

import time
from collections.abc import Callable
from typing import NamedTuple

from backtrack.errors import OptionError
from backtrack.jobs.splitting import has_work
from backtrack.piece import Piece
from backtrack.problem import Problem
from backtrack.search import Engine, Search
from backtrack.tally import Bar, Goal, Tally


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
        from backtrack.mems import MeteredSearch

        return MeteredSearch(self.problem, self.goal)


class Outcome(NamedTuple):
    """What came of a job."""

    tally: Tally
    left: Piece | None
    overhead: float
    """The seconds spent on loading and unloading."""
    pace: tuple[int, float]
    """Nodes and the seconds that they took, on the engine that the job ended on."""
    compiled: bool
    reason: str | None
    best: Piece | None = None
    """The name of the tally's best solution, if that has to travel."""


def work(search: Search, piece: Piece, bar: Bar | None, enough: Callable[[float], bool]) -> Outcome:
    """Run one slice, and more until the piece is done or `enough` says so of the seconds spent."""
    began = time.perf_counter()
    search.load(piece, bar)
    loaded = since = time.perf_counter()
    compiled, nodes = search.compiled, 0
    while True:
        search.step()
        now = time.perf_counter()
        if search.compiled != compiled:
            compiled, nodes, since = search.compiled, search.nodes, now
        if search.done or enough(now - loaded):
            break
    pace = search.nodes - nodes, now - since
    left = None if search.done else search.unload()
    overhead = loaded - began + time.perf_counter() - now
    return Outcome(
        search.take(), left if left and has_work(left) else None, overhead, pace, search.compiled, search.reason
    )
