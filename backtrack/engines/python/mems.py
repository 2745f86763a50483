"""Counts Knuth's mems: the reads and writes of elements, in the state's lists and arrays and in `x`.

The state's lists are swapped for lists that count. What the engine does on its own account is free: replaying a
prefix, and restoring the state for a plugin with no `downdate`. So the count is the same on any number of workers.
"""

import array
import collections
import contextlib
import functools
import itertools
import sys
import threading
from collections.abc import Callable, Iterator
from typing import Any

import attrs

from backtrack.engines.piece import Piece
from backtrack.engines.probe import Prober
from backtrack.engines.python import domains
from backtrack.engines.python.engine import PythonEngine
from backtrack.engines.python.undo import Restorer
from backtrack.engines.search import Search
from backtrack.engines.statistics import Goal, Incumbent, Statistics
from backtrack.introspect.fingerprint import is_opaque, reachable
from backtrack.introspect.objects import attributes
from backtrack.problem import Prefix, Problem


class _Meter(threading.local):
    mems = 0


_meter = _Meter()


def _costs(name: str, cost: Callable[..., int]) -> Callable[..., Any]:
    """Return a method that does what the inherited one does, at the `cost` of its arguments."""

    def method(self: Any, *arguments: Any, **options: Any) -> Any:
        _meter.mems += cost(self, *arguments)
        return getattr(super(_Counting, self), name)(*arguments, **options)

    return method


def _scan(self: Any, value: Any, *_: Any) -> int:
    """The reads that it takes to find a value."""
    items = self.plain.__iter__(self)
    return next((place for place, item in enumerate(items, 1) if item is value or item == value), len(self))


def _shift(self: Any, index: int = -1, *_: Any) -> int:
    """One access, and a read and a write for each element behind it."""
    return 1 + 2 * max(len(range(len(self))[index:]) - 1, 0)


class _Counting:
    """Makes a kind of sequence count the accesses to its elements."""

    __slots__ = ()
    plain: Any

    def __getitem__(self, index: Any) -> Any:
        found = self.plain.__getitem__(self, index)
        _meter.mems += len(found) if type(index) is slice else 1
        return found

    def __setitem__(self, index: Any, value: Any) -> None:
        self.plain.__setitem__(self, index, value)
        _meter.mems += len(self.plain.__getitem__(self, index)) if type(index) is slice else 1

    def __iter__(self) -> Iterator[Any]:
        for item in self.plain.__iter__(self):
            _meter.mems += 1
            yield item

    def extend(self, items: Any) -> None:
        items = list(items)
        _meter.mems += len(items)
        self.plain.extend(self, items)

    def __iadd__(self, items: Any) -> Any:  # type: ignore[misc]
        self.extend(items)
        return self

    def __reversed__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(self.plain.__len__(self) - 1, -1, -1))

    append = _costs("append", lambda self, item: 1)
    pop = _costs("pop", _shift)
    insert = _costs("insert", lambda self, index, item: 1 + 2 * len(range(len(self))[index:]))
    __delitem__ = _costs("__delitem__", lambda self, at: 0 if type(at) is slice else _shift(self, at) - 1)
    __contains__ = _costs("__contains__", _scan)
    index = _costs("index", _scan)
    remove = _costs("remove", lambda self, value: 2 * len(self) - _scan(self, value))
    count = _costs("count", lambda self, value: len(self))
    copy = _costs("copy", len)
    __add__ = _costs("__add__", lambda self, other: len(self))
    reverse = _costs("reverse", lambda self: 2 * len(self))
    sort = _costs("sort", lambda self: 2 * len(self))


class _List(_Counting, list):  # type: ignore[type-arg]
    plain = list


class _Bytes(_Counting, bytearray):
    plain = bytearray


class _Array(_Counting, array.array):  # type: ignore[type-arg]
    plain = array.array


