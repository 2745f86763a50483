"""The loop behind `count`, `profile`, `maximize` and `minimize`: it turns the pieces of a ledger into its tally.

A short search is one job, run on the spot, and imports nothing more. Workers are called in once it has lasted.
"""

from __future__ import annotations

import collections
import contextlib
import functools
import math
import time
from collections.abc import Callable, Iterable
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeVar

from backtrack.engines.piece import Piece
from backtrack.engines.statistics import Statistics
from backtrack.errors import OptionError, Unfit, check_count
from backtrack.results import Best, Progress
from backtrack.running.frontier import Frontier
from backtrack.running.job import Outcome, Task, may_yet_compile, typical, work
from backtrack.running.monitor import REPORT_INTERVAL, Monitor

if TYPE_CHECKING:
    from concurrent.futures import Executor

    from backtrack.running.checkpoint import Checkpoint
    from backtrack.running.pools import Crew
    from backtrack.running.remaining import Survey
    from backtrack.running.replay import Scout

T = TypeVar("T")

THREADS_AFTER, PROCESSES_AFTER = 0.08, 0.25
"""The seconds that a search runs alone before it repays starting each kind of worker."""
SET_UPS, LEVEL = 10, 1e-5
"""Nor does it before it has run for so many times its set-up, and these seconds for each level to be handed over."""
THRIFT = 50
"""A job on the spot lasts at least this many times what it costs to load and unload."""


