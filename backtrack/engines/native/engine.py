"""Runs the compiled kernel on a piece of the tree, a slice at a time."""

import functools
import itertools
import time
from collections.abc import Sequence
from typing import Any

from backtrack.compiler.runtime.instance import Instance
from backtrack.compiler.runtime.marshal import SignatureMismatch
from backtrack.compiler.types.types import GREATEST
from backtrack.engines.native.kernels.batched import BatchedKernel
from backtrack.engines.native.kernels.depth_first import BATCH, POOL, DepthFirstKernel, start
from backtrack.engines.piece import Piece, Span, Untried
from backtrack.engines.statistics import REJECTED, Goal, Incumbent, Statistics
from backtrack.errors import Bailout
from backtrack.plugins.contract import defines
from backtrack.problem import Problem, bits
from backtrack.results import Best

FIRST_FUEL = 1 << 14
GARBAGE = 1 << 24
"""The bytes that the heap may grow by before the state is built afresh."""
SMALL_SUBTREE = 20_000
"""Subtrees with fewer nodes do not fill the blocks of the wide kernel."""

_LEVEL_ARRAYS = ("x", "masks", "bases", "steps", "nexts", "lefts", "tops")


def walker_for(problem: Problem, goal: Goal, depth: int, may_compile: bool) -> "NativeEngine | None":
    """Return compiled code loaded with the problem's state as it is now."""
    wide = goal is Goal.COUNT and not defines(problem, "downdate")
    machine = start((BatchedKernel if wide else DepthFirstKernel)(problem, depth, goal), goal, may_compile)
    return NativeEngine(machine, goal) if machine else None


