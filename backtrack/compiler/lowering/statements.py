"""One rule for each kind of statement."""

import ast
from collections.abc import Callable
from typing import Any, Literal

import attrs

from backtrack.compiler.codegen.builder import Unreachable, Unsupported
from backtrack.compiler.codegen.ssa import PendingEdges
from backtrack.compiler.lowering import arithmetic, operators
from backtrack.compiler.lowering.expressions import OPERATORS, closure, condition, generator, mangled
from backtrack.compiler.lowering.frames import SET_ORDER, Variable, local_names
from backtrack.compiler.lowering.iteration import LONGEST_LOOP, counter, iterate
from backtrack.compiler.lowering.scope import Scope
from backtrack.compiler.stdlib import builtins
from backtrack.compiler.types.types import NONE, Value, bundle, integer, unbundle


def assign(t: Scope, target: ast.expr, value: Value) -> None:
    t.site = t.frame.site, target
    match target:
        case ast.Name():
            t.write(target.id, value)
        case ast.Attribute():
            operators.set_attribute(t, t.evaluate(target.value), mangled(t, target.attr), value)
        case ast.Subscript():
            operators.set_item(t, t.evaluate(target.value), t.evaluate(target.slice), value)
        case ast.Tuple(elts=parts) | ast.List(elts=parts) if any(isinstance(part, ast.Starred) for part in parts):
            items, star = t.run(builtins.list_, value), [type(part) for part in parts].index(ast.Starred)
            arithmetic.check_range(t, t.length(items), len(parts) - 1)
            for position, part in enumerate(parts):
                if isinstance(part, ast.Starred):
                    assign(t, part.value, t.run(builtins.trimmed, items, integer(star), integer(len(parts) - 1 - star)))
                else:
                    assign(t, part, t.get(items, integer(position - len(parts) * (position > star))))
        case ast.Tuple() | ast.List():
            for part, item in zip(target.elts, unbundle(t.split(value, lambda v: _unpack(t, v, len(target.elts))))):
                assign(t, part, item)


def _unpack(t: Scope, value: Value, size: int) -> Value:
    sequence = t.run(builtins.indexable, value)
    arithmetic.check_range(t, operators.length(t, sequence), size, size)
    return bundle([operators.item(t, sequence, integer(position)) for position in range(size)])


def _assign(t: Scope, node: ast.Assign) -> None:
    value = t.evaluate(node.value)
    for target in node.targets:
        assign(t, target, value)


def _annotated(t: Scope, node: ast.AnnAssign) -> None:
    if node.value:
        assign(t, node.target, t.evaluate(node.value))


def _augmented(t: Scope, node: ast.AugAssign) -> None:
    def changed(old: Value) -> Value:
        return operators.binary(t, OPERATORS[type(node.op)], old, t.evaluate(node.value), in_place=True)

    match node.target:
        case ast.Name(id=name):
            t.write(name, changed(t.read(name)))
        case ast.Attribute(attr=name):
            owner, name = t.evaluate(node.target.value), mangled(t, name)
            operators.set_attribute(t, owner, name, changed(operators.attribute(t, owner, name)))
        case ast.Subscript():
            container, index = t.evaluate(node.target.value), t.evaluate(node.target.slice)
            operators.set_item(t, container, index, changed(operators.item(t, container, index)))


def _delete(t: Scope, node: ast.Delete) -> None:
    for target in node.targets:
        if not isinstance(target, ast.Subscript):
            raise Unsupported("del of a name or an attribute")
        operators.special(t, "delitem", t.evaluate(target.value), t.evaluate(target.slice))


def _if(t: Scope, node: ast.If) -> None:
    t.branch(condition(t, node.test), lambda: t.execute(node.body), lambda: t.execute(node.orelse))


def _for(t: Scope, node: ast.For) -> None:
    broken: PendingEdges = []

    frame, indifferent = t.frame, t.frame.indifferent

    def turn(item: Value) -> None:
        site, frame.indifferent = t.site, indifferent
        assign(t, node.target, item)
        t.site = site
        _body(t, node, broken)

    source = t.evaluate(node.iter)
    purpose = None if frame.ours else _purpose(node, frame.tree)
    witness, changes = attrs.evolve(frame, unordered=False), t.changes
    frame.indifferent = witness if purpose else indifferent
    try:
        _finish(t, node, broken, lambda: iterate(t, source, t.resuming(turn), _changing(t, node)))
    finally:
        frame.indifferent = indifferent
        if purpose == "search" and witness.unordered and t.changes != changes:
            raise Unsupported(SET_ORDER)


