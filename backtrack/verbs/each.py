"""`each`: one verb on many problems, such as those of a file, spread over the cores.

A long search uses all cores by itself, so only short ones go to workers. A worker sends back plain results and nothing
else. Whatever takes long or goes wrong there is done again by the caller, which so gets the very exception, partial
result and progress that a plain loop would give.
"""

from __future__ import annotations

import contextlib
import functools
import heapq
import itertools
import time
from collections.abc import Callable, Generator, Iterable, Iterator, Sequence
from types import CellType
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, Unpack

import attrs

from backtrack.engines.tiering import PROCESSES_AFTER
from backtrack.errors import NotDistributable, Timeout
from backtrack.introspect.objects import attributes, is_plain, walk
from backtrack.introspect.origins import is_users
from backtrack.introspect.reach import Reach
from backtrack.introspect.snapshot import is_code, watch
from backtrack.plugins.contract import SEARCH_HOOKS, SPARE_HOOKS
from backtrack.problem import Problem
from backtrack.running.options import Keywords, Options

if TYPE_CHECKING:
    from concurrent.futures import Future

T = TypeVar("T")

START_UP = 0.6
"""About the seconds that workers take to get ready. They are called in only for work of thrice that."""
JOB = 0.25
"""The seconds that a worker's job aims to last."""
LONGEST = 2.0
"""The seconds after which a worker hands a search back."""
MOST_ITEMS = 1000
"""A worker hands back a listing that is longer, as it would not be lazy."""
MOST_AHEAD = 10_000
"""Workers pause while so many results wait for the caller."""


def each(verb: Callable[..., T], problems: Iterable[Problem], **options: Unpack[Keywords]) -> Generator[T, None, None]:
    """Yield `verb(problem, **options)` for each problem, in order. Many short searches run side by side.

    Args:
        verb: A function such as `count` or `solve`.
        problems: The problems to search.
        options: The options for each search, as the verb describes them.
    """
    given, problems = Options.of("each", options), list(problems)
    alone = len(problems) < 3 or given.workers == 1 or given.executor is not None or given.checkpoint is not None
    workers: _Workers | None = None
    total = longest = 0.0
    with contextlib.ExitStack() as stack:
        for number, problem in enumerate(problems):
            found: tuple[T] | None = None
            try:
                if workers and not alone:
                    found = workers.take(number)
                elif not alone and number > 1 and total - longest >= PROCESSES_AFTER:
                    pace = (total - longest) / (number - 1)  # the longest has paid for compiling
                    if pace < LONGEST / 4 and pace * (len(problems) - number) >= 3 * START_UP:
                        workers = _Workers(verb, problems, given, pace, number + 1 + int(START_UP / pace))
                        stack.callback(workers.shut_down)
            except NotDistributable:
                alone = True
                stack.close()
            started = time.perf_counter()
            yield found[0] if found else verb(problem, **options)
            seconds = time.perf_counter() - started  # a lazy verb does its work during the `yield`
            total, longest = total + seconds, max(longest, seconds)


class _Reply(NamedTuple):
    results: list[tuple[Any] | None]
    """Those of the job's first problems, each in a tuple, or None for one that is handed back."""
    lazy: bool
    """Whether each stands for a generator."""
    seconds: float


