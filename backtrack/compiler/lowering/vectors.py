"""Arithmetic on one integer for each of `LANES` candidates, in lanes as narrow as the limits allow."""

import platform

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.codegen.memory import Memory, storage
from backtrack.compiler.lowering import arithmetic
from backtrack.compiler.types.types import LANES, Int, Lanes, List, Value, integer

_GATHER = 0x0102040810204080
_BOOLEAN = frozenset({bool})


def is_vector(*values: Value) -> bool:
    return any(isinstance(value.type, Lanes) for value in values)


def limits(value: Value) -> Int:
    kind = value.type.each if isinstance(value.type, Lanes) else value.type
    if not isinstance(kind, Int) or not kind.classes <= {int, bool}:
        raise Unsupported("a vector of anything but plain integers")
    return kind


def binary(m: Memory, name: str, a: Value, b: Value) -> Value:
    if name not in ("add", "sub", "mul", "and", "or", "xor"):
        raise Unsupported(f"{name} on vectors")
    logical = name in ("and", "or", "xor") and limits(a).classes == limits(b).classes == _BOOLEAN
    each = Int(*arithmetic.result_interval(name, limits(a), limits(b)), _BOOLEAN if logical else frozenset({int}))
    slopes = [getattr(value.type, "slope", None) for value in (a, b)]
    if name in ("add", "sub") and None in slopes and 0 not in slopes:  # a ramp stays one, and so can index a list
        kind = Lanes(each, slopes[0] or slopes[1] * (1 if name == "add" else -1))  # type: ignore[operator]
        return Value(kind, (m.emit(f"{name} i64 {a.parts[0]}, {b.parts[0]}"),))
    kind = Lanes(each)
    return Value(kind, (m.emit(f"{name} {kind.vector} {m.spread(a, kind)}, {m.spread(b, kind)}"),))


def compare(m: Memory, name: str, a: Value, b: Value) -> Value:
    kind = _common(a, b)
    return _boolean(
        m, m.emit(f"icmp {arithmetic.PREDICATES[name]} {kind.vector} {m.spread(a, kind)}, {m.spread(b, kind)}")
    )


def unary(m: Memory, name: str, value: Value) -> Value:
    negated = binary(m, "sub", integer(-1 if name == "invert" else 0), value)
    if name != "abs":
        return binary(m, "add", value, integer(0)) if name == "pos" else negated
    kind = Lanes(Int(0, max(limits(value).high, limits(negated).high)))
    operand = f"{kind.vector} {m.spread(value, kind)}"
    return Value(kind, (m.call(f"llvm.abs.v{LANES}i{kind.bits}", kind.vector, operand, "i1 false"),))


def select(m: Memory, condition: Value, a: Value, b: Value) -> Value:
    kind = _common(a, b)
    choices = f"{kind.vector} {m.spread(a, kind)}, {kind.vector} {m.spread(b, kind)}"
    return Value(kind, (m.emit(f"select <{LANES} x i1> {_bits(m, condition)}, {choices}"),))


def mask(m: Memory, condition: Value) -> Value:
    """Return the integer whose bit i is the truth of lane i."""
    kind = Int(0, (1 << LANES) - 1)
    if platform.machine().lower() not in ("aarch64", "arm64"):
        packed = m.emit(f"bitcast <{LANES} x i1> {_bits(m, condition)} to i{LANES}")
        return Value(kind, (m.emit(f"zext i{LANES} {packed} to i64"),))
    # Arm has no instruction for this, and a product gathers 8 bytes' bits sooner than LLVM's sum across lanes.
    words = m.emit(f"bitcast <{LANES} x i8> {_boolean(m, _bits(m, condition)).parts[0]} to <2 x i64>")
    products = (
        m.emit(f"mul i64 {m.emit(f'extractelement <2 x i64> {words}, i64 {half}')}, {_GATHER}") for half in (0, 1)
    )
    low, high = (m.emit(f"lshr i64 {product}, 56") for product in products)
    return Value(kind, (m.emit(f"or i64 {low}, {m.emit(f'shl i64 {high}, 8')}"),))


def load(m: Memory, sequence: Value, index: Value, count: Value) -> Value:
    """Load the elements at a ramp, of which the first `count` must be in bounds. The image has room for the rest."""
    slope, kind = getattr(index.type, "slope", 0), sequence.type
    if not slope or not isinstance(kind, List):
        raise Unsupported("gathering elements from all over a list")
    each = limits(Value(kind.cell.type))
    if each.low == each.high:
        raise Unsupported("a vector of elements that take no room")
    [first], [length], [code] = index.parts, m.length(sequence).parts, each.formats
    last = m.emit(f"{'add' if slope > 0 else 'sub'} i64 {first}, {m.emit(f'sub i64 {count.parts[0]}, 1')}")
    low, high = (first, last)[::slope]
    m.guard(m.emit(f"icmp ult i64 {high}, {length}"))
    if limits(index).low < 0:
        m.guard(m.emit(f"icmp sge i64 {low}, 0"))
    start = first if slope > 0 else m.emit(f"sub i64 {first}, {LANES - 1}")
    stored, result = f"<{LANES} x {storage(code)}>", Lanes(each)
    vector = m.emit(f"load {stored}, ptr {m.address(sequence, Value(Int(), (start,)))}, align 1{m.tag(kind.root)}")
    if slope < 0:
        order = ", ".join(f"i32 {lane}" for lane in reversed(range(LANES)))
        vector = m.emit(f"shufflevector {stored} {vector}, {stored} poison, <{LANES} x i32> <{order}>")
    if stored != result.vector:
        vector = m.emit(f"zext {stored} {vector} to {result.vector}")
    return Value(result, (vector,))


def _common(a: Value, b: Value) -> Lanes:
    left, right = limits(a), limits(b)
    return Lanes(Int(min(left.low, right.low), max(left.high, right.high), left.classes | right.classes))


def _bits(m: Memory, value: Value) -> str:
    kind = Lanes(limits(value))
    return m.emit(f"icmp ne {kind.vector} {m.spread(value, kind)}, zeroinitializer")


def _boolean(m: Memory, bits: str) -> Value:
    kind = Lanes(Int(0, 1, _BOOLEAN))
    return Value(kind, (m.emit(f"zext <{LANES} x i1> {bits} to {kind.vector}"),))
