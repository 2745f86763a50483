"""Python's arithmetic on machine numbers. Wherever the two would differ, the code doubts."""

import itertools
import math
import operator
from collections.abc import Callable
from typing import Any

from backtrack.compiler.codegen.builder import Unreachable, Unsupported
from backtrack.compiler.codegen.ssa import Flow
from backtrack.compiler.types.types import (
    GREATEST,
    LEAST,
    Float,
    Int,
    Lanes,
    Value,
    integer,
    is_boolean,
    known,
    numpy_limits,
)

EXACT = 1 << 53
"""Up to here every integer is a float."""

PREDICATES = {"lt": "slt", "le": "sle", "gt": "sgt", "ge": "sge", "eq": "eq", "ne": "ne"}
_PLAIN = frozenset({int, bool})


def is_number(value: Value) -> bool:
    return isinstance(value.type, Int | Float)


def interval_of(value: Value) -> Int:
    """Return the type of a value that Python requires to be an integer."""
    if isinstance(value.type, Lanes):
        raise Unsupported("a vector in place of one integer")
    if not isinstance(value.type, Int):
        raise Unreachable
    return value.type


def check_range(flow: Flow, value: Value, low: int, high: int = GREATEST) -> Value:
    """Doubt unless an integer lies from `low` to `high`."""
    kind = interval_of(value)
    if kind.high < low or kind.low > high:
        raise Unreachable
    if kind.low < low and flow.checked:
        flow.guard(flow.emit(f"icmp sge i64 {value.parts[0]}, {low}"))
    if kind.high > high and flow.checked:
        flow.guard(flow.emit(f"icmp sle i64 {value.parts[0]}, {high}"))
    return Value(Int(max(kind.low, low), min(kind.high, high), kind.classes), value.parts)


def binary(flow: Flow, name: str, a: Value, b: Value) -> Value:
    """Apply the operator that the `operator` module calls `name` to two numbers."""
    if name == "truediv" or not (isinstance(a.type, Int) and isinstance(b.type, Int)):
        return _real(flow, name, a, b)
    classes = a.type.classes | b.type.classes
    if name not in _RULES:
        raise Unreachable
    result = _RULES[name](flow, name, a, b)
    kind = interval_of(result)
    booleans = [any(map(is_boolean, side.classes)) for side in (a.type, b.type)]
    logical = name in ("and", "or", "xor") and all(booleans)
    if all(booleans) and not logical and any(is_boolean(cls) for cls in classes - _PLAIN):
        raise Unsupported("arithmetic on numpy booleans")
    if not logical:
        classes = frozenset(cls for cls in classes if not is_boolean(cls)) or frozenset({int})
    if classes - _PLAIN:  # numpy wraps around at the limits of its type, and refuses operands beyond them
        for cls in sorted(classes - _PLAIN, key=str):
            *_, result = (check_range(flow, value, *numpy_limits(cls)) for value in (a, b, result))
        kind = interval_of(result)
    return Value(Int(kind.low, kind.high, classes), (str(kind.low),) if kind.low == kind.high else result.parts)


def compare(flow: Flow, name: str, a: Value, b: Value) -> Value:
    cls = _boolean_class(a, b)
    if isinstance(a.type, Int) and isinstance(b.type, Int):
        sure = settled(name, a.type, b.type)
        if sure is not None:
            return Value(Int(sure, sure, frozenset({cls})), (str(sure),))
        return flow.boolean(flow.emit(f"icmp {PREDICATES[name]} i64 {a.parts[0]}, {b.parts[0]}"), cls)
    left, right = (as_real(flow, value, exact=True) for value in (a, b))
    return flow.boolean(flow.emit(f"fcmp {'une' if name == 'ne' else 'o' + name} double {left}, {right}"), cls)


def settled(name: str, a: Int, b: Int) -> int | None:
    """Return the outcome of a comparison, if the limits alone decide it."""
    if name in ("eq", "ne") and a.low <= b.high and b.low <= a.high and not a.low == a.high == b.low == b.high:
        return None
    outcomes = {getattr(operator, name)(i, j) for i in (a.low, a.high) for j in (b.low, b.high)}
    return int(outcomes.pop()) if len(outcomes) == 1 else None


