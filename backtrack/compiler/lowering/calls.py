"""Calls. Every one is inlined: this finds the function's rule or its source, and binds its arguments."""

import functools
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

from backtrack.compiler.lowering import intrinsics, records
from backtrack.compiler.lowering.attributes import construct, method
from backtrack.compiler.lowering.frames import Closure, Consumer, Frame, Generator, Variable, is_generator, is_linear
from backtrack.compiler.lowering.iteration import fixed_sizes
from backtrack.compiler.lowering.kinds import class_of, consists_of
from backtrack.compiler.lowering.translator import Translator
from backtrack.compiler.signals import Unreachable, Unsupported
from backtrack.compiler.stdlib import OVERLOADS, arrays, methods_for
from backtrack.compiler.types.classes import is_ours
from backtrack.compiler.types.environment import CACHED
from backtrack.compiler.types.types import NONE, Callback, Method, Static, Value, bundle, static, within
from backtrack.introspect.objects import takes
from backtrack.introspect.source import definition

Keywords = Mapping[str, Value]

RULES = intrinsics.RULES | records.RULES
DEEPEST_RECURSION = 16
"""A function that calls itself is inlined so many times, and then the code bails out."""


def invoke(
    t: Translator,
    callee: Value,
    arguments: Sequence[Value],
    keywords: Keywords | None = None,
    consumer: Consumer | None = None,
) -> Value:
    """Inline a call. A consumer gets the result at each `return`, before the paths meet."""
    if not isinstance(callee.type, Static):
        raise Unsupported("a call of something that is not known while compiling")
    thing, callback, keywords = callee.type.thing, None, keywords or {}
    if isinstance(thing, Callback):
        callback, thing = thing
    if isinstance(thing, Method):
        thing, arguments = thing.function, [thing.receiver, *arguments]
    if cached := type(thing) is CACHED and type(thing.__wrapped__) is FunctionType:
        thing = thing.__wrapped__
    if not isinstance(thing, Closure):
        if thing in RULES:
            return _apply(t, thing, arguments, keywords)
        if getattr(thing, "__module__", None) == "numpy" and len(arguments) == 1 and not keywords:
            thing = _as_method(t, thing, arguments[0])
        thing = OVERLOADS.get(thing, thing)
        if isinstance(thing, type):
            return construct(t, thing, arguments, keywords)
        thing = _closure(t, thing)
    frame = _frame(t, thing, callback, cached)
    values = {Variable(frame, name): value for name, value in _bind(t, frame, thing, arguments, keywords).items()}
    if cached:
        _require_keys(list(values.values()))
    if is_generator(thing.tree):
        result = static(Generator(frame, values, t.flow.loops, fixed_sizes(t, frame, values.values())))
        if consumer:
            consumer(result)
    else:
        frame.on_return = consumer and t.resuming(consumer)
        t.flow.variables.update(values.items())
        result = t.enter(frame)
    if cached and not consists_of(result.type, int, float, str, tuple, type(None)):
        raise Unsupported("a cached function whose result could be changed")
    return result


def _require_keys(arguments: list[Value]) -> None:
    """A cache is left out, so it must not matter: decline arguments that can change, or equal others as 1.0 does 1."""
    for kind in within(bundle(arguments).type):
        if not consists_of(kind, int, str, tuple, type(None)) or getattr(kind, "classes", {int}) != {int}:
            raise Unsupported("a cached function of anything but integers, strings and tuples")


def _apply(t: Translator, thing: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
    if keywords or not takes(RULES[thing], 1 + len(arguments)):
        raise Unsupported(f"a call of {thing.__name__} with these arguments")
    return RULES[thing](t, *arguments) or NONE


def _as_method(t: Translator, function: Any, array: Value) -> Any:
    """Return the method that does the same as one of numpy's functions, as `a.any()` does for `np.any(a)`."""
    cls, name = class_of(array.type), function.__name__
    is_array = issubclass(cls, arrays.Elements) or methods_for(cls) is arrays.Array
    return (is_array and name in vars(arrays.Elements) and method(t, array, name)) or function


def _closure(t: Translator, function: Any) -> Closure:
    tree = definition(function) if isinstance(function, FunctionType) else None
    if tree is None:
        why = ", whose source cannot be read," if isinstance(function, FunctionType) else ""
        raise Unsupported(f"a call of {getattr(function, '__qualname__', type(function).__name__)}{why}")
    t.environment.depend_on(function, "__code__")
    return Closure(function, tree)


def _frame(t: Translator, closure: Closure, callback: str | None, cached: bool) -> Frame:
    site, callback = (t.flow.site, closure.tree), t.effects.callback or callback
    frame = Frame(closure.function, closure.tree, closure.outer, t.frame, site, callback)
    caller, depth = frame.caller, 0
    frame.cached = cached or bool(caller and caller.cached)
    while caller:
        depth += caller.tree is frame.tree
        caller = caller.caller
    if depth and not frame.ours and not is_linear(frame.tree):
        raise Unsupported("recursion that branches")
    if depth > DEEPEST_RECURSION:
        if frame.ours:
            raise Unsupported("recursion")
        raise Unreachable(f"a function recurses more than {DEEPEST_RECURSION} deep")
    return frame


def _bind(
    t: Translator, frame: Frame, closure: Closure, arguments: Sequence[Value], keywords: Keywords
) -> dict[str, Value]:
    signature = closure.tree.args
    positional = [argument.arg for argument in (*signature.posonlyargs, *signature.args)]
    named = [*positional, *(argument.arg for argument in signature.kwonlyargs)]
    values, extra = dict(zip(positional, arguments)), list(arguments[len(positional) :])
    # Built-in functions take few keywords, so in an overload without a `/`, all before the `*` are positional.
    is_overload = frame.module.startswith("backtrack.compiler.stdlib") and not signature.posonlyargs
    first_keyword = max(len(values), len(positional if is_overload else signature.posonlyargs))
    if signature.kwarg or (extra and not signature.vararg) or keywords.keys() - set(named[first_keyword:]):
        raise Unsupported("a call with these arguments")
    values.update(keywords)
    for name in named:
        if name not in values:
            values[name] = _default(t, closure, name, positional)
    if signature.vararg:
        values[signature.vararg.arg] = bundle(extra)
    return values


def _default(t: Translator, closure: Closure, name: str, positional: list[str]) -> Value:
    function = closure.function
    defaults = functools.partial(_defaults, function, positional)
    if name not in (defaults() if closure.defaults is None else closure.defaults):
        raise Unsupported(f"a call that leaves out {name}")
    if closure.defaults is not None:
        return closure.defaults[name]
    found = t.environment.outside((function, name), name, lambda _: defaults()[name], fixed=is_ours(function))
    return t.fields.fetch(found)


def _defaults(function: FunctionType, positional: list[str]) -> dict[str, Any]:
    return dict(zip(positional[::-1], (function.__defaults__ or ())[::-1]), **function.__kwdefaults__ or {})
