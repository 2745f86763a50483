"""Writes LLVM's intermediate representation, as text."""

import contextlib
import functools
import itertools
import struct
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import attrs

from backtrack.compiler.signals import Place, Unreachable
from backtrack.compiler.types.types import TEXT_CONSTANT, Int, List, Nothing, Type, Value, View, interval, layout

REFUTED, PROVEN = "refuted", "@proven"
"""The function that a claim calls where it fails, and the constant that tells the kernel whether it never does."""


class Reason(NamedTuple):
    """Why the code bails out, and where."""

    what: str
    place: Place | None

    def __str__(self) -> str:
        return f"{self.place}: {self.what}" if self.place else self.what


@attrs.define(eq=False)
class Block:
    """Straight-line code that can only be left early by a bailout. Lines can be added even after its end is set."""

    label: str
    end: str
    function: "Function"
    phis: list[str] = attrs.Factory(list)
    lines: list[str] = attrs.Factory(list)

    @property
    def exit(self) -> str:
        """The label that a successor knows this block by."""
        return f"%{self.label}.end"

    def __str__(self) -> str:
        return "\n".join(
            [f"{self.label}:", *self.phis, *self.lines, f"br label {self.exit}", f"{self.label}.end:", self.end]
        )


@attrs.define(eq=False)
class Function:
    """`run`, or a routine. Each returns 0, or the number of the reason for a bailout."""

    name: str
    parameters: list[str]
    entry: Block = attrs.field(init=False)


