"""The default `downdate`: put back whatever `update` changed."""

import array
import collections
import enum
import numbers
from collections.abc import Callable, Iterable
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from backtrack.engines.piece import ATOMS, is_plain
from backtrack.engines.python.effects import reach
from backtrack.introspect.objects import attributes
from backtrack.problem import Prefix, Problem

_ATOMS = ATOMS | {range}
_FIXED = (numbers.Number, enum.Enum, type, FunctionType, BuiltinFunctionType, ModuleType)
_ABSENT = object()

Undo = list[tuple[Callable[[Any, Any], None], Any, Any]]
"""For each changeable object: how to refill it, the object, and what it held. Objects keep their identity."""


class Restorer:
    """Wraps `update` so as to save what it can reach, and provides the `downdate` that restores it."""

    def __init__(self, problem: Problem) -> None:
        self._problem = problem
        self._update = problem.update
        self._saved: list[tuple[list[Any], Undo]] = []
        plugin: type = type(problem)
        found = reach(plugin, getattr(problem.update, "__func__", None))
        held = [getattr(problem, name, None) for name in found.exposed] if found else []
        self._anything = found is None or any(map(callable, held))  # a stored function may hold the problem
        self._names = [
            name
            for (name, distance), value in zip(found.exposed.items() if found else (), held)
            if found and (name in found.assigned or _changeable(value, distance))
        ]

    def update(self, x: Prefix, value: Any) -> None:
        problem = self._problem
        values = [getattr(problem, name, _ABSENT) for name in self._names]
        if self._anything or not (type(value) is int or is_plain(value)):  # such a value may be part of the state
            undo = _save([problem, *values])
        else:
            undo = [] if _ATOMS.issuperset(map(type, values)) else _save(values)
        self._saved.append((values, undo))
        self._update(x, value)

    def downdate(self, x: Prefix, value: Any) -> None:
        problem = self._problem
        values, undo = self._saved.pop()
        for refill, thing, content in undo:
            refill(thing, content)
        for name, old in zip(self._names, values):
            if getattr(problem, name, _ABSENT) is old:
                continue
            if old is _ABSENT:
                delattr(problem, name)
            else:
                setattr(problem, name, old)


def _changeable(value: Any, distance: int) -> bool:
    """Tell whether anything can change that lies `distance` or more subscripts inside `value`."""
    if type(value) in _ATOMS or (distance and type(value) in (array.array, bytearray)):
        return False
    if type(value) in (tuple, frozenset) or (distance and type(value) in (list, set, dict)):
        inside = [*value, *value.values()] if type(value) is dict else value
        return not _ATOMS.issuperset(map(type, inside)) and any(_changeable(i, max(distance - 1, 0)) for i in inside)
    return True


def _save(roots: Iterable[Any]) -> Undo:
    undo: Undo = []
    seen = set()
    pending = list(roots)
    while pending:
        thing = pending.pop()
        if type(thing) in _ATOMS or id(thing) in seen:
            continue
        seen.add(id(thing))
        inside: Any = ()
        if isinstance(thing, list | bytearray | array.array):
            inside = thing[:]
            undo.append((_refill_slice, thing, inside))
        elif isinstance(thing, set | collections.deque):
            inside = list(thing)
            undo.append((_refill_collection, thing, inside))
        elif isinstance(thing, dict):
            inside = list(thing.values())
            undo.append((_refill_dict, thing, list(thing.items())))
        elif isinstance(thing, tuple | frozenset):
            inside = thing
        elif isinstance(thing, _FIXED):
            continue
        elif hasattr(thing, "__array_interface__"):
            if thing.flags.writeable:
                undo.append((_refill_array, thing, thing.copy()))
        else:
            held = attributes(thing)
            inside = held.values()
            undo.append((_refill_object, thing, held))
        if not _ATOMS.issuperset(map(type, inside)):
            pending += inside
    return undo


def _refill_slice(thing: Any, content: Any) -> None:
    thing[:] = content


def _refill_array(thing: Any, content: Any) -> None:
    thing[...] = content


def _refill_collection(thing: Any, content: Any) -> None:
    if list(thing) != content:  # an untouched set keeps its order
        thing.clear()
        (thing.update if isinstance(thing, set) else thing.extend)(content)


def _refill_dict(thing: Any, content: Any) -> None:
    thing.clear()
    for key, value in content:
        thing[key] = value


def _refill_object(thing: Any, content: Any) -> None:
    for name in attributes(thing).keys() - content.keys():
        object.__delattr__(thing, name)
    for name, value in content.items():
        object.__setattr__(thing, name, value)
