"""Keeps each field of the root record in registers while the kernel runs."""

from backtrack.compiler.codegen.builder import PROVEN
from backtrack.compiler.codegen.memory import Memory, require_storable
from backtrack.compiler.codegen.regions import CHECKSUM, FIELDS
from backtrack.compiler.types.environment import Field
from backtrack.compiler.types.types import Value


class Fields:
    def __init__(self, memory: Memory) -> None:
        self._memory, self._ir, self._effects = memory, memory.ir, memory.effects
        self._loaded: dict[Field, Value] = {}
        self._held: dict[Field, Value] = {}

    def fetch(self, found: Field | Value) -> Value:
        if isinstance(found, Value):
            return found
        self._effects.note_read(found)
        if not found.assigned:
            return self._initial(found)
        kind, places = self._places(found)
        loads = (self._ir.emit(f"load {register}, ptr {place}") for register, place in zip(kind.registers, places))
        return Value(kind, tuple(loads))

    def assign(self, field: Field, value: Value) -> None:
        self._effects.note("write", field)
        self._effects.note_change(field)
        self.set(field, value)

    def set(self, field: Field, value: Value) -> None:
        self._memory.keep(value.type)
        require_storable(value.type)
        self._memory.inference.widen(field.cell, value.type)
        kind, places = self._places(field)
        if kind == field.cell.type:  # else another pass follows
            self._keep(self._memory.flow.convert(value, kind), places)

    def leave(self) -> None:
        """Write the fields and the tops of the regions back, and return."""
        for field in self._held:
            self._ir.store(self._ir.offset("%root", FIELDS + field.offset), self.fetch(field))
        for region in ("heap", "trail"):
            self._memory.regions.save(region)
        proven = self._ir.emit(f"load i1, ptr {PROVEN}")
        checksum = self._ir.emit(f"select i1 {proven}, i64 0, i64 {self._memory.checksum.value()}")
        self._ir.do(f"store i64 {checksum}, ptr {self._ir.offset('%root', CHECKSUM)}")  # once proven, it is dead code
        self._ir.block.end = "ret i64 0"

    def _initial(self, field: Field) -> Value:
        if field not in self._loaded:
            with self._ir.at(self._ir.entry):
                self._loaded[field] = self._ir.load(self._ir.offset("%root", FIELDS + field.offset), field.cell.type)
        return self._loaded[field]

    def _places(self, field: Field) -> Value:
        if field not in self._held:
            initial = self._initial(field)
            with self._ir.at(self._ir.entry):
                self._held[field] = Value(initial.type, tuple(map(self._ir.variable, initial.type.registers)))
                self._keep(initial, self._held[field].parts)
        return self._held[field]

    def _keep(self, value: Value, places: tuple[str, ...]) -> None:
        for register, part, place in zip(value.type.registers, value.parts, places):
            self._ir.do(f"store {register} {part}, ptr {place}")
