"""A deep copy that is whole: its closures, bound methods and partials point at the copy."""

import copy
import itertools
from collections.abc import Container
from types import BuiltinFunctionType, CellType, FunctionType, MethodWrapperType
from typing import Any, TypeVar

from backtrack.introspect.objects import LEAVES, Contents, attributes, parts, walk

T = TypeVar("T")


def clone(subject: T, names: Container[str] | None = None) -> T:
    """Return a deep copy, with the attributes outside the fields too. Given `names`, any others are shared."""
    twin = object.__new__(type(subject))
    held = attributes(subject)
    if changeable := {name: it for name, it in held.items() if (names is None or name in names) and not _is_table(it)}:
        held |= _copied(changeable, subject, twin)
    for name, value in held.items():
        object.__setattr__(twin, name, value)
    return twin


def _is_table(value: object) -> bool:
    """Tell, far quicker than a deep copy would find out, whether a value has nothing in it to copy."""
    if type(value) is not tuple:
        return type(value) in LEAVES
    classes = set(map(type, value))
    return _is_table(tuple(itertools.chain.from_iterable(value))) if classes == {tuple} else classes <= LEAVES


def _copied(held: dict[str, Any], subject: object, twin: object) -> dict[str, Any]:
    found = walk(held.values(), {id(subject): (subject, None)})
    inside = (part for _, contents in found.values() for part in parts(contents))
    # A sentinel, as in `EMPTY = object()`, has nothing but its identity, so its copy is itself.
    memo: dict[int, Any] = {id(it): it for it in itertools.chain(held.values(), inside) if type(it) is object}
    memo[id(subject)] = twin
    functions = [thing for thing, _ in found.values() if _is_function(thing)]
    if not functions:
        return copy.deepcopy(held, memo)
    reached = walk(held.values(), {id(it): (it, None) for it in (subject, *functions)})
    owned = {key for key, (_, contents) in reached.items() if not isinstance(contents, tuple | None)}
    leading = _leading_to(owned | {id(subject)}, found)
    # What a closure holds that has nothing to do with the subject, such as the caller's list of results, stays shared.
    memo |= {key: thing for key, (thing, _) in found.items() if key not in leading and key not in reached}
    cells = {key: CellType() for key in leading if isinstance(found[key][0], CellType)}
    functions = [function for function in functions if id(function) in leading]
    closures = [function for function in functions if isinstance(function, FunctionType)]
    for function in closures:
        closure = tuple(cells.get(id(cell), cell) for cell in function.__closure__ or ())
        memo[id(function)] = FunctionType(function.__code__, function.__globals__, function.__name__, None, closure)
    for method in functions:
        if not isinstance(method, FunctionType):
            memo[id(method)] = getattr(copy.deepcopy(method.__self__, memo), method.__name__)
    for function in closures:
        for name in "__defaults__", "__kwdefaults__", "__dict__", "__qualname__":
            setattr(memo[id(function)], name, copy.deepcopy(getattr(function, name), memo))
    for key, cell in cells.items():
        cell.cell_contents = copy.deepcopy(found[key][0].cell_contents, memo)
    return copy.deepcopy(held, memo)


def _is_function(thing: object) -> bool:
    """Tell whether `copy.deepcopy` would leave a thing as it is, though it may hold other objects."""
    return isinstance(thing, FunctionType | BuiltinFunctionType | MethodWrapperType)


def _leading_to(targets: set[int], found: Contents) -> set[int]:
    """Return the ids of the targets, and of all the objects from which one of them can be reached."""
    holders: dict[int, list[int]] = {}
    for key, (_, contents) in found.items():
        for part in parts(contents):
            holders.setdefault(id(part), []).append(key)
    pending, leading = list(targets), set(targets)
    for key in pending:
        fresh = set(holders.get(key, ())) - leading
        leading |= fresh
        pending += fresh
    return leading
