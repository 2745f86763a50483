"""The caller's side of the workers: hands out jobs, and takes in their reports."""

import concurrent.futures
import contextlib
import itertools
import os
import time
from collections.abc import Iterator
from concurrent.futures import Executor, Future

import attrs

from backtrack.engines.piece import Piece
from backtrack.engines.search import SLICE
from backtrack.engines.splitting import split, top_level
from backtrack.errors import Unfit, WorkerError
from backtrack.running import worker
from backtrack.running.frontier import Frontier
from backtrack.running.job import Outcome, Task
from backtrack.running.worker import Bench, Failure, Job, Order, Report

LONGEST = 0.25
"""The seconds of a job, while all workers have enough to do."""
PATIENCE = 0.05
"""The seconds to wait for a report before the caller gets a turn to look at the clock."""


def usable_cores() -> int:
    """Return how many cores this process may use, given its affinity and its container's limits."""
    import loky

    return int(loky.cpu_count())


class Crew:
    """An executor at work on one search."""

    def __init__(self, executor: Executor, width: int, bench: Bench, order: Order) -> None:
        self.width = width
        """How many jobs run at once."""
        self._running: dict[Future[Report | Failure | None], Piece] = {}
        self._executor = executor
        self._bench = bench
        self._order = order
        self._starved = time.perf_counter()
        """When there was last too little work to go round."""
        self._numbers = itertools.count()
        worker.residents[self._order.name] = self._bench

    @property
    def capacity(self) -> int:
        """How many jobs to have out."""
        return self.width

    def started(self) -> bool:
        """Tell whether a job would be taken up at once."""
        return True

    def is_misplaced(self) -> bool:
        """Tell whether another kind of crew would do better."""
        return False

    def share_out(self, ledger: Frontier, overhead: float) -> Frontier:
        """Give the earliest waiting pieces to idle workers, and return the ledger with its pieces split for that."""
        out = set(map(id, self._running.values()))
        ledger = self._stock(ledger, set(out))
        # Work can be split only between jobs, so they are short while it is scarce, and grow while it is not.
        shortest = max(SLICE / 2, 0.002 * self.width, 10 * overhead)
        seconds = min(max(shortest, (time.perf_counter() - self._starved) / 8), max(LONGEST, 5 * shortest))
        waiting = [piece for piece in ledger.pieces if id(piece) not in out]
        for piece in waiting[: max(self.capacity - len(out), 0)]:
            bar = ledger.bar(piece)
            job = Job(self._order, next(self._numbers), piece, ledger.best, bool(bar and bar.ties), seconds)
            self._running[self._send(job)] = piece
        return ledger

    def collect(self) -> Iterator[tuple[Piece, Outcome]]:
        """Wait a moment, and yield each piece whose job has ended."""
        for future in concurrent.futures.wait(self._running, PATIENCE, concurrent.futures.FIRST_COMPLETED).done:
            report = self._open(future)
            self._note(report)
            tally = attrs.evolve(report.outcome.tally, best=self._bench.scout.recall(report.outcome.best))
            yield self._running.pop(future), report.outcome._replace(tally=tally)

    def dismiss(self) -> None:
        """Call off the jobs. Their pieces are still in the ledger."""
        self._bench.closed = True
        worker.residents.pop(self._order.name, None)
        for future in self._running:
            future.cancel()
        with self._bench.scout.lock:  # an interpreted job in this process is back at the root
            pass

    def _stock(self, ledger: Frontier, fixed: set[int]) -> Frontier:
        """Split the largest pieces, but for those with `fixed` ids, until each worker has one in reserve."""
        while len(ledger.pieces) < self.capacity + self.width:
            piece = min((piece for piece in ledger.pieces if id(piece) not in fixed), key=top_level, default=None)
            if piece is None:
                self._starved = time.perf_counter()
                break
            if len(parts := split(piece)) > 1:
                ledger = ledger.replace(piece, parts)
            else:
                fixed.add(id(piece))
        return ledger

    def _note(self, report: Report) -> None:
        """Learn what there is to learn about the workers."""

    def _send(self, job: Job) -> Future[Report | Failure | None]:
        try:
            return self._executor.submit(worker.perform, job)
        except Exception as error:
            raise WorkerError(f"the workers take no jobs: {error}") from error

    def _open(self, future: Future[Report | Failure | None]) -> Report:
        try:
            result = future.result()
        except Exception as error:
            raise WorkerError(f"a worker was lost, so the search has no answer: {error!r}") from error
        if isinstance(result, Failure):
            raise result.exception()
        assert result is not None  # that is the answer to a greeting, or after `dismiss`
        return result


class Threads(Crew):
    """For compiled code, which lets go of the interpreter's lock."""

    def __init__(self, width: int, bench: Bench) -> None:
        super().__init__(concurrent.futures.ThreadPoolExecutor(width, "backtrack"), width, bench, Order())
        self._interpreted = 0.0
        """The seconds of jobs since the last that was compiled."""

    def is_misplaced(self) -> bool:
        return self._interpreted > self.width * LONGEST

    def _note(self, report: Report) -> None:
        self._interpreted = 0 if report.outcome.compiled else self._interpreted + report.outcome.seconds

    def dismiss(self) -> None:
        super().dismiss()
        self._executor.shutdown()


class Processes(Crew):
    """For an interpreted plugin. They take a while to start, and until then the caller works on."""

    def __init__(self, width: int, bench: Bench, task: Task, strict: bool) -> None:
        import loky

        order = _order(task, bench, task.goal.optimizes, strict)
        order.require_task()
        with contextlib.ExitStack() as undo:
            try:
                pool = loky.ProcessPoolExecutor(width, initializer=worker.serve, initargs=(os.getpid(),))
                super().__init__(pool, width, bench, order)
                undo.callback(self.dismiss)
                self._greetings = [self._send(Job(order, next(self._numbers), None)) for _ in range(width)]
            except Exception as error:  # a daemon may have no children, for one
                raise Unfit(f"no process can be started: {error.__cause__ or error}") from error
            undo.pop_all()

    def started(self) -> bool:
        return any(future.done() for future in self._greetings)

    def dismiss(self) -> None:
        self._running.clear()  # loky fails to kill its workers once a job of theirs has been cancelled
        super().dismiss()
        self._executor.shutdown(kill_workers=True)  # type: ignore[call-arg]


class Hired(Crew):
    """The caller's own executor. Its width shows in who reports, so spare jobs are kept out to find more workers."""

    def __init__(self, executor: Executor, limit: int | None, bench: Bench, task: Task) -> None:
        super().__init__(executor, 1, bench, _order(task, bench))
        self._limit = limit
        self._seen: dict[str, float] = {}

    @property
    def capacity(self) -> int:
        return self._limit or 2 * self.width

    def _note(self, report: Report) -> None:
        now = time.perf_counter()
        self._seen.pop(report.worker, None)
        self._seen[report.worker] = now + 2 + 4 * report.outcome.seconds
        while self._seen[oldest := next(iter(self._seen))] < now:
            del self._seen[oldest]
        self.width = min(len(self._seen), self._limit or len(self._seen))


def _order(task: Task, bench: Bench, ordered: bool = False, strict: bool = False) -> Order:
    """Return an order with all that a worker in another process needs."""
    from backtrack.running.pickling import pack

    packed: bytes | str
    try:
        packed = pack(task)
    except Exception as error:  # it matters only if a worker does turn out to be in another process
        packed = repr(error)
    sounding = bench.scout.sound()
    return Order(packed, sounding if ordered else sounding._replace(order=None), strict)