class Scheduler:
    """One call's search, from its first piece to its last."""

    def __init__(
        self, task: Task, prefix: Iterable[Any], watch: Monitor, workers: int | None, executor: Executor | None
    ) -> None:
        check_count("workers", workers)
        if executor is not None and not hasattr(executor, "submit"):
            raise OptionError(f"executor must be a concurrent.futures.Executor, not {executor!r}")
        if hasattr(executor, "get_executor"):
            raise OptionError("executor must be a concurrent.futures.Executor: pass client.get_executor()")
        self._task, self._watch, self._workers, self._executor = task, watch, workers, executor
        self._prefix = tuple(prefix)
        self._begin()
        self._unsettled: Statistics | None = None
        """What the job that is running on the spot has reported so far."""
        self._checkpoint: Checkpoint | None = None
        self._survey: Survey | None = None
        self._crew: Crew | None = None
        self._width = 1
        self._alone = workers == 1 and executor is None
        self._reason: str | None = None
        """Why it stays alone."""
        self._outcomes: collections.deque[Outcome] = collections.deque(maxlen=100)
        """The latest ones, each cut down to its number of nodes."""
        self._compiled_at = math.inf
        self._began = time.perf_counter()

    def run(self, result: Callable[[Statistics, bool], T], checkpoint: str | PathLike[str] | None) -> T:
        """Search to the end. `result` makes the answer of a tally, and is told whether that is whole."""
        with contextlib.ExitStack() as stack:
            stack.enter_context(self._watch.over(self._search, lambda: result(self._so_far(), False), self._status))
            if checkpoint is None:
                self._watch.check()
            else:  # however short the time limit, each run gets on a little
                self._resume(checkpoint, stack)
            stack.callback(self._dismiss)
            while self._ledger.pieces:
                self._turn()
                if self._ledger.pieces:
                    self._look_up()
        return result(self._ledger.tally, True)

    def _begin(self) -> None:
        self._search = self._task.start()
        piece = self._search.locate(self._prefix)
        tally = self._search.take()
        tally.levels, tally.tests = [1] * len(piece.prefix), max(len(piece.prefix) - 1, 0)
        self._ledger = Frontier(self._task.goal, tally, (piece,))

    @functools.cached_property
    def _may_leave_order(self) -> bool:
        """Tell whether probes and workers would leave the earliest best as it is.

        They would not if undoing an update changes the order of a domain. Finding that out changes it too, so such a
        search starts again, and is then left alone.
        """
        if not self._task.goal.optimizes or self._checkpoint or self._executor is not None:
            return True
        first = self._scout.sound()
        if self._scout.sound(first.nodes) == first:
            return True
        self._begin()
        self._stay_alone("the order of a domain, and so the earliest best, depends on what was searched before")
        return False

    def _stay_alone(self, why: object) -> None:
        self._dismiss()
        self._alone, self._reason = True, f"one core, because {why}"

    @functools.cached_property
    def _scout(self) -> Scout:
        from backtrack.running.replay import Scout

        return Scout(self._search)

    @property
    def _seconds(self) -> float:
        return time.perf_counter() - self._began

    def _resume(self, path: str | PathLike[str], stack: contextlib.ExitStack) -> None:
        from backtrack.running.checkpoint import Checkpoint

        self._checkpoint = checkpoint = Checkpoint(path, self._task, self._scout, self._ledger)
        self._ledger, self._began = checkpoint.ledger, time.perf_counter()
        stack.callback(lambda: checkpoint.close(self._ledger))

    def _turn(self) -> None:
        """Get some work done, by the workers if there are any and they are ready."""
        try:
            if self._wants_crew() and self._may_leave_order:
                self._hire()
            if self._crew and self._crew.started():
                self._width = self._crew.width
                self._ledger = self._crew.share_out(self._ledger, self._overhead())
                for piece, outcome in self._crew.collect():
                    self._settle(piece, outcome)
                return
        except Unfit as unfit:
            if self._executor is not None:
                raise
            self._stay_alone(unfit)
        self._work_on_the_spot()

    def _look_up(self) -> None:
        """Do what falls due between jobs."""
        if self._checkpoint and self._checkpoint.due():
            self._checkpoint.save(self._ledger)
        if self._watch.reports and self._may_leave_order:
            from backtrack.running.remaining import Survey

            self._survey = self._survey or Survey(self._scout)
            self._survey.update(self._ledger, self._seconds)
        self._watch.check()

    def _work_on_the_spot(self) -> None:
        piece, self._width = self._ledger.pieces[0], 1
        length = (
            max(REPORT_INTERVAL / 2, THRIFT * self._overhead()) if self._checkpoint or self._watch.reports else math.inf
        )

        def enough(spent: float) -> bool:
            if self._checkpoint and self._watch.expired():
                return True
            self._watch.check()
            return spent > length or self._wants_crew() or bool(self._crew and self._crew.started())

        self._unsettled = tally = type(self._ledger.tally)()
        outcome = work(self._search, piece, self._ledger.bar(piece), enough)
        tally.add(outcome.tally)
        travels = tally.best and (self._checkpoint or (not self._alone and (outcome.left or self._ledger.pieces[1:])))
        outcome = outcome._replace(tally=tally, best=self._scout.name(tally.best) if travels else None)
        self._unsettled = None
        self._settle(piece, outcome)

    def _settle(self, piece: Piece, outcome: Outcome) -> None:
        self._ledger = self._ledger.settle(piece, outcome.tally, outcome.left, outcome.best)
        self._outcomes.append(outcome._replace(tally=Statistics([outcome.nodes]), left=None, best=None))

    def _wants_crew(self) -> bool:
        """Tell whether it is time to call in workers, or another kind of them."""
        if self._alone:
            return False
        if self._crew:
            return self._crew.is_misplaced()
        if self._executor is not None:
            return True
        if self._seconds < SET_UPS * self._search.set_up + LEVEL * self._search.level:
            return False
        if not self._search.compiled:
            return self._seconds >= PROCESSES_AFTER * (4 if may_yet_compile(self._search) else 1)
        self._compiled_at = min(self._compiled_at, self._seconds)
        return self._seconds >= max(THREADS_AFTER, self._compiled_at + THREADS_AFTER / 2)

    def _hire(self) -> None:
        from backtrack.running import pools, worker

        task, scout = self._task, self._scout
        compiled = self._search.compiled and not self._crew
        self._dismiss()
        bench = worker.Bench(self._search, scout)
        if self._executor is not None:
            self._crew = pools.Hired(self._executor, self._workers, bench, task)
        elif (width := int(self._workers or pools.usable_cores())) == 1:
            self._alone = True
        elif compiled:
            self._crew = pools.Threads(width, bench)
        else:
            self._crew = pools.Processes(width, bench, task, strict=self._workers is None)

    def _dismiss(self) -> None:
        crew, self._crew = self._crew, None
        if crew:
            crew.dismiss()

    def _overhead(self) -> float:
        """The cost of a job besides its slices: the least of a few, as the first on a worker may include compiling."""
        return min(self._outcomes[-back].overhead for back in (1, 2, 3)) if len(self._outcomes) >= 3 else 0.0

    def _so_far(self) -> Statistics:
        if self._unsettled is None:
            return self._ledger.tally
        self._unsettled.add(self._search.take())
        return self._ledger.settle(self._ledger.pieces[0], self._unsettled, None).tally

    def _status(self) -> Progress:
        tally = self._so_far()
        nodes = sum(tally.levels)
        latest = self._outcomes[-1] if self._outcomes else None
        alike = typical(self._outcomes)
        seconds = sum(it.seconds + it.overhead for it in alike)
        return Progress(
            nodes=nodes,
            solutions=tally.solutions,
            best=tally.best and Best(tally.best.value, tally.best.solution, proven=not self._ledger.pieces),
            share=self._survey.share(nodes) if self._survey else None,
            rate=seconds and self._width * sum(it.nodes for it in alike) / seconds,
            workers=self._width,
            engine="native" if latest and latest.compiled else "python",
            reason="; ".join(filter(None, [latest and latest.reason, self._reason])) or None,
        )
