"""How compiled code sees the Python objects around it.

Data becomes a field of the root record, which is filled anew for each search. Functions and constants are built into
the code, each with a guard that tells a later search whether the code still applies.
"""

import inspect
from collections.abc import Callable
from types import BuiltinFunctionType, FunctionType, MethodType, ModuleType
from typing import Any

import attrs

from backtrack.compiler.codegen.builder import PROVEN, Unsupported
from backtrack.compiler.codegen.memory import CHECKSUM, Memory, require_storable
from backtrack.compiler.lowering.frames import Method
from backtrack.compiler.types.inference import TypeInference
from backtrack.compiler.types.typeof import Observer, is_record
from backtrack.compiler.types.types import (
    CHANGED,
    GREATEST,
    KEPT,
    LEAST,
    NONE,
    SHARED,
    STATE,
    Cell,
    Int,
    List,
    Unset,
    Value,
    bundle,
    integer,
    real,
    static,
    stride,
    text,
    within,
)
from backtrack.introspect.objects import attributes

Getter = Callable[[Any], Any]
"""Finds an object, starting from the kernel of a search."""

_CODE = (FunctionType, BuiltinFunctionType, ModuleType, type)


@attrs.define(eq=False)
class Singleton:
    """An object of which a search has just one, such as the problem. Its attributes are fields."""

    sample: Any
    get: Getter
    mark: str | None
    """`STATE` or `SHARED`, or None for the kernel and the objects of ours that it holds."""
    path: tuple[str, ...]
    """The attributes that lead to it from the kernel."""
    members: dict[str, "Field | Value"] = attrs.Factory(dict)


@attrs.define(eq=False)
class Field:
    path: tuple[str, ...]
    get: Getter
    cell: Cell
    mark: str | None
    offset: int = 0
    flags: set[str] = attrs.Factory(set)
    """`CHANGED` if it is assigned to, and `WATCHED`."""

    @property
    def assigned(self) -> bool:
        return CHANGED in self.flags

    def has(self, *flags: str) -> bool:
        """Tell whether the field, or any list in it, has all of these flags."""
        lists = (kind for kind in within(self.cell.type) if isinstance(kind, List))
        return any(own.issuperset(flags) for own in (self.flags, *(kind.flags for kind in lists)))


