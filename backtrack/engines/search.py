"""One search, a slice at a time, on whichever engine serves it best.

With `engine="auto"` a search starts in Python and moves over once it has lasted. When compiled code is in doubt, its
slice is dropped and Python goes on from the same place for a stint, which grows while the doubts keep coming.
"""

import contextlib
import time
import weakref
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any, Literal, get_args

import attrs

from backtrack.engines.piece import Piece
from backtrack.engines.python.engine import PythonEngine
from backtrack.engines.statistics import Goal, Incumbent, Statistics
from backtrack.errors import Bailout, NotCompilable, OptionError
from backtrack.plugins.contract import clone, defines, depth_of, prepare, require
from backtrack.problem import Problem

if TYPE_CHECKING:
    from backtrack.engines.native.engine import NativeEngine

Engine = Literal["auto", "python", "native"]

SLICE = 0.01
"""The seconds that a slice aims to last."""
WARM_UP = 0.04
"""The seconds that a class of plugin is interpreted, over all its searches, before it is compiled."""
SET_UP = 0.00015
"""Searches that the interpreter finishes in these seconds are over before compiled code could be given the state."""
SHORTEST_STINT = 0.001
ENDLESS = 1 << 60


@attrs.define
class _History:
    """What the searches of one class of plugin, with one goal, have in common."""

    interpreted: float = 0.0
    """Seconds since it was last compiled."""
    compiles: bool = False
    pace: float = 0.0
    """The interpreter's seconds a node."""
    nodes: int = 0
    """The size of the latest search."""


_histories: weakref.WeakKeyDictionary[type, dict[Goal, _History]] = weakref.WeakKeyDictionary()


