"""Which attributes can `update` change? The answer errs towards too many, and saves copying tables at every node."""

import ast
import functools
import inspect
from types import FunctionType
from typing import NamedTuple

from backtrack.introspect.source import definition

_READERS = frozenset({"len", "enumerate", "zip", "sum", "min", "max", "any", "all", "sorted", "reversed"})


class Reach(NamedTuple):
    assigned: frozenset[str]
    """The attributes that may be given a new value."""
    exposed: dict[str, int]
    """For each attribute that is read, how many subscripts lie between it and the objects that may be changed."""


@functools.lru_cache(maxsize=256)
def reach(plugin: type, update: object) -> Reach | None:
    """Follow `update` and the methods that it uses. None means that it may change anything."""
    assigned: set[str] = set()
    exposed: dict[str, int] = {}
    methods = [update]
    for method in methods:
        tree = definition(method) if isinstance(method, FunctionType) else None
        if tree is None or not tree.args.args or tree.args.posonlyargs:
            return None
        parents = {child: parent for parent in ast.walk(tree) for child in ast.iter_child_nodes(parent)}
        for node, parent in parents.items():
            if not isinstance(node, ast.Name) or node.id not in (tree.args.args[0].arg, "super"):
                continue
            if not isinstance(parent, ast.Attribute) or parent.attr.startswith("__"):
                return None
            member = inspect.getattr_static(plugin, parent.attr, None)
            if isinstance(member, property) and isinstance(parent.ctx, ast.Load):
                member = member.fget
            if isinstance(member, FunctionType):
                methods += [member] * (member not in methods)
            elif hasattr(member, "__get__") and not inspect.ismemberdescriptor(member):
                return None
            else:
                if not isinstance(parent.ctx, ast.Load):
                    assigned.add(parent.attr)
                distance = _distance(parent, parents)
                exposed[parent.attr] = min(distance, exposed.get(parent.attr, distance))
    return Reach(frozenset(assigned), exposed)


def _distance(node: ast.AST, parents: dict[ast.AST, ast.AST]) -> int:
    match parents[node]:
        case ast.Subscript(value=value, ctx=ast.Load()) as parent if value is node:
            return 1 + (0 if isinstance(parent.slice, ast.Slice) else _distance(parent, parents))
        case ast.For(iter=source) | ast.comprehension(iter=source) if source is node:
            return 1
        case ast.Call(func=ast.Name(id=name)) if name in _READERS:
            return 1
        case ast.Compare():
            return 1
    return 0
