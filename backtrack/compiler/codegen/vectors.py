"""Arithmetic on vectors of integers, whose elements are as narrow as their interval allows."""

import platform

from backtrack.compiler.codegen.builder import Builder, storage
from backtrack.compiler.codegen.intervals import result_interval
from backtrack.compiler.signals import Unsupported
from backtrack.compiler.types.types import VECTOR_LENGTH, Int, Value, Vector, integer

_GATHER = 0x0102040810204080
_BOOLEAN = frozenset({bool})
_PREDICATES = {"lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge", "eq": "eq", "ne": "ne"}


def is_vector(*values: Value) -> bool:
    return any(isinstance(value.type, Vector) for value in values)


def element_type(value: Value) -> Int:
    kind = value.type.each if isinstance(value.type, Vector) else value.type
    if not isinstance(kind, Int) or not kind.classes <= {int, bool}:
        raise Unsupported("a vector of anything but plain integers")
    return kind


def broadcast(ir: Builder, value: Value, kind: Vector) -> str:
    """Return an integer, a ramp or a vector as a vector of some width."""
    own, [operand], size = value.type, value.parts, f"i{kind.bits}"
    if isinstance(own, Vector) and not own.slope:
        change = "sext" if own.bits < kind.bits else "trunc"
        return operand if own.bits == kind.bits else ir.emit(f"{change} {own.vector} {operand} to {kind.vector}")
    one = ir.emit(f"insertelement {kind.vector} poison, {size} {ir.emit(f'trunc i64 {operand} to {size}')}, i64 0")
    every = ir.emit(f"shufflevector {kind.vector} {one}, {kind.vector} poison, <{VECTOR_LENGTH} x i32> zeroinitializer")
    if not isinstance(own, Vector):
        return every
    return ir.emit(f"add {kind.vector} {every}, <{', '.join(f'{size} {n * own.slope}' for n in range(VECTOR_LENGTH))}>")


def binary(ir: Builder, name: str, a: Value, b: Value) -> Value:
    if name not in ("add", "sub", "mul", "and", "or", "xor"):
        raise Unsupported(f"{name} on vectors")
    logical = name in ("and", "or", "xor") and element_type(a).classes == element_type(b).classes == _BOOLEAN
    each = Int(*result_interval(name, element_type(a), element_type(b)), _BOOLEAN if logical else frozenset({int}))
    slopes = [getattr(value.type, "slope", None) for value in (a, b)]
    if name in ("add", "sub") and None in slopes and 0 not in slopes:  # a ramp stays one, and so can index a list
        kind = Vector(each, slopes[0] or slopes[1] * (1 if name == "add" else -1))  # type: ignore[operator]
        return Value(kind, (ir.emit(f"{name} i64 {a.parts[0]}, {b.parts[0]}"),))
    kind = Vector(each)
    return Value(kind, (ir.emit(f"{name} {kind.vector} {broadcast(ir, a, kind)}, {broadcast(ir, b, kind)}"),))


def compare(ir: Builder, name: str, a: Value, b: Value) -> Value:
    kind = _common(a, b)
    return _boolean(
        ir,
        ir.emit(f"icmp {_PREDICATES[name]} {kind.vector} {broadcast(ir, a, kind)}, {broadcast(ir, b, kind)}"),
    )


def unary(ir: Builder, name: str, value: Value) -> Value:
    negated = binary(ir, "sub", integer(-1 if name == "invert" else 0), value)
    if name != "abs":
        return binary(ir, "add", value, integer(0)) if name == "pos" else negated
    kind = Vector(Int(0, max(element_type(value).high, element_type(negated).high)))
    operand = f"{kind.vector} {broadcast(ir, value, kind)}"
    return Value(kind, (ir.call(f"llvm.abs.v{VECTOR_LENGTH}i{kind.bits}", kind.vector, operand, "i1 false"),))


