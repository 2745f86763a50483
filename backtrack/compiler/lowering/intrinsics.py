"""Rules for the functions that cannot be written in Python: a few built-in ones, and the library's own."""

import enum
import math
import sys
from collections.abc import Callable
from typing import Any, TypeVar

from backtrack.compiler.codegen.builder import PROVEN, REFUTED, Unreachable, Unsupported
from backtrack.compiler.codegen.fields import Field
from backtrack.compiler.codegen.memory import list_of
from backtrack.compiler.codegen.ssa import PendingEdges
from backtrack.compiler.lowering import arithmetic, operators
from backtrack.compiler.lowering.frames import SET_ORDER, Generator
from backtrack.compiler.lowering.scope import Scope
from backtrack.compiler.stdlib import intrinsics, original
from backtrack.compiler.types.types import (
    CHANGED,
    CODE_POINT,
    DERIVED,
    GREATEST,
    UNORDERED,
    WATCHED,
    Float,
    Int,
    List,
    Snapshot,
    Static,
    Struct,
    Text,
    Type,
    Value,
    View,
    bundle,
    integer,
    known,
    real,
    static,
    unbundle,
    within,
)

Rule = Callable[..., Value | None]
R = TypeVar("R", bound=Rule)
RULES: dict[object, Rule] = {len: operators.length}


def _rule(function: object, each_member: bool = False) -> Callable[[R], R]:
    """Register a rule. With `each_member`, its one argument is never a union."""

    def register(rule: R) -> R:
        RULES[function] = (lambda t, value: t.split(value, lambda member: rule(t, member))) if each_member else rule
        return rule

    return register


def _number(value: Value) -> Value:
    if not arithmetic.is_number(value):
        raise Unsupported(f"a {original(operators.class_of(value.type)).__name__} in place of a number")
    return value


RULES[bool] = lambda t, value=integer(False): operators.truth(t, value)  # noqa: B008
RULES[abs] = lambda t, value: operators.unary(t, "abs", value)
for _function, _rounding in ((int, "trunc"), (round, "roundeven"), (math.floor, "floor"), (math.ceil, "ceil")):
    _rule(_function, each_member=True)(lambda t, v, how=_rounding: arithmetic.as_integer(t, _number(v), how))
for _name in ("sqrt", "exp", "sin", "cos", "log2", "log10"):
    _rule(getattr(math, _name), each_member=True)(lambda t, v, name=_name: arithmetic.mathematics(t, name, _number(v)))


@_rule(float, each_member=True)
def _float(t: Scope, value: Value) -> Value:
    if (text := operators.text_of(value)) in ("inf", "-inf"):
        return real(float(text or ""))
    return Value(Float(), (arithmetic.as_real(t, _number(value)),))


@_rule(isinstance)
def _isinstance(t: Scope, value: Value, classes: Value) -> Value:
    wanted: Any = tuple(getattr(cls.type, "thing", None) for cls in unbundle(classes) or [classes])
    if not all(isinstance(cls, type) for cls in wanted):
        raise Unsupported("isinstance with anything but classes")

    def test(member: Value) -> Value:
        possible = getattr(getattr(member.type, "each", member.type), "classes", None) or [
            operators.class_of(member.type)
        ]
        answers = {issubclass(cls, wanted) or issubclass(original(cls), wanted) for cls in possible}
        if len(answers) > 1:
            raise Unsupported("isinstance on a number whose class varies")
        return integer(answers.pop())

    return t.split(value, test)


@_rule(intrinsics.code_at)
def _code_at(t: Scope, string: Value, index: Value) -> Value:
    return t.load(_substring(t, string, index, integer(1)).parts[0], CODE_POINT)


@_rule(intrinsics.substring)
def _substring(t: Scope, string: Value, start: Value, length: Value) -> Value:
    if not isinstance(string.type, Text):
        raise Unreachable
    return Value(Text(), (t.emit(f"getelementptr i32, ptr {string.parts[0]}, i64 {start.parts[0]}"), length.parts[0]))


@_rule(intrinsics.text_from)
def _text_from(t: Scope, codes: Value) -> Value:
    t.inference.widen(list_of(codes).cell, CODE_POINT)
    return t.new_text(codes)


@_rule(intrinsics.refuse)
def _refuse(t: Scope, what: Value) -> None:
    raise Unsupported(operators.text_of(what))


@_rule(intrinsics.narrow)
def _narrow(t: Scope, value: Value, work: Value) -> Value:
    return t.split(value, lambda member: t.invoke(work, [member]))


@_rule(intrinsics.assume_range)
def _between(t: Scope, value: Value, least: Value, greatest: Value) -> Value:
    kind = arithmetic.interval_of(value)
    low, high = max(kind.low, arithmetic.interval_of(least).low), min(kind.high, arithmetic.interval_of(greatest).high)
    if low > high:
        raise Unreachable
    if low == high:
        return integer(low)
    if high - low < GREATEST and (low, high) != (kind.low, kind.high):
        t.assume(value.parts[0], Int(low, high))
    return Value(Int(low, high, kind.classes), value.parts)


