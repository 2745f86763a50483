"""A compiled kernel, and one run of it on the state of a search."""

import enum
import struct
import threading
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import attrs

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.codegen.fields import Environment, Field, Getter
from backtrack.compiler.codegen.memory import REGIONS
from backtrack.compiler.lowering.vectorize import VectorTranslator
from backtrack.compiler.runtime import jit
from backtrack.compiler.runtime.marshal import Arena, Full, SignatureMismatch
from backtrack.compiler.types.inference import TypeInference
from backtrack.compiler.types.typeof import Reserve, is_written_in_python
from backtrack.compiler.types.types import Int, List, Struct, Type, stride, within
from backtrack.engines.native.kernels.depth_first import Undo
from backtrack.engines.statistics import Goal
from backtrack.errors import Bailout, NotCompilable
from backtrack.plugins.contract import defines, needs_restoring

MOST_PASSES = 60
REGION = 1 << 28
"""The address space of the heap, of scratch space and of the trail."""
LARGEST_COPY = 1 << 22
VARIANTS = 8
"""The programs that are remembered for one class and goal, each for other types of state."""
CLASSES = 256


@attrs.frozen
class Program:
    function: Callable[[int], int]
    flags: set[str]
    fields: list[Field]
    own: dict[str, Field]
    """The fields of the kernel, by name."""
    size: int
    guards: list[Callable[[Any], bool]]
    instances: list[tuple[Getter, bool]]
    """The objects that the code knows one by one, and whether it changes them."""


class Instance:
    """A program with the memory that it runs on. Indexing by name reaches the kernel's attributes."""

    def __init__(self, program: Program, kernel: Undo) -> None:
        try:
            if not all(guard(kernel) for guard in program.guards):
                raise SignatureMismatch
        except AttributeError:
            raise SignatureMismatch from None
        self.program = program
        self._arrays: dict[str, tuple[int, Type, int]] = {}
        size = 4 * REGION
        while not self._fill(kernel, size):
            size *= 2
        changes = {id(get(kernel)): changed for get, changed in program.instances}
        if len(changes) < len(program.instances) or any(map(changes.get, self.arena.records)):
            raise SignatureMismatch  # one object in two places, which the code takes to be apart

    def _fill(self, kernel: Undo, size: int) -> bool:
        self.arena = arena = Arena(size)
        try:
            self.root = arena.allocate(self.program.size)
            values = [(field, field.get(kernel)) for field in self.program.fields]
            self._write([pair for pair in values if not isinstance(pair[1], Reserve)])
            used = arena.top - self.root
            self._write([pair for pair in values if isinstance(pair[1], Reserve)])
            arena.require_apart()
            starts = [arena.allocate(REGION) for _ in REGIONS]
        except Full:
            return False
        except Unsupported:
            raise SignatureMismatch from None
        arena.put(self.root, b"".join(struct.pack("PP", start, start + REGION) for start in starts))
        self._heap = starts[0]
        self.fresh = arena.get(self.root, used) if used < LARGEST_COPY else None
        """The root record and the state as they came, unless they are too large to keep twice."""
        return True

    def _write(self, values: list[tuple[Field, Any]]) -> None:
        for field, value in values:
            self.arena.write_one(self.root + field.offset, field.cell.type, value)

    def run(self) -> None:
        if self.program.function(self.root):
            raise Bailout

    @property
    def allocated(self) -> int:
        """The bytes that have been taken from the heap."""
        return int(struct.unpack("P", self.arena.get(self.root, 8))[0]) - self._heap

    def __getitem__(self, name: str) -> Any:
        field = self.program.own.get(name)
        return self.arena.read_one(self.root + field.offset, field.cell.type) if field else 0

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if field := self.program.own.get(name):
                self.arena.write_one(self.root + field.offset, field.cell.type, value)

    def read(self, name: str, stop: int, start: int = 0) -> Sequence[Any]:
        """Return part of one of the kernel's arrays. One that the code does not use is all zeros."""
        if name not in self.program.own:
            return [0] * (stop - start)
        address, kind, size = self._array(name)
        return self.arena.read(address + start * size, kind, stop - start)

    def write(self, name: str, values: Sequence[Any]) -> None:
        if values and name in self.program.own:
            address, kind, _ = self._array(name)
            self.arena.write(address, kind, values)

    def copy(self, name: str, stop: int) -> Iterator[tuple[int, bytes]]:
        """Yield the address and the bytes of the start of an array."""
        if name in self.program.own:
            address, _, size = self._array(name)
            yield address, self.arena.get(address, stop * size)

    def _array(self, name: str) -> tuple[int, Type, int]:
        if name not in self._arrays:
            field = self.program.own[name]
            [address] = struct.unpack("P", self.arena.get(self.root + field.offset, 8))
            self._arrays[name] = address, field.cell.type.inner[0], stride(field.cell.type.inner[0])
        return self._arrays[name]


