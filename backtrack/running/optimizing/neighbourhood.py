"""The side search near the best solution."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import TYPE_CHECKING

from backtrack.engines.goal import Optimize
from backtrack.engines.python.local_search import PythonLocalSearch
from backtrack.engines.python.state import State
from backtrack.engines.rng import MODULUS, scramble
from backtrack.engines.search import Search
from backtrack.engines.tiering import SLICE
from backtrack.errors import Bailout, NotCompilable, OutOfRoom
from backtrack.introspect.copying import clone
from backtrack.results import Best

if TYPE_CHECKING:
    from backtrack.compiler.runtime.instance import Instance
    from backtrack.engines.native.local_search import NativeLocalSearch


COMPILING, COMPILING_RATIO = 0.5, 1.5
"""It may take these seconds to compile, and so many times those of the search in order, whose code may be cached."""
MOST_GARBAGE = 1 << 26
"""The bytes that compiled code may take from its heap before it starts anew."""


class Neighbourhood:
    """A local search on a copy of the problem. It is interpreted until the search can afford to compile it."""

    def __init__(self, search: Search, goal: Optimize, depth: int, called_off: Callable[[], bool]) -> None:
        """The search must be idle. `called_off` tells a compiled hook that takes long to give up."""
        search.state.rewind()
        self._state = State(clone(search.state.problem, search.state.history.reach.names))
        self._goal, self._depth, self._called_off = goal, depth, called_off
        self._prefix, self._tiering = search.prefix, search.tiering
        self.seconds = 0.0
        """The time that it has run. Compiling is not counted."""
        self.credit = 0.0
        """The seconds that compiling may take."""
        self._compiles = True
        self._instance: Instance | None = None
        self._local: PythonLocalSearch | NativeLocalSearch | None = None
        self._found: Best | None = None
        self._starts = 0

    def step(self, best: Best | None) -> Best | None:
        """Run one slice, and return the best solution that it has. It starts anew if another search has a better."""
        if self._compiles and not self._instance and self._tiering.compiled:
            may_compile = COMPILING + COMPILING_RATIO * self._tiering.compiling_seconds < self.credit
            if may_compile or not self._starts:
                self._compile(may_compile)
        started = time.perf_counter()
        try:
            if not self._local or (best and self._found and self._goal.improves(best.value, self._found.value)):
                self._local = self._start(best)
            self._found = self._local.run(SLICE)
        except Bailout as bailout:
            self._instance, self._local, self._compiles = None, None, isinstance(bailout, OutOfRoom)
        if self._instance and self._instance.allocated > MOST_GARBAGE:
            self._local = None
        self.seconds += time.perf_counter() - started
        return self._found

    def _start(self, best: Best | None) -> PythonLocalSearch | NativeLocalSearch:
        self._starts += 1
        seed = 1 + scramble(self._starts, 0) % (MODULUS - 1)
        floor, start = len(self._prefix), best.solution if best else self._prefix
        if not self._instance:
            return PythonLocalSearch(self._state, self._goal, self._depth, floor, start, seed)
        from backtrack.engines.native.local_search import NativeLocalSearch

        return NativeLocalSearch(self._instance, floor, start, seed, self._called_off)

    def _compile(self, may_compile: bool) -> None:
        from backtrack.engines.native.kernels.local_search import LocalSearchKernel
        from backtrack.engines.native.programs import instance_for

        state, self._local = self._state, None
        state.rewind()
        try:
            kernel = LocalSearchKernel(state.problem, self._goal, state.depth, self._depth)
            self._instance = instance_for(kernel, may_compile=may_compile)
        except NotCompilable:
            self._compiles = False
