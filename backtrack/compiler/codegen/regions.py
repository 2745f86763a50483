"""The three regions that compiled code allocates from, each by moving a pointer.

There is no counting of references. A list that outlives its callback goes on the heap, which is rebuilt when it fills
up; any other goes in scratch space, which the kernel clears. Under the flag "trail", each word of the state that is
overwritten goes on a trail, from which it can be put back.
"""

from backtrack.compiler.codegen.ssa import Flow, PendingEdges

REGIONS = ("heap", "scratch", "trail")
CHECKSUM, POLL, FIELDS = range(16 * len(REGIONS), 16 * len(REGIONS) + 24, 8)
"""The root record has the first free address and the end of each region, and then these."""

FULL = {region: f"the {region} region is full" for region in REGIONS}
"""The reasons after which a run with more room would get further."""


class Regions:
    def __init__(self, flow: Flow) -> None:
        self._flow, self._ir = flow, flow.ir
        self._tops = {region: flow.ir.variable("ptr") for region in REGIONS}
        for region in REGIONS:
            self.reset(region)

    def top(self, region: str) -> str:
        return self._ir.emit(f"load ptr, ptr {self._tops[region]}")

    def reset(self, region: str) -> None:
        """Free what this run has allocated."""
        self._move(region, self._ir.emit(f"load ptr, ptr {self._bound(region)}"))

    def save(self, region: str) -> None:
        """Keep it for the next run."""
        self._ir.do(f"store ptr {self.top(region)}, ptr {self._bound(region)}")

    def allocate(self, region: str, size: object) -> str:
        ir, start = self._ir, self.top(region)
        end = ir.offset(start, ir.emit(f"and i64 {ir.emit(f'add i64 {size}, 7')}, -8"))
        limit = ir.emit(f"load ptr, ptr {self._bound(region, end=True)}")
        ir.guard(ir.emit(f"icmp ule ptr {end}, {limit}"), FULL[region])
        self._move(region, end)
        return start

    def remember(self, place: str) -> None:
        """Put on the trail the whole word around a place, so that all entries are alike."""
        ir = self._ir
        word = ir.call("llvm.ptrmask.p0.i64", "ptr", f"ptr {place}", "i64 -8")
        entry = self.allocate("trail", 16)
        ir.do(f"store ptr {word}, ptr {entry}{ir.tag('trail')}")
        ir.do(f"store i64 {ir.emit(f'load i64, ptr {word}')}, ptr {ir.offset(entry, 8)}{ir.tag('trail')}")

    def undo(self, earlier: str) -> None:
        """Put back the words that went on the trail since its top was `earlier`."""
        ir = self._ir

        def turn(out: PendingEdges) -> None:
            top = self.top("trail")
            self._flow.branch_if(ir.boolean(ir.emit(f"icmp ugt ptr {top}, {earlier}")), out)
            entry = ir.offset(top, -16)
            word = ir.emit(f"load i64, ptr {ir.offset(entry, 8)}")
            ir.do(f"store i64 {word}, ptr {ir.emit(f'load ptr, ptr {entry}')}")
            self._move("trail", entry)

        self._flow.loop((), turn)

    def _move(self, region: str, top: str) -> None:
        self._ir.do(f"store ptr {top}, ptr {self._tops[region]}")

    def _bound(self, region: str, end: bool = False) -> str:
        return self._ir.offset("%root", 16 * REGIONS.index(region) + 8 * end)
