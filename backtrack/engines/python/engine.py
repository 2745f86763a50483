"""Runs Algorithm B on a piece of the tree, a slice at a time, and tallies what it visits."""

import contextlib
import functools
import itertools
import time
from collections.abc import Callable, Iterator
from typing import Any

from backtrack.algorithm_b import algorithm_b
from backtrack.engines.piece import Piece, Untried
from backtrack.engines.python import domains
from backtrack.engines.python.undo import Restorer
from backtrack.engines.statistics import NODE, REJECTED, SOLUTION, Goal, Incumbent, Statistics, improves
from backtrack.errors import OptionError
from backtrack.plugins.contract import HOOKS, blame, defines, depth_of, needs_restoring
from backtrack.problem import Prefix, Problem
from backtrack.results import Best


class PythonEngine:
    """The interpreted engine. Between `unload` and `load` its problem is at the root."""

    def __init__(self, problem: Problem, goal: Goal, depth: int) -> None:
        self.problem = problem
        self.goal = goal
        self.depth = depth
        self._full_depth = depth_of(problem)
        mover = Restorer(problem) if needs_restoring(problem) else problem
        self.update, self.downdate = mover.update, mover.downdate
        self.x: list[Any] = []
        self.untried: list[Iterator[Any]] = []
        self.done = True
        self.nodes = 0
        """The nodes visited since `load`."""
        self.bar: Incumbent | None = None
        self._bound = getattr(problem, goal.bound) if goal.optimizes and defines(problem, goal.bound) else None
        self._seed: int | None = None
        self._salts = itertools.count()
        self._tally = Statistics()
        self._found: list[Any] = []
        self._walk: Iterator[int] = iter(())
        self._visited = False
        self._haste = 1  # the nodes between two looks at the clock

    def locate(self, prefix: Prefix) -> Piece:
        """Return the piece that is the subtree of a prefix from outside."""
        x, problem = self.x, self.problem
        for level, value in enumerate(prefix):
            with self.blaming():
                found = domains.find(value, problem.domain(x)) if level < self.depth else []
                holds = found and problem.holds(x, found[0])
                if holds:
                    self._descend(found[0], iter(()))
                    continue
            self.unwind()
            why = "is rejected by holds" if found else "is no candidate" if level < self.depth else "is past the depth"
            raise OptionError(f"the prefix is no node: its choice {value!r} at level {level} {why}")
        self._visited = False
        return self.unload()

    def load(self, piece: Piece, bar: Incumbent | None = None, seed: int | None = None) -> None:
        """Go down from the root to where the piece starts. A seed shuffles each domain from there on."""
        x, problem = self.x, self.problem
        self.bar, self._seed, self.nodes, self.done, self._visited = bar, seed, 0, False, False
        self._salts = itertools.count(1)
        again = functools.partial(problem.domain, x)
        with self.blaming():
            for level, rest in enumerate(piece.rests):
                if level == len(piece.prefix) and not rest:
                    self.untried.append(iter(()))
                    break
                chosen, untried = domains.take(piece.prefix[level : level + 1], rest, again)
                if chosen:
                    problem.holds(x, chosen[0])  # it may leave results for `update`
                    self._descend(chosen[0], untried)
                else:
                    self.untried.append(untried)
        holds = self._record_rejection if self.goal is Goal.TRACE_ALL else problem.holds
        self._walk = algorithm_b(self.depth, self._domain(), holds, self.update, self.downdate, x, self.untried)

    def run(self, budget: int, seconds: float) -> list[Any]:
        """Visit up to `budget` nodes, for about `seconds` at most, and return what the goal reports.

        A listing stops at each solution, so that no hook runs ahead of the caller.
        """
        x, untried, tally, traces = self.x, self.untried, self._tally, self.goal.traces
        levels, visit, clock = (
            tally.levels,
            self._record_node if traces else self.problem.is_solution,
            time.perf_counter,
        )
        levels += [0] * (len(x) + 2 - len(levels))
        least = 0 if traces or defines(self.problem, "is_solution") else self._full_depth  # spares most nodes a call
        budget = left = min(budget, 1 << 29)  # small integers are the fastest
        haste = self._haste
        deadline, rejected = clock() + seconds, 0
        try:
            for more in self._walk:
                rejected += more
                level = len(x)
                if len(untried) == level:
                    try:
                        levels[level] += 1
                    except IndexError:
                        levels.append(1)
                    left -= 1
                    if level >= least and visit(x) and self._record_solution():
                        break
                    if left % haste:
                        continue
                    if not left:
                        break
                if clock() > deadline:
                    break
            else:
                self.done = True
        except Exception as error:
            self._blame(error)
            raise
        finally:
            self._haste = 8 if budget - left > 100 else 1
            self.nodes += budget - left
            tally.tests += rejected
        self._visited = True
        found, self._found = self._found, []
        return found

    def take(self) -> Statistics:
        """Hand over the tally, and start a new one."""
        tally, self._tally = self._tally, Statistics()
        tally.close()
        return tally

    def unload(self, aliases: bool = True) -> Piece:
        """Go back to the root, and return the work that was left. Without aliases it is for this search alone."""
        x, untried = self.x, self.untried
        again = functools.partial(self.problem.domain, x)
        prefix: list[Any] = []
        rests: list[Untried] = []
        with self.blaming():
            if self._visited and len(untried) == len(x):
                untried.append(domains.read(self._domain()(x) if len(x) < self.depth else ()))
            while untried:
                chosen = [x.pop()] if len(x) == len(untried) else []
                if chosen:
                    self.downdate(x, chosen[0])
                names, rest = domains.give(chosen, untried.pop(), again if aliases else None)
                prefix += names
                rests.append(rest)
        self.done = True
        return Piece(tuple(reversed(prefix)), tuple(reversed(rests)))

    def unwind(self) -> None:
        """Go back to the root, and drop the work that was left."""
        with self.blaming():
            while self.x:
                self.downdate(self.x, self.x.pop())
        self.untried.clear()
        self.done = True

    @contextlib.contextmanager
    def blaming(self) -> Iterator[None]:
        """Give a hook's exception its note."""
        try:
            yield
        except Exception as error:
            self._blame(error)
            raise

    def _blame(self, error: Exception) -> None:
        import traceback  # it takes as long to import as a small search takes

        hooks = {getattr(getattr(self.problem, hook), "__code__", None): hook for hook in HOOKS}
        codes = (frame.f_code for frame, _ in traceback.walk_tb(error.__traceback__))
        # Only a domain leaves code to be run after it has returned.
        blame(error, self.problem, next((hooks[code] for code in codes if code in hooks), "domain"), self.x)

    def _descend(self, value: Any, untried: Iterator[Any]) -> None:
        self.update(self.x, value)
        self.x.append(value)
        self.untried.append(untried)

    def _domain(self) -> Callable[[list[Any]], Any]:
        """Return the hook `domain`, pruned by the bound or shuffled if need be."""
        domain, bound, seed, salts = self.problem.domain, self._bound, self._seed, self._salts
        if bound:
            return lambda x: domain(x) if not self.bar or self._clears(bound(x)) else ()
        return domain if seed is None else lambda x: domains.shuffled(domain(x), seed, next(salts))

    def _clears(self, value: Any) -> Any:
        return not self.bar or improves(self.goal is Goal.MAXIMIZE, value, self.bar.value, self.bar.ties)

    def _record_node(self, x: list[Any]) -> object:
        solved = self.problem.is_solution(x)
        self._found.append((len(x), x[-1] if x else None, SOLUTION if solved else NODE))
        return solved

    def _record_solution(self) -> bool:
        """Tally the solution `x`, and tell whether the slice ends here."""
        self._tally.solutions += self.problem.weight(self.x)
        if self.goal is Goal.COUNT:
            return False
        if self.goal.lists:
            self._found.append(tuple(self.x))
            return True
        if self.goal.optimizes and self._clears(value := self.problem.objective(self.x)):
            self.bar, self._tally.best = Incumbent(value), Best(value, tuple(self.x))
        return False

    def _record_rejection(self, x: list[Any], value: Any) -> object:
        holds = self.problem.holds(x, value)
        if not holds:
            self._found.append((len(x) + 1, value, REJECTED))
        return holds
