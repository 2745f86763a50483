"""Writes one function of LLVM's intermediate representation, as text."""

import itertools
import re

import attrs

BAILOUT = "doubt"
REFUTED, PROVEN = "refuted", "@proven"
"""The function that a claim calls where it fails, and the constant that tells the kernel whether it never does."""


ENCODING = "utf-32-le", "surrogatepass"
_TEXT = re.compile(r"@text\.([0-9a-f]*)")


def text_constant(string: str) -> str:
    """Return the address of a string. Its name spells it out, in digits, so that a plugin's text is never code."""
    return f"@text.{string.encode(*ENCODING).hex()}"


def constant_text(address: str) -> str | None:
    match = _TEXT.fullmatch(address)
    return bytes.fromhex(match[1]).decode(*ENCODING) if match else None


def _define_text(digits: str) -> str:
    escaped = "".join(f"\\{byte:02x}" for byte in bytes.fromhex(digits))
    return f'@text.{digits} = private constant [{len(digits) // 2} x i8] c"{escaped}", align 4'


class Unreachable(Exception):
    """Control never passes this point: it has jumped away, or Python would raise here."""


class Unsupported(Exception):
    """The compiler has no rule for a construct. The message completes "... cannot be compiled"."""

    place: str | None = None


@attrs.define(eq=False)
class Block:
    """Straight-line code that can only be left early by doubt. Lines can be added even after its end is set."""

    label: str
    end: str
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


class Builder:
    """The function `i64 run(ptr %root)`, which returns 0, or 1 if in doubt."""

    def __init__(self) -> None:
        self._numbers = itertools.count()
        self._declarations: dict[str, None] = {}
        self._tags: dict[object, int] = {}
        self.bailout = BAILOUT
        """The label at which the code gives up."""
        self.blocks: list[Block] = []
        self.entry = self.new_block()
        self.block = self.new_block()
        self.entry.end = f"br label %{self.block.label}"

    def name(self) -> str:
        return f"%v{next(self._numbers)}"

    def new_block(self) -> Block:
        self.blocks.append(Block(f"b{next(self._numbers)}", f"br label %{self.bailout}"))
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
        self.entry.phis.append(f"{name} = alloca {kind}")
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

    def guard(self, condition: str) -> None:
        """Go on only if the condition, an `i1`, is true."""
        label = f"g{next(self._numbers)}"
        self.do(f"br i1 {condition}, label %{label}, label %{self.bailout}, !prof !1\n{label}:")

    def tag(self, region: object) -> str:
        """Return the suffix by which LLVM knows that accesses to different regions never overlap."""
        return f", !tbaa !{self._tags.setdefault(region, 2 * len(self._tags) + 2)}"

    def __str__(self) -> str:
        body = "\n".join(map(str, self.blocks))
        tags = (
            f'!{n} = !{{!{n + 1}, !{n + 1}, i64 0}}\n!{n + 1} = !{{!"{n}", !0, i64 0}}' for n in self._tags.values()
        )
        return "\n".join(
            [
                "define i64 @run(ptr noalias %root) nounwind mustprogress {",
                body,
                f"{BAILOUT}:\nret i64 1\n}}",
                *self._declarations,
                *map(_define_text, dict.fromkeys(_TEXT.findall(body))),
                '!0 = !{!"memory"}',
                '!1 = !{!"branch_weights", i32 100000, i32 1}',
                *tags,
            ]
        )