@functools.cache
def _numpy_kind() -> type:
    ndarray = sys.modules["numpy"].ndarray

    class Counting(ndarray):  # type: ignore[misc,valid-type]
        """A view is free. An element, or an operation on a whole array, costs what it touches."""

        def __getitem__(self, index: Any) -> Any:
            found = super().__getitem__(index)
            _meter.mems += not isinstance(found, ndarray)
            return found

        def __setitem__(self, index: Any, value: Any) -> None:
            super().__setitem__(index, value)
            _meter.mems += getattr(super().__getitem__(index), "size", 1)

        def __array_ufunc__(self, ufunc: Any, method: str, *inputs: Any, **options: Any) -> Any:
            out = options.get("out", ())
            _meter.mems += sum(part.size for part in (*inputs, *out) if isinstance(part, Counting))
            if out:
                options["out"] = tuple(map(uncounted, out))
            result = getattr(ufunc, method)(*map(uncounted, inputs), **options)
            return out[0] if len(out) == 1 else result

    def uncounted(part: Any) -> Any:
        return part.view(ndarray) if isinstance(part, Counting) else part

    return Counting


def _instrument(problem: Problem) -> None:
    """Swap the state's lists for lists that count. What was one list stays one."""
    plugin = type(problem)
    state: dict[int, Any] = {id(item): item for item in reachable(problem, plugin)}
    # A list that a global or a closure holds too cannot be swapped there, so it stays as it is.
    code = [item for item in state.values() if callable(item) and item is not problem]
    for item in reachable(code, plugin, stop=problem):
        state.pop(id(item), None)
    state[id(problem)] = problem
    twins = {key: twin for key, item in state.items() if (twin := _twin(item)) is not item}

    def swap(item: Any) -> Any:
        if isinstance(item, tuple) and any(id(part) in twins or isinstance(part, tuple) for part in item):
            return tuple.__new__(type(item), map(swap, item))
        return twins.get(id(item), item)

    for key, old in state.items():
        item = twins.get(key, old)
        if isinstance(item, list):
            item[:] = map(swap, item[:])
        elif isinstance(item, dict):
            dict.update(item, {name: swap(value) for name, value in item.items()})
        elif isinstance(item, collections.deque):
            item.extend([swap(item.popleft()) for _ in range(len(item))])
        elif not is_opaque(type(item)):
            for name, value in attributes(item).items():
                if (twin := swap(value)) is not value:
                    object.__setattr__(item, name, twin)


def _twin(item: Any) -> Any:
    if type(item) is list:
        return _List(item)
    if type(item) is bytearray:
        return _Bytes(item)
    if type(item) is array.array:
        return _Array(item.typecode, item)
    if "numpy" in sys.modules and type(item) is sys.modules["numpy"].ndarray:
        return item.view(_numpy_kind())
    return item


@attrs.define
class MeteredStatistics(Statistics):
    """A tally with the mems."""

    mems: int = 0

    def add(self, later: Statistics) -> None:
        Statistics.add(self, later)
        self.mems += getattr(later, "mems", 0)


class MeteredSearch(Search):
    """An interpreted search whose tallies have the mems."""

    python: "MeteredEngine"

    def __init__(self, problem: Problem, goal: Goal) -> None:
        super().__init__(problem, goal, "python")
        self.python = MeteredEngine(self.problem, goal, self.depth)

    def take(self) -> MeteredStatistics:
        tally = MeteredStatistics(mems=self.python.tallied)
        tally.add(super().take())
        self.python.tallied = 0
        return tally


