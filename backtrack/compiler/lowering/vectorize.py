"""Runs `holds` on `LANES` candidates at once.

Where the candidates disagree about an `if`, both sides run, each under a mask. Whatever does not fit this pattern is
refused, and whatever raises a doubt is given up: either way the kernel then tests the candidates one by one.
"""

from collections.abc import Callable, Hashable, Iterable

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.codegen.fields import Environment
from backtrack.compiler.codegen.ssa import Edge, PendingEdges, resolve
from backtrack.compiler.lowering import arithmetic, operators, vectors
from backtrack.compiler.lowering.frames import Frame, Variable, is_generator
from backtrack.compiler.lowering.translator import Translator
from backtrack.compiler.types.types import NONE, UNSET, Lanes, List, Value, integer

_WAITING, _RESULT = ".waiting", ".result"
"""Two variables of each function: the lanes that have not returned, and the results of those that have."""


class VectorTranslator(Translator):
    def __init__(self, environment: Environment) -> None:
        super().__init__(environment)
        self._mask: Value | None = None
        self._divided = False  # whether any mask applies, in this function or in one that called it
        self._function: Frame | None = None  # the innermost that is no generator, while there are vectors

    def sieve(self, holds: Value, x: Value, first: Value, count: Value) -> Value:
        """Return the mask of those of `count` candidates from `first` that hold, or -1."""
        before, variables, bailout, size = self.block, self.variables, self.bailout, len(self.blocks)
        site, loops = self.site, self.loops
        given_up = self.new_block()
        self.bailout = given_up.label
        start = self.block = self.new_block()
        self.variables, self._function, self.lanes = dict(variables), self.frame, count
        done: PendingEdges = []
        try:
            candidates = Value(Lanes(arithmetic.interval_of(first), slope=1), first.parts)
            self.reach(done, lambda: vectors.mask(self, operators.truth(self, self.invoke(holds, [x, candidates]))))
        except Unsupported:
            del self.blocks[size + 1 :]
            start = given_up
        self.bailout, self.site, self.loops, self._function, self._mask = bailout, site, loops, None, None
        before.end = f"br label %{start.label}"
        if not done:
            self.block, self.variables = given_up, variables
            return integer(-1)
        return self.merge([*done, Edge(given_up, variables, integer(-1))])

    def enter(self, frame: Frame) -> Value:
        if not self._function or is_generator(frame.tree):
            return super().enter(frame)
        outer, self._function, self._mask = (self._function, self._mask), frame, None
        self.variables[Variable(frame, _WAITING)], self.variables[Variable(frame, _RESULT)] = (
            integer(True),
            integer(False),
        )
        try:
            return super().enter(frame)
        finally:
            self._function, self._mask = outer

    def loop(self, changing: Iterable[Hashable], turn: Callable[[PendingEdges], None]) -> None:
        hidden = [Variable(self._function, name) for name in (_WAITING, _RESULT)] if self._function else []
        super().loop([*changing, *hidden], turn)

    def branch_if(self, condition: Value, otherwise: PendingEdges) -> None:
        if vectors.is_vector(condition):
            raise Unsupported("a loop whose length differs among the candidates")
        super().branch_if(condition, otherwise)

    def leave_turn(self, edges: PendingEdges) -> None:
        if self._mask:
            raise Unsupported("a loop whose length differs among the candidates")
        super().leave_turn(edges)

    def branch(self, condition: Value, yes: Callable[[], Value | None], no: Callable[[], Value | None]) -> Value:
        if not vectors.is_vector(condition):
            return super().branch(condition, yes, no)
        outer, results = (self._mask, self._divided), []
        self._divided = True
        try:
            for mask, work in ((condition, yes), (operators.negation(self, condition), no)):
                self._mask = operators.binary(self, "and", outer[0], mask) if outer[0] else mask
                results.append(work() or NONE)
        finally:
            self._mask, self._divided = outer
        return NONE if results == [NONE, NONE] else vectors.select(self, condition, *results)

    def writable(self, sequence: Value) -> List:
        if self._divided:
            raise Unsupported("a change to a list for only some of the candidates")
        return super().writable(sequence)

    def write(self, name: str, value: Value) -> None:
        if self._mask:
            old = resolve(self.variables.get(Variable(self.frame, name), UNSET))
            value = vectors.select(self, self._mask, value, old)
        super().write(name, value)

    def give_back(self, value: Value) -> None:
        if self.frame is not self._function:
            if self._mask:
                raise Unsupported("a generator whose length differs among the candidates")
            return super().give_back(value)
        keys = [Variable(self.frame, name) for name in (_WAITING, _RESULT)]
        waiting, result = (resolve(self.variables[key]) for key in keys)
        if self._mask:
            leaving = operators.binary(self, "and", waiting, self._mask)
            self.variables[keys[0]] = operators.binary(self, "xor", waiting, leaving)
            self.variables[keys[1]] = vectors.select(self, leaving, value, result)
            return None
        if not vectors.is_vector(waiting):
            return super().give_back(value)
        if value == NONE:  # the end of a function, which every candidate should have left by now
            self.guard(self.emit(f"icmp eq i64 {vectors.mask(self, waiting).parts[0]}, 0"))
            return super().give_back(result)
        return super().give_back(vectors.select(self, waiting, value, result))
