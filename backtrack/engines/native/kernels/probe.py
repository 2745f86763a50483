"""The kernel for Knuth's random probes."""

from typing import Any

from backtrack.compiler.stdlib.intrinsics import release_scratch
from backtrack.compiler.types.types import GREATEST
from backtrack.engines.native.kernels.depth_first import Undo, start
from backtrack.engines.probe import CROWD, probe
from backtrack.engines.statistics import Goal
from backtrack.problem import Problem


def run_probes(problem: Problem, depth: int, prefix: tuple[Any, ...], seeds: range) -> list[int]:
    """Return the logs of one probe for each seed, from a prefix."""
    machine = start(ProbeKernel(problem, depth, prefix), Goal.PROBE)
    assert machine
    machine.set(first=seeds.start, stop=seeds.stop)
    machine.run()
    return list(machine["log"])


class ProbeKernel(Undo):
    def __init__(self, problem: Problem, depth: int, prefix: tuple[Any, ...]) -> None:
        super().__init__(problem, depth)
        self.prefix = list(prefix)
        self.x: list[Any] = []
        self.first = self.stop = GREATEST
        self.log: list[int] = []

    def run(self) -> None:
        problem = self.problem
        for value in self.prefix:
            self.update(self.x, value)
            self.x.append(value)
        for seed in range(self.first, self.stop):
            release_scratch()
            hooks = problem.domain, problem.holds, self.update, self.downdate, problem.is_solution, self.weight
            probe(self.depth, *hooks, self.x, seed, self.log, CROWD)

    def weight(self, x: Any) -> int:
        return int(self.problem.weight(x) | 0)
