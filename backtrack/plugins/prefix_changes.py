"""Finds the line on which a hook changes `x`, in its source.

Hooks are given the search's own list, because a copy or a read-only view would cost time at every node.
"""

import ast
import inspect
import os
from collections.abc import Iterator
from types import FunctionType
from typing import NamedTuple

from backtrack.introspect.origins import is_users
from backtrack.introspect.source import definition

_GROW, _SHRINK, _KEEP_LENGTH = 1, -1, 0
_METHODS = (
    dict.fromkeys(("append", "extend", "insert"), _GROW)
    | dict.fromkeys(("pop", "remove", "clear"), _SHRINK)
    | dict.fromkeys(("sort", "reverse"), _KEEP_LENGTH)
)


class Change(NamedTuple):
    growth: int
    place: str


def lasting_change(plugin: type, hook: str) -> str | None:
    """Return the place where a hook changes `x`, unless it may also change it back. `check` sees whether it does."""
    changes = list(_changes(plugin, *_method(plugin, hook), ()))
    growths = [change.growth for change in changes]
    may_cancel = {_GROW, _SHRINK} <= set(growths) or growths.count(_KEEP_LENGTH) > 1
    return changes[0].place if changes and not may_cancel else None


def _changes(plugin: type, function: object, argument: int, callers: tuple[object, ...]) -> Iterator[Change]:
    """Yield the changes to the list that is an argument of a function, those in the helpers that get it included."""
    if not isinstance(function, FunctionType) or not is_users(function) or function in callers:
        return
    arguments = function.__code__.co_varnames[: function.__code__.co_argcount]
    if argument >= len(arguments) or not (tree := definition(function)):
        return
    nodes = list(ast.walk(tree))
    names = _aliases(nodes, arguments[argument])

    def is_prefix(node: ast.AST) -> bool:
        return isinstance(node, ast.Name) and node.id in names

    def change(node: ast.expr | ast.stmt, growth: int) -> Change:
        return Change(growth, f"{os.path.basename(function.__code__.co_filename)}, line {node.lineno}")

    for node in nodes:
        match node:
            case ast.Call(ast.Attribute(owner, method)) if is_prefix(owner) and method in _METHODS:
                yield change(node, _METHODS[method])
            case ast.Subscript(owner, _, ast.Store() | ast.Del() as action) if is_prefix(owner):
                yield change(node, _SHRINK if isinstance(action, ast.Del) else _KEEP_LENGTH)
            case ast.AugAssign(target) if is_prefix(target):
                yield change(node, _GROW)
            case ast.Call(callee, given) if any(map(is_prefix, given)):
                helper, bound = _helper(plugin, function, callee)
                position = bound + list(map(is_prefix, given)).index(True)
                yield from _changes(plugin, helper, position, (*callers, function))


def _aliases(nodes: list[ast.AST], argument: str) -> set[str]:
    """Return the names that stand for an argument all through a function. After `x = list(x)` there are none."""
    in_place = {node.target for node in nodes if isinstance(node, ast.AugAssign)}
    bound = [it.id for it in nodes if isinstance(it, ast.Name) and type(it.ctx) is ast.Store and it not in in_place]
    bound += [it.arg for it in nodes if isinstance(it, ast.arg)]
    names = {argument} if bound.count(argument) == 1 else set()
    for node in nodes:
        match node:
            case ast.Assign([ast.Name(alias)], ast.Name(name)) if name in names and bound.count(alias) == 1:
                names.add(alias)
    return names


def _helper(plugin: type, caller: FunctionType, callee: ast.expr) -> tuple[object, int]:
    """Return the global or the method that a call names, and how many of its arguments are bound already."""
    code = caller.__code__
    match callee:
        case ast.Name(name) if name not in code.co_varnames + code.co_cellvars + code.co_freevars:
            return caller.__globals__.get(name), 0
        case ast.Attribute(ast.Name("self"), name):
            return _method(plugin, name)
    return None, 0


def _method(plugin: type, name: str) -> tuple[object, int]:
    method = inspect.getattr_static(plugin, name, None)
    return (method.__func__, 0) if isinstance(method, staticmethod) else (method, 1)
