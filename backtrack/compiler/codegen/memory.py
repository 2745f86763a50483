"""Loads, stores and lists.

There is no counting of references. A list that outlives its callback goes on the heap, which is rebuilt when it fills
up; any other goes in scratch space, which the kernel clears. Under the flag "trail", each word of the state that is
overwritten goes on a trail, from which it can be put back.
"""

import struct
from typing import Any

from backtrack.compiler.codegen.builder import Block, Unreachable, Unsupported
from backtrack.compiler.codegen.checksum import Checksum
from backtrack.compiler.codegen.ssa import Flow, PendingEdges
from backtrack.compiler.lowering import arithmetic
from backtrack.compiler.types.inference import TypeInference
from backtrack.compiler.types.types import (
    CHANGED,
    DERIVED,
    KEPT,
    LONGEST,
    RESIZED,
    SHARED,
    STATE,
    UNORDERED,
    WATCHED,
    Float,
    Int,
    List,
    Nothing,
    Static,
    Text,
    Type,
    Value,
    View,
    integer,
    is_boolean,
    known,
    layout,
    limits,
    stride,
    within,
)

REGIONS = ("heap", "scratch", "trail")
"""The root record starts with the first free address and the end of each, and then the checksum."""
CHECKSUM = 16 * len(REGIONS)

HEADER = struct.Struct("PII")
"""Of a list that is resized: the address of its elements, their number, and the room for them."""


def storage(code: str) -> str:
    """Return the LLVM type of a `struct` code."""
    return {"d": "double", "P": "ptr"}.get(code) or f"i{8 * struct.calcsize(code)}"


