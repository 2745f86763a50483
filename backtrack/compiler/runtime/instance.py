"""A compiled program, and the memory for one use of it."""

import struct
from collections.abc import Callable, Sequence
from typing import Any

import attrs

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.codegen.fields import Field, Getter
from backtrack.compiler.codegen.memory import REGIONS
from backtrack.compiler.runtime.export import Exporter
from backtrack.compiler.runtime.marshal import Arena, Full, SignatureMismatch
from backtrack.compiler.types.typeof import Reserve
from backtrack.compiler.types.types import Type, stride
from backtrack.errors import Bailout

REGION = 1 << 28
"""The address space of the heap, of scratch space and of the trail."""


@attrs.frozen
class Program:
    """The method `run` of a kernel, as machine code."""

    function: Callable[[int], int]
    flags: set[str]
    fields: list[Field]
    own: dict[str, Field]
    """The fields of the kernel and of our objects in it, by their last names."""
    changing: dict[tuple[str, ...], Field]
    """The fields of the state that the code may change, by their paths."""
    size: int
    guards: list[Callable[[Any], bool]]
    singletons: list[tuple[Getter, bool]]
    """The objects that the code knows one by one, and whether it changes them."""


class Instance:
    """A program with a copy of a kernel and all that it uses. Indexing by name reaches the kernel's attributes.

    An attribute that the code does not use has no field: it reads as zeros, and takes no notice of being set.
    """

    def __init__(self, program: Program, kernel: object) -> None:
        try:
            if not all(guard(kernel) for guard in program.guards):
                raise SignatureMismatch
        except AttributeError:
            raise SignatureMismatch from None
        self.program = program
        self._names = program.own.keys() | vars(kernel).keys()
        self._arrays: dict[str, tuple[int, Type, int]] = {}
        size = 4 * REGION
        while not self._fill(kernel, size):
            size *= 2
        changes = {id(get(kernel)): changed for get, changed in program.singletons}
        if len(changes) < len(program.singletons) or any(map(changes.get, self.arena.records)):
            raise SignatureMismatch  # one object in two places, which the code takes to be apart

    def _fill(self, kernel: object, size: int) -> bool:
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
        self._heap, self._top = starts[0], arena.top
        self._fresh = arena.get(self.root, used)
        return True

    def _write(self, values: list[tuple[Field, Any]]) -> None:
        for field, value in values:
            self.arena.write_one(self.root + field.offset, field.cell.type, value)

    def reset(self) -> None:
        """Put back every field, and the state, as they came. The kernel's `Reserve` arrays keep what they hold."""
        self.arena.put(self.root, self._fresh)
        self.arena.release(self._top)

    def run(self) -> None:
        if self.program.function(self.root):
            raise Bailout

    @property
    def allocated(self) -> int:
        """The bytes that have been taken from the heap."""
        return int(struct.unpack("P", self.arena.get(self.root, 8))[0]) - self._heap

    def state(self) -> dict[tuple[str, ...], Any]:
        """Return what the changing fields hold."""
        export = Exporter(self.arena).value
        return {path: export(self.root + it.offset, it.cell.type) for path, it in self.program.changing.items()}

    def change(self, path: tuple[str, ...], value: Any) -> None:
        """Give a changing field a value."""
        if path not in self.program.changing:
            raise SignatureMismatch
        self._write([(self.program.changing[path], value)])

    def __getitem__(self, name: str) -> Any:
        field = self._field(name)
        return self.arena.read_one(self.root + field.offset, field.cell.type) if field else 0

    def set(self, **values: Any) -> None:
        for name, value in values.items():
            if field := self._field(name):
                self.arena.write_one(self.root + field.offset, field.cell.type, value)

    def read(self, name: str, stop: int, start: int = 0) -> Sequence[Any]:
        """Return part of one of the kernel's arrays."""
        if not self._field(name):
            return [0] * (stop - start)
        address, kind, size = self._array(name)
        return self.arena.read(address + start * size, kind, stop - start)

    def write(self, name: str, values: Sequence[Any]) -> None:
        if values and self._field(name):
            address, kind, _ = self._array(name)
            self.arena.write(address, kind, values)

    def _field(self, name: str) -> Field | None:
        if name not in self._names:
            raise KeyError(f"the kernel has no attribute {name}")
        return self.program.own.get(name)

    def _array(self, name: str) -> tuple[int, Type, int]:
        if name not in self._arrays:
            field = self.program.own[name]
            [address] = struct.unpack("P", self.arena.get(self.root + field.offset, 8))
            self._arrays[name] = address, field.cell.type.inner[0], stride(field.cell.type.inner[0])
        return self._arrays[name]
