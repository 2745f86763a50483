"""The batched kernel: counts a subtree with almost no unpredictable branch, where a node's whole state is a few words.

Each level keeps a stack of nodes that have candidates left. A round takes a block of them and makes one child of each.
Parent and child are both always written, and kept only by moving the end of a stack, so nothing branches on whether a
candidate is left. These nodes do not know their prefixes and cannot be given away, so a subtree is either
finished within the slice or forgotten; the depth-first kernel then offers smaller ones.
"""

from typing import Any

from backtrack.compiler.stdlib.intrinsics import (
    as_expected,
    assume_range,
    attempt,
    each_result,
    expect,
    has_flag,
    limit_of,
    lowest,
    release_scratch,
    restore,
    scalars,
    set_flag,
    spent,
    unchecked,
    view,
)
from backtrack.compiler.types.typeof import Reserve
from backtrack.compiler.types.types import GREATEST, VECTOR_LENGTH
from backtrack.engines.goal import Goal
from backtrack.engines.native.kernels.depth_first import NATURAL, DepthFirstKernel, add
from backtrack.problem import Problem

BLOCK = 512
"""A level's nodes are expanded once it has so many."""
ROOM = 2 * BLOCK + 8
LEVELS = 128
"""The most levels below the root of a subtree."""
WIDTH = 3 * VECTOR_LENGTH
"""The longest range that a node can hold as a mask."""
WORDS = 8
"""The most attributes that may change."""


class BatchedKernel(DepthFirstKernel):
    def __init__(self, problem: Problem, depth: int, max_depth: int, levels: int, goal: Goal) -> None:
        super().__init__(problem, depth, max_depth, levels, goal)
        self.stacks: Any = Reserve(ROOM * (LEVELS + 2))
        self.sizes: Any = Reserve(LEVELS + 2, NATURAL)
        self.counts: Any = Reserve(LEVELS + 2, NATURAL)
        self.batch_level = GREATEST  # the first level from which subtrees are tried
        self.patience = GREATEST  # the fuel after which one is forgotten
        self.subtrees = 0

    @unchecked
    def shortcut(self, mask: int) -> bool:
        if self.listed or self.in_turn or not 0 < len(scalars()) <= WORDS:
            return False
        set_flag("batched")
        if self.level < self.batch_level:
            return False
        before = scalars(), self.solutions, self.rejected
        finished = attempt(self.count_subtree, mask)
        restore(before[0])
        if not finished:
            self.solutions, self.rejected, self.batch_level = before[1], before[2], self.level + 1
        return finished  # type: ignore[no-any-return]

    @unchecked
    def count_subtree(self, mask: int) -> bool:
        """Count all below the candidates of the mask, or give False. Levels are counted from the current one."""
        self.put(0, as_expected("mask", mask) if self.masked else mask, self.origin(self.level), self.step(self.level))
        self.sizes[0], self.sizes[1], self.counts[1] = 1, 0, 0
        level = highest = lowest = nodes = work = 0
        while highest <= lowest:
            made = min(self.sizes[level], BLOCK)
            nodes += made
            work += made + spent()
            if level == LEVELS or work > self.patience or not self.expand(level, made):
                self.fuel -= work
                return False
            self.counts[level + 1] += made
            if level == lowest and self.sizes[level + 1]:
                lowest += 1
                self.sizes[lowest + 1] = self.counts[lowest + 1] = 0
            if self.sizes[level + 1] >= BLOCK:
                level += 1
                continue
            while level > highest and not self.sizes[level]:
                level -= 1
            while level <= lowest and not self.sizes[level]:  # no more will come from above
                level = highest = level + 1
        for below in range(1, lowest + 2):
            self.levels[self.level + below] += self.counts[below]
        self.nodes += nodes
        self.fuel -= work
        self.subtrees += 1
        if self.solutions >= self.enough and self.limited:
            self.fuel = 0
        return True

    @unchecked
    def expand(self, level: int, size: int) -> bool:
        """Make one child of each of the last `size` nodes of a level."""
        x = view(self.x, assume_range(self.level + level, 0, self.limit - 1))
        child = view(self.x, assume_range(len(x) + 1, 1, self.limit))
        kept = level * ROOM + self.sizes[level] - size
        out = (level + 1) * ROOM + self.sizes[level + 1]
        for place in range(kept, kept + size):
            release_scratch()
            mask, origin, step, state = as_expected("node", self.stacks[place])
            others = assume_range(mask ^ 1 << lowest(mask), 0, mask)
            self.stacks[kept] = others, origin, step, state
            kept += others != 0
            restore(state)
            self.problem.update(x, self.candidate(origin, step, mask))
            if self.is_solution(child):
                self.solutions = add(self.solutions, self.weight(child))
            if len(child) < self.depth:
                self.left = 0
                each_result(self.problem.domain, child, self.push, child, out)
                if self.left < 0:
                    return False
                out += self.left != 0
        self.left = 0  # which frees a register in the loop
        self.sizes[level] = assume_range(kept - level * ROOM, 0, ROOM)
        self.sizes[level + 1] = assume_range(out - (level + 1) * ROOM, 0, ROOM)
        return True

    @unchecked
    def push(self, domain: Any, x: Any, place: int) -> None:
        """Write a node, and leave its filtered domain in `left`, or -1 if it is too long."""
        if not self.classify(domain) or self.listed:
            return
        if self.masked:
            expect("mask", domain.mask)
            self.put(place, self.filter_bits(x, domain.mask) if has_flag("holds") else domain.mask, 0, 1)
        elif len(domain) > WIDTH:
            self.left = -1
        else:
            self.expect_range(domain)
            mask, size = 0, min(len(domain), WIDTH)
            for start in range(0, size, VECTOR_LENGTH):
                some = assume_range(min(size - start, VECTOR_LENGTH), 1, VECTOR_LENGTH)
                mask |= self.filter(x, domain.at(start), domain.step, some) << start
            mask = assume_range(mask, 0, (1 << limit_of(size)) - 1)
            self.put(place, mask, domain.start, domain.step)

    @unchecked
    def put(self, place: int, mask: int, origin: int, step: int) -> None:
        node = mask, origin, step, scalars()
        expect("node", node)
        self.stacks[place] = node
        self.left = mask