class Builder:
    """The function `i64 run(ptr %root)`, and the routines that it calls."""

    def __init__(self, locate: Callable[[], Place | None], flags: set[str]) -> None:
        self.locate, self.flags = locate, flags
        self._numbers = itertools.count()
        self._declarations: dict[str, None] = {}
        self._tags: dict[object, int] = {}
        self.reasons = {Reason("Python would raise an exception", None): 1}
        self.fallback: Block | None = None
        """Where to go in place of bailing out."""
        self.checked = True
        """False in code of ours that is known to need no checks of bounds or overflow."""
        self.blocks: list[Block] = []
        self.functions: list[Function] = []
        self.catch: Callable[[str], Block | None] = lambda reason: None
        """Gives the block to go to where a `try` catches what would be a bailout."""
        self.entry = self.begin(Function("run", ["ptr noalias %root"])).entry

    def begin(self, function: Function) -> Function:
        """Go on at the start of a new function."""
        self.functions.append(function)
        function.entry = self.new_block(function)
        self.block: Block = self.new_block(function)
        function.entry.end = f"br label %{self.block.label}"
        return function

    def name(self) -> str:
        return f"%v{next(self._numbers)}"

    def new_block(self, function: Function | None = None) -> Block:
        end = f"br label %{self.fallback.label if self.fallback else 'bailout1'}"
        self.blocks.append(Block(f"b{next(self._numbers)}", end, function or self.block.function))
        return self.blocks[-1]

    def emit(self, instruction: str) -> str:
        """Add an instruction, and return its result."""
        name = self.name()
        self.block.lines.append(f"{name} = {instruction}")
        return name

    def do(self, instruction: str) -> None:
        """Add an instruction that has no result."""
        self.block.lines.append(instruction)

    def variable(self, kind: str) -> str:
        """Return the address of a new local variable, which LLVM will keep in a register."""
        name = self.name()
        self.block.function.entry.phis.append(f"{name} = alloca {kind}")
        return name

    def call(self, function: str, result: str, *arguments: str, promises: str = "") -> str:
        """Call an intrinsic or a function of the C library. Each argument is a type and an operand."""
        kinds = ", ".join(argument.rpartition(" ")[0] for argument in arguments)
        self._declarations[f"declare {result} @{function}({kinds}) {promises}"] = None
        instruction = f"call {result} @{function}({', '.join(arguments)})"
        if result == "void":
            self.do(instruction)
            return ""
        return self.emit(instruction)

    @contextlib.contextmanager
    def at(self, block: Block) -> Iterator[None]:
        """Add code to an earlier block."""
        current, self.block = self.block, block
        try:
            yield
        finally:
            self.block = current

    @contextlib.contextmanager
    def unless(self, condition: str) -> Iterator[None]:
        """Add code for the rare case that a condition, an `i1`, is false."""
        label = f"g{next(self._numbers)}"
        self.do(f"br i1 {condition}, label %{label}, label %{label}.rare, !prof !1\n{label}.rare:")
        yield
        self.do(f"br label %{label}\n{label}:")

    def guard(self, condition: str, reason: str, final: bool = False) -> None:
        """Go on only if the condition, an `i1`, is true. A `final` guard bails out even where there is a fallback."""
        label = f"g{next(self._numbers)}"
        self.do(f"br i1 {condition}, label %{label}, label %{self._bailout(reason, final)}, !prof !1\n{label}:")

    def abandon(self, stop: Unreachable) -> None:
        """End the block with the bailout that a rule has called for, if that is still to do."""
        if stop.reason:
            self.block.end, stop.reason = f"br label %{self._bailout(stop.reason)}", None

    def bit(self, value: Value) -> str:
        """Return the `i1` that tells whether an integer is not 0."""
        every = functools.reduce(lambda a, b: self.emit(f"or i64 {a}, {b}"), value.parts)
        return self.emit(f"icmp ne i64 {every}, 0")

    def boolean(self, bit: str, classes: frozenset[type] = frozenset({bool})) -> Value:
        return Value(Int(0, 1, classes), (self.emit(f"zext i1 {bit} to i64"),))

    def offset(self, address: str, size: object) -> str:
        return self.emit(f"getelementptr i8, ptr {address}, i64 {size}")

    def load(self, address: str, kind: Type, tag: str = "") -> Value:
        if isinstance(kind, Nothing):
            raise Unreachable("an index is out of range")
        parts = []
        for code, offset, leaf in zip(kind.formats, layout(kind.formats)[0], _leaves(kind)):
            if not code:
                parts.append(str(leaf.low))
                continue
            stored = storage(code)
            narrower = leaf and (leaf.low, leaf.high) != interval(code)
            bounds = f", !range !{{{stored} {leaf.low}, {stored} {leaf.high + 1}}}" if narrower else ""
            part = self.emit(f"load {stored}, ptr {self.offset(address, offset)}{tag}{bounds}")
            if code not in "dPq":
                part = self.emit(f"{'sext' if code.islower() else 'zext'} {stored} {part} to i64")
            parts.append(part)
        return Value(kind, tuple(parts))

    def assume(self, operand: str, kind: Int) -> None:
        """Tell LLVM the interval of an integer."""
        above = self.emit(f"sub i64 {operand}, {kind.low}")
        self.call("llvm.assume", "void", f"i1 {self.emit(f'icmp ule i64 {above}, {kind.high - kind.low}')}")

    def store(self, address: str, value: Value, tag: str = "", before: Callable[[str], None] | None = None) -> None:
        """Store a value, calling `before` on the address of each part."""
        for code, offset, part in zip(value.type.formats, layout(value.type.formats)[0], value.parts):
            if code:
                place = self.offset(address, offset)
                if before:
                    before(place)
                if code not in "dPq":
                    part = self.emit(f"trunc i64 {part} to {storage(code)}")
                self.do(f"store {storage(code)} {part}, ptr {place}{tag}")

    def tag(self, region: object) -> str:
        """Return the suffix by which LLVM knows that accesses to different regions never overlap."""
        return f", !tbaa !{self._tags.setdefault(region, 2 * len(self._tags) + 2)}"

    def _bailout(self, what: str, final: bool = False) -> str:
        if self.fallback and not final:
            return self.fallback.label
        if handler := self.catch(what):
            return handler.label
        return f"bailout{self.reasons.setdefault(Reason(what, self.locate()), len(self.reasons) + 1)}"

    def _definition(self, function: Function) -> Iterator[str]:
        linkage = "" if function.name == "run" else "internal "
        yield f"define {linkage}i64 @{function.name}({', '.join(function.parameters)}) nounwind mustprogress {{"
        yield from (str(block) for block in self.blocks if block.function is function)
        yield from (f"bailout{number}:\nret i64 {number}" for number in self.reasons.values())
        yield "}"

    def __str__(self) -> str:
        body = "\n".join(line for function in self.functions for line in self._definition(function))
        tags = (
            f'!{n} = !{{!{n + 1}, !{n + 1}, i64 0}}\n!{n + 1} = !{{!"{n}", !0, i64 0}}' for n in self._tags.values()
        )
        return "\n".join(
            [
                body,
                *self._declarations,
                *map(_define_text, dict.fromkeys(TEXT_CONSTANT.findall(body))),
                '!0 = !{!"memory"}',
                '!1 = !{!"branch_weights", i32 100000, i32 1}',
                *tags,
            ]
        )


def storage(code: str) -> str:
    """Return the LLVM type of a `struct` code."""
    return {"d": "double", "P": "ptr"}.get(code) or f"i{8 * struct.calcsize(code)}"


def _leaves(kind: Type) -> list[Any]:
    """Return for each part its integer type, if it has one."""
    if isinstance(kind, List | View) or not kind.inner:
        return [kind if isinstance(kind, Int) else None] * len(kind.formats)
    leaves = [leaf for item in kind.inner for leaf in _leaves(item)]
    return [None] * (len(kind.formats) - len(leaves)) + leaves


def _define_text(digits: str) -> str:
    escaped = "".join(f"\\{byte:02x}" for byte in bytes.fromhex(digits))
    return f'@text.{digits} = private constant [{len(digits) // 2} x i8] c"{escaped}", align 4'
