"""`for`: each kind of iterable emits its own loop around the code of a consumer."""

from collections.abc import Callable

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.codegen.ssa import PendingEdges
from backtrack.compiler.lowering import arithmetic, operators
from backtrack.compiler.lowering.frames import SOURCE, Consumer, Generator, Variable, local_names
from backtrack.compiler.lowering.scope import Scope
from backtrack.compiler.stdlib import builtins, tables
from backtrack.compiler.stdlib.sequences import Range
from backtrack.compiler.types.types import GREATEST, Int, List, Static, Struct, Value, View, integer, unbundle, within

MOST_COPIES = 8
SHORT_LOOP = 32
"""The turns of a loop that can have no more than these are not charged to the slice."""
LONGEST_LOOP = 1 << 24
"""After so many turns of a plugin's loop the code doubts: only in Python can Ctrl-C end a hook that never returns."""


_RELAYS = (builtins.chain, builtins.filter_, tables.FrozenSet.__iter__)
"""Like a comprehension, these treat each item alike, whatever came before it."""


def iterate(t: Scope, source: Value, consumer: Consumer, changing: frozenset[Variable]) -> None:
    """Run the consumer, which may assign the variables `changing`, on each item."""
    t.split(source, lambda member: _iterate(t, member, consumer, changing))


def counter(t: Scope, high: int = GREATEST) -> Callable[[], Value]:
    """Return a function that, in a loop which starts here, gives the number of the turn: 0, 1, ... `high`."""
    place = t.variable("i64")
    t.do(f"store i64 0, ptr {place}")

    def count() -> Value:
        turn = t.emit(f"load i64, ptr {place}")
        t.do(f"store i64 {t.emit(f'add nuw nsw i64 {turn}, 1')}, ptr {place}")
        return Value(Int(0, high), (turn,))

    return count


def _iterate(t: Scope, source: Value, consumer: Consumer, changing: frozenset[Variable]) -> None:
    match source.type:
        case Static(thing=Generator() as generator):
            _generate(t, generator, consumer, changing)
        case List() | View():
            _count(t, lambda: t.length(source), lambda index: consumer(t.element(source, index)), changing)
        case Struct(cls=cls) if cls is Range:
            size = arithmetic.interval_of(length := operators.length(t, source))
            if size.high > LONGEST_LOOP and t.callback:
                limit = t.call("llvm.umin.i64", "i64", f"i64 {length.parts[0]}", f"i64 {LONGEST_LOOP}")
                turns = Value(Int(0, LONGEST_LOOP), (limit,))
            else:
                turns = length
            _count(t, lambda: turns, lambda index: consumer(t.run(Range.at, source, index)), changing)
            if turns is not length:
                t.guard(t.emit(f"icmp ule i64 {length.parts[0]}, {LONGEST_LOOP}"))
        case Struct() if operators.is_tuple(source):
            _unroll(t, source, consumer, changing)
        case _:
            iterate(t, operators.special(t, "iter", source), consumer, changing)


def _unroll(t: Scope, items: Value, consumer: Consumer, changing: frozenset[Variable]) -> None:
    """Repeat the consumer for each item of a tuple, or if that is too much code and the items allow it, loop."""
    site, copies, size = t.site, t.copies, len(items.type.inner)
    if copies * size > MOST_COPIES and size > 1 and all(isinstance(kind, Int | Struct) for kind in within(items.type)):
        _count(t, lambda: integer(size), lambda index: consumer(operators.item(t, items, index)), changing)
        return
    t.copies *= size
    try:
        for position, item in enumerate(unbundle(items)):
            t.site = site, position
            consumer(item)
    finally:
        t.copies = copies


def _count(t: Scope, size: Callable[[], Value], consumer: Consumer, changing: frozenset[Variable]) -> None:
    """Run the consumer on 0, 1, ... while that is less than the size, which may change meanwhile."""
    count = counter(t)

    def turn(out: PendingEdges) -> None:
        index, end = count(), size()
        t.branch_if(arithmetic.compare(t, "lt", index, end), out)
        if arithmetic.interval_of(end).high > SHORT_LOOP:
            t.spend()
        consumer(Value(Int(0, arithmetic.interval_of(end).high - 1), index.parts))

    t.loop(changing, turn)


def _generate(t: Scope, generator: Generator, consumer: Consumer, changing: frozenset[Variable]) -> None:
    if generator.used or not set(t.loops) <= set(generator.loops):
        raise Unsupported("a generator or iterator that is used more than once")
    generator.used = True
    frame = generator.frame
    frame.on_yield, frame.lent = consumer, changing
    if SOURCE in local_names(frame.tree) or frame.function in _RELAYS:
        frame.indifferent = t.frame.indifferent
    t.variables.update(generator.arguments)
    t.enter(frame)