def unary(flow: Flow, name: str, value: Value) -> Value:
    """Apply `neg`, `pos`, `invert` or `abs` to a number."""
    kind = value.type
    if isinstance(kind, Int):
        if any(is_boolean(cls) for cls in kind.classes - _PLAIN):
            raise Unsupported("arithmetic on numpy booleans")
        if name == "pos" or (name == "abs" and kind.low >= 0):
            return binary(flow, "add", value, integer(0))
        if name == "invert":
            return binary(flow, "sub", integer(-1), value)
        negated = binary(flow, "sub", integer(0), value)
        if name == "neg":
            return negated
        size = Int(0, min(max(-kind.low, kind.high), GREATEST), interval_of(negated).classes)
        return Value(size, (flow.call("llvm.abs.i64", "i64", f"i64 {value.parts[0]}", "i1 false"),))
    if name == "invert":
        raise Unreachable
    if name == "abs":
        return Value(kind, (flow.call("llvm.fabs.f64", "double", f"double {value.parts[0]}"),))
    return value if name == "pos" else Value(kind, (flow.emit(f"fneg double {value.parts[0]}"),))


def as_real(flow: Flow, value: Value, exact: bool = False) -> str:
    if isinstance(value.type, Float):
        return value.parts[0]
    value = check_range(flow, value, -EXACT, EXACT) if exact else check_range(flow, value, LEAST)
    return flow.emit(f"sitofp i64 {value.parts[0]} to double")


def as_integer(flow: Flow, value: Value, rounding: str = "trunc") -> Value:
    """Return a number as a plain `int`, rounded by one of LLVM's rules."""
    if isinstance(value.type, Int):
        return Value(Int(value.type.low, value.type.high), value.parts)
    whole = flow.call(f"llvm.{rounding}.f64", "double", f"double {as_real(flow, value)}")
    size = flow.call("llvm.fabs.f64", "double", f"double {whole}")
    flow.guard(flow.emit(f"fcmp olt double {size}, {1 << 62}.0"))
    return Value(Int(-1 << 62, 1 << 62), (flow.emit(f"fptosi double {whole} to i64"),))


def mathematics(flow: Flow, function: str, *arguments: Value) -> Value:
    """Call the function of the C library that Python calls. Python raises where it gives no finite result."""
    reals = (f"double {as_real(flow, value)}" for value in arguments)
    if function == "sqrt":
        result = flow.call("llvm.sqrt.f64", "double", *reals)
    else:
        result = flow.call(function, "double", *reals, promises="nobuiltin nounwind willreturn memory(none)")
    size = flow.call("llvm.fabs.f64", "double", f"double {result}")
    flow.guard(flow.emit(f"fcmp olt double {size}, 0x7FF0000000000000"))
    return Value(Float(), (result,))


def result_interval(name: str, a: Int, b: Int) -> tuple[int, int]:
    """Return limits of the result of an integer operator, which may pass 64 bits."""
    if name in ("and", "or", "xor"):
        if a.low == a.high and b.low == b.high:
            exact = getattr(operator, f"__{name}__")(a.low, b.low)
            return exact, exact
        if name == "and" and (a.low >= 0 or b.low >= 0):
            return 0, min(side.high for side in (a, b) if side.low >= 0)
        size = 1 << max(max(side.high, ~side.low, 0) for side in (a, b)).bit_length()
        return 0 if a.low >= 0 and b.low >= 0 else -size, size - 1
    if name == "mod" and not (a.low == a.high and b.low == b.high != 0):
        highest = min(a.high, b.high - 1) if a.low >= 0 and b.low >= 0 else b.high - 1
        return min(b.low + 1, 0), max(highest, 0)
    rights = {b.low, b.high}
    if name in ("floordiv", "mod"):
        rights = {n for n in (*rights, -1, 1) if n and b.low <= n <= b.high}
    if name in ("lshift", "rshift"):
        rights = {min(max(n, 0), 64) for n in rights}
    corners = list(itertools.starmap(getattr(operator, name), itertools.product((a.low, a.high), rights)))
    return min(corners, default=0), max(corners, default=0)


def _result(name: str, a: Value, b: Value, operand: Callable[[bool], str]) -> Value:
    """Return the result of an operator. `operand` computes it, told whether it is sure to fit."""
    low, high = result_interval(name, interval_of(a), interval_of(b))
    if low > GREATEST or high < LEAST:
        raise Unreachable
    if low == high:
        return integer(low)
    return Value(Int(max(low, LEAST), min(high, GREATEST)), (operand(low >= LEAST and high <= GREATEST),))


def _ring(flow: Flow, name: str, a: Value, b: Value) -> Value:
    def operand(fits: bool) -> str:
        if fits or not flow.checked:
            return flow.emit(f"{name} nsw i64 {a.parts[0]}, {b.parts[0]}")
        pair = flow.call(f"llvm.s{name}.with.overflow.i64", "{i64, i1}", f"i64 {a.parts[0]}", f"i64 {b.parts[0]}")
        flow.guard(flow.emit(f"xor i1 {flow.emit(f'extractvalue {{i64, i1}} {pair}, 1')}, true"))
        return flow.emit(f"extractvalue {{i64, i1}} {pair}, 0")

    return _result(name, a, b, operand)


