"""Walks a tree, whole or in samples, and holds every hook to the contract at every node."""

import functools
import operator
import random
from collections.abc import Hashable, Iterable, Iterator
from typing import Any, NamedTuple

from backtrack.plugins.contract import defines
from backtrack.problem import Problem
from backtrack.running.monitor import Monitor
from backtrack.testing.checked import Answers, CheckedProblem, disagreement, key
from backtrack.testing.mistake import Mistake, short
from backtrack.testing.state import Snapshot, Snapshotter, alike, differences, overwritten, rearranged

EFFORT = 400
"""The effort that one node of the budget pays for, so that a large state gets a shorter walk."""
PROBE = 12
"""The nodes that a random probe may visit once it has had to turn back."""

_BOUNDS = {"upper_bound": operator.lt, "lower_bound": operator.gt}
"""For each bound, the test of whether it cuts off a value."""


class _Level(NamedTuple):
    """A node on the way to the present one."""

    answers: Answers
    state: Snapshot
    untried: Iterator[Any]


class Walk:
    """The questioning of one problem. Each method that walks starts and ends at the root."""

    def __init__(self, problem: Problem, monitor: Monitor) -> None:
        self.checked = CheckedProblem(problem)
        self.solutions: list[tuple[Any, ...]] = []
        self.deepest: tuple[Any, ...] = ()
        self.visits: list[tuple[int, Hashable, Answers]] = []
        """Each node as it was entered: its level, the key of its last value, and the hooks' answers."""
        self.leftovers: dict[str, str] = {}
        """For each attribute that `downdate` left changed in a way that may be harmless, the first such change."""
        self._monitor = monitor
        self._camera = Snapshotter(self.checked.problem)
        self._levels: list[_Level] = []
        self._random = random.Random(0)
        self._rendered = -1

    @property
    def spent(self) -> int:
        """How much of a budget has gone."""
        return max(len(self.visits), (self._camera.effort + 2 * self.checked.calls) // EFFORT)

    def in_order(self, budget: int, max_depth: int | None = None) -> bool:
        """Walk in the order of the domains, and tell whether the budget reached to the end."""
        self._enter()
        while self._levels and self.spent < budget:
            self._step(descend=len(self.checked.x) != max_depth)
        whole = not self._levels and not self.checked.narrowed
        self._unwind()
        return whole

    def probe(self, budget: int) -> None:
        """Follow a random path as far as it goes, and look around at its end."""
        self._enter(shuffle=True)
        turns = 0
        while self._levels and turns < PROBE and self.spent < budget:
            turns += not self._step(shuffle=True)
        self._unwind()

    def follow(self, path: Iterable[Any], budget: int) -> None:
        """Follow a path that another search of the problem has found."""
        self._enter()
        for wanted in map(key, path):
            found = [value for value in self._levels[-1].untried if key(value) == wanted]
            if not found or self.spent >= budget:
                break
            self.checked.descend(found[0])
            self._enter()
        self._unwind()

    def repeat(self) -> None:
        """Visit the same nodes in a new copy, from which any leftovers are cleared, and expect the same answers."""
        twin = CheckedProblem(self.checked.original, restoring=bool(self.leftovers))
        children: list[list[Any]] = []
        for level, wanted, answers in self.visits:
            self._monitor.check()
            while len(twin.x) > max(level - 1, 0):
                twin.ascend()
            del children[level:]
            if level:
                twin.descend(next(value for value in children[-1] if key(value) == wanted))
            found, again = twin.look()
            children.append(found)
            self._expect(twin, answers, again, "in a second search")

    def _step(self, *, descend: bool = True, shuffle: bool = False) -> bool:
        """Go down to the next child, or else up, and tell whether it was down."""
        for value in self._levels[-1].untried if descend else ():
            self.checked.descend(value)
            self._enter(shuffle)
            return True
        self._leave()
        return False

    def _enter(self, shuffle: bool = False) -> None:
        self._monitor.check()
        checked, x = self.checked, self.checked.x
        state = self._camera.snapshot()
        children, answers = checked.look(functools.partial(self._expect_no_change, state))
        if change := disagreement(answers, checked.look()[1], ordered=True):
            raise checked.mistake(change[0], f"{change[1]} when asked again: it must be repeatable")
        if shuffle:
            self._random.shuffle(children)
        self._levels.append(_Level(answers, state, iter(children)))
        self.visits.append((len(x), key(x[-1]) if x else None, answers))
        if answers["is_solution"]:
            self._visit_solution(answers)
        if len(x) > min(self._rendered * 1.2, self._rendered + 100):  # a picture may cost far more than a node
            self._rendered = len(x)
            checked.present("render")

    def _visit_solution(self, answers: Answers) -> None:
        checked = self.checked
        self.solutions.append(tuple(checked.x))
        if len(self.solutions) <= 3:
            checked.present("decode")
            checked.present("render")
        for hook, cuts in _BOUNDS.items():
            if hook in answers and "objective" in answers:
                for level, above in enumerate(self._levels):
                    bound, value = above.answers[hook], answers["objective"]
                    if cuts(bound, value) and not alike(bound, value):
                        finding = f"{hook} gives {bound}, which cuts off the solution {short(tuple(checked.x))}"
                        raise Mistake(checked.original, hook, checked.x[:level], f"{finding} of value {value}")

    def _leave(self) -> None:
        if len(self.checked.x) > len(self.deepest):
            self.deepest = tuple(self.checked.x)
        self._levels.pop()
        if not self._levels:
            return
        checked, above = self.checked, self._levels[-1]
        value = checked.ascend()
        if checked.undoes:
            self._levels[-1] = above._replace(state=self._expect_restored(above.state, value))
        self._expect(checked, above.answers, checked.look()[1], f"after {short(value)} was tried and undone")

    def _unwind(self) -> None:
        while self._levels:
            self._monitor.check()
            self._leave()

    def _expect_no_change(self, state: Snapshot, hook: str) -> None:
        if not defines(self.checked.problem, hook):
            return
        for change in differences(state, self._camera.snapshot()).values():
            raise self.checked.mistake(hook, f"{hook} changes the state, which only update may do: {change}")

    def _expect_restored(self, before: Snapshot, value: Any) -> Snapshot:
        """Compare the state after a `downdate` with that before its `update`, and return it.

        A list may come back in another order, or with stale elements in scratch space, which a second round writes
        again. Those are leftovers: they are mistakes only if they change some hook's answer.
        """
        checked, after = self.checked, self._camera.snapshot()
        changes = differences(before, after)
        stale = [name for name in changes if not rearranged(before.get(name, {}), after.get(name, {}))]
        wrong = [name for name in stale if not overwritten(before.get(name, {}), after.get(name, {}))]
        if stale and not wrong:
            checked.descend(value)
            checked.ascend()
            once, after = after, self._camera.snapshot()
            wrong = [name for name in stale if not rearranged(once[name], after.get(name, {}))]
        if wrong:
            raise checked.mistake(
                "downdate", f"downdate does not undo the update for {short(value)}: {changes[wrong[0]]}"
            )
        self.leftovers = changes | self.leftovers
        return after

    def _expect(self, checked: CheckedProblem, then: Answers, now: Answers, when: str) -> None:
        if not (change := disagreement(then, now, ordered=False)):
            return
        hook, how = change
        if self.leftovers:
            left = ", and ".join(self.leftovers.values())
            raise checked.mistake("downdate", f"downdate does not undo update: {left}; so {how} {when}")
        outside = "it depends on something outside the state, such as chance or a global that downdate does not restore"
        raise checked.mistake(hook, f"{how} {when}: {outside}")
