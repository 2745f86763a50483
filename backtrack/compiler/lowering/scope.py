"""What a rule of the compiler works with: the current frame and its names, and a way to translate what is inside."""

import abc
import ast
import builtins
import contextlib
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import Any

from backtrack.compiler.codegen.builder import Unreachable, Unsupported
from backtrack.compiler.codegen.fields import Environment, Fields
from backtrack.compiler.codegen.ssa import resolve
from backtrack.compiler.lowering.frames import Consumer, Frame, Variable
from backtrack.compiler.types.types import NONE, UNSET, Union, Unset, Value, static

Keywords = Mapping[str, Value]
NO_KEYWORDS: Keywords = {}


class Scope(Fields, abc.ABC):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        self.frame: Frame = None  # type: ignore[assignment]
        self.copies = 1
        """How many times the code at this point is repeated, by the unrolled loops around it."""
        self.lanes = NONE
        """How many candidates a vector holds."""

    @abc.abstractmethod
    def evaluate(self, node: ast.expr) -> Value: ...

    @abc.abstractmethod
    def execute(self, body: Sequence[ast.stmt]) -> None: ...

    @abc.abstractmethod
    def invoke(
        self,
        callee: Value,
        arguments: Sequence[Value] = (),
        keywords: Keywords = NO_KEYWORDS,
        consumer: Consumer | None = None,
    ) -> Value:
        """Inline a call. A consumer gets the result at each `return`, before the paths meet."""

    @abc.abstractmethod
    def enter(self, frame: Frame) -> Value:
        """Inline the body of a function whose arguments are in place."""

    def read(self, name: str) -> Value:
        if owner := self.frame.owner(name):
            return self.present(resolve(self.variables.get(Variable(owner, name), UNSET)))
        function = self.frame.function
        if name in function.__code__.co_freevars:
            cell = (function.__closure__ or ())[function.__code__.co_freevars.index(name)]
            return self.outside(id(cell), name, lambda _: cell.cell_contents)
        names = function.__globals__
        if name not in names and not hasattr(builtins, name):
            raise Unsupported(f"the undefined name {name}")
        return self.outside((id(names), name), name, lambda _: names.get(name, getattr(builtins, name, Unset)))

    def write(self, name: str, value: Value) -> None:
        self.variables[Variable(self.frame, name)] = value

    def outside(self, key: object, name: str, get: Callable[[Any], Any]) -> Value:
        return self.fetch(self.environment.outside((key, self.frame.ours), name, get, fixed=self.frame.ours))

    def present(self, value: Value) -> Value:
        """Doubt if a variable or attribute has no value yet."""

        def member(value: Value) -> Value:
            if value.type == UNSET.type:
                raise Unreachable
            return value

        unsure = value.type == UNSET.type or (isinstance(value.type, Union) and UNSET.type in value.type.members)
        return self.split(value, member) if unsure else value

    @contextlib.contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        before = self.frame, self.callback, self.checked, self.site
        self.frame, self.callback, self.checked = frame, frame.callback, frame.checked
        try:
            yield
        finally:
            self.frame, self.callback, self.checked, self.site = before

    def run(self, function: Callable[..., Any], *arguments: Value) -> Value:
        """Inline a function of the library."""
        return self.invoke(static(function), arguments)

    def give_back(self, value: Value) -> None:
        """Return from the current function."""
        if self.frame.on_return:
            self.frame.on_return(value)
        self.jump(self.frame.returns, NONE if self.frame.on_return else value)
        raise Unreachable

    def resuming(self, consumer: Consumer) -> Consumer:
        """Return a consumer that runs in the current frame, from whichever frame it is called."""
        frame, site = self.frame, self.site

        def resume(value: Value) -> None:
            inner = self.site
            with self.inside(frame):
                self.site = site, inner
                consumer(value)

        return resume
