"""The deep kernel: Algorithm B as it is compiled around a plugin's hooks. Python never runs these methods.

It differs from `algorithm_b.py` in one way. A mispredicted branch costs more than a test, so it sieves up to `LANES`
candidates through `holds` into a mask, and then walks the mask. Every `if` on the goal or on what has been `learnt`
is settled while compiling.
"""

from typing import Any

from backtrack.compiler.pipeline import instantiate
from backtrack.compiler.runtime.instance import Instance
from backtrack.compiler.stdlib.intrinsics import (
    any_order,
    as_expected,
    assume_range,
    each_result,
    expect,
    has_flag,
    is_known,
    lowest,
    never,
    release_scratch,
    require_readable,
    restore,
    scalars,
    set_flag,
    sieve_at_once,
    spent,
    top,
    unchecked,
    undo,
    view,
)
from backtrack.compiler.stdlib.sequences import Bits
from backtrack.compiler.types.typeof import Reserve
from backtrack.compiler.types.types import GREATEST, LANES, LEAST, Int, within
from backtrack.engines.rng import shuffle
from backtrack.engines.statistics import NODE, REJECTED, SOLUTION, Goal, improves
from backtrack.errors import NotCompilable
from backtrack.plugins.contract import defines, needs_restoring
from backtrack.problem import Problem

DEEPEST = 1 << 24
"""The levels that there is room for. Below them the search goes on in Python."""
POOL = 1 << 22
"""Room for the candidates of all levels, if the domains are neither ranges nor bits."""
BATCH = 1 << 17
"""The values that a slice may report."""

NATURAL = Int(0, GREATEST)


class Undo:
    """Steps down and up, and undoes the `update` of a plugin that has no `downdate`."""

    def __init__(self, problem: Problem, depth: int) -> None:
        self.problem = problem
        self.depth = min(depth, GREATEST)
        self.limit = min(depth, DEEPEST)
        self.saved: Any = Reserve(self.limit)
        self.trail_marks: Any = Reserve(self.limit)

    @unchecked
    def update(self, x: Any, value: Any) -> None:
        if len(x) == self.limit:
            raise MemoryError
        if has_flag("restores"):
            self.saved[len(x)] = scalars()
            if has_flag("writes lists"):
                self.trail_marks[len(x)] = top("trail")
        self.problem.update(x, value)

    @unchecked
    def downdate(self, x: Any, value: Any) -> None:
        if not has_flag("restores"):
            self.problem.downdate(x, value)
            return
        restore(self.saved[len(x)])
        if has_flag("writes lists"):
            undo(self.trail_marks[len(x)])


