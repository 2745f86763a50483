"""Knuth's random probes in the interpreter."""

from collections.abc import Callable, Iterable
from itertools import takewhile
from typing import Any

from backtrack.engines.probe import MAX_PROBE_WIDTH, probe
from backtrack.engines.python.domains import read
from backtrack.engines.python.state import State
from backtrack.engines.rng import below
from backtrack.plugins.contract import ENDLESS, blaming

FEW = 64
"""How many candidates may be tried without a look at the clock."""


class Prober:
    """Runs probes from the node that a state is at. It never gives up, but it can be called off."""

    def __init__(self, state: State, called_off: Callable[[], bool]) -> None:
        self.state = state
        self.domain: Callable[[list[Any]], Any] = state.problem.domain
        self.holds: Callable[[list[Any], Any], object] = state.problem.holds
        self.update: Callable[[list[Any], Any], object] = state.mover.update
        self.downdate: Callable[[list[Any], Any], object] = state.mover.downdate
        self.is_solution: Callable[[list[Any]], object] = state.is_solution
        self.weight: Callable[[list[Any]], int] = state.problem.weight
        self.strides: dict[int, int] = {}
        """For each level that the last probe sampled, how many candidates each one that it tried stands for."""
        self._called_off = called_off

    def run(self, seed: int) -> list[int] | None:
        """Return the log of one probe, or None if it was called off."""
        state = self.state
        log: list[int] = []
        self.strides.clear()
        self._seed = seed
        hooks = self._candidates, self.holds, self.update, self.downdate, self.is_solution, self.weight
        with blaming(state.problem, state.x):
            probe(state.depth, *hooks, state.x, seed, log, ENDLESS)
        for level, stride in self.strides.items():
            log[2 * (level - len(state.x)) + 1] *= stride
        return None if self._called_off() else log

    def _candidates(self, x: list[Any]) -> Iterable[Any]:
        if self._called_off():
            return ()
        domain = self.domain(x)
        if type(domain) in (range, tuple) and not domain[FEW:]:
            return domain  # type: ignore[no-any-return]
        if type(domain) is range and domain[MAX_PROBE_WIDTH:]:
            stride = self.strides[len(x)] = (domain.index(domain[-1]) // MAX_PROBE_WIDTH + 1) | 1
            domain = domain[below(stride, self._seed + 1, len(x)) :: stride]
        return takewhile(lambda _: not self._called_off(), read(domain))