RULES[intrinsics.limit_of] = lambda t, value: integer(arithmetic.interval_of(value).high)
RULES[intrinsics.expect] = lambda t, name, value: t.inference.widen(t.inference.cell(name), value.type)


@_rule(intrinsics.as_expected)
def _as_expected(t: Scope, name: Value, value: Value) -> Value:
    return _with_limits(t, value, t.inference.cell(name).type)


def _with_limits(t: Scope, value: Value, kind: Type) -> Value:
    if isinstance(value.type, Struct):
        return bundle(
            [_with_limits(t, *pair) for pair in zip(unbundle(value), kind.inner)], value.type.cls, value.type.names
        )
    return _between(t, value, Value(kind), Value(kind)) if isinstance(value.type, Int) else value


@_rule(type, each_member=True)
def _type(t: Scope, value: Value) -> Value:
    if len(getattr(value.type, "classes", ())) > 1:
        raise Unsupported("the type of a number whose class varies")
    return static(original(operators.class_of(value.type)))


@_rule(intrinsics.is_known)
def _is_known(t: Scope, value: Value) -> Value:
    return integer(operators.is_tuple(value) or known(value) is not None)


RULES[intrinsics.is_number] = lambda t, value: integer(arithmetic.is_number(value))


@_rule(intrinsics.as_numpy)
def _as_numpy(t: Scope, value: Value) -> Value:
    kind, numpy = arithmetic.interval_of(value), sys.modules["numpy"]
    return Value(
        Int(kind.low, kind.high, frozenset({numpy.bool_ if kind.classes == {bool} else numpy.int64})), value.parts
    )


@_rule(intrinsics.extreme)
def _extreme(t: Scope, greatest: Value, a: Value, b: Value) -> Value:
    left, right, choose = arithmetic.interval_of(a), arithmetic.interval_of(b), max if known(greatest) else min
    kind = Int(choose(left.low, right.low), choose(left.high, right.high), left.classes | right.classes)
    return Value(kind, (t.call(f"llvm.s{choose.__name__}.i64", "i64", f"i64 {a.parts[0]}", f"i64 {b.parts[0]}"),))


def _count_bits(t: Scope, intrinsic: str, value: Value, *flags: str) -> Value:
    most = max(arithmetic.interval_of(value).high, 1).bit_length()
    return Value(Int(0, most), (t.call(f"llvm.{intrinsic}.i64", "i64", f"i64 {value.parts[0]}", *flags),))


@_rule(intrinsics.ones)
def _ones(t: Scope, value: Value) -> Value:
    return _count_bits(t, "ctpop", value)


@_rule(intrinsics.width)
def _width(t: Scope, value: Value) -> Value:
    zeros = _count_bits(t, "ctlz", value, "i1 false")
    return Value(zeros.type, (t.emit(f"sub nuw nsw i64 64, {zeros.parts[0]}"),))


@_rule(intrinsics.lowest)
def _lowest(t: Scope, value: Value) -> Value:
    zeros = _count_bits(t, "cttz", value, "i1 true")
    return Value(Int(0, arithmetic.interval_of(zeros).high - 1), zeros.parts)


@_rule(intrinsics.blank)
def _blank(t: Scope, like: Value, size: Value) -> Value:
    cls = like.type.thing if isinstance(like.type, Static) else operators.class_of(like.type)
    kind = t.inference.list(t.site, tuple if issubclass(cls, tuple) else cls)
    if isinstance(like.type, List) and like.type.cell.fixed:
        kind.cell.type, kind.cell.fixed = like.type.cell.type, True
    return t.blank(kind, size)


@_rule(bytearray)
def _bytearray(t: Scope, size: Value) -> Value:
    kind = t.inference.list(t.site, bytearray)
    kind.cell.type, kind.cell.fixed = Int(0, 255), True
    zeros = t.blank(kind, _number(size))
    t.call("llvm.memset.p0.i64", "void", f"ptr {t.elements(zeros)}", "i8 0", f"i64 {size.parts[0]}", "i1 false")
    return zeros


RULES[intrinsics.initialize] = lambda t, fresh, index, value: t.initialize(fresh, index, value)
RULES[intrinsics.resize] = lambda t, sequence, size: t.resize(sequence, size)
RULES[intrinsics.may_change_state] = lambda t: integer(t.may_change_state())
RULES[intrinsics.spent] = lambda t: t.spent()
RULES[intrinsics.is_unsigned] = lambda t, value: integer(operators.class_of(value.type).__name__.startswith("uint"))
RULES[intrinsics.release_scratch] = lambda t: t.reset("scratch")


@_rule(intrinsics.any_order)
def _any_order(t: Scope) -> None:
    t.frame.indifferent = t.frame


@_rule(intrinsics.require_any_order)
def _require_any_order(t: Scope, members: Value) -> None:
    if not t.frame.indifferent:
        raise Unsupported(SET_ORDER)
    if t.reads is not None and not t.frame.indifferent.callback and CHANGED in list_of(members).flags:
        raise Unsupported("a generator over a set that changes (return a list)")
    t.frame.indifferent.unordered = True