def _purpose(loop: ast.For, function: ast.AST) -> Literal["count", "search"] | None:
    """Tell whether a loop only counts up or down, or only searches for a reason to return one constant.

    The order of its items cannot matter to either, so long as a search changes nothing.
    """
    targets = {name.id for name in ast.walk(loop.target) if isinstance(name, ast.Name)}
    others = (node for node in ast.walk(function) if isinstance(node, ast.For) and targets <= local_names(node))
    inside = {node for other in others for part in (other.target, *other.body) for node in ast.walk(part)}
    if any(isinstance(node, ast.Name) and node.id in targets and node not in inside for node in ast.walk(function)):
        return None  # the last item is used
    match loop.body:
        case [ast.If(test=test, body=[ast.Return(value=ast.Constant())], orelse=[])] if not _has(test, ast.NamedExpr):
            return "search"
        case [ast.AugAssign(target=target, op=ast.Add() | ast.Sub(), value=ast.Constant(value=int()))]:
            return None if _has(target, ast.Call) else "count"
    return None


def _has(tree: ast.AST, kind: type) -> bool:
    return any(isinstance(node, kind) for node in ast.walk(tree))


def _while(t: Scope, node: ast.While) -> None:
    broken: PendingEdges = []
    count = counter(t)

    def turn(out: PendingEdges) -> None:
        if not t.frame.ours:
            arithmetic.check_range(t, count(), 0, LONGEST_LOOP)
            t.spend()
        t.branch_if(condition(t, node.test), out)
        _body(t, node, broken)

    _finish(t, node, broken, lambda: t.loop(_changing(t, node), turn))


def _changing(t: Scope, loop: ast.stmt) -> frozenset[Variable]:
    return t.frame.lent | {Variable(t.frame, name) for name in local_names(loop)}


def _body(t: Scope, loop: ast.For | ast.While, broken: PendingEdges) -> None:
    ended: PendingEdges = []
    site, exits = t.site, t.frame.exits
    exits.append((broken, ended))
    t.reach(ended, lambda: t.execute(loop.body))
    exits.pop()
    t.site = site, "turn"
    t.merge(ended)


def _finish(t: Scope, loop: ast.For | ast.While, broken: PendingEdges, run: Callable[[], None]) -> None:
    site = t.site
    t.reach(broken, lambda: (run(), t.execute(loop.orelse))[1])  # type: ignore[func-returns-value]
    t.site = site, "after"
    t.merge(broken)


def _leave_turn(t: Scope, node: ast.Break | ast.Continue) -> None:
    t.leave_turn(t.frame.exits[-1][isinstance(node, ast.Continue)])


def _return(t: Scope, node: ast.expr | None) -> None:
    t.site = t.frame.site, node, "return"
    if t.frame.on_return and isinstance(node, ast.IfExp):  # the two results then need no common type
        t.branch(condition(t, node.test), lambda: _return(t, node.body), lambda: _return(t, node.orelse))
    if t.frame.on_return and isinstance(node, ast.ListComp):  # the kernel takes the items one by one
        items = generator(t, node)
        items.type.thing.eager = True  # type: ignore[attr-defined]
        t.give_back(items)
    t.give_back(t.evaluate(node) if node else NONE)


def _raise(t: Scope, node: ast.Raise) -> None:
    raise Unreachable


def _assert(t: Scope, node: ast.Assert) -> None:
    if __debug__:
        t.branch_if(condition(t, node.test), [])


def _function(t: Scope, node: ast.FunctionDef) -> None:
    if node.decorator_list:
        raise Unsupported("a decorator on an inner function")
    t.write(node.name, closure(t, node))


RULES: dict[type, Callable[[Scope, Any], object]] = {
    ast.Assign: _assign,
    ast.AnnAssign: _annotated,
    ast.AugAssign: _augmented,
    ast.Delete: _delete,
    ast.Expr: lambda t, node: isinstance(node.value, ast.Constant) or t.evaluate(node.value),
    ast.Pass: lambda t, node: None,
    ast.If: _if,
    ast.For: _for,
    ast.While: _while,
    ast.Break: _leave_turn,
    ast.Continue: _leave_turn,
    ast.Return: lambda t, node: _return(t, node.value),
    ast.Raise: _raise,
    ast.Assert: _assert,
    ast.FunctionDef: _function,
}