class Environment:
    """The fields and guards of one compilation."""

    def __init__(self, kernel: object, inference: TypeInference) -> None:
        self.kernel = kernel
        self.inference = inference
        self.observer = Observer(inference)
        self.fields: list[Field] = []
        self.guards: list[Callable[[Any], bool]] = []
        self.root = Singleton(kernel, lambda kernel: kernel, None, ())
        self.instances = {id(kernel): self.root}
        self._outside: dict[object, Field | Value] = {}

    def outside(self, key: object, name: str, get: Getter, fixed: bool) -> Field | Value:
        """Return a global, a variable of a closure, a default argument, or an attribute of a module or class."""
        if key not in self._outside:
            guards = len(self.guards)
            self._outside[key] = self._admit((name,), get, SHARED)
            if fixed:
                del self.guards[guards:]
        return self._outside[key]

    def member(self, instance: Singleton, name: str) -> Field | Value:
        """Return an attribute. A property comes as itself, and a method comes bound."""
        if name not in instance.members:
            owner, path, guards = instance.get, (*instance.path, name), len(self.guards)
            if isinstance(inspect.getattr_static(instance.sample, name, None), property):
                found = self._admit(path, lambda kernel: getattr(type(owner(kernel)), name), SHARED)
            else:
                own = name in attributes(instance.sample) or not hasattr(instance.sample, name)
                mark = instance.mark if own or not instance.mark else SHARED
                variable = own or bool(instance.mark)
                found = self._admit(path, lambda kernel: getattr(owner(kernel), name, Unset), mark, variable)
            if not instance.mark and name not in attributes(instance.sample):  # our own classes never change
                del self.guards[guards:]
            instance.members[name] = found
        return instance.members[name]

    def settle(self) -> int:
        """Pass the fields' marks on to their lists, and lay out the root record. Return its size."""
        size = CHECKSUM + 8
        for field in self.fields:
            for mark in (KEPT, field.mark or KEPT):
                self.inference.spread(field.cell.type, mark)
            field.offset = size
            size += -(-stride(field.cell.type) // 8) * 8
        return size

    def _admit(self, path: tuple[str, ...], get: Getter, mark: str | None, variable: bool = False) -> Field | Value:
        name, thing = path[-1], get(self.kernel)
        if isinstance(thing, MethodType):
            function = self._admit(path, lambda kernel: get(kernel).__func__, SHARED)
            receiver = self._admit(path, lambda kernel: get(kernel).__self__, mark)
            if isinstance(function, Field) or isinstance(receiver, Field):
                raise Unsupported(f"the method {name}")
            return static(Method(function, receiver))
        if thing is not Unset and (
            isinstance(thing, (*_CODE, property))
            or type(thing).__module__ == "backtrack.engines.statistics"
            or hasattr(thing, "__wrapped__")
        ):
            code = getattr(thing, "__code__", None)
            self.guards.append(lambda kernel: get(kernel) is thing and getattr(thing, "__code__", None) is code)
            return static(thing)
        if not variable and (value := literal(thing)):
            written = repr(thing)
            self.guards.append(lambda kernel: (now := get(kernel)) is thing or repr(now) == written)
            return value
        if is_record(thing):
            ours = not mark and type(thing).__module__.startswith("backtrack.")
            return static(self._instance(thing, get, None if ours else mark or STATE, path))
        try:
            field = Field(path, get, Cell(self.observer.observe([thing])), mark)
        except Unsupported as refusal:
            raise Unsupported(f"{name}, which holds {refusal},") from None
        self.fields.append(field)
        self.settle()
        return field

    def _instance(self, thing: object, get: Getter, mark: str | None, path: tuple[str, ...]) -> Singleton:
        instance = self.instances.setdefault(id(thing), Singleton(thing, get, mark, path))
        cls, first = type(thing), instance.get
        self.guards.append(lambda kernel: type(get(kernel)) is cls and get(kernel) is first(kernel))
        return instance


def literal(thing: Any) -> Value | None:
    """Return a number, string, None or short tuple of these as a constant."""
    if thing is None:
        return NONE
    if type(thing) in (int, bool):
        if not LEAST <= thing <= GREATEST:
            raise Unsupported("an integer of more than 63 bits")
        return integer(thing)
    if type(thing) is float:
        return real(thing)
    if type(thing) is str and len(thing) <= 200:
        return text(thing)
    if type(thing) is tuple and len(thing) <= 8 and all(items := list(map(literal, thing))):
        return bundle([item for item in items if item])
    return None


class Fields(Memory):
    """Keeps each field in registers while the kernel runs."""

    def __init__(self, environment: Environment) -> None:
        super().__init__(environment.inference)
        self.environment = environment
        self._loaded: dict[Field, Value] = {}
        self._held: dict[Field, Value] = {}
        self._turns = self.variable("i64")
        self.do(f"store i64 0, ptr {self._turns}")

    def fetch(self, found: Field | Value) -> Value:
        if isinstance(found, Value):
            return found
        self.note_read(found.flags)
        if not found.assigned:
            return self._initial(found)
        kind, places = self._places(found)
        loads = (self.emit(f"load {register}, ptr {place}") for register, place in zip(kind.registers, places))
        return Value(kind, tuple(loads))

    def assign(self, instance: Singleton, name: str, value: Value) -> None:
        field = self.environment.member(instance, name)
        if instance.mark == SHARED:
            raise Unsupported("a change to an object that belongs to a module or class")
        if not isinstance(field, Field) or _intercepts(type(instance.sample), name):
            raise Unsupported(f"an assignment to {name}, which is no plain attribute,")
        self.note_change()
        self.inference.note(field.flags, CHANGED)
        self.changes += 1
        self.set(field, value)

    def set(self, field: Field, value: Value) -> None:
        self.keep(value.type)
        require_storable(value.type)
        self.inference.widen(field.cell, value.type)
        kind, places = self._places(field)
        if kind == field.cell.type:  # else another pass follows
            self._keep(self.convert(value, kind), places)

    def spend(self) -> None:
        """Count a turn of a callback's loop, so that slow callbacks end a slice as surely as many nodes do."""
        if self.callback:
            turns = self.emit(f"load i64, ptr {self._turns}")
            self.do(f"store i64 {self.emit(f'add i64 {turns}, 1')}, ptr {self._turns}")

    def spent(self) -> Value:
        """Return the turns since the last call."""
        turns = self.emit(f"load i64, ptr {self._turns}")
        self.do(f"store i64 0, ptr {self._turns}")
        return Value(Int(0, GREATEST), (turns,))

    def leave(self) -> None:
        """Write the fields and the tops of the regions back, and return."""
        for field in self._held:
            self.store(self.offset("%root", field.offset), self.fetch(field))
        for region in ("heap", "trail"):
            self.do(f"store ptr {self.top(region)}, ptr {self.bound(region)}")
        checksum = self.emit(f"select i1 {self.emit(f'load i1, ptr {PROVEN}')}, i64 0, i64 {self.checksum.value()}")
        self.do(f"store i64 {checksum}, ptr {self.offset('%root', CHECKSUM)}")  # once proven, it is dead code
        self.block.end = "ret i64 0"

    def _initial(self, field: Field) -> Value:
        if field not in self._loaded:
            with self.at(self.entry):
                self._loaded[field] = self.load(self.offset("%root", field.offset), field.cell.type)
        return self._loaded[field]

    def _places(self, field: Field) -> Value:
        if field not in self._held:
            initial = self._initial(field)
            self._held[field] = Value(initial.type, tuple(map(self.variable, initial.type.registers)))
            with self.at(self.entry):
                self._keep(initial, self._held[field].parts)
        return self._held[field]

    def _keep(self, value: Value, places: tuple[str, ...]) -> None:
        for register, part, place in zip(value.type.registers, value.parts, places):
            self.do(f"store {register} {part}, ptr {place}")


def _intercepts(cls: type, name: str) -> bool:
    """Tell whether assigning an attribute runs code: a `__setattr__`, or an attrs validator or converter."""
    if cls.__setattr__ is object.__setattr__:  # type: ignore[comparison-overlap]
        return False
    if not attrs.has(cls) or not getattr(cls.__setattr__, "__globals__", {}).get("__name__", "").startswith("attr."):
        return True
    field = attrs.fields_dict(cls).get(name)
    return bool(field and (field.validator or field.converter or field.on_setattr))