class Memory(Flow):
    def __init__(self, inference: TypeInference) -> None:
        super().__init__(inference)
        self.callback: str | None = None
        """The method of the user's that is being compiled, or None in the kernel."""
        self.bail: PendingEdges | None = None
        """Where the wide kernel goes when a callback needs more than the scalars that it keeps for each node."""
        self.changes = 0
        """How many stores to lists and attributes have been translated."""
        self.tops = {region: self.variable("ptr") for region in REGIONS}
        for region in REGIONS:
            self.reset(region)
        self.checksum = Checksum(self, self.emit(f"load i64, ptr {self.offset('%root', CHECKSUM)}"))
        self.watches_all = "watch all" in inference.flags
        self.reads: list[tuple[tuple[Block, ...], set[str]]] | None = None
        """While reads are tracked: for each one so far, the loops around it and the flags of what it read."""
        self.outer_loops: tuple[Block, ...] = ()
        """The loops that were open when the tracking began."""
        self.watching = False
        """Whether what is read from here on is watched."""

    def offset(self, address: str, size: object) -> str:
        return self.emit(f"getelementptr i8, ptr {address}, i64 {size}")

    def bound(self, region: str, end: bool = False) -> str:
        """Return the address, in the root record, of a region's first free address or of its end."""
        return self.offset("%root", 16 * REGIONS.index(region) + 8 * end)

    def reset(self, region: str) -> None:
        self.do(f"store ptr {self.emit(f'load ptr, ptr {self.bound(region)}')}, ptr {self.tops[region]}")

    def top(self, region: str) -> str:
        return self.emit(f"load ptr, ptr {self.tops[region]}")

    def allocate(self, region: str, size: object) -> str:
        start = self.top(region)
        end = self.offset(start, self.emit(f"and i64 {self.emit(f'add i64 {size}, 7')}, -8"))
        self.guard(self.emit(f"icmp ule ptr {end}, {self.emit(f'load ptr, ptr {self.bound(region, end=True)}')}"))
        self.do(f"store ptr {end}, ptr {self.tops[region]}")
        return start

    def load(self, address: str, kind: Type, tag: str = "") -> Value:
        if isinstance(kind, Nothing):
            raise Unreachable
        parts = []
        for code, offset, leaf in zip(kind.formats, layout(kind.formats)[0], _leaves(kind)):
            if not code:
                parts.append(str(leaf.low))
                continue
            stored = storage(code)
            narrower = leaf and (leaf.low, leaf.high) != limits(code)
            bounds = f", !range !{{{stored} {leaf.low}, {stored} {leaf.high + 1}}}" if narrower else ""
            part = self.emit(f"load {stored}, ptr {self.offset(address, offset)}{tag}{bounds}")
            if code not in "dPq":
                part = self.emit(f"{'sext' if code.islower() else 'zext'} {stored} {part} to i64")
            parts.append(part)
        return Value(kind, tuple(parts))

    def assume(self, operand: str, kind: Int) -> None:
        """Tell LLVM the limits of an integer."""
        above = self.emit(f"sub i64 {operand}, {kind.low}")
        self.call("llvm.assume", "void", f"i1 {self.emit(f'icmp ule i64 {above}, {kind.high - kind.low}')}")

    def store(self, address: str, value: Value, tag: str = "", trail: bool = False) -> None:
        for code, offset, part in zip(value.type.formats, layout(value.type.formats)[0], value.parts):
            if code:
                place = self.offset(address, offset)
                if trail:
                    self._remember(place)
                if code not in "dPq":
                    part = self.emit(f"trunc i64 {part} to {storage(code)}")
                self.do(f"store {storage(code)} {part}, ptr {place}{tag}")

    def length(self, sequence: Value) -> Value:
        kind = sequence.type
        if isinstance(kind, View):
            return Value(Int(0, kind.longest), sequence.parts[1:])
        if _is_resized(kind):
            self.note_read(list_of(sequence).flags)
            return self.load(self.offset(sequence.parts[0], 8), Int(0, LONGEST), self._header_tag(kind))
        size = sequence.parts[1]
        return integer(int(size)) if size.isdigit() else Value(Int(0, LONGEST), (size,))

    def elements(self, sequence: Value) -> str:
        """Return the address of the first element."""
        if _is_resized(sequence.type):
            return self.emit(f"load ptr, ptr {sequence.parts[0]}{self._header_tag(sequence.type)}")
        return sequence.parts[0]

    def get(self, sequence: Value, index: Value) -> Value:
        return self.element(sequence, self._position(sequence, index))

    def element(self, sequence: Value, position: Value) -> Value:
        """Return the element at a position that is known to be within bounds."""
        if isinstance(sequence.type, View):
            self.leave_wide()
        kind = list_of(sequence)
        return self.load(self.address(sequence, position), kind.cell.type, self.tag(kind.root))

    def put(self, sequence: Value, index: Value, value: Value) -> None:
        kind = self.writable(sequence)
        value = self._admit(kind, value)
        position = self._position(sequence, index)
        self._account("sub", sequence, position)
        self.store(self.address(sequence, position), value, self.tag(kind.root), self._is_trailed(kind))
        self._account("add", sequence, position)

    def new_list(self, kind: List, items: list[Value]) -> Value:
        for item in items:
            self.inference.widen(kind.cell, item.type)
        fresh = self.blank(kind, integer(len(items)))
        for position, item in enumerate(items):
            self.initialize(fresh, integer(position), item)
        return fresh

    def blank(self, kind: List, size: Value) -> Value:
        """Return a new list whose elements are yet to be initialized."""
        [length] = arithmetic.check_range(self, size, 0, LONGEST).parts
        if not _is_resized(kind):
            return Value(kind, (self._room(kind, length), length))
        header = self.allocate(_region(kind), HEADER.size)
        room = self.call("llvm.umax.i64", "i64", f"i64 {length}", "i64 16")
        self._describe(kind, header, 0, Value(kind, (self._room(kind, room), length)), trail=False)
        self._describe(kind, header, 12, Value(Int(0, LONGEST), (room,)), trail=False)
        return Value(kind, (header, "0"))

    def initialize(self, fresh: Value, index: Value, value: Value) -> None:
        kind = list_of(fresh)
        value = self._admit(kind, value)
        self.store(self.address(fresh, index), value, self.tag(kind.root))

    def resize(self, sequence: Value, size: Value) -> None:
        kind = self.writable(sequence)
        self.inference.note(kind.flags, RESIZED)
        header, trail = sequence.parts[0], self._is_trailed(kind)

        def grow() -> None:
            self.guard(self.emit(f"icmp ule i64 {size.parts[0]}, {LONGEST // 2}"))
            room = self.emit(f"shl i64 {size.parts[0]}, 1")
            moved, [length] = self._room(kind, room), self.length(sequence).parts
            used = self.emit(f"mul i64 {length}, {stride(kind.cell.type)}")
            source = self.elements(sequence)
            self.call("llvm.memcpy.p0.p0.i64", "void", f"ptr {moved}", f"ptr {source}", f"i64 {used}", "i1 false")
            self._describe(kind, header, 0, Value(kind, (moved, length)), trail)
            self._describe(kind, header, 12, Value(Int(0, LONGEST), (room,)), trail)

        room = self.load(self.offset(header, 12), Int(0, LONGEST), self._header_tag(kind))
        full = self.emit(f"icmp ugt i64 {size.parts[0]}, {room.parts[0]}")
        self.branch(self.boolean(self.call("llvm.expect.i1", "i1", f"i1 {full}", "i1 false")), grow, lambda: None)
        if self._is_watched(kind):
            self._account_length(sequence, size.parts[0])
        self._describe(kind, header, 8, Value(Int(0, LONGEST), size.parts), trail)

    def address(self, sequence: Value, index: Value) -> str:
        """Return where an element lies, unchecked."""
        self.note_read(list_of(sequence).flags)
        size = stride(list_of(sequence).cell.type)
        return self.emit(f"getelementptr [{size} x i8], ptr {self.elements(sequence)}, i64 {index.parts[0]}")

    def keep(self, kind: Type) -> None:
        """Note that a value outlives its callback. Strings have one type, so if one does, all go on the heap."""
        if Text() in within(kind):
            self.inference.note(self.inference.flags, "keeps strings")

    def new_text(self, codes: Value) -> Value:
        """Return a string with a list's code points."""
        [length] = self.length(codes).parts
        region = "heap" if "keeps strings" in self.inference.flags else "scratch"
        string = self.allocate(region, self.emit(f"mul i64 {length}, 4"))
        arguments = f"ptr {string}", f"ptr {self.elements(codes)}", f"i64 {self.emit(f'mul i64 {length}, 4')}"
        self.call("llvm.memcpy.p0.p0.i64", "void", *arguments, "i1 false")
        return Value(Text(), (string, length))

    def undo(self, mark: str) -> None:
        """Put back the words that went on the trail since its top was `mark`."""

        def turn(out: PendingEdges) -> None:
            top = self.top("trail")
            self.branch_if(self.boolean(self.emit(f"icmp ugt ptr {top}, {mark}")), out)
            entry = self.offset(top, -16)
            word = self.emit(f"load i64, ptr {self.offset(entry, 8)}")
            self.do(f"store i64 {word}, ptr {self.emit(f'load ptr, ptr {entry}')}")
            self.do(f"store ptr {entry}, ptr {self.tops['trail']}")

        self.loop((), turn)

    def leave_wide(self) -> None:
        if self.bail is not None and self.callback:
            self.jump(self.bail)
            raise Unreachable

    def note_change(self) -> None:
        """Note a change of state. In a callback that the kernel has not named as making any, it is a side effect."""
        if self.callback and not self.may_change_state():
            self.inference.note(self.inference.flags, "side effects")
            if self.reads is not None:
                raise Unsupported("a change of state in a generator")
            if "trail" in self.inference.flags:
                raise Unsupported("a change of state here, in a plugin whose update is undone for it,")

    def may_change_state(self) -> bool:
        return f"{self.callback} changes state" in self.inference.flags

    def note_read(self, flags: set[str]) -> None:
        if self.watching:
            self.inference.note(flags, WATCHED)
        elif self.reads is not None:
            self.reads.append((self.loops, flags))

    def _position(self, sequence: Value, index: Value) -> Value:
        kind, [position] = arithmetic.interval_of(index), index.parts
        if self.checked:
            [length] = self.length(sequence).parts
            if kind.low < 0:
                wrapped = self.emit(f"add i64 {position}, {length}")
                negative = "true" if known(index) else self.emit(f"icmp slt i64 {position}, 0")
                position = self.emit(f"select i1 {negative}, i64 {wrapped}, i64 {position}")
            self.guard(self.emit(f"icmp ult i64 {position}, {length}"))
        return Value(Int(), (position,))

    def writable(self, sequence: Value) -> List:
        kind = sequence.type
        if not isinstance(kind, List):
            raise Unsupported("a change to x")
        if issubclass(kind.cls, tuple | bytes):
            raise Unreachable
        self.changes += 1
        if SHARED in kind.flags:
            raise Unsupported("a change to a container that belongs to a module or class")
        if STATE in kind.flags:
            self.note_change()
            self.inference.note(kind.flags, CHANGED)
            self.leave_wide()
            self.inference.note(self.inference.flags, "writes lists")
        return kind

    def _admit(self, kind: List, value: Value) -> Value:
        """Return a value in the form of the list's elements."""
        wanted = kind.cell.type
        if not kind.cell.fixed:
            if KEPT in kind.flags:
                self.keep(value.type)
            require_storable(value.type)
            self.inference.widen(kind.cell, value.type)
            return self.convert(value, kind.cell.type)
        if isinstance(wanted, Float) and arithmetic.is_number(value):
            return Value(wanted, (arithmetic.as_real(self, value),))
        if not (isinstance(wanted, Int) and isinstance(value.type, Int)):
            raise Unsupported("storing anything in an array but a number of its type")
        if any(map(is_boolean, wanted.classes)):
            return Value(wanted, self.boolean(self.bit(value)).parts)
        checked, self.checked = self.checked, True
        try:
            return Value(wanted, arithmetic.check_range(self, value, wanted.low, wanted.high).parts)
        finally:
            self.checked = checked

    def _room(self, kind: List, count: str) -> str:
        return self.allocate(_region(kind), self.emit(f"mul i64 {count}, {stride(kind.cell.type)}"))

    def _describe(self, kind: List, header: str, offset: int, value: Value, trail: bool) -> None:
        self.store(self.offset(header, offset), value, self._header_tag(kind), trail)

    def _header_tag(self, kind: Any) -> str:
        return self.tag((kind.root, "header"))

    def _is_trailed(self, kind: List) -> bool:
        return "trail" in self.inference.flags and STATE in kind.flags

    def _is_watched(self, kind: List) -> bool:
        return STATE in kind.flags and DERIVED not in kind.flags and (self.watches_all or WATCHED in kind.flags)

    def _account(self, sign: str, sequence: Value, position: Value) -> None:
        """Add an element to the checksum, or take it off. It is read as bare words, as it may have no value yet."""
        kind, checksum = list_of(sequence), self.checksum
        if not self._is_watched(kind):
            return
        self.inference.note(self.inference.flags, "watches")
        place, formats = self.address(sequence, position), kind.cell.type.formats
        loads = ((storage(code), self.offset(place, at)) for code, at in zip(formats, layout(formats)[0]) if code)
        words = [checksum.word(size, self.emit(f"load {size}, ptr {at}{self.tag(kind.root)}")) for size, at in loads]
        identity = self.emit(f"ptrtoint ptr {sequence.parts[0] if _is_resized(kind) else place} to i64")
        if UNORDERED in kind.flags:
            checksum.add(sign, checksum.scrambled(checksum.scrambled(checksum.combined([identity, *words]))))
        else:  # the elements of a list that is resized may move, but its header does not
            key = checksum.combined([*position.parts, identity]) if _is_resized(kind) else identity
            checksum.add(sign, checksum.term(key, words))

    def _account_length(self, sequence: Value, size: str) -> None:
        """Bring the checksum up to date for a list that is about to have another length."""
        [length], header = self.length(sequence).parts, self.emit(f"ptrtoint ptr {sequence.parts[0]} to i64")
        key, growth = self.emit(f"or i64 {header}, 1"), self.emit(f"sub i64 {size}, {length}")
        self.checksum.add("add", self.checksum.term(key, [growth]))
        for sign, start, stop in ("add", length, size), ("sub", size, length):
            self._account_each(sign, sequence, start, stop)

    def _account_each(self, sign: str, sequence: Value, start: str, stop: str) -> None:
        counter = self.variable("i64")
        self.do(f"store i64 {start}, ptr {counter}")

        def turn(out: PendingEdges) -> None:
            position = self.emit(f"load i64, ptr {counter}")
            self.branch_if(self.boolean(self.emit(f"icmp slt i64 {position}, {stop}")), out)
            self._account(sign, sequence, Value(Int(), (position,)))
            self.do(f"store i64 {self.emit(f'add nsw i64 {position}, 1')}, ptr {counter}")

        self.loop((), turn)

    def _remember(self, place: str) -> None:
        """Put on the trail the whole word around a place, so that all entries are alike."""
        word = self.call("llvm.ptrmask.p0.i64", "ptr", f"ptr {place}", "i64 -8")
        entry = self.allocate("trail", 16)
        self.do(f"store ptr {word}, ptr {entry}{self.tag('trail')}")
        self.do(f"store i64 {self.emit(f'load i64, ptr {word}')}, ptr {self.offset(entry, 8)}{self.tag('trail')}")


def list_of(sequence: Value) -> List:
    kind = sequence.type.of if isinstance(sequence.type, View) else sequence.type
    assert isinstance(kind, List)
    return kind


def require_storable(kind: Type) -> None:
    for part in within(kind):
        if isinstance(part, View):
            raise Unsupported("keeping x itself, not a copy,")
        if isinstance(part, Static) and not (part.thing is None or isinstance(part.thing, type)):
            raise Unsupported("storing a function, a generator or an object")


def _is_resized(kind: Type) -> bool:
    return isinstance(kind, List) and RESIZED in kind.flags


def _region(kind: List) -> str:
    return "heap" if KEPT in kind.flags else "scratch"


def _leaves(kind: Type) -> list[Any]:
    """Return for each part its integer type, if it has one."""
    if isinstance(kind, List | View) or not kind.inner:
        return [kind if isinstance(kind, Int) else None] * len(kind.formats)
    leaves = [leaf for item in kind.inner for leaf in _leaves(item)]
    return [None] * (len(kind.formats) - len(leaves)) + leaves
