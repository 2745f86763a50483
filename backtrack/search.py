"""One search, a slice at a time, on whichever engine serves it best."""

from collections.abc import Iterable
from typing import Any, Literal, get_args

from backtrack.contract import clone, depth_of, prepare, require
from backtrack.errors import OptionError
from backtrack.piece import Piece
from backtrack.problem import Problem
from backtrack.python.walker import PythonWalker
from backtrack.tally import Bar, Goal, Tally

Engine = Literal["auto", "python", "native"]

SLICE = 0.01
"""The seconds that a slice aims to last."""
ENDLESS = 1 << 60


class Search:
    """A private copy of a problem, and the engines that walk it.

    `load` a piece, then `step` until `done`, or `unload` what is left. `take` the tally at any time between steps.
    """

    def __init__(self, problem: Problem, goal: Goal, engine: Engine = "auto", max_depth: int = ENDLESS) -> None:
        if engine not in get_args(Engine):
            raise OptionError(f"engine must be 'auto', 'python' or 'native', not {engine!r}")
        self.problem = prepare(problem)
        self.goal = goal
        self.engine = engine
        self.depth = min(depth_of(self.problem), max_depth)
        if goal.optimizes:
            require(problem, "objective")
        self.python = PythonWalker(self.problem, goal, self.depth)
        self.reason: str | None = None
        """Why the plugin is interpreted, once compiling it has been tried."""

    @property
    def compiled(self) -> bool:
        """Whether compiled code is doing the work, so that threads can share it."""
        return False

    @property
    def done(self) -> bool:
        return self.python.done

    @property
    def nodes(self) -> int:
        """The nodes visited since `load`."""
        return self.python.nodes

    def locate(self, prefix: Iterable[Any]) -> Piece:
        """Return the subtree of a caller's prefix. No piece may be loaded."""
        return self.python.locate(tuple(prefix))

    def load(self, piece: Piece, bar: Bar | None = None, seed: int | None = None) -> None:
        """Start on a piece, dropping any other. A seed, below 2**31, shuffles the domains of `Goal.SOLVE`."""
        self.python.unwind()
        self.python.load(piece, bar, seed)

    def step(self, budget: int = ENDLESS, wanted: int = ENDLESS) -> list[Any]:
        """Run one slice of at most `budget` nodes and `wanted` solutions, and return what the goal reports."""
        return self.python.run(budget, SLICE)

    def take(self) -> Tally:
        """Hand over the tally, and start a new one."""
        return self.python.take()

    def unload(self) -> Piece:
        """Stop short of `done`, and return the work that is left."""
        return self.python.unload()

    def fork(self) -> "Search":
        """Return a search of the same state for another thread. No piece may be loaded."""
        twin = object.__new__(Search)
        vars(twin).update(vars(self), problem=clone(self.problem))
        twin.python = PythonWalker(twin.problem, self.goal, self.depth)
        return twin
