"""Local search in the interpreter."""

import time
from collections.abc import Sequence
from typing import Any

from backtrack.engines.goal import Optimize
from backtrack.engines.local_search import LocalSearch
from backtrack.engines.python.state import State
from backtrack.results import Best


class PythonLocalSearch(LocalSearch):
    """Starts from the solution `start`, or from nothing if that is only the prefix, which has `floor` levels."""

    def __init__(self, state: State, goal: Optimize, depth: int, floor: int, start: Sequence[Any], seed: int) -> None:
        super().__init__(state.problem, goal, depth)
        state.follow(start)
        self.floor, self.best, self.seed = floor, state.x.copy(), seed
        state.follow(())
        self.x, self._state = state.x, state

    def update(self, x: list[Any], value: Any) -> None:
        self._state.mover.update(x, value)

    def downdate(self, x: list[Any], value: Any) -> None:
        self._state.mover.downdate(x, value)

    def is_solution(self, x: list[Any]) -> object:
        return self._state.is_solution(x)

    def run(self, seconds: float) -> Best | None:
        """Go on for about so long, and return the best solution so far."""
        deadline = time.perf_counter() + seconds
        while time.perf_counter() < deadline:
            self.step()
        return self.best_value and Best(self.best_value[0], tuple(self.best))
