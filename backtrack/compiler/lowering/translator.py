"""Translates Python to LLVM by walking its syntax tree, with types in place of values."""

import ast
import contextlib
import inspect
from collections.abc import Callable, Mapping, Sequence
from types import FunctionType
from typing import Any

from backtrack.compiler.codegen.builder import Unreachable, Unsupported
from backtrack.compiler.lowering import expressions, statements
from backtrack.compiler.lowering.frames import (
    Callback,
    Closure,
    Consumer,
    Frame,
    Generator,
    Method,
    Variable,
    is_generator,
    is_linear,
)
from backtrack.compiler.lowering.intrinsics import RULES
from backtrack.compiler.lowering.operators import class_of, construct, method
from backtrack.compiler.lowering.scope import NO_KEYWORDS, Keywords, Scope
from backtrack.compiler.stdlib import SUBSTITUTES, arrays, methods_for
from backtrack.compiler.types.types import NONE, Static, Value, bundle, static
from backtrack.introspect.objects import takes
from backtrack.introspect.source import definition

DEEPEST_RECURSION = 16
"""A function that calls itself is inlined so many times, and then the code doubts."""
LONGEST_PROGRAM = 20_000
"""The most blocks in one program. Inlining every call could otherwise take without end."""


class Translator(Scope):
    """One pass over a kernel and all that it calls."""

    def translate(self, method: str) -> None:
        with contextlib.suppress(Unreachable):
            self.invoke(self.fetch(self.environment.member(self.environment.root, method)))
            self.leave()

    def evaluate(self, node: ast.expr) -> Value:
        return self._visit(node, expressions.RULES)  # type: ignore[no-any-return]

    def execute(self, body: Sequence[ast.stmt]) -> None:
        for node in body:
            self._visit(node, statements.RULES)

    def _visit(self, node: ast.expr | ast.stmt, rules: Mapping[type, Callable[..., Any]]) -> Any:
        site, frame = self.site, self.frame
        self.site = frame.site, node
        try:
            if type(node) not in rules:
                raise Unsupported(f"this kind of {'expression' if isinstance(node, ast.expr) else 'statement'}")
            return rules[type(node)](self, node)
        except Unsupported as refusal:
            if not refusal.place and not frame.ours and hasattr(node, "lineno"):
                code = ast.unparse(node).partition("\n")[0]
                refusal.place = (
                    f"{frame.callback} ({frame.function.__code__.co_filename}, line {node.lineno}), in `{code}`"
                )
            raise
        finally:
            self.site = site

    def invoke(
        self,
        callee: Value,
        arguments: Sequence[Value] = (),
        keywords: Keywords = NO_KEYWORDS,
        consumer: Consumer | None = None,
    ) -> Value:
        if not isinstance(callee.type, Static):
            raise Unsupported("a call of something that is not known while compiling")
        thing, callback = callee.type.thing, None
        if isinstance(thing, Callback):
            callback, thing = thing
        if isinstance(thing, Method):
            thing, arguments = thing.function.type.thing, [thing.receiver, *arguments]  # type: ignore[attr-defined]
        if not isinstance(thing, Closure):
            thing = inspect.unwrap(thing) if hasattr(thing, "cache_info") else thing  # a cache changes no result
            if thing in RULES:
                return self._apply(thing, arguments, keywords)
            if getattr(thing, "__module__", None) == "numpy" and len(arguments) == 1 and not keywords:
                thing = _as_method(thing, arguments[0])
            thing = SUBSTITUTES.get(thing, thing)
            if isinstance(thing, type):
                return construct(self, thing, arguments, keywords)
            tree = definition(thing) if isinstance(thing, FunctionType) else None
            if tree is None:
                why = ", whose source cannot be read," if isinstance(thing, FunctionType) else ""
                raise Unsupported(f"a call of {getattr(thing, '__qualname__', type(thing).__name__)}{why}")
            thing = Closure(thing, tree)
        frame = self._frame(thing, callback)
        values = {Variable(frame, name): value for name, value in self._bind(thing, arguments, keywords).items()}
        if is_generator(thing.tree):
            generator = static(Generator(frame, dict(values.items()), self.loops))
            if consumer:
                consumer(generator)
            return generator
        if consumer:
            frame.on_return = self.resuming(consumer)
        self.variables.update(values.items())
        return self.enter(frame)

    def enter(self, frame: Frame) -> Value:
        if len(self.blocks) > LONGEST_PROGRAM:
            raise Unsupported("so much code")
        with self.inside(frame):
            with contextlib.suppress(Unreachable):
                if isinstance(frame.tree, ast.Lambda):
                    self.give_back(self.evaluate(frame.tree.body))
                else:
                    self.execute(frame.tree.body)
                    self.give_back(NONE)
            self.site = frame.site
            result = self.merge(frame.returns)
        if not isinstance(result.type, Static) or result == NONE:  # else it may be a closure over this frame
            self.variables = {key: value for key, value in self.variables.items() if key.frame is not frame}  # type: ignore[attr-defined]
        return result

    def _apply(self, thing: Any, arguments: Sequence[Value], keywords: Keywords) -> Value:
        if keywords or not takes(RULES[thing], 1 + len(arguments)):
            raise Unsupported(f"a call of {thing.__name__} with these arguments")
        return RULES[thing](self, *arguments) or NONE

    def _frame(self, closure: Closure, callback: str | None) -> Frame:
        site = self.site, closure.tree
        frame = Frame(closure.function, closure.tree, closure.outer, self.frame, site, self.callback or callback)
        caller, depth = frame.caller, 0
        while caller:
            depth += caller.tree is frame.tree
            caller = caller.caller
        if depth and not frame.ours and not is_linear(frame.tree):
            raise Unsupported("recursion that branches")
        if depth > DEEPEST_RECURSION:
            raise Unsupported("recursion") if frame.ours else Unreachable
        return frame

    def _bind(self, closure: Closure, arguments: Sequence[Value], keywords: Keywords) -> dict[str, Value]:
        signature = closure.tree.args
        positional = [argument.arg for argument in (*signature.posonlyargs, *signature.args)]
        named = [*positional, *(argument.arg for argument in signature.kwonlyargs)]
        values = dict(zip(positional, arguments))
        extra = list(arguments[len(positional) :])
        if signature.kwarg or (extra and not signature.vararg) or keywords.keys() - set(named[len(values) :]):
            raise Unsupported("a call with these arguments")
        values.update(keywords)
        for name in named:
            if name not in values:
                values[name] = self._default(closure, name, positional)
        if signature.vararg:
            values[signature.vararg.arg] = bundle(extra)
        return values

    def _default(self, closure: Closure, name: str, positional: list[str]) -> Value:
        function = closure.function

        def defaults() -> dict[str, Any]:
            return dict(zip(positional[::-1], (function.__defaults__ or ())[::-1]), **function.__kwdefaults__ or {})

        if name not in (defaults() if closure.defaults is None else closure.defaults):
            raise Unsupported(f"a call that leaves out {name}")
        if closure.defaults is None:
            return self.outside((function, name), name, lambda _: defaults()[name])
        return closure.defaults[name]


def _as_method(function: Any, array: Value) -> Any:
    """Return the method that does the same as one of numpy's functions, as `a.any()` does for `np.any(a)`."""
    cls = class_of(array.type)
    is_array = issubclass(cls, arrays.Elements) or methods_for(cls) is arrays.Array
    return (is_array and function.__name__ in vars(arrays.Elements) and method(array, function.__name__)) or function