class _Workers:
    """Processes that work ahead of the caller, from the problem `start` on. Any setback raises `NotDistributable`."""

    def __init__(
        self, verb: Callable[..., Any], problems: list[Problem], options: Options, pace: float, start: int
    ) -> None:
        from backtrack.running import pickling, pools, processes

        self._problems, self._pace, self._start = problems, pace, start
        self._width = int(options.workers or pools.usable_cores())
        timeout = LONGEST if options.timeout is None else min(options.timeout, LONGEST)
        keywords = Keywords(prefix=options.prefix, engine=options.engine, workers=1, timeout=timeout)
        keywords |= Keywords(merge=options.merge, memory=options.memory and options.memory // self._width)
        self._waiting = list(range(start, len(problems)))
        """A heap of the numbers that no worker has."""
        self._running: dict[Future[_Reply], list[int]] = {}
        self._results: dict[int, tuple[Any] | None] = {}
        reaches = list(_reaches(problems))
        signatures, self._watches = set(map(_signature, reaches)), [watch(reach.shared) for reach in reaches]
        held = [thing for thing, _ in walk([reach.subject for reach in reaches], {}).values()]
        self._code = [it for it in {it if is_code(it) else type(it) for it in held} if is_users(it)]
        """What a worker unpacks only once. Functions that came anew with each job would be compiled anew."""
        if self._width == 1:
            raise NotDistributable("there is one core")
        with _distributing():
            self._common = pickling.pack((verb, keywords, signatures, self._code))
            self._executor = processes.start_processes(self._width)

    def take(self, number: int) -> tuple[Any] | None:
        """Return a problem's result in a tuple, or None if it is for the caller to find."""
        if any(changed() for changed in self._watches if changed):
            raise NotDistributable("a global has changed, so a later search may depend on an earlier one")
        with _distributing():
            self._collect(timeout=0)
            if len(self._results) < MOST_AHEAD:
                self._share_out()
            while number >= self._start and number not in self._results:
                self._share_out()
                self._collect(timeout=JOB)
        return self._results.pop(number, None)

    def shut_down(self) -> None:
        from backtrack.running.processes import end_processes

        end_processes(self._executor)

    def _share_out(self) -> None:
        from backtrack.running.pickling import pack

        while self._waiting and len(self._running) < 2 * self._width:
            size = max(min(int(JOB / self._pace), len(self._waiting) // (2 * self._width)), 1)
            numbers = [heapq.heappop(self._waiting) for _ in range(size)]
            package = pack([self._problems[number] for number in numbers], self._code)
            self._running[self._executor.submit(_perform, self._common, package)] = numbers

    def _collect(self, timeout: float) -> None:
        import concurrent.futures

        for future in concurrent.futures.wait(self._running, timeout, concurrent.futures.FIRST_COMPLETED).done:
            reply, numbers = future.result(), self._running.pop(future)
            for number, found in zip(numbers, reply.results):
                self._results[number] = ((item for item in found[0]),) if found and reply.lazy else found
            for number in numbers[len(reply.results) :]:
                heapq.heappush(self._waiting, number)
            self._pace = reply.seconds / len(reply.results)


@contextlib.contextmanager
def _distributing() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise NotDistributable(repr(error)) from error


@functools.lru_cache(maxsize=1)
def _unpacked_once(common: bytes) -> Any:
    from backtrack.running.pickling import unpack

    return unpack(common)


def _perform(common: bytes, package: bytes) -> _Reply:
    """Do a job in a worker, or as much of it as there is time for."""
    from backtrack.running.pickling import unpack

    verb, options, signatures, code = _unpacked_once(common)
    problems = unpack(package, code)
    results: list[tuple[Any] | None] = []
    lazy, started = False, time.perf_counter()
    for problem in problems:
        results.append(None)
        with contextlib.suppress(Timeout):
            if lazy := isinstance(result := verb(problem, **options), Iterator):
                result = tuple(itertools.islice(result, MOST_ITEMS + 1))
            if not _is_plain(result):
                raise NotDistributable("the values are objects, which only the caller's own copy can give")
            if not lazy or len(result) <= MOST_ITEMS:
                results[-1] = (result,)
        if time.perf_counter() - started > 4 * JOB:
            break
    if any(_signature(reach) not in signatures for reach in _reaches(problems)):
        raise NotDistributable("a global holds something else than it does for the caller")
    return _Reply(results, lazy, time.perf_counter() - started)


def _is_plain(result: Any) -> bool:
    if isinstance(result, list | dict):
        return is_plain(tuple(result))  # a histogram's counts are numbers
    return is_plain(attrs.astuple(result) if attrs.has(type(result)) else result)


def _reaches(problems: Sequence[Problem]) -> Iterator[Reach]:
    """Yield what the hooks can reach, once for all the problems that hold the same code."""
    for problem in {_code_in(problem): problem for problem in problems}.values():
        yield Reach(problem, ["initialize", "depth", *SEARCH_HOOKS], SPARE_HOOKS)


def _code_in(problem: Problem) -> frozenset[Any]:
    """Return a problem's class, and the functions and classes of all that it holds."""
    held = walk(attributes(problem).values(), {}).values()
    for thing, inside in held:
        if type(thing) is CellType and not all(is_plain(it) or is_code(it) for it in inside):
            raise NotDistributable("a closure holds something that the caller may expect to change")
    return frozenset([type(problem), *(it if is_code(it) else type(it) for it, _ in held)])


def _signature(reach: Reach) -> str:
    """Return a digest of the data outside a problem that its hooks read. Refuse hooks that do more than compute."""
    from backtrack.introspect.fingerprint import fingerprint

    if reach.foreign:
        raise NotDistributable(f"the hooks use {reach.foreign[0].name}")
    named = zip((name for _, name in reach.shared.variables), reach.shared.values)
    return fingerprint(sorted((name, fingerprint(value)) for name, value in named if not is_code(value)))
