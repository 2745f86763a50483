"""Local search in compiled code."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from backtrack.compiler.runtime.instance import Instance
from backtrack.engines.native.programs import poll_for
from backtrack.results import Best


class NativeLocalSearch:
    """Does on an instance of `LocalSearchKernel` what `PythonLocalSearch` does. May raise `Bailout`."""

    def __init__(
        self, instance: Instance, floor: int, start: Sequence[Any], seed: int, called_off: Callable[[], bool]
    ) -> None:
        instance.reset()
        instance.set(floor=floor, best=list(start), seed=seed)
        self._instance, self._called_off = instance, called_off
        self._fuel = 64

    def run(self, seconds: float) -> Best | None:
        """Go on for about so long, and return the best solution so far."""
        instance, started = self._instance, time.perf_counter()
        instance.set(fuel=self._fuel)
        instance.run(poll_for(self._called_off))
        self._fuel = max(int(self._fuel * min(seconds / (time.perf_counter() - started + 1e-9), 4)), 1)
        return (value := instance["best_value"]) and Best(value[0], tuple(instance["best"]))