@_rule(intrinsics.depends_on_order)
def _depends_on_order(t: Scope) -> None:
    if t.frame.unordered:
        raise Unsupported(SET_ORDER)


@_rule(intrinsics.view)
def _view(t: Scope, values: Value, length: Value) -> Value:
    return Value(View(list_of(values), arithmetic.interval_of(length).high), (values.parts[0], length.parts[0]))


@_rule(intrinsics.each_result)
def _each_result(t: Scope, callback: Value, x: Value, consumer: Value, *arguments: Value) -> None:
    def consume(result: Value) -> None:
        t.split(result, lambda member: t.invoke(consumer, [member, *arguments]))

    t.invoke(callback, [x], consumer=consume)


@_rule(intrinsics.set_flag)
def _learn(t: Scope, fact: Value) -> None:
    t.inference.note(t.inference.flags, str(operators.text_of(fact)))


@_rule(intrinsics.has_flag)
def _learnt(t: Scope, fact: Value) -> Value:
    return integer(operators.text_of(fact) in t.inference.flags)


def _changing(t: Scope) -> list[Field]:
    return [field for field in t.environment.fields if field.assigned and field.mark is not None]


@_rule(intrinsics.scalars)
def _scalars(t: Scope) -> Value:
    return bundle([t.fetch(field) for field in _changing(t)], Snapshot)


@_rule(intrinsics.restore)
def _restore(t: Scope, saved: Value) -> None:
    for field, value in zip(_changing(t), unbundle(saved)) if len(_changing(t)) == len(saved.type.inner) else ():
        t.set(field, value)


@_rule(intrinsics.top)
def _top(t: Scope, region: Value) -> Value:
    return Value(Int(0, GREATEST), (t.emit(f"ptrtoint ptr {t.top(str(operators.text_of(region)))} to i64"),))


@_rule(intrinsics.undo)
def _undo(t: Scope, mark: Value) -> None:
    t.undo(t.emit(f"inttoptr i64 {mark.parts[0]} to ptr"))


@_rule(intrinsics.attempt)
def _attempt(t: Scope, work: Value, *arguments: Value) -> Value:
    done: PendingEdges = []
    bail: PendingEdges = []
    site, t.bail = t.site, bail
    t.reach(done, lambda: t.invoke(work, arguments))
    t.site, t.bail = (site, "bail"), None
    t.reach(done, lambda: (t.merge(bail), integer(False))[1])
    t.site = site
    return t.merge(done)


RULES[intrinsics.sieve_at_once] = lambda t, holds, x, first, size: t.sieve(holds, x, first, size)
RULES[intrinsics.never] = lambda t: t.boolean("false")
RULES[intrinsics.met_a_set] = lambda t: integer(t.frame.unordered)
RULES[intrinsics.in_no_order] = lambda t, items: t.inference.note(list_of(items).flags, UNORDERED)
RULES[intrinsics.derived] = lambda t, items: t.inference.note(list_of(items).flags, DERIVED)
RULES[intrinsics.refute] = lambda t: t.call(REFUTED, "void") and None
RULES[intrinsics.is_proven] = lambda t: t.boolean(t.emit(f"load i1, ptr {PROVEN}"))


@_rule(intrinsics.is_lazy)
def _is_lazy(t: Scope, items: Value) -> Value:
    if isinstance(generator := getattr(items.type, "thing", None), Generator):
        return integer(not generator.eager)
    sized = isinstance(items.type, List | View | Text) or operators.is_tuple(items)
    return integer(not (sized or operators.method(items, "__len__")))


@_rule(intrinsics.tracking_reads)
def _tracking_reads(t: Scope, work: Value, *arguments: Value) -> Value:
    t.reads, t.outer_loops = [], t.loops
    try:
        return t.invoke(work, arguments)
    finally:
        t.reads, t.watching = None, False


@_rule(intrinsics.watch_reads)
def _watch_reads(t: Scope) -> None:
    t.watching, again = True, set(t.loops) - set(t.outer_loops)
    for loops, flags in t.reads or ():
        if again.intersection(loops):
            t.note_read(flags)


@_rule(intrinsics.checksum)
def _checksum(t: Scope) -> Value:
    words = [t.checksum.value()]
    for field in _changing(t):
        if t.watches_all or WATCHED in field.flags:
            t.inference.note(t.inference.flags, "watches")
            value = t.fetch(field)
            words += map(t.checksum.word, value.type.registers, value.parts)
    return Value(Int(), (t.checksum.combined(words),))


@_rule(intrinsics.require_readable)
def _require_readable(t: Scope, value: Value, source: Value) -> None:
    if not all(map(_is_readable, within(value.type))):
        what = "a list, a set, an object or a number of varying class"
        raise Unsupported(f"{what}, as a value from {operators.text_of(source)},")


def _is_readable(kind: Type) -> bool:
    """Tell whether Python can be given back a value that is as good as its own."""
    if isinstance(kind, Int):
        return len(kind.classes) == 1
    if isinstance(kind, Struct):
        return issubclass(kind.cls, tuple | enum.Enum)
    return not isinstance(kind, List) or kind.cls is tuple