_programs: dict[object, list[Program]] = {}
_compiling = threading.RLock()


def start(kernel: Undo, goal: Goal, may_compile: bool = True) -> Instance | None:
    """Return a machine for the kernel's problem, on a program that fits it."""
    problem = kernel.problem
    flags = {"holds"} if defines(problem, "holds") else set()
    if needs_restoring(problem):
        flags.add("restores")
    if goal.optimizes and defines(problem, goal.bound):
        flags.add("bounded")
    key = type(problem), goal, frozenset(flags)
    with _compiling:
        programs = _programs[key] = _programs.pop(key, [])
        for program in programs:
            try:
                return Instance(program, kernel)
            except SignatureMismatch:
                continue
        if not may_compile:
            return None
        try:
            programs.append(_compile(kernel, flags))
            machine = Instance(programs[-1], kernel)
        except Unsupported as refusal:
            where = f".{refusal.place}" if refusal.place else ""
            raise NotCompilable(f"{type(problem).__name__}{where}: {refusal} cannot be compiled") from None
        except SignatureMismatch:
            programs.pop()
            why = "a state whose arrays overlap or are read-only, or that has one object in two roles,"
            raise NotCompilable(f"{type(problem).__name__}: {why} cannot be compiled") from None
        except (ArithmeticError, AttributeError, LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise NotCompilable(f"{type(problem).__name__}: the compiler failed with {error!r}") from error
        del programs[:-VARIANTS]
        if len(_programs) > CLASSES:
            del _programs[next(iter(_programs))]
        return machine


def _compile(kernel: Undo, flags: set[str]) -> Program:
    inference = TypeInference()
    inference.flags |= flags
    environment = Environment(kernel, inference)
    text, size = _translate(environment)
    own = {name: field for name, field in environment.root.members.items() if isinstance(field, Field)}
    values = list(within(own["x"].cell.type.inner[0])) if "x" in own else []
    for hook, kinds in (("domain", values), ("objective", within(own["bar"].cell.type) if "bar" in own else ())):
        if not all(map(_is_readable, kinds)):
            raise Unsupported(f"a list, a set, an object or a number of varying class, as a value from {hook},")
    if any({getattr(kind, "cls", tuple), *getattr(kind, "classes", ())} - {int, bool, float, tuple} for kind in values):
        inference.flags.add("aliased")
    held = [kind.cls for field in environment.fields for kind in within(field.cell.type) if isinstance(kind, Struct)]
    bases = {base for cls in held if not cls.__module__.startswith("backtrack.") for base in cls.__mro__}
    environment.guards += map(_unchanged, filter(is_written_in_python, bases))
    instances = [
        (instance.get, any(isinstance(field, Field) and field.assigned for field in instance.members.values()))
        for instance in environment.instances.values()
    ]
    return Program(jit.function_of(text), inference.flags, environment.fields, own, size, environment.guards, instances)


def _translate(environment: Environment) -> tuple[str, int]:
    """Return the code and the size of its root record, once a pass changes no type."""
    inference = environment.inference
    for _ in range(MOST_PASSES):
        inference.changed = False
        translator = VectorTranslator(environment)
        try:
            translator.translate("run")
        except RecursionError:
            raise Unsupported("code or data that is nested so deeply") from None
        except Unsupported:
            if not inference.changed:  # else the types were not yet right
                raise
        size = environment.settle()
        if not inference.changed:
            return str(translator), size
    raise Unsupported("a value whose type grows without end")


def _unchanged(cls: type) -> Callable[[Any], bool]:
    """Return a guard on a class whose methods may have been compiled."""
    members = dict(vars(cls))
    return lambda _: all(vars(cls).get(name) is member for name, member in members.items())


def _is_readable(kind: Type) -> bool:
    """Tell whether Python can be given back a value that is as good as its own."""
    if isinstance(kind, Int):
        return len(kind.classes) == 1
    if isinstance(kind, Struct):
        return issubclass(kind.cls, tuple | enum.Enum)
    return not isinstance(kind, List) or kind.cls is tuple
