"""Local search in a tree. Both engines run this.

A neighbour of a solution is found by changing its list of values a little, and going down the tree with that list as
a guide: at each node, the candidate that the guide suggests is tried first. So a neighbour is a true solution, whatever
the values mean. It is accepted if it is no worse than the current solution, or than the one that was current some
moves ago. This is known as late acceptance. It needs no arithmetic on the objective, and no temperature.
"""

from collections.abc import Iterable
from typing import Any

from backtrack.engines.goal import Optimize
from backtrack.engines.rng import MODULUS, luby
from backtrack.problem import Problem

WIDEST = 1024
"""The most candidates of one domain that are looked at."""
NEAR = 4
"""Half of all moves span no more levels than this."""
IDLE = 20
"""A round ends after so many moves for each level, and two for each value in the history, that gain nothing."""
MEMORY = 4
"""The length of the shortest history."""
RESTART = 100
"""The dead ends by which shuffled restarts differ in length."""

SWAP, ADVANCE, DELAY, REVERSE, CHANGE, FREE = range(6)
"""What a move does with two levels of the guide. The last two drop its advice for the first, or for all between."""
BY_LEVEL, AT_RANDOM = 1, 2
"""A move's manner: the guide speaks for each level and is no order of preference; free choices are left to chance."""
MOVES = 6 * 4
"""A move is four times its kind, plus its manner."""


