"""Runs the same stretches of a tree on both engines, and expects the same results."""

import itertools
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

from backtrack.contract import defines
from backtrack.errors import NotCompilable
from backtrack.jobs.watch import Watch
from backtrack.problem import Prefix, Problem
from backtrack.search import Search
from backtrack.tally import Goal
from backtrack.testing.mistake import Mistake, raising, short
from backtrack.testing.specimen import key

SEEDS = (None, 1, 2, 3)
"""The orders in which a tree that is too large to finish is entered. None is the order of the domains."""


class Outcome(NamedTuple):
    done: bool
    solutions: list[tuple[Any, ...]]
    """Those that were listed, or the best one."""
    sums: dict[str, Any]

    def results(self) -> dict[str, Any]:
        return {**self.sums, "solutions": [tuple(map(key, x)) for x in self.solutions]}


class Engines:
    """The comparison for one problem, with a budget of nodes for each stretch."""

    def __init__(self, problem: Problem, budget: int, watch: Watch) -> None:
        self.reason: str | None = None
        """Why the plugin is interpreted, if it is."""
        self._problem, self._budget, self._watch = problem, budget, watch

    def samples(self) -> Iterator[Outcome]:
        """Yield what the search in order finds and, unless that is everything, what shuffled searches do."""
        for seed in SEEDS:
            outcome = self._compare(Goal.SOLVE, (), seed)
            yield outcome
            if outcome.done:
                return

    def totals(self, path: Prefix) -> None:
        """Compare counting and optimising on the largest subtree along `path` that fits the budget."""
        goals = [Goal.COUNT]
        if defines(self._problem, "objective"):
            bounded = [goal for goal in (Goal.MAXIMIZE, Goal.MINIMIZE) if defines(self._problem, goal.bound)]
            goals += bounded or [Goal.MAXIMIZE]
        lengths = sorted({len(path) - (len(path) >> halvings) for halvings in range(len(path).bit_length() + 1)})
        for goal in goals:
            for length in lengths:
                if self.reason or self._compare(goal, path[:length]).done:
                    break

    def _compare(self, goal: Goal, prefix: Prefix, seed: int | None = None) -> Outcome:
        interpreted = Search(self._problem, goal, "python")
        try:
            expected = self._run(interpreted, prefix, seed)
        except Exception as error:  # a search gets further than the walk, which asks so much at each node
            if not (blamed := re.search(r"in the hook \S+\.(\w+)", " ".join(getattr(error, "__notes__", ())))):
                raise
            raise Mistake(self._problem, blamed[1], interpreted.python.x, raising(blamed[1], error)) from error
        if self.reason or not (expected.done or goal.lists):  # a compiled count takes the nodes in any order
            return expected
        try:
            found = self._run(Search(self._problem, goal, "native"), prefix, seed, finish=expected.done)
        except NotCompilable as refusal:
            self.reason = str(refusal)
            return expected
        for (what, python), native in zip(expected.results().items(), found.results().values()):
            if python != native:
                if what == "solutions":
                    python, native = next(pair for pair in itertools.zip_longest(python, native) if pair[0] != pair[1])
                finding = f"the engines disagree on the {what}: python gives {short(python)}, native {short(native)}"
                raise Mistake(self._problem, "engine", prefix, finding)
        return expected

    def _run(self, search: Search, prefix: Prefix, seed: int | None, finish: bool = False) -> Outcome:
        budget = self._budget * (2 if finish else 1)
        search.load(search.locate(prefix), seed=seed)
        found = []
        while not search.done and search.nodes < budget:
            self._watch.check()
            found += search.step(budget - search.nodes)
        tally = search.take()
        levels = list(itertools.dropwhile(lambda nodes: not nodes, reversed(tally.levels)))[::-1]
        if search.goal.optimizes:
            best = tally.best
            return Outcome(search.done, [best.solution] if best else [], {"best value": best and best.value})
        return Outcome(search.done, found, {"profile": levels, "count": tally.solutions})