def select(ir: Builder, condition: Value, a: Value, b: Value) -> Value:
    kind = _common(a, b)
    choices = f"{kind.vector} {broadcast(ir, a, kind)}, {kind.vector} {broadcast(ir, b, kind)}"
    return Value(kind, (ir.emit(f"select <{VECTOR_LENGTH} x i1> {_bits(ir, condition)}, {choices}"),))


def mask(ir: Builder, condition: Value) -> Value:
    """Return the integer whose bit i is the truth of element i."""
    kind = Int(0, (1 << VECTOR_LENGTH) - 1)
    if platform.machine().lower() not in ("aarch64", "arm64"):
        packed = ir.emit(f"bitcast <{VECTOR_LENGTH} x i1> {_bits(ir, condition)} to i{VECTOR_LENGTH}")
        return Value(kind, (ir.emit(f"zext i{VECTOR_LENGTH} {packed} to i64"),))
    # Arm has no instruction for this, and a product gathers 8 bytes' bits sooner than LLVM's sum across the vector.
    words = ir.emit(f"bitcast <{VECTOR_LENGTH} x i8> {_boolean(ir, _bits(ir, condition)).parts[0]} to <2 x i64>")
    products = (
        ir.emit(f"mul i64 {ir.emit(f'extractelement <2 x i64> {words}, i64 {half}')}, {_GATHER}") for half in (0, 1)
    )
    low, high = (ir.emit(f"lshr i64 {product}, 56") for product in products)
    return Value(kind, (ir.emit(f"or i64 {low}, {ir.emit(f'shl i64 {high}, 8')}"),))


def load(ir: Builder, elements: Value, length: Value, index: Value, count: Value, tag: str) -> Value:
    """Load the elements at a ramp, of which the first `count` must be in bounds. The arena has room for the rest.

    `elements` has the address of the first of a list's elements, and their type.
    """
    slope, each = getattr(index.type, "slope", 0), element_type(elements)
    if not slope or each.low == each.high:
        raise Unsupported("gathering elements from all over a list")
    [first], [code] = index.parts, each.formats
    last = ir.emit(f"{'add' if slope > 0 else 'sub'} i64 {first}, {ir.emit(f'sub i64 {count.parts[0]}, 1')}")
    low, high = (first, last)[::slope]
    ir.guard(ir.emit(f"icmp ult i64 {high}, {length.parts[0]}"), "an index is out of range")
    if element_type(index).low < 0:
        ir.guard(ir.emit(f"icmp sge i64 {low}, 0"), "an index is negative")
    start = first if slope > 0 else ir.emit(f"sub i64 {first}, {VECTOR_LENGTH - 1}")
    stored, result = f"<{VECTOR_LENGTH} x {storage(code)}>", Vector(each)
    address = ir.emit(f"getelementptr {storage(code)}, ptr {elements.parts[0]}, i64 {start}")
    vector = ir.emit(f"load {stored}, ptr {address}, align 1{tag}")
    if slope < 0:
        order = ", ".join(f"i32 {i}" for i in reversed(range(VECTOR_LENGTH)))
        vector = ir.emit(f"shufflevector {stored} {vector}, {stored} poison, <{VECTOR_LENGTH} x i32> <{order}>")
    if stored != result.vector:
        vector = ir.emit(f"zext {stored} {vector} to {result.vector}")
    return Value(result, (vector,))


def _common(a: Value, b: Value) -> Vector:
    left, right = element_type(a), element_type(b)
    return Vector(Int(min(left.low, right.low), max(left.high, right.high), left.classes | right.classes))


def _bits(ir: Builder, value: Value) -> str:
    kind = Vector(element_type(value))
    return ir.emit(f"icmp ne {kind.vector} {broadcast(ir, value, kind)}, zeroinitializer")


def _boolean(ir: Builder, bits: str) -> Value:
    kind = Vector(Int(0, 1, _BOOLEAN))
    return Value(kind, (ir.emit(f"zext <{VECTOR_LENGTH} x i1> {bits} to {kind.vector}"),))
