"""Knuth's random probe (The Art of Computer Programming, section 7.2.2, Algorithm E).

Go down from a node by random choices. If the nodes on the way had d0, d1, ... children, then the product d0 d1 ... is
an unbiased estimate of the nodes on the level reached.
"""

from collections.abc import Callable, Iterable, Iterator
from itertools import takewhile
from typing import Any

from backtrack.engines.python.domains import read
from backtrack.engines.python.engine import PythonEngine
from backtrack.engines.rng import below

CROWD = 10_000
"""The most candidates of a range that a probe tries. Of a longer one it tries a sample."""
GAVE_UP = -1
FEW = 64
"""How many candidates may be tried without a look at the clock."""


def probe(
    depth: int,
    domain: Callable[[list[Any]], Iterable[Any]],
    holds: Callable[[list[Any], Any], object],
    update: Callable[[list[Any], Any], object],
    downdate: Callable[[list[Any], Any], object],
    is_solution: Callable[[list[Any]], object],
    weight: Callable[[list[Any]], int],
    x: list[Any],
    seed: int,
    log: list[int],
    crowd: int,
) -> None:
    """Go down from `x` to a leaf and back. Both engines run this.

    For each node, log its weight as a solution, or 0, and its number of children. So a log ends in 0, or else in
    `GAVE_UP` at a node with more than `crowd` candidates.
    """
    top = len(x)
    while True:
        log.append(weight(x) if is_solution(x) else 0)
        children = []
        tried = 0
        if len(x) < depth:
            for value in domain(x):
                tried += 1
                if tried > crowd:
                    break
                if holds(x, value):
                    children.append(value)
        log.append(GAVE_UP if tried > crowd else len(children))
        if tried > crowd or not children:
            break
        child = children[below(len(children), seed, len(x))]
        holds(x, child)  # as in a search, `update` comes straight after its `holds`
        update(x, child)
        x.append(child)
    while len(x) > top:
        child = x.pop()
        downdate(x, child)


class Prober:
    """Runs probes in the interpreter, from where a walker stands. It never gives up, but it can be called off."""

    def __init__(self, walker: PythonEngine, called_off: Callable[[], bool]) -> None:
        self.walker = walker
        self.domain: Callable[[list[Any]], Any] = walker.problem.domain
        self.holds: Callable[[list[Any], Any], object] = walker.problem.holds
        self.update: Callable[[list[Any], Any], object] = walker.update
        self.downdate: Callable[[list[Any], Any], object] = walker.downdate
        self.is_solution: Callable[[list[Any]], object] = walker.problem.is_solution
        self.weight: Callable[[list[Any]], int] = walker.problem.weight
        self.strides: dict[int, int] = {}
        """For each level that the last probe sampled, how many candidates each one that it tried stands for."""
        self._called_off = called_off

    def run(self, seed: int) -> list[int] | None:
        """Return the log of one probe, or None if it was called off."""
        walker = self.walker
        log: list[int] = []
        self.strides.clear()
        self._seed = seed
        hooks = self._candidates, self.holds, self.update, self.downdate, self.is_solution, self.weight
        with walker.blaming():
            probe(walker.depth, *hooks, walker.x, seed, log, 1 << 62)
        for level, stride in self.strides.items():
            log[2 * (level - len(walker.x)) + 1] *= stride
        return None if self._called_off() else log

    def _candidates(self, x: list[Any]) -> Iterable[Any]:
        if self._called_off():
            return ()
        domain = self.domain(x)
        if type(domain) in (range, tuple) and not domain[FEW:]:
            return domain  # type: ignore[no-any-return]
        if type(domain) is range and domain[CROWD:]:
            stride = self.strides[len(x)] = (domain.index(domain[-1]) // CROWD + 1) | 1
            domain = domain[below(stride, self._seed + 1, len(x)) :: stride]
        return takewhile(lambda _: not self._called_off(), read(domain))


def sizes(log: list[int]) -> Iterator[int]:
    """Yield what one probe's log makes of the number of nodes on each level."""
    size = 1
    for children in log[1::2]:
        yield size
        size *= children
