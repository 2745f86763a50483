"""Short walks in the interpreter, between jobs, that add nothing to the tally."""

import contextlib
import hashlib
import itertools
import threading
import time
from collections.abc import Iterable, Iterator, Sized
from typing import Any, NamedTuple

from backtrack.engines.piece import Piece, is_plain
from backtrack.engines.python.domains import read
from backtrack.engines.python.engine import PythonEngine
from backtrack.engines.rng import below
from backtrack.engines.search import Search
from backtrack.introspect.fingerprint import fingerprint
from backtrack.results import Best
from backtrack.running.frontier import Name

WIDTH = 200
"""How many candidates of a level a sounding looks at."""
NODES, SECONDS = 200, 0.05
"""The limits of a first sounding."""


class Sounding(NamedTuple):
    """Digests of the children along some fixed paths. Copies of a problem that differ here have other trees."""

    nodes: int
    children: str
    order: str | None
    """None where the order does not matter."""


class Scout:
    """Walks on behalf of a search that has no piece loaded."""

    def __init__(self, search: Search) -> None:
        self.lock = threading.RLock()
        """Held by whoever interprets the plugin in this process: it may keep its state in a global."""
        self._wreck: BaseException | None = None
        """The exception, if any, that left the search in mid-tree."""
        self._search = search
        self._recalled: tuple[Name | None, Best | None] = None, None

    @contextlib.contextmanager
    def turn(self) -> Iterator[None]:
        """Wait for the search to be free, and at the root."""
        with self.lock:
            if self._wreck:
                raise self._wreck
            try:
                yield
            except BaseException as error:
                self._wreck = error
                raise

    @contextlib.contextmanager
    def at(self, piece: Piece) -> Iterator[PythonEngine]:
        """Lend the walker, standing at the start of a piece."""
        walker = self._search.python
        with self.turn():
            walker.load(piece)
            with walker.blaming():
                yield walker
            walker.unwind()

    def name(self, best: Best | None) -> Name | None:
        """Return a solution in a form that can travel. One of plain values needs no walk, however deep it lies."""
        if best is None:
            return None
        value = (best.value,) if is_plain(best.value) else ()
        if is_plain(best.solution):
            return Name(best.solution, value)
        with self.turn():
            return Name(self._search.python.locate(best.solution).prefix, value)

    def recall(self, name: Name | None) -> Best | None:
        """Undo `name`."""
        if name is None:
            return None
        if name.value and is_plain(name.prefix):
            return Best(name.value[0], name.prefix)
        known, best = self._recalled
        if known != name:  # job after job brings the same one
            with self.at(Piece(name.prefix, ((),) * len(name.prefix))) as walker:
                best = Best(walker.problem.objective(walker.x), tuple(walker.x))
            self._recalled = name, best
        return best

    def sound(self, nodes: int | None = None) -> Sounding:
        """Go down some paths that do not depend on the order of the domains: for a moment, or for so many nodes."""
        children, order = hashlib.sha256(), hashlib.sha256()
        deadline = time.perf_counter() + SECONDS
        with self.at(Piece()) as walker:
            x, problem = walker.x, walker.problem
            for count in range(1, (nodes or NODES) + 1):
                tried = _sample(problem.domain(x)) if len(x) < walker.depth else ()
                found = {fingerprint(value): value for value in tried if problem.holds(x, value)}
                order.update(repr(list(found)).encode())
                children.update(repr(marks := sorted(found)).encode())
                if found:
                    value = found[marks[below(len(marks), count, 0)]]
                    problem.holds(x, value)
                    walker.update(x, value)
                    x.append(value)
                else:
                    walker.unwind()
                if nodes is None and time.perf_counter() > deadline:
                    break
        return Sounding(count, children.hexdigest(), order.hexdigest())


def _sample(domain: Any) -> Iterable[Any]:
    if isinstance(domain, Sized) and type(domain) is not range and len(domain) > WIDTH:
        with contextlib.suppress(TypeError, ValueError):  # the values have no order of their own
            return sorted(read(domain))[:WIDTH]
    return itertools.islice(read(domain), WIDTH)