class LocalSearch:
    """A subclass gives it the steps down and up. `best` and `floor` are to be set before the first `step`."""

    def __init__(self, problem: Problem, goal: Optimize, depth: int) -> None:
        self.problem, self.goal, self.depth = problem, goal, depth
        self.seed = MODULUS - 1
        self.floor = MODULUS  # the levels of the caller's prefix
        # The solutions. Each value is in a tuple, or None while it is not known.
        self.best: list[Any] = []
        self.current: list[Any] = []
        self.best_value: Any = None
        self.value: Any = None
        # A round starts from the best solution, and ends when the moves have long gained nothing.
        self.rounds = self.moves = self.idle = 0
        self.history: list[Any] = []  # the values of the latest current solutions
        self.memory = 0  # how many of them are kept
        self.deck = list(range(MOVES)) * 4  # moves are drawn from here; those that gain take over all but the first set
        # The move under way.
        self.move = 0
        self.guide: list[Any] = []
        self.first = self.free = 0  # the first level that may differ, and how many from there on have no guide
        self.worst: Any = None  # the worst value to accept
        self.found = False
        self.patience = -1  # the dead ends that it may yet meet
        # The position.
        self.x: list[Any] = []
        self.kept = 0  # the levels of `x` that are to stay
        self.pool: list[Any] = []  # the untried candidates of all levels from `first` down
        self.starts: list[int] = []

    def update(self, x: list[Any], value: Any) -> None:
        raise NotImplementedError

    def downdate(self, x: list[Any], value: Any) -> None:
        raise NotImplementedError

    def is_solution(self, x: list[Any]) -> object:
        raise NotImplementedError

    def list_domain(self) -> None:
        self.offer(self.problem.domain(self.x))

    def offer(self, domain: Iterable[Any]) -> None:
        for value in domain:
            self.pool.append(value)
            if len(self.pool) - self.starts[-1] == WIDEST:
                break

    def step(self) -> None:
        """Go down or up one level, or begin the next move."""
        x = self.x
        if self.patience < 0:
            self.conclude()
            self.begin()
        elif len(x) > self.kept:
            value = x.pop()
            self.downdate(x, value)
        elif len(x) < self.first or self.advance():
            value = self.guide[len(x)]
            self.update(x, value)
            x.append(value)
            self.kept += 1
        else:
            self.starts.pop()
            self.patience = self.patience - 1 if self.starts else -1
            self.kept -= 1

    def advance(self) -> bool:
        """Put the next candidate that holds on the guide's present level, and tell whether there is one."""
        if len(self.x) == self.first + len(self.starts):
            self.starts.append(len(self.pool))
            self.visit()
        while len(self.pool) > self.starts[-1]:
            value = self.pool.pop(self.choose())
            if self.problem.holds(self.x, value):
                self.follow(value)
                return True
        return False

    def visit(self) -> None:
        problem, goal, x = self.problem, self.goal, self.x
        if self.is_solution(x) and self.accepts(value := problem.objective(x)):
            self.worst, self.found = (value,), True
            copy(x, self.current)
        bounded = goal.bounded and self.worst is not None and len(x) > self.floor
        if len(x) < self.depth and (not bounded or self.accepts(goal.bound(problem, x))):
            self.list_domain()

    def accepts(self, value: Any) -> Any:
        """Once a move has found a solution, it looks only for better ones."""
        if self.worst is None:
            return True
        return self.goal.improves(value, self.worst[0]) or (not self.found and value == self.worst[0])

    def choose(self) -> int:
        """Return the place in the pool of the candidate to try next."""
        level, start, pool, guide = len(self.x), self.starts[-1], self.pool, self.guide
        if level < self.first + self.free:
            place = start + self.below(len(pool) - start) if self.move & AT_RANDOM else start
            if level == self.first < len(guide) and pool[place] == guide[level]:
                return place + 1 if place + 1 < len(pool) else start
            return place
        for ahead in range(level, min(level + 1, len(guide)) if self.move & BY_LEVEL else len(guide)):
            for place in range(start, len(pool)):
                if pool[place] == guide[ahead]:
                    return place
        return start

    def follow(self, value: Any) -> None:
        """Put a value on the guide's present level. In an order of preference, those that it overtakes move back."""
        level, guide = len(self.x), self.guide
        for place in range(level, len(guide)):
            guide[place], value = value, guide[place]
            if self.move & BY_LEVEL or value == guide[level]:
                return
        if level == len(guide) or len(guide) < 2 * len(self.current):
            guide.append(value)

    def conclude(self) -> None:
        """Take stock of the move that has ended, and of the round."""
        improves, history = self.goal.improves, self.history
        self.idle += 1
        if self.found:
            if self.value is None or improves(self.worst[0], self.value[0]):
                self.idle, self.deck[MOVES + self.below(len(self.deck) - MOVES)] = 0, self.move
            self.value = self.worst
            if self.best_value is None or not improves(self.best_value[0], self.value[0]):
                self.best_value = self.value
                copy(self.current, self.best)
        if self.value is not None:
            if len(history) < self.memory:
                history.append(self.value)
            else:
                history[self.moves % self.memory] = self.value
            self.moves += 1
        if not self.rounds or (self.value is not None and self.idle > IDLE * len(self.current) + 2 * self.memory):
            self.rounds += 1
            self.memory, self.moves, self.idle, self.value = MEMORY * luby(self.rounds), 0, 0, self.best_value
            history.clear()
            copy(self.best, self.current)

    def begin(self) -> None:
        """Draw a move. Until the history is full any solution is accepted, which takes a round away from the best."""
        guide, x = self.guide, self.x
        copy(self.current, guide)
        self.pool.clear()
        self.starts.clear()
        self.worst, self.found = None, False
        if len(self.history) == self.memory:
            late = self.history[self.moves % self.memory]
            self.worst = late if self.goal.improves(self.value[0], late[0]) else self.value
        self.move, self.first, self.free = BY_LEVEL, self.floor, 0
        self.patience = luby(1 + self.below(1 << 20)) - 1
        if self.value is not None and len(guide) > self.floor:
            self.move = self.deck[self.below(len(self.deck))]
            self.first += self.below(len(guide) - self.floor)
            reach = len(guide) - self.first - 1
            self.change(min(1 + self.below(max(reach, 1) if self.below(2) else NEAR), reach))
        elif self.idle:  # there is no solution to start from, so this is a shuffled restart
            self.move, self.free, self.patience = AT_RANDOM, MODULUS, RESTART * self.patience
        self.kept = 0
        while self.kept < min(self.first, len(x)) and x[self.kept] == guide[self.kept]:
            self.kept += 1

    def change(self, span: int) -> None:
        """Apply the move to the guide, from `first` to so many levels further down."""
        guide, kind, first, last = self.guide, self.move >> 2, self.first, self.first + span
        if kind in (CHANGE, FREE):
            self.free = 1 if kind == CHANGE else span + 1
            return
        for turn in range(1 if kind == SWAP else (span + 1) // 2 if kind == REVERSE else span):
            one = last - turn - 1 if kind == ADVANCE else first + turn
            other = one + 1 if kind in (ADVANCE, DELAY) else last - turn
            guide[one], guide[other] = guide[other], guide[one]

    def below(self, size: int) -> int:
        self.seed = self.seed * 48271 % MODULUS
        return self.seed % size


def copy(source: list[Any], target: list[Any]) -> None:
    """Unlike a slice, this leaves compiled code no garbage."""
    target.clear()
    for value in source:
        target.append(value)
