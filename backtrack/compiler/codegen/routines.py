"""A routine is a function of LLVM's own. A function that calls itself becomes one, where all others are inlined.

Its body is written as if it were inlined, and so uses values and variables of the function around it. Once all code is
written, these are found by their names and handed over in a record. Variables are copied in and out around the first
call, so the code around it still keeps them in registers.
"""

import re
from collections.abc import Sequence

from backtrack.compiler.codegen.builder import Builder, Function
from backtrack.compiler.types.types import Type, Value

STACK = 1 << 19
"""The bytes of the machine's stack that a recursion may take. Python gives each thread at least twice as many."""
TOO_DEEP = "a function recurses nearly as deep as Python allows"

_NAME = re.compile(r"%(?:v\d+|root|f\d+\.(?:record|depth))\b")
_DEFINITION = re.compile(r"^(%[\w.]+) = (.*)", re.MULTILINE)
_TYPE = re.compile(r"\b(?:i\d+|double|ptr)\b")


class Routine:
    def __init__(self, ir: Builder, registers: Sequence[str]) -> None:
        """Start on the body of a routine whose arguments take some registers. `first_call` goes back."""
        self._ir, self._before = ir, ir.block
        name = f"f{len(ir.functions)}"
        self._record, self._depth = f"%{name}.record", f"%{name}.depth"
        self.arguments = tuple(ir.name() for _ in registers)
        typed = [f"{register} {argument}" for register, argument in zip(registers, self.arguments)]
        self._function = ir.begin(Function(name, [f"ptr {self._record}", f"i64 {self._depth}", "ptr %result", *typed]))

    def limit(self, deepest: int) -> None:
        ir = self._ir
        floor = ir.offset(self._record, -STACK)
        ir.guard(ir.emit(f"icmp ugt ptr {ir.call('llvm.stacksave.p0', 'ptr')}, {floor}"), TOO_DEEP)
        ir.guard(ir.emit(f"icmp slt i64 {self._depth}, {deepest}"), TOO_DEEP)

    def give_back(self, result: Value) -> None:
        self._ir.store("%result", result)
        self._ir.block.end = "ret i64 0"

    def call(self, arguments: Value, result: Type, frames: int) -> str:
        """Call it from so many of Python's frames into the present function. Return the address of the result."""
        ir = self._ir
        caller, place = ir.block.function.name, ir.variable(f"i64, i64 {len(result.formats)}")
        depth = ir.emit(f"add i64 {0 if caller == 'run' else f'%{caller}.depth'}, {frames}")
        typed = "".join(f", {register} {part}" for register, part in zip(arguments.type.registers, arguments.parts))
        number = ir.emit(f"call i64 @{self._function.name}(ptr {self._record}, i64 {depth}, ptr {place}{typed})")
        with ir.unless(ir.emit(f"icmp eq i64 {number}, 0")):
            ir.do(f"ret i64 {number}\n{ir.name()[1:]}.never:")
        return place

    def first_call(self, arguments: Value, result: Type, frames: int) -> str:
        """Go back to where the routine was started, and call it."""
        ir = self._ir
        ir.block = self._after = ir.new_block(self._before.function)
        self._before.end = f"br label %{self._after.label}"
        place = self.call(arguments, result, frames)
        ir.block = ir.new_block()
        self._after.end = f"br label %{ir.block.label}"
        return place

    def link(self) -> None:
        """Hand over what the body uses from outside. The routines inside it must have been linked."""
        ir, caller = self._ir, self._before.function
        defined = {function: _definitions(ir, function) for function in ir.functions}
        body = "\n".join(str(block) for block in ir.blocks if block.function is self._function)
        names = [name for name in dict.fromkeys(_NAME.findall(body)) if name not in defined[self._function]]
        caller.entry.phis.append(f"{self._record} = alloca i64, i64 {len(names)}")
        for position, name in enumerate(names):
            slot = f"getelementptr i64, ptr {self._record}, i64 {position}"
            instruction = defined[caller].get(name, "")
            if instruction.startswith("alloca") and not name.endswith(".record"):
                self._function.entry.phis.append(f"{name} = {slot}")
                self._share(name, instruction.removeprefix("alloca "), slot)
                continue
            kind = _type_of(next((own[name] for own in defined.values() if name in own), "ptr"))
            self._function.entry.phis += f"{(place := ir.name())} = {slot}", f"{name} = load {kind}, ptr {place}"
            with ir.at(self._before):
                ir.do(f"store {kind} {name}, ptr {ir.emit(slot)}")

    def _share(self, variable: str, kind: str, slot: str) -> None:
        ir = self._ir
        with ir.at(self._before):
            ir.do(f"store {kind} {ir.emit(f'load {kind}, ptr {variable}')}, ptr {(place := ir.emit(slot))}")
        with ir.at(self._after):
            ir.do(f"store {kind} {ir.emit(f'load {kind}, ptr {place}')}, ptr {variable}")


def _definitions(ir: Builder, function: Function) -> dict[str, str]:
    """Return the instruction that gives each name its value, or for a parameter its type."""
    found = {name: kind for kind, _, name in (parameter.rpartition(" ") for parameter in function.parameters)}
    return found | dict(_DEFINITION.findall("\n".join(str(it) for it in ir.blocks if it.function is function)))


def _type_of(instruction: str) -> str:
    """Return the type of the result of an instruction that gives a part of a value."""
    operation, kinds = instruction.partition(" ")[0], _TYPE.findall(instruction)
    if operation in ("alloca", "getelementptr"):
        return "ptr"
    return str(kinds[-1] if " to " in instruction else kinds[operation == "select"])