class Search:
    """A private copy of a problem, and the engines that walk it.

    `load` a piece, then `step` until `done`, or `unload` what is left. `take` the tally at any time between steps.
    """

    _native: "NativeEngine | None"

    def __init__(self, problem: Problem, goal: Goal, engine: Engine = "auto", max_depth: int = ENDLESS) -> None:
        if engine not in get_args(Engine):
            raise OptionError(f"engine must be 'auto', 'python' or 'native', not {engine!r}")
        self.goal = goal
        self.engine = engine
        self.reason: str | None = None
        """Why the plugin is interpreted, once compiling it has been tried."""
        started = time.perf_counter()
        self._begin(prepare(problem), max_depth)
        self.set_up = time.perf_counter() - started
        """The seconds that it took to copy the problem and build its state."""
        self._history = _histories.setdefault(type(problem), {}).setdefault(goal, _History())
        if goal.optimizes:
            require(problem, "objective")
        if engine == "native":
            self._native = self._compile()

    def _begin(self, problem: Problem, max_depth: int) -> None:
        self.problem = problem
        self.depth = min(depth_of(problem), max_depth)
        self.python = PythonEngine(problem, self.goal, self.depth)
        self._native = None
        self._running: NativeEngine | None = None  # the same, while it holds the piece
        self._tally = Statistics()  # what engines that have stopped had found
        self._earlier = 0  # the nodes that they visited since `load`
        self._start: tuple[Piece, int | None] = Piece(), None
        self._looked = False
        self._visited = 0  # the nodes of all pieces
        self._spell = 0.0  # seconds on the present engine
        self._stint = 0.0  # seconds for Python to go on, after a doubt

    @property
    def compiled(self) -> bool:
        """Whether compiled code is doing the work, so that threads can share it."""
        return self._native is not None or 0 < self._stint < SLICE

    @property
    def done(self) -> bool:
        return (self._running or self.python).done

    @property
    def nodes(self) -> int:
        """The nodes visited since `load`."""
        return self._earlier + (self._running or self.python).nodes

    @property
    def level(self) -> int:
        """How deep the search is now."""
        return self._running.level if self._running else len(self.python.x)

    def locate(self, prefix: Iterable[Any]) -> Piece:
        """Return the subtree of a caller's prefix. No piece may be loaded."""
        return self.python.locate(tuple(prefix))

    def load(self, piece: Piece, bar: Incumbent | None = None, seed: int | None = None) -> None:
        """Start on a piece, dropping any other. A seed, below 2**31, shuffles the domains of `Goal.SOLVE`."""
        self._unwind()
        self._start, self._earlier = (piece, seed), 0
        if self._may_have_code and self._history.pace * self._history.nodes > SET_UP:
            self._native = self._try_to_compile(may_compile=False)
        if self._native and self._native.aliased:
            piece = self._through_python(piece, aliases=False)
        self._resume(piece, bar)

    def step(self, budget: int = ENDLESS, wanted: int = ENDLESS) -> list[Any]:
        """Run one slice of at most `budget` nodes and `wanted` solutions, and return what the goal reports."""
        if self._running and self._running.bloated and self._start[1] is None:
            self._step_aside(stint=0)
        elif not self._running and self._is_due():
            self._move_over()
        elif not self._running and self._may_have_code and self._spell >= SHORTEST_STINT:
            self._move_over(may_compile=False)
        started, nodes = time.perf_counter(), self.nodes
        length = SHORTEST_STINT if self._may_have_code else SLICE
        try:
            found = self._running.run(budget, SLICE, wanted) if self._running else self.python.run(budget, length)
        except Bailout:
            self._step_aside(2 * self._stint if self._spell < self._stint else SHORTEST_STINT)
            return []
        seconds = time.perf_counter() - started
        self._spell += seconds
        self._visited += self.nodes - nodes
        self._history.nodes = self._visited
        if not self._running and self.engine != "python":
            self._history.interpreted += seconds if self._spell > SET_UP else 0
            self._history.pace = self._spell / max(self.python.nodes, 1)
        return found

    def take(self) -> Statistics:
        """Hand over the tally, and start a new one."""
        tally, self._tally = self._tally, Statistics()
        tally.add(self._native.take() if self._native else Statistics())
        tally.add(self.python.take())
        return tally

    def unload(self) -> Piece:
        """Stop short of `done`, and return the work that is left."""
        if not self._running:
            return self.python.unload()
        piece, aliased = self._running.position(), self._running.aliased
        self._unwind()
        return self._through_python(piece, aliases=True) if aliased else piece

    def fork(self) -> "Search":
        """Return a search of the same state for another thread. No piece may be loaded."""
        twin = object.__new__(Search)
        vars(twin).update(vars(self))
        twin._begin(clone(self.problem), self.depth)
        return twin

    def probe(self, piece: Piece, seeds: range) -> list[int] | None:
        """Return the logs of compiled probes from a piece's node, or None if Python must run them."""
        from backtrack.engines.native.kernels.probe import run_probes

        with contextlib.suppress(NotCompilable, Bailout):
            return run_probes(self.problem, self.depth, self._through_python(piece, aliases=False).prefix, seeds)
        return None

    @property
    def _may_have_code(self) -> bool:
        """Whether an earlier search has compiled the plugin, and this one has yet to see if that code fits."""
        return self.engine != "python" and self._history.compiles and not (self._looked or self._native)

    def _is_due(self) -> bool:
        if self.engine == "python" or self.reason:
            return False
        if self._stint:
            return self._spell >= self._stint
        return max(self._spell, self._history.interpreted) >= WARM_UP

    def _compile(self, may_compile: bool = True) -> "NativeEngine | None":
        """Return a compiled engine with the state as it is now. Unless it `may_compile`, only code at hand will do."""
        from backtrack.engines.native.engine import walker_for

        self._looked = True
        walker = walker_for(self.problem, self.goal, self.depth, may_compile)
        self._history.compiles = True
        if may_compile:
            self._history.interpreted = 0.0
        return walker

    def _try_to_compile(self, may_compile: bool = True) -> "NativeEngine | None":
        try:
            return self._compile(may_compile)
        except NotCompilable as refusal:
            self.reason = str(refusal)
            self._history.interpreted = -20 * WARM_UP  # so that many short searches do not each try
            return None

    def _move_over(self, may_compile: bool = True) -> None:
        piece, seed = self._start
        # A replay may leave a domain in another order, which only a count cannot show. Others take the state as it is.
        there = not self._stint and seed is None and self.goal is not Goal.COUNT and defines(self.problem, "downdate")
        walker = self._try_to_compile(may_compile) if there else None
        if there and not walker:
            return
        if seed is None:
            self._earlier, piece = self.nodes, self.python.unload(aliases=False)
        else:
            self.python.unwind()
            piece = self._through_python(piece, aliases=False)
        self._tally = self.take()
        self._native = walker or self._try_to_compile(may_compile)
        self._spell = 0.0
        self._resume(piece, self.python.bar, there)

    def _step_aside(self, stint: float) -> None:
        """Drop the compiled engine and its state. A shuffled search can only start again."""
        assert self._running
        piece, seed = self._start
        if seed is None:
            self._earlier, piece = self.nodes, self._running.position()
        old = self._running
        self._retire()
        self._stint = stint
        self._native = None if stint else old.renewed() or self._try_to_compile()
        self._resume(piece, old.bar)

    def _resume(self, piece: Piece, bar: Incumbent | None, there: bool = False) -> None:
        seed = self._start[1]
        if self._native:
            try:
                self._native.load(piece, bar, seed, there)
                self._running = self._native
                return
            except Bailout:
                self._retire()
                self._stint = max(2 * self._stint, SHORTEST_STINT)
        self.python.load(piece, bar, seed)

    def _through_python(self, piece: Piece, aliases: bool) -> Piece:
        self.python.load(piece)
        return self.python.unload(aliases)

    def _unwind(self) -> None:
        self.python.unwind()
        if self._running:
            try:
                self._running.unwind()
            except Bailout:
                self._retire()
        self._running = None

    def _retire(self) -> None:
        self._tally = self.take()
        self._native = self._running = None
        self._spell = 0.0