class NativeEngine:
    """The compiled engine, with the methods of the Python one.

    If `run` raises `Doubt`, the position and the tally are as before the call, but the state is lost.
    """

    def __init__(self, machine: Instance, goal: Goal) -> None:
        self.machine = machine
        self.goal = goal
        self.done, self._there = True, False
        self.nodes = 0
        self.bar: Incumbent | None = None
        self._best: Best | None = None
        self._fuel = FIRST_FUEL
        self._wide_level = 0
        self._live = 0  # what the heap held after the first slice, which no rebuilding would free
        self._flags = machine.program.flags
        self.aliased = "aliased" in self._flags
        """Whether its values are not plain, so that pieces from and for others must pass through Python."""
        self._listed = "listed" in self._flags
        self._masked = "bits" in self._flags and not self._listed
        self._sieves = "holds" in self._flags or not self._masked
        machine.set(level=0, replay=0, rejected=0)

    @property
    def bloated(self) -> bool:
        return self.machine.allocated > GARBAGE + self._live

    def renewed(self) -> "NativeEngine | None":
        """Return a walker at the root, with an empty heap, on the same memory, if that can be had without Python."""
        if self._there:
            return None
        self.machine.reset()
        walker = NativeEngine(self.machine, self.goal)
        walker._fuel, walker._wide_level = self._fuel, self._wide_level
        return walker

    def load(self, piece: Piece, bar: Incumbent | None = None, seed: int | None = None, there: bool = False) -> None:
        """Start on a piece, from the root, or if the state is `there`, from the piece's node."""
        machine, level = self.machine, len(piece.prefix)
        if level > machine["limit"]:
            raise SignatureMismatch
        if there:
            self._there = True
        machine.write("x", piece.prefix)
        self._write_rests(piece.rests)
        machine.set(level=level * there, replay=level * (not there), entering=not piece.visited, done=False)
        machine.set(nodes=0, domains=0)
        machine.set(seed=GREATEST if seed is None else seed, bar=bar and (bar.value,), ties=bool(bar and bar.ties))
        self.bar, self.nodes, self.done = bar, 0, False

    def run(self, budget: int, seconds: float, wanted: int = BATCH) -> list[Any]:
        """Visit up to `budget` nodes, for about `seconds`, and return what the goal reports."""
        machine = self.machine
        machine.set(fuel=self._fuel, last=min(self.nodes + budget, GREATEST), wanted=min(wanted, BATCH))
        machine.set(found_count=0, note_count=0)
        if "wide" in self._flags:
            machine.set(
                subtrees=0, patience=self._fuel, wide_level=self._wide_level if budget > 4 * self._fuel else GREATEST
            )
        level = self.level
        saved = [part for name in _LEVEL_ARRAYS for part in _copy(machine, name, level + 2)]
        saved += _copy(machine, "pool", max(machine.read("tops", level + 2, level)))
        saved += _copy(machine, "levels", machine["deepest"] + 1)
        started = time.perf_counter()
        try:
            machine.run()
        except Bailout:
            for address, data in saved:
                machine.arena.put(address, data)
            raise
        del saved
        self._live = self._live or machine.allocated
        seconds *= 1 + min(level / 100_000, 10)  # so that saving a deep position stays a small share of the time
        before, self.nodes, self.done = self.nodes, machine["nodes"], bool(machine["done"])
        if machine["fuel"] <= 0 and machine["note_count"] < wanted and self.nodes - before < budget:
            self._pace(seconds / (time.perf_counter() - started + 1e-9), self.nodes - before)
        return self._found()

    def take(self) -> Statistics:
        machine = self.machine
        levels = list(machine.read("levels", machine["deepest"] + 1))
        tally = Statistics(levels, machine["solutions"], machine["rejected"], self._best, native=True)
        machine.write("levels", [0] * len(levels))
        machine.set(solutions=0, rejected=0, deepest=0)
        tally.close()
        self._best = None
        return tally

    def position(self) -> Piece:
        """Return the work that is left. The candidates in it are no longer counted as tried."""
        machine, level = self.machine, self.level
        size = level + (not machine["entering"])
        pool = machine.read("pool", max(machine.read("tops", size + 1))) if self._listed else ()
        columns = (machine.read(name, size) for name in ("masks", "bases", "steps", "nexts", "lefts"))
        return Piece(tuple(machine.read("x", level)), tuple(map(functools.partial(self._rest, pool), *columns)))

    def unwind(self) -> None:
        """Go back to the root, and drop the work that was left."""
        machine = self.machine
        level = machine["level"]
        if level:
            self._write_rests(((),) * (level + 1))
            machine.set(replay=0, entering=False, fuel=GREATEST)
            machine.run()
        self.done = True

    @property
    def level(self) -> int:
        return int(max(self.machine["level"], self.machine["replay"]))

    def _pace(self, shortfall: float, nodes: int) -> None:
        """Size the next slice, and the next subtrees for the wide kernel, by how this one went."""
        if "wide" in self._flags and self.machine["wide_level"] < GREATEST:
            small = (
                nodes < min(SMALL_SUBTREE, self._fuel // 16) * self.machine["subtrees"] or not self.machine["subtrees"]
            )
            self._wide_level = max(min(self.machine["wide_level"], self.machine["limit"]) - small, 0)
        self._fuel = max(min(int(self._fuel * min(shortfall, 4)), 1 << 26), 1)

    def _found(self) -> list[Any]:
        machine = self.machine
        if not (count := machine["note_count"]):
            return []
        notes = machine.read("notes", count)
        if self.goal.traces:
            root = notes[0] < 4
            values = [None] * root + list(machine.read("found", count, root))
            return [(note >> 2, value, (note & 3) + REJECTED) for note, value in zip(notes, values)]
        items = iter(machine.read("found", machine["found_count"]))
        if 0 < min(notes) == max(notes) < count:
            solutions = list(zip(*[items] * notes[0]))
        else:
            solutions = [tuple(itertools.islice(items, length)) for length in notes]
        if self.goal.lists:
            return solutions
        [value] = machine["bar"]
        self.bar, self._best = Incumbent(value), Best(value, solutions[0])
        return []

    def _rest(self, pool: Sequence[Any], mask: int, base: int, step: int, first: int, left: int) -> Untried:
        if self._masked:
            return bits(mask | left)
        step = 1 if self._listed else step
        numbers = [base + position * step for position in bits(mask)]
        if self._listed:
            return (*(pool[number] for number in numbers), *pool[first : first + left])
        if not numbers:
            return range(first, first + left * step, step) if left else ()
        # A range must stay a range, so those that were rejected after its first candidate will be tried again.
        rest = range(numbers[0], first + left * step if left else numbers[-1] + (1 if step > 0 else -1), step)
        self.machine.set(rejected=self.machine["rejected"] - (len(rest) - left - len(numbers)))
        return rest

    def _write_rests(self, rests: Sequence[Untried]) -> None:
        machine = self.machine
        if any(isinstance(rest, Span) for rest in rests):
            raise SignatureMismatch
        sized: Sequence[Any] = rests
        try:
            lefts = list(map(len, sized))
        except OverflowError:
            raise SignatureMismatch from None
        machine.write("masks", [0] * (len(rests) + 1))
        if self._masked:
            if not all(type(value) is int and 0 <= value < 63 for rest in sized for value in rest):
                raise SignatureMismatch
            lefts = [sum(1 << value for value in rest) for rest in sized]
        elif self._listed:
            if sum(lefts) > POOL:
                raise SignatureMismatch
            tops = list(itertools.accumulate(lefts, initial=0))
            machine.write("pool", list(itertools.chain.from_iterable(sized)))
            machine.write("tops", tops)
            machine.write("nexts", tops)
        else:
            if not all(type(rest) is range for rest in sized if rest):
                raise SignatureMismatch
            machine.write("nexts", [rest.start if rest else 0 for rest in sized])
            if steps := [rest.step for rest in sized if rest]:
                machine.write("steps", [rest.step if rest else steps[0] for rest in sized])
        machine.write("lefts" if self._sieves else "masks", lefts)


def _copy(machine: Instance, name: str, stop: int) -> list[tuple[int, bytes]]:
    if name not in machine.program.own:
        return []
    address, _, size = machine._array(name)
    return [(address, machine.arena.get(address, stop * size))]
