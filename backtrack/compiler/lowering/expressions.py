"""One rule for each kind of expression."""

import ast
from collections.abc import Callable
from typing import Any

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.codegen.fields import literal
from backtrack.compiler.lowering import operators
from backtrack.compiler.lowering.frames import SOURCE, Closure, Comprehension, Super, as_generator, local_names
from backtrack.compiler.lowering.iteration import iterate
from backtrack.compiler.lowering.scope import Scope
from backtrack.compiler.stdlib import builtins, sequences, tables
from backtrack.compiler.types.types import NONE, Static, Value, bundle, static, unbundle
from backtrack.introspect.source import Definition

OPERATORS: dict[type, str] = {
    ast.Add: "add",
    ast.Sub: "sub",
    ast.Mult: "mul",
    ast.Div: "truediv",
    ast.FloorDiv: "floordiv",
    ast.Mod: "mod",
    ast.Pow: "pow",
    ast.MatMult: "matmul",
    ast.LShift: "lshift",
    ast.RShift: "rshift",
    ast.BitAnd: "and",
    ast.BitOr: "or",
    ast.BitXor: "xor",
    ast.USub: "neg",
    ast.UAdd: "pos",
    ast.Invert: "invert",
    ast.Eq: "eq",
    ast.NotEq: "ne",
    ast.Lt: "lt",
    ast.LtE: "le",
    ast.Gt: "gt",
    ast.GtE: "ge",
}


def condition(t: Scope, node: ast.expr) -> Value:
    """Return the truth of an expression, which spares `and` and `or` a common type for their operands."""
    if isinstance(node, ast.BoolOp):
        return _chain(t, node, [lambda part=part: condition(t, part) for part in node.values])  # type: ignore[misc]
    return operators.truth(t, t.evaluate(node))


def closure(t: Scope, node: Definition) -> Value:
    """Return a lambda or an inner function."""
    positional = (*node.args.posonlyargs, *node.args.args)
    pairs = [*zip(positional[::-1], node.args.defaults[::-1]), *zip(node.args.kwonlyargs, node.args.kw_defaults)]
    defaults = {argument.arg: t.evaluate(default) for argument, default in pairs if default}
    return static(Closure(t.frame.function, node, t.frame, defaults))


def _constant(t: Scope, node: ast.Constant) -> Value:
    return literal(node.value) or t.outside(node, "a constant", lambda _: node.value)


def _name(t: Scope, node: ast.Name) -> Value:
    return t.read(node.id)


def _walrus(t: Scope, node: ast.NamedExpr) -> Value:
    name, frame = node.target.id, t.frame
    if frame.outer and SOURCE in local_names(frame.tree):  # Python binds it in the outer function
        inner, outer = ({n for n in ast.walk(f.tree) if getattr(n, "id", None) == name} for f in (frame, frame.outer))
        if outer - inner or name in local_names(frame.outer.tree):
            raise Unsupported("an assignment in a comprehension that is used outside it")
    value = t.evaluate(node.value)
    t.write(name, value)
    return value


def _attribute(t: Scope, node: ast.Attribute) -> Value:
    return operators.attribute(t, t.evaluate(node.value), mangled(t, node.attr))


def mangled(t: Scope, name: str) -> str:
    """Return the name under which Python keeps a private attribute."""
    if name.startswith("__") and not name.endswith("__") and "." in t.frame.function.__qualname__:
        return f"_{t.frame.function.__qualname__.split('.')[-2].lstrip('_')}{name}"
    return name


def _subscript(t: Scope, node: ast.Subscript) -> Value:
    return operators.item(t, t.evaluate(node.value), t.evaluate(node.slice))


def _slice(t: Scope, node: ast.Slice) -> Value:
    parts = [t.evaluate(part) if part else NONE for part in (node.lower, node.upper, node.step)]
    return bundle(parts, sequences.Slice, ("start", "stop", "step"))


def _binary(t: Scope, node: ast.BinOp) -> Value:
    return operators.binary(t, OPERATORS[type(node.op)], t.evaluate(node.left), t.evaluate(node.right))


def _unary(t: Scope, node: ast.UnaryOp) -> Value:
    if isinstance(node.op, ast.Not):
        return operators.negation(t, condition(t, node.operand))
    return operators.unary(t, OPERATORS[type(node.op)], t.evaluate(node.operand))


def _boolean(t: Scope, node: ast.BoolOp) -> Value:
    return _chain(t, node, [lambda part=part: t.evaluate(part) for part in node.values])  # type: ignore[misc]


def _chain(t: Scope, node: ast.BoolOp | ast.Compare, operands: list[Callable[[], Value]]) -> Value:
    """Evaluate operands until one settles an `or`, or else an `and`."""
    value = operands[0]()
    if len(operands) == 1:
        return value
    t.site = t.frame.site, node, len(operands)
    paths = (lambda: value), (lambda: _chain(t, node, operands[1:]))
    return t.branch(operators.truth(t, value), *paths[:: 1 if isinstance(getattr(node, "op", None), ast.Or) else -1])


