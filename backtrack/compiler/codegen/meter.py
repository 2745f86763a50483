"""Counts the turns of the callbacks' loops, so that the kernel can end a slice, and Python a callback that runs long.

Short loops are not counted, and an innermost loop does not poll: it is left as LLVM would have it.
"""

import contextlib
from collections.abc import Iterator

from backtrack.compiler.codegen.builder import Builder
from backtrack.compiler.codegen.regions import POLL
from backtrack.compiler.types.types import GREATEST, Int, Value

SHORT_LOOP = 64
SHORT_NEST = 1 << 16
"""The most turns that short loops inside each other may take without being counted."""
POLL_INTERVAL = 1 << 18
LONGEST_RANGE = 1 << 24
LONG_RANGE = "a range has more than 16 million numbers"
"""The reason for a bailout, and the flag under which loops over such ranges compile. They cost all others a little."""


class Meter:
    def __init__(self, ir: Builder) -> None:
        self._ir = ir
        self._turns = ir.variable("i64")
        ir.do(f"store i64 0, ptr {self._turns}")
        self._uncounted = 0  # the most turns of the loops so far in the present loop's body
        self._unpolled = False  # whether one of them is counted and does not poll
        self.polls = False

    @contextlib.contextmanager
    def turn(self, most: int | None) -> Iterator[None]:
        """Translate the body of a loop that takes at `most` so many turns, or if that is None, perhaps never ends."""
        block, uncounted, unpolled = self._ir.block, self._uncounted, self._unpolled
        self._uncounted, self._unpolled = 0, False
        try:
            yield
        finally:
            each = 1 + self._uncounted
            short = most is not None and most <= SHORT_LOOP and most * each <= SHORT_NEST
            polls = not short and (most is None or self._unpolled or each > SHORT_LOOP + 1)
            if not short:
                with self._ir.at(block):
                    self._count(1 + self._uncounted // 256, polls)  # short loops seldom take all their turns
            self._uncounted = uncounted + (most or 0) * each * short
            self._unpolled = unpolled or (self._unpolled if short else not polls)

    def spent(self) -> Value:
        """Return the turns since the last call."""
        turns = self._ir.emit(f"load i64, ptr {self._turns}")
        self._ir.do(f"store i64 0, ptr {self._turns}")
        return Value(Int(0, GREATEST), (turns,))

    def _count(self, turns: int, polls: bool) -> None:
        ir = self._ir
        total = ir.emit(f"add i64 {ir.emit(f'load i64, ptr {self._turns}')}, {turns}")
        ir.do(f"store i64 {total}, ptr {self._turns}")
        if polls:
            self.polls = True
            with ir.unless(ir.emit(f"icmp ult i64 {total}, {2 * POLL_INTERVAL}")):
                ir.do(f"store i64 {POLL_INTERVAL}, ptr {self._turns}")  # which is still enough to end a slice soon
                poll = ir.emit(f"load ptr, ptr {ir.offset('%root', POLL)}")
                going = ir.emit(f"call i64 {poll}() cold nounwind memory(inaccessiblemem: readwrite)")
                ir.guard(ir.emit(f"icmp ne i64 {going}, 0"), "the run is interrupted", final=True)