def _bitwise(flow: Flow, name: str, a: Value, b: Value) -> Value:
    return _result(name, a, b, lambda fits: flow.emit(f"{name} i64 {a.parts[0]}, {b.parts[0]}"))


def _left_shift(flow: Flow, name: str, a: Value, b: Value) -> Value:
    b = check_range(flow, b, 0, 62)

    def operand(fits: bool) -> str:
        shifted = flow.emit(f"shl i64 {a.parts[0]}, {b.parts[0]}")
        if not fits and flow.checked:
            flow.guard(flow.emit(f"icmp eq i64 {flow.emit(f'ashr i64 {shifted}, {b.parts[0]}')}, {a.parts[0]}"))
        return shifted

    return _result(name, a, b, operand)


def _right_shift(flow: Flow, name: str, a: Value, b: Value) -> Value:
    b = check_range(flow, b, 0)
    places = (
        b.parts[0] if interval_of(b).high < 64 else flow.call("llvm.umin.i64", "i64", f"i64 {b.parts[0]}", "i64 63")
    )
    shift = "lshr" if interval_of(a).low >= 0 else "ashr"
    return _result(name, a, b, lambda fits: flow.emit(f"{shift} i64 {a.parts[0]}, {places}"))


def _division(flow: Flow, name: str, a: Value, b: Value) -> Value:
    divisor, (left,), (right,) = known(b), a.parts, b.parts
    if divisor == 0:
        raise Unreachable
    if divisor and divisor.bit_count() == 1 and divisor > 0:
        if name == "mod":
            return _bitwise(flow, "and", a, integer(divisor - 1))
        return _right_shift(flow, "rshift", a, integer(int(math.log2(divisor))))
    if interval_of(b).low <= 0 <= interval_of(b).high:
        flow.guard(flow.bit(b))
    if interval_of(b).low < 0:
        a = check_range(flow, a, LEAST + 1)

    def operand(fits: bool) -> str:
        if interval_of(a).low >= 0 and interval_of(b).low >= 0:
            return flow.emit(f"{'urem' if name == 'mod' else 'udiv'} i64 {left}, {right}")
        # The machine rounds towards zero, and Python downwards.
        remainder = flow.emit(f"srem i64 {left}, {right}")
        opposite = flow.emit(f"icmp slt i64 {flow.emit(f'xor i64 {remainder}, {right}')}, 0")
        inexact = flow.emit(f"and i1 {opposite}, {flow.emit(f'icmp ne i64 {remainder}, 0')}")
        result, change = (remainder, right) if name == "mod" else (flow.emit(f"sdiv i64 {left}, {right}"), "-1")
        return flow.emit(f"add i64 {result}, {flow.emit(f'select i1 {inexact}, i64 {change}, i64 0')}")

    return _result(name, a, b, operand)


def _real(flow: Flow, name: str, a: Value, b: Value) -> Value:
    kind = Float(_real_class(a, b))
    if name == "pow":
        return Value(kind, mathematics(flow, "pow", a, b).parts)
    if name in ("floordiv", "mod"):
        raise Unsupported("// or % on floats")
    if name not in ("add", "sub", "mul", "truediv"):
        raise Unreachable
    exact = isinstance(a.type, Int) and isinstance(b.type, Int)  # Python divides integers before it rounds
    left, right = as_real(flow, a, exact), as_real(flow, b, exact)
    if name == "truediv":
        flow.guard(flow.emit(f"fcmp une double {right}, 0.0"))
    return Value(kind, (flow.emit(f"f{name.removeprefix('true')} double {left}, {right}"),))


def _numpy(*values: Value) -> Any:
    """Return the numpy module if any of the numbers may be one of its own."""
    classes = [cls for value in values for cls in getattr(value.type, "classes", None) or [getattr(value.type, "cls")]]  # noqa: B009
    return __import__("numpy") if any(cls.__module__ == "numpy" for cls in classes) else None


def _boolean_class(*values: Value) -> type:
    return numpy.bool_ if (numpy := _numpy(*values)) else bool


def _real_class(*values: Value) -> type:
    return numpy.float64 if (numpy := _numpy(*values)) else float


_RULES: dict[str, Callable[[Flow, str, Value, Value], Value]] = {
    **dict.fromkeys(("add", "sub", "mul"), _ring),
    **dict.fromkeys(("and", "or", "xor"), _bitwise),
    **dict.fromkeys(("floordiv", "mod"), _division),
    "lshift": _left_shift,
    "rshift": _right_shift,
}
