"""The default `downdate`: put back whatever `update` changed."""

import array
from typing import Any

from backtrack.introspect.objects import LEAVES, Contents, is_plain
from backtrack.introspect.reach import Reach
from backtrack.introspect.snapshot import Snapshot, Variable
from backtrack.introspect.uses import Uses
from backtrack.plugins.contract import SEARCH_HOOKS, SPARE_HOOKS
from backtrack.problem import Prefix, Problem


class Undo:
    """Wraps `update` so as to save what it can change, and provides the `downdate` that restores it."""

    def __init__(self, problem: Problem) -> None:
        self.saved: list[Snapshot] = []
        self._update = problem.update
        self._problem = problem
        self._variables = changed_by_update(problem)
        self._borders: Contents = {id(problem): (problem, None)}
        self._everything: list[Variable] | None = None

    def update(self, x: Prefix, value: Any) -> None:
        variables = self._variables
        if not (type(value) is int or is_plain(value)):  # such a value may be any part of the state
            if self._everything is None:
                self._everything = Reach(self._problem, SEARCH_HOOKS, SPARE_HOOKS).own.variables + variables
            variables = self._everything
        self.saved.append(Snapshot(variables, self._borders))
        self._update(x, value)

    def downdate(self, x: Prefix, value: Any) -> None:
        self.saved.pop().restore()


def changed_by_update(problem: Problem) -> list[Variable]:
    """Return the variables that `update` may assign or change. Leaving out tables saves copying them at every node.

    A global or an attribute of a class counts only if another hook uses it. If not, it is a counter or a log.
    """
    reach = Reach(problem, ["update"], SPARE_HOOKS)
    uses = Uses(reach.functions)

    def may_change(snapshot: Snapshot) -> list[Variable]:
        return [
            variable
            for variable, value in zip(snapshot.variables, snapshot.values)
            if uses.may_assign(variable.name)
            or _can_change(value, uses.least(variable.name, lambda use: use.changes_from))
        ]

    own, shared = may_change(reach.own), may_change(reach.shared)
    if shared:
        others = Reach(problem, [hook for hook in SEARCH_HOOKS if hook != "update"], SPARE_HOOKS)
        shared = [variable for variable in shared if variable.name in {name for _, name in others.shared.variables}]
    return own + shared


def _can_change(value: Any, depth: float) -> bool:
    """Tell whether anything can change that lies `depth` or more subscripts inside `value`."""
    if type(value) in LEAVES or depth > 100 or (depth and type(value) in (array.array, bytearray)):
        return False
    if type(value) in (tuple, frozenset) or (depth and type(value) in (list, set, dict)):
        inside = [*value, *value.values()] if type(value) is dict else value
        return not LEAVES.issuperset(map(type, inside)) and any(_can_change(it, max(depth - 1, 0)) for it in inside)
    return not callable(value) or hasattr(value, "__self__") or bool(getattr(value, "__closure__", True))