class MeteredEngine(PythonEngine):
    """The interpreted engine, counting mems. A node is charged in full to the piece in which it is entered."""

    def __init__(self, problem: Problem, goal: Goal, depth: int) -> None:
        super().__init__(problem, goal, depth)
        _instrument(self.problem)
        self.x = _List()
        self._mems = 0
        """The mems that have been taken off the meter and charged to a hook or a slice."""
        self.tallied = 0
        """The part of those that belongs to the next tally, and not to a replay or a probe."""
        self._replayed = 0
        """How much of `x` came from `load`."""
        update, downdate = self.update, self.downdate
        restorer = getattr(update, "__self__", None)
        if isinstance(restorer, Restorer):
            restorer._update = self._apart(restorer._update)
            self.update, downdate = _free(update), _free(downdate)

        def go_up(x: Any, value: Any) -> None:
            before = _meter.mems - 1  # for the pop
            downdate(x, value)
            if len(x) < self._replayed:
                self._replayed = len(x)
            else:
                self._mems += _meter.mems - before
            _meter.mems = before

        self.downdate = go_up

    def reading(self) -> int:
        """Return a number that goes up by one with each mem."""
        return self._mems + _meter.mems

    def locate(self, prefix: Prefix) -> Piece:
        tallied = self.tallied
        piece = super().locate(prefix)
        self.tallied = tallied
        return piece

    def load(self, piece: Piece, bar: Incumbent | None = None, seed: int | None = None) -> None:
        super().load(piece, bar, seed)
        self._replayed = len(self.x)

    def run(self, budget: int, seconds: float) -> list[Any]:
        with self._tallying():
            return self._apart(super().run)(budget, seconds)  # type: ignore[no-any-return]

    def unload(self, aliases: bool = True) -> Piece:
        with self._tallying():
            return super().unload(aliases)

    @contextlib.contextmanager
    def _tallying(self) -> Iterator[None]:
        before = self._mems
        yield
        self.tallied += self._mems - before

    def _domain(self) -> Callable[[list[Any]], Any]:
        domain, end = super()._domain(), object()

        def candidates(x: list[Any]) -> Any:
            found = domains.read(domain(x))
            lazy = isinstance(found, itertools.compress)  # how `read` passes on a generator
            return iter(functools.partial(self._apart(next), found, end), end) if lazy else found

        return self._apart(candidates)

    def _apart(self, function: Callable[..., Any]) -> Callable[..., Any]:
        """Return a function that is charged to this walker, whether or not its caller is."""

        def charged(*arguments: Any) -> Any:
            before = _meter.mems
            result = function(*arguments)
            self._mems += _meter.mems - before
            _meter.mems = before
            return result

        return charged


def _free(function: Callable[..., None]) -> Callable[..., None]:
    def free(x: Any, value: Any) -> None:
        before = _meter.mems
        function(x, value)
        _meter.mems = before

    return free


class MeteredProber(Prober):
    """Runs probes that also note what each node on the way costs."""

    def __init__(self, walker: MeteredEngine, called_off: Callable[[], bool]) -> None:
        super().__init__(walker, called_off)
        self.costs: collections.Counter[int] = collections.Counter()
        """The mems of the node on each level, those of going to it and back included."""
        self._reading = walker.reading
        domain, holds, update = self.domain, self.holds, self.update
        self.domain = self._charged(lambda x: it if type(it := domain(x)) is range else tuple(it))
        self.is_solution, self.weight = self._charged(self.is_solution), self._charged(self.weight)
        self.downdate = self._charged(self.downdate, below=1, extra=2)  # and the append and the pop
        update = self._charged(update, below=1)
        latest = 0

        def test(x: list[Any], value: Any) -> object:
            nonlocal latest
            before = self._reading()
            result = holds(x, value)
            latest = (self._reading() - before) * self.strides.get(len(x), 1)
            self.costs[len(x)] += latest
            return result

        def go_down(x: list[Any], value: Any) -> None:
            self.costs[len(x)] -= latest  # a probe tests its choice twice
            update(x, value)

        self.holds, self.update = test, go_down

    def run(self, seed: int) -> list[int] | None:
        self.costs.clear()
        return super().run(seed)

    def _charged(self, hook: Callable[..., Any], below: int = 0, extra: int = 0) -> Callable[..., Any]:
        def charged(x: list[Any], *value: Any) -> Any:
            before = self._reading()
            result = hook(x, *value)
            self.costs[len(x) + below] += self._reading() - before + extra
            return result

        return charged
