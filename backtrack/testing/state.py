"""Snapshots of a plugin's state, and what differs between two of them."""

import array
import collections
import enum
import functools
import inspect
import math
import numbers
from collections.abc import Iterator, Mapping, Set
from types import BuiltinFunctionType, FunctionType, ModuleType
from typing import Any

from backtrack.introspect.objects import attributes, is_plain
from backtrack.testing.mistake import short

AttributeSnapshot = dict[str, Any]
"""One attribute: for the path to each object in it, such as `self.rows[2]`, a shallow copy of that object."""
Snapshot = dict[str, AttributeSnapshot]

_ATOMS: frozenset[type] = frozenset({int, bool, float, str, bytes, range, type(None)})
_FIXED: tuple[type, ...] = (*_ATOMS, numbers.Number, enum.Enum, type, FunctionType, BuiltinFunctionType, ModuleType)
_INSIDE = ...  # stands for an object that has a path of its own


class _Attributes(dict[str, Any]):
    """The copy of an object that is no container."""


class Snapshotter:
    """Takes snapshots of one object. They compare at the speed of C, and nothing recurses on a linked structure."""

    def __init__(self, subject: object) -> None:
        self.effort = 0
        """Roughly the microseconds spent, but the same on every run."""
        self._subject = subject
        self._tuples: dict[int, tuple[bool, object]] = {}  # holds each tuple, so that its id is not used again
        for name in dir(type(subject)):  # filling a cached property, in a slot or not, is no change of state
            member = inspect.getattr_static(subject, name, None)
            if isinstance(member, functools.cached_property) or inspect.ismemberdescriptor(member):
                getattr(subject, name, None)

    def snapshot(self) -> Snapshot:
        return {name: self._shot(f"self.{name}", value) for name, value in attributes(self._subject).items()}

    def _shot(self, root: str, value: Any) -> AttributeSnapshot:
        self.effort += 1
        if self._is_fixed(value):
            return {root: value}
        shot: AttributeSnapshot = {}
        seen = {id(self._subject): "self"}
        pending = [(root, value)]
        for path, thing in pending:
            if id(thing) in seen:
                shot[path] = seen[id(thing)]
                continue
            copy = shot[path] = _copy(thing)
            self.effort += 2 + len(copy) // 30
            if isinstance(copy, frozenset) or _ATOMS.issuperset(map(type, _values(copy))):
                continue
            seen[id(thing)] = path
            self.effort += len(copy) // 2
            for key, item in list(_entries(copy)):
                if not self._is_fixed(item):
                    pending.append((_path(path, copy, key), item))
                    copy[key] = _INSIDE
        return shot

    def _is_fixed(self, value: object) -> bool:
        if type(value) is not tuple:
            return type(value) in _ATOMS or isinstance(value, _FIXED)
        if id(value) not in self._tuples:
            self._tuples[id(value)] = is_plain(value), value
        return self._tuples[id(value)][0]


def differences(before: Snapshot, after: Snapshot) -> dict[str, str]:
    """Return, for each attribute that differs by more than rounding, its first difference in words."""
    found = {}
    for name in {**before, **after}:
        old, new = before.get(name, {}), after.get(name, {})
        if old != new and (difference := next(_differences(old, new), None)):
            found[name] = difference
    return found


def rearranged(before: AttributeSnapshot, after: AttributeSnapshot) -> bool:
    """Tell whether two shots hold the same things, if perhaps in other places."""
    return collections.Counter(_leaves(before)) == collections.Counter(_leaves(after))


def overwritten(before: AttributeSnapshot, after: AttributeSnapshot) -> bool:
    """Tell whether two shots are of containers that differ at most in the values of their elements."""
    return before.keys() == after.keys() and all(
        copy == after[path] or (type(copy) in (list, dict) and _keys(copy) == _keys(after[path]))
        for path, copy in before.items()
    )


def alike(one: Any, other: Any) -> bool:
    """Tell whether two values are equal but for rounding: subtracting a float need not undo adding it."""
    if isinstance(one, float) or isinstance(other, float):
        numeric = isinstance(one, numbers.Real) and isinstance(other, numbers.Real)
        return numeric and (math.isclose(one, other, abs_tol=1e-9) or (math.isnan(one) and math.isnan(other)))
    return bool(one == other)


def _copy(thing: Any) -> Any:
    if isinstance(thing, list | tuple | collections.deque | bytearray | array.array):
        return list(thing)
    if isinstance(thing, Set):
        return frozenset(thing)
    if isinstance(thing, collections.Counter | collections.defaultdict):  # an entry at its default is as good as none
        default = (getattr(thing, "default_factory", None) or int)()
        return {key: item for key, item in thing.items() if type(item) is not type(default) or item != default}
    if isinstance(thing, Mapping):
        return dict(thing)
    if hasattr(thing, "__array_interface__"):
        return list(thing.tolist()) if thing.ndim else [thing.item()]
    return _Attributes(attributes(thing))


def _entries(copy: Any) -> Any:
    return copy.items() if isinstance(copy, dict) else enumerate(copy)


def _keys(copy: Any) -> Any:
    return copy.keys() if isinstance(copy, dict) else range(len(copy)) if isinstance(copy, list) else None


def _values(copy: Any) -> Any:
    return copy.values() if isinstance(copy, dict) else copy


def _path(parent: str, copy: Any, key: Any) -> str:
    return f"{parent}.{key}" if isinstance(copy, _Attributes) else f"{parent}[{key!r}]"


def _leaves(shot: AttributeSnapshot) -> Iterator[Any]:
    for copy in shot.values():
        yield from _values(copy) if isinstance(copy, list | dict | frozenset) else [copy]


def _differences(before: AttributeSnapshot, after: AttributeSnapshot) -> Iterator[str]:
    for path in {**before, **after}:
        if path not in before or path not in after:
            yield f"{path} is {'new' if path in after else 'gone'}"
            continue
        old, new = before[path], after[path]
        if _keys(old) is not None and _keys(old) == _keys(new):
            for key, item in _entries(old):
                if not alike(item, new[key]):
                    yield f"{_path(path, old, key)} was {short(item)} and is now {short(new[key])}"
        elif not alike(old, new):
            old, new = (set(it) if isinstance(it, frozenset) else it for it in (old, new))
            yield f"{path} was {short(old)} and is now {short(new)}"