class DepthFirstKernel(Undo):
    def __init__(self, problem: Problem, depth: int, goal: Goal) -> None:
        super().__init__(problem, depth)
        self.goal = goal
        size = self.limit + 2
        # A field's type comes from its first value, so those that Python sets start at their greatest.
        # The position.
        self.x: Any = Reserve(size)
        self.level = self.limit
        self.replay = self.limit  # go down by `x` to this level before searching
        self.entering = True
        self.done = False
        # The candidates of each level. Those that are numbers are as well places in `pool`, if they are listed.
        self.masks: Any = Reserve(size, NATURAL)  # sieved and untried: bit i stands for base + i * step
        self.bases: Any = Reserve(size, Int())
        self.steps: Any = Reserve(size)
        self.nexts: Any = Reserve(size, Int())  # the first that is not yet sieved
        self.lefts: Any = Reserve(size, NATURAL)  # how many are not yet sieved; of bits, which
        self.pool: Any = Reserve(POOL)
        self.tops: Any = Reserve(size, Int(0, POOL))  # where the level's part of the pool starts
        self.orders: Any = Reserve(size)  # when shuffling: their number, a position, a stride
        self.left = 0  # the same for the node being entered
        self.seed = GREATEST  # as great as this for the search in order
        self.domains = 0  # how many have been taken, which varies the shuffles
        # The slice.
        self.fuel = GREATEST  # one unit for each node, each sieve and each turn of a hook's loop
        self.last = GREATEST  # the node after which to stop
        self.wanted = BATCH
        # The tally.
        self.levels: Any = Reserve(size, NATURAL)
        self.nodes = self.solutions = self.deepest = 0
        self.rejected = LEAST
        self.found: Any = Reserve(BATCH + size)
        self.notes: Any = Reserve(BATCH + 1)  # each solution's length, or each event's level and mark
        self.found_count = self.note_count = 0
        self.bar: Any = None
        self.ties = False

    @unchecked
    def run(self) -> None:
        expect("size", 0)  # what is left of a domain can be smaller than any whole one
        expect("mask", 0)
        mask = self.masks[self.level]
        while True:
            if self.level < self.replay:
                value = self.x[self.level]
            else:
                self.replay = 0
                if self.entering:  # B2
                    mask = self.enter()
                mask = self.advance(mask)
                self.entering = mask != 0
                if not mask:
                    return
                self.masks[self.level] = mask & mask - 1
                value = self.candidate(self.origin(self.level), self.step(self.level), mask)
            self.update(self.prefix(), value)  # B3
            self.x[self.level] = value
            require_readable(self.x[self.level], "domain")
            self.level = assume_range(self.level + 1, 0, self.limit)
            mask = self.masks[self.level] if self.replay else 0

    @unchecked
    def advance(self, mask: int) -> Any:
        """Find the next candidate that holds, on this level or above. Return its mask, or 0 if the slice is over."""
        while self.fuel > 0:
            release_scratch()
            self.fuel -= spent()
            mask = assume_range(mask, 0, GREATEST)
            if self.sieves and not mask and self.lefts[self.level]:  # B4
                mask = self.refill()
            elif mask:
                if not self.shortcut(mask):
                    return mask
                mask = 0
            elif self.level:  # B5
                self.level = assume_range(self.level - 1, 0, self.limit)
                self.downdate(self.prefix(), self.x[self.level])
                mask = self.masks[self.level]
            else:
                self.done = True
                break
        self.masks[self.level] = assume_range(mask, 0, GREATEST)
        return 0

    def shortcut(self, mask: int) -> bool:
        """Search below the candidates of the mask in some faster way, and tell whether that was done."""
        return False

    def prefix(self) -> Any:
        return view(self.x, assume_range(self.level, 0, self.limit))

    @unchecked
    def enter(self) -> Any:
        """Visit the node, and take its domain. Return those candidates that need no sieve."""
        x = self.prefix()
        self.levels[self.level] += 1
        self.deepest = max(self.deepest, self.level)
        self.nodes += 1
        self.fuel = 0 if self.nodes == self.last else self.fuel - 1
        solved = bool(self.problem.is_solution(x))
        if self.goal.traces:
            self.report(self.level, SOLUTION if solved else NODE)
            if self.level:
                self.found[self.found_count - 1] = self.x[self.level - 1]
        if solved:
            self.solutions = add(self.solutions, self.problem.weight(x))
            self.record(x)
        self.left = 0
        if self.listed:
            self.tops[self.level + 1] = self.tops[self.level]
        if self.level < self.depth and self.promising(x):
            self.domains += self.goal is Goal.SOLVE
            each_result(self.problem.domain, x, self.offer)
        if not self.sieves:
            return self.left
        self.lefts[self.level] = self.left
        return 0

    @unchecked
    def record(self, x: Any) -> None:
        if self.goal.optimizes:
            value = self.problem.objective(x)
            if not self.clears(value):
                return
            self.bar, self.ties = (value,), False
            require_readable(self.bar[0], "objective")
            self.found_count = self.note_count = 0
        if self.goal.optimizes or self.goal.lists:
            for level in range(len(x)):
                self.found[self.found_count + level] = self.x[level]
            self.note(len(x), len(x))

    def report(self, level: int, mark: int) -> None:
        self.note(4 * level + mark - REJECTED, 1)

    @unchecked
    def note(self, note: int, values: int) -> None:
        self.notes[self.note_count] = note
        self.note_count += 1
        self.found_count += values
        if not self.goal.optimizes and (self.note_count >= self.wanted or self.found_count >= BATCH):
            self.fuel = 0

    def clears(self, value: Any) -> Any:
        return self.bar is None or improves(self.goal is Goal.MAXIMIZE, value, self.bar[0], self.ties)

    def promising(self, x: Any) -> Any:
        if not has_flag("bounded") or self.bar is None:
            return True
        return self.clears(self.problem.upper_bound(x) if self.goal is Goal.MAXIMIZE else self.problem.lower_bound(x))

    @property
    def lazy(self) -> bool:
        """Whether to try one candidate at a time, as Python does."""
        return self.goal is Goal.SOLVE or self.goal is Goal.TRACE_ALL

    @property
    def listed(self) -> Any:
        """Whether the candidates are copied to the pool."""
        return has_flag("listed")

    @property
    def masked(self) -> Any:
        """Whether every domain is made by `bits`."""
        return has_flag("bits") and not self.listed

    @property
    def sieves(self) -> Any:
        return has_flag("holds") or not self.masked

    def classify(self, domain: Any) -> bool:
        """Learn how domains are to be held. Tell whether this one can have candidates."""
        if isinstance(domain, Bits):
            set_flag("bits")
        elif isinstance(domain, range):
            set_flag("ranges")
        elif isinstance(domain, (list, tuple)) and is_known(len(domain)) and not domain:
            return False
        else:
            set_flag("listed")
        if has_flag("bits") and (has_flag("ranges") or self.lazy):
            set_flag("listed")
        return True

    @unchecked
    def offer(self, domain: Any) -> None:
        if not self.classify(domain):
            return
        level = self.level
        if self.masked:
            expect("mask", domain.mask)
            self.left = domain.mask
            return
        if self.listed:
            if self.goal is Goal.COUNT:
                any_order()
            end = self.tops[level]
            for value in domain:
                if end == POOL:
                    raise MemoryError
                self.pool[end] = value
                end += 1
            self.tops[level + 1] = assume_range(end, 0, POOL)
            domain = range(self.tops[level], self.tops[level + 1])
        self.expect_range(domain)
        size = len(domain)
        self.nexts[level], self.steps[level], self.left = domain.start, domain.step, size
        if self.goal is Goal.SOLVE:
            start, stride = shuffle(size, self.seed, self.domains) if self.seed < GREATEST and size > 1 else (0, 1)
            self.orders[level] = size, start, stride

    def expect_range(self, domain: Any) -> None:
        """Note the limits of a range's numbers, for when they come back from memory."""
        if never():
            expect("number", domain.at(self.nexts[self.level]))
        expect("size", len(domain))

    @unchecked
    def refill(self) -> Any:
        """Sieve some more of this level's candidates."""
        level = self.level
        self.fuel -= 1
        left, first, step = self.lefts[level], self.nexts[level], self.step(level)
        if self.masked:
            self.lefts[level] = 0
            return self.sieve_bits(self.prefix(), as_expected("mask", left))
        if self.lazy:
            return self.try_in_turn(first, step, left)
        size = min(as_expected("size", left), LANES)
        self.bases[level], self.lefts[level] = first, assume_range(left - size, 0, left)
        if left > size:
            self.nexts[level] = first + size * step
        return self.sieve(self.prefix(), first, step, size)

    @unchecked
    def sieve_bits(self, x: Any, candidates: int) -> Any:
        mask = candidates
        for value in Bits(candidates):  # by striking out, so that the loop vanishes on levels where all hold
            fails = not self.problem.holds(x, value)
            mask ^= fails << value
            self.rejected += fails
        return assume_range(mask, 0, candidates)

    @unchecked
    def sieve(self, x: Any, first: int, step: int, size: int) -> Any:
        """Return the mask of those that hold, of up to `LANES` candidates."""
        mask = -1
        if has_flag("holds") and not self.listed and is_known(step) and step == 1:
            mask = sieve_at_once(self.problem.holds, x, self.value(first), size)
        if mask < 0:
            mask = 0
            for position in range(size):
                mask |= bool(self.problem.holds(x, self.value(first + position * step))) << position
        mask = assume_range(mask & (1 << size) - 1, 0, (1 << LANES) - 1)
        self.rejected += size - len(Bits(mask))
        return mask

    @unchecked
    def try_in_turn(self, first: int, step: int, left: int) -> Any:
        level, passes = self.level, False
        size, position, stride = (
            self.orders[level] if self.goal is Goal.SOLVE and self.seed < GREATEST else (GREATEST, 0, 1)
        )
        for _ in range(1 if self.goal.traces else min(left, LANES)):
            self.bases[level] = first + position * step
            value = self.value(first + position * step)
            position += stride - size if position >= size - stride else stride
            left -= 1
            passes = bool(self.problem.holds(self.prefix(), value))
            if passes:
                break
            self.rejected += 1
            if self.goal.traces:
                self.found[self.found_count] = value
                self.report(level + 1, REJECTED)
        self.lefts[level] = assume_range(left, 0, GREATEST)
        if self.goal is Goal.SOLVE and self.seed < GREATEST:
            self.orders[level] = size, position, stride
        elif left:
            self.nexts[level] = first + position * step
        return int(passes)

    @unchecked
    def origin(self, level: int) -> Any:
        return 0 if self.masked else self.bases[level]

    @unchecked
    def step(self, level: int) -> Any:
        return 1 if self.masked or self.listed else self.steps[level]

    @unchecked
    def candidate(self, origin: int, step: int, mask: int) -> Any:
        """The first candidate of a mask."""
        if self.masked:
            return lowest(as_expected("mask", mask))
        return self.value(origin + lowest(mask) * step)

    @unchecked
    def value(self, number: int) -> Any:
        number = as_expected("number", number)
        return self.pool[number] if self.listed else number


def add(total: int, weight: int) -> int:
    """Add with a check, which the kernel's own counters do without."""
    return total + int(weight | 0)


def start(kernel: Undo, goal: Goal, may_compile: bool = True) -> Instance | None:
    problem = kernel.problem
    flags = {"update changes state", "downdate changes state"} | ({"holds"} if defines(problem, "holds") else set())
    if needs_restoring(problem):
        flags |= {"restores", "trail"}
    if goal.optimizes and defines(problem, goal.bound):
        flags.add("bounded")
    instance = instantiate(kernel, type(problem).__name__, (type(problem), goal), flags, may_compile)
    if instance and "side effects" in instance.program.flags:
        raise NotCompilable(
            f"{type(problem).__name__}: a change of state outside update and downdate cannot be compiled"
        )
    if instance and "x" in instance.program.own:
        kinds = within(instance.program.own["x"].cell.type.inner[0])
        if any({getattr(it, "cls", tuple), *getattr(it, "classes", ())} - {int, bool, float, tuple} for it in kinds):
            instance.program.flags.add("aliased")
    return instance
