"""The worker's side of a job, be it a thread, a process of ours or part of a cluster."""

import collections
import contextlib
import os
import signal
import threading
import time
import traceback
import uuid
from collections.abc import Callable, Iterator

import attrs

from backtrack.engines.piece import Piece
from backtrack.engines.search import Search
from backtrack.engines.statistics import Incumbent
from backtrack.errors import Unfit, WorkerError
from backtrack.introspect.fingerprint import fingerprint
from backtrack.introspect.objects import attributes
from backtrack.plugins.contract import prepare
from backtrack.running.frontier import Name
from backtrack.running.job import Outcome, Task, work
from backtrack.running.replay import Scout, Sounding

KEPT = 4
"""How many searches a worker keeps ready."""

_NONCE = uuid.uuid4().hex
_lock = threading.Lock()
_guests: collections.OrderedDict[str, tuple["Bench", Callable[[], bool]]] = collections.OrderedDict()
residents: dict[str, "Bench"] = {}
"""The searches that were started in this process, by the name of their order."""


def this_process() -> str:
    """Return a name that no other process has, on any machine."""
    return f"{_NONCE}/{os.getpid()}"


@attrs.frozen
class Order:
    """Tells a worker which search its jobs belong to."""

    task: bytes | str = ""
    """The packed task, or why it could not be packed."""
    sounding: Sounding | None = None
    strict: bool = False
    """Whether to refuse a plugin whose hooks have side effects."""
    name: str = attrs.Factory(lambda: uuid.uuid4().hex)
    home: str = attrs.Factory(this_process)

    def require_task(self) -> bytes:
        if isinstance(self.task, str):
            raise Unfit(f"the problem cannot be sent to another process: {self.task}")
        return self.task


@attrs.frozen
class Report:
    """A job's outcome on its way back. The best solution travels by name."""

    outcome: Outcome
    worker: str


class WorkerTraceback(Exception):
    """The cause of an exception that was raised in another process: its traceback there, as text."""


@attrs.frozen
class Failure:
    """A job's exception on its way back, kept apart from the executor's own."""

    error: BaseException | bytes
    traceback: str = ""

    def exception(self) -> BaseException:
        if isinstance(self.error, BaseException):
            return self.error
        from backtrack.running.pickling import unpack

        error: BaseException
        try:
            error = unpack(self.error)
        except Exception:
            error = WorkerError("a hook raised an exception that cannot be sent back; its traceback is above")
        error.__cause__ = WorkerTraceback("\n" + self.traceback.rstrip())
        return error


@attrs.frozen
class Job:
    """A call for an executor. It leaves nothing behind, so it can be lost, or run twice, and no harm done."""

    order: Order
    number: int
    """Keeps apart equal jobs, which Dask would take for one."""
    piece: Piece | None
    """With None the worker only gets ready."""
    best: Name | None = None
    ties: bool = False
    seconds: float = 0.0


def perform(job: Job) -> Report | Failure | None:
    """Do a job, in whichever process this is."""
    at_home = job.order.home == this_process()
    try:
        if not at_home:
            return _run_as_guest(job)
        bench = residents.get(job.order.name)
        return bench.run(job) if bench else None
    except BaseException as error:
        if at_home:
            return Failure(error)
        from backtrack.running.pickling import pack

        packed = b""
        with contextlib.suppress(Exception):
            packed = pack(error)
        return Failure(packed, "".join(traceback.format_exception(error)))


def serve(parent: int) -> None:
    """Start a worker process: it leaves Ctrl-C to its parent, and ends with it, even if that is killed."""

    def follow() -> None:
        while os.getppid() == parent:
            time.sleep(0.1)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=follow, daemon=True).start()


class Bench:
    """One search in one process. Interpreted jobs take turns at it; compiled jobs run side by side, on forks."""

    def __init__(self, search: Search, scout: Scout) -> None:
        self.search, self.scout = search, scout
        self.closed = False
        self._forks: list[Search] = []

    def run(self, job: Job) -> Report | None:
        if job.piece is None:
            return None
        began = time.perf_counter()
        with self._borrow() as search:
            if self.closed:
                return None
            seconds = job.seconds - (time.perf_counter() - began)
            best = self.scout.recall(job.best)
            bar = Incumbent(best.value, job.ties) if best else None
            outcome = work(search, job.piece, bar, lambda spent: spent > seconds or self.closed)
        name, outcome.tally.best = self.scout.name(outcome.tally.best), None
        return Report(outcome._replace(best=name), f"{this_process()}/{threading.get_ident()}")

    @contextlib.contextmanager
    def _borrow(self) -> Iterator[Search]:
        with self.scout.turn():
            if self.search.compiled and not self._forks:
                with contextlib.suppress(TypeError, RecursionError):  # the state cannot be copied
                    self._forks.append(self.search.fork())
            if not self._forks:
                yield self.search
                return
            fork = self._forks.pop()
        yield fork
        with self.scout.lock:
            self._forks.append(fork)


def _run_as_guest(job: Job) -> Report | None:
    order = job.order
    with _lock:
        if order.name not in _guests:
            _guests[order.name] = _admit(order)
            if len(_guests) > KEPT:
                _guests.popitem(last=False)
        _guests.move_to_end(order.name)
        bench, has_side_effects = _guests[order.name]
    report = bench.run(job)
    print(end="", flush=True)  # what the hooks printed, before this process is ended
    if order.strict and has_side_effects():
        raise Unfit("a hook changes a global or a closure, which the caller would not see from another process")
    return report


def _admit(order: Order) -> tuple[Bench, Callable[[], bool]]:
    """Start the search of another process, if it is the same here. Return it with a test for side effects."""
    from backtrack.running.pickling import unpack

    package = order.require_task()
    try:
        task: Task = unpack(package)
        plugin = type(task.problem)
        rehearsal = fingerprint(prepare(task.problem), plugin)
        repeatable = fingerprint(prepare(task.problem), plugin) == rehearsal
    except Exception as error:
        raise Unfit(f"a worker cannot set up the problem: {error!r}") from error
    if not repeatable:
        raise Unfit("initialize builds another state each time; if it draws random numbers, give it a seed")
    search = task.start()
    scout = Scout(search)
    if there := order.sounding:
        here = scout.sound(there.nodes)
        if here.children != there.children or there.order not in (None, here.order):
            raise Unfit("the tree is not the same in another process; it may follow the order of a set of strings")
    # The hooks share their globals with the caller, and any functions among the parameters.
    shared = [plugin, *filter(callable, attributes(task.problem).values())]
    before = fingerprint(shared, plugin)
    return Bench(search, scout), lambda: fingerprint(shared, plugin) != before