def _compare(t: Scope, node: ast.Compare) -> Value:
    values = [t.evaluate(node.left)]

    def link(operator: ast.cmpop, right: ast.expr) -> Value:
        members = isinstance(operator, ast.In | ast.NotIn) and isinstance(right, ast.List | ast.Set)
        values.append(_tuple(t, right) if members else t.evaluate(right))  # type: ignore[arg-type]
        a, b = values[-2:]
        t.site = t.frame.site, node, len(values), "link"
        if type(operator) in OPERATORS:
            return operators.compare(t, OPERATORS[type(operator)], a, b)
        same = isinstance(operator, ast.Is | ast.IsNot)
        result = operators.identical(t, a, b) if same else operators.truth(t, operators.special(t, "contains", b, a))
        return operators.negation(t, result) if isinstance(operator, ast.IsNot | ast.NotIn) else result

    return _chain(t, node, [lambda pair=pair: link(*pair) for pair in zip(node.ops, node.comparators)])  # type: ignore[misc]


def _conditional(t: Scope, node: ast.IfExp) -> Value:
    return t.branch(condition(t, node.test), lambda: t.evaluate(node.body), lambda: t.evaluate(node.orelse))


def _groups(t: Scope, nodes: list[ast.expr]) -> list[Value]:
    """Evaluate the items of a display or the arguments of a call, as a row of iterables."""
    groups: list[Value] = []
    for node in nodes:
        group = t.evaluate(node.value) if isinstance(node, ast.Starred) else bundle([t.evaluate(node)])
        if groups and operators.is_tuple(groups[-1]) and operators.is_tuple(group):
            group = bundle(unbundle(groups.pop()) + unbundle(group))
        groups.append(group)
    return groups or [bundle([])]


def _tuple(t: Scope, node: ast.Tuple) -> Value:
    groups = _groups(t, node.elts)
    if len(groups) == 1 and operators.is_tuple(groups[0]):
        return bundle(unbundle(groups[0]))
    return t.run(builtins.tuple_, t.run(builtins.chain, *groups))


def _list(t: Scope, node: ast.List) -> Value:
    groups = _groups(t, node.elts)
    if len(groups) == 1 and operators.is_tuple(groups[0]):
        return t.new_list(t.inference.list(t.site, list), unbundle(groups[0]))
    return t.run(builtins.list_, t.run(builtins.chain, *groups))


def _set(t: Scope, node: ast.Set) -> Value:
    return t.run(tables.set_, t.run(builtins.chain, *_groups(t, node.elts)))


def _dict(t: Scope, node: ast.Dict) -> Value:
    if None in node.keys:
        raise Unsupported("** in a dictionary")
    pairs = [bundle([t.evaluate(key), t.evaluate(value)]) for key, value in zip(node.keys, node.values) if key]
    return t.run(tables.dict_, bundle(pairs))


def generator(t: Scope, node: Comprehension) -> Value:
    function = static(Closure(t.frame.function, as_generator(node), t.frame, {}))
    return t.invoke(function, [t.evaluate(node.generators[0].iter)])


def _call(t: Scope, node: ast.Call) -> Value:
    def call(callee: Value) -> Value:
        if callee.type == Static(super) and not node.args:
            cls = t.read("__class__").type.thing  # type: ignore[attr-defined]
            return static(Super(cls, t.read(t.frame.tree.args.args[0].arg)))
        groups = _groups(t, node.args)
        if len(groups) > 1 or not operators.is_tuple(groups[0]) or not all(word.arg for word in node.keywords):
            raise Unsupported("* or ** in a call, on anything but a short tuple,")
        return t.invoke(callee, unbundle(groups[0]), {str(word.arg): t.evaluate(word.value) for word in node.keywords})

    if isinstance(node.func, ast.Attribute):  # the receiver may be a union, whose members have different methods
        name = mangled(t, node.func.attr)
        return t.split(t.evaluate(node.func.value), lambda receiver: call(operators.attribute(t, receiver, name)))
    return t.split(t.evaluate(node.func), call)


def _yield(t: Scope, node: ast.Yield) -> Value:
    assert t.frame.on_yield
    t.frame.on_yield(t.evaluate(node.value) if node.value else NONE)
    return NONE


def _yield_from(t: Scope, node: ast.YieldFrom) -> Value:
    assert t.frame.on_yield
    iterate(t, t.evaluate(node.value), t.frame.on_yield, t.frame.lent)
    return NONE


RULES: dict[type, Callable[[Scope, Any], Value]] = {
    ast.Constant: _constant,
    ast.Name: _name,
    ast.NamedExpr: _walrus,
    ast.Attribute: _attribute,
    ast.Subscript: _subscript,
    ast.Slice: _slice,
    ast.BinOp: _binary,
    ast.UnaryOp: _unary,
    ast.BoolOp: _boolean,
    ast.Compare: _compare,
    ast.IfExp: _conditional,
    ast.Tuple: _tuple,
    ast.List: _list,
    ast.Set: _set,
    ast.Dict: _dict,
    ast.GeneratorExp: generator,
    ast.ListComp: lambda t, node: t.run(builtins.list_, generator(t, node)),
    ast.SetComp: lambda t, node: t.run(tables.set_, generator(t, node)),
    ast.DictComp: lambda t, node: t.run(tables.dict_, generator(t, node)),
    ast.Lambda: closure,
    ast.Call: _call,
    ast.Yield: _yield,
    ast.YieldFrom: _yield_from,
}
