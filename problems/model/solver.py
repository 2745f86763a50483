"""The state of a search on a network: propagate until nothing changes, then choose a variable to branch on."""

import itertools
from array import array
from collections.abc import Iterator

from backtrack import bits
from problems.model.domains import INDEX, NUMBER, WINDOW, Domains
from problems.model.network import AT_MOST, TRUE, Network
from problems.model.propagators import FIXED, Propagators

NONE = 0
"""In place of the variable to branch on, at a solution or a dead end."""
EVENTS = FIXED + 1
PATIENCE = 30
"""The changes at one node, for each variable, after which only a variable that becomes fixed wakes anything.

With x < y and y < x the bounds only creep. This leaves the rest to branching, which a time limit can stop.
"""

Precedence = tuple[int, int, int]
"""Two variables, and a gap by which the second must exceed the first."""

_EXTREMES = [(INDEX, (INDEX, INDEX, gap), (INDEX, INDEX, gap)) for gap in (NUMBER, -NUMBER)]


class Solver:
    """The domains at a node, and the choice of what to branch on there."""

    def __init__(self, network: Network) -> None:
        self.domains = Domains(network.domains)
        self.propagators = Propagators(network.constraints, self.domains)
        count = len(network.domains)

        watchers: list[list[int]] = [[] for _ in range(EVENTS * count)]
        for variable, event, propagator in self.propagators.watches:
            watchers[EVENTS * variable + event].append(propagator)
        self.watchers = array("I", itertools.chain.from_iterable(watchers))
        """For each variable, the propagators that wait for each event in turn. An event implies those before it."""
        self.firsts = array("I", itertools.accumulate(map(len, watchers), initial=0))
        self.decisions = array("I", sorted(network.decisions, key=self.degree, reverse=True))
        self.orders = [*orders(network), *_EXTREMES]
        self.queue = list(range(self.propagators.count))
        self.queued = bytearray([True]) * len(self.queue)
        self.propagate(0)
        self.domains.trail.clear()
        self.choice, self.descending = self.choose()
        self.marks: list[tuple[int, int, bool]] = []
        """For each level above this one: the length of the trail, and the choice."""

    def candidates(self) -> list[int]:
        """Return the values of the chosen variable or, if it has too many, the least of each half."""
        low, high, mask = self.domains.current[self.choice]
        if self.choice == NONE:
            return []
        if high - low >= WINDOW:
            return [low, _middle(low, high)]
        return [1, 0] if self.descending else [low + place for place in bits(mask)]

    def last(self, candidate: int) -> int:
        """Return the greatest of the values that a candidate stands for."""
        low, high, _ = self.domains.current[self.choice]
        if high - low < WINDOW:
            return candidate
        return _middle(low, high) - 1 if candidate == low else high

    def branch(self, candidate: int) -> None:
        mark = len(self.domains.trail)
        self.marks.append((mark, self.choice, self.descending))
        self.domains.restrict(self.choice, candidate, self.last(candidate))
        self.propagate(mark)
        self.choice, self.descending = self.choose()

    def backtrack(self) -> None:
        mark, self.choice, self.descending = self.marks.pop()
        self.domains.undo(mark)

    def propagate(self, mark: int) -> None:
        """Run the propagators that wait on what has changed since `mark`, and so on, until the queue is empty."""
        domains, queue, queued = self.domains, self.queue, self.queued
        self.wake(mark, True)
        head = 0
        while head < len(queue) and not domains.failed:
            propagator, seen = queue[head], len(domains.trail)
            head += 1
            settled = self.propagators.run(propagator)
            queued[propagator] = settled  # so that its own changes wake it only if need be
            if not domains.failed:
                self.wake(seen, seen - mark < PATIENCE * len(domains.current))
            if settled:
                queued[propagator] = False
        for place in range(head, len(queue)):
            queued[queue[place]] = False
        queue.clear()

    def wake(self, mark: int, patient: bool) -> None:
        """Queue the propagators that wait on what has changed since `mark`."""
        for change in range(mark, len(self.domains.trail)):
            variable, (old_low, old_high, _) = self.domains.trail[change]
            low, high, _ = self.domains.current[variable]
            event = (high - low < old_high - old_low) + (low == high)
            if patient or event == FIXED:
                for place in range(self.firsts[EVENTS * variable], self.firsts[EVENTS * variable + event + 1]):
                    propagator = self.watchers[place]
                    if not self.queued[propagator]:
                        self.queued[propagator] = True
                        self.queue.append(propagator)

    def choose(self) -> tuple[int, bool]:
        """Return the variable to branch on, and whether it is a truth that is to be tried as true first.

        That is the tightest order, with its looser way first, or else the first decision with fewest values for each
        of its constraints.
        """
        domains = self.domains
        best, least, descending = NONE, 0, False
        if domains.failed:
            return NONE, False
        for number in range(len(self.orders) - len(_EXTREMES)):
            truth, one, other = self.orders[number]
            if not domains.is_fixed(truth):
                ahead, behind = self.slack(one), self.slack(other)
                if best == NONE or ahead + behind < least:
                    best, least, descending = truth, ahead + behind, ahead >= behind
        if best != NONE:
            return best, descending
        most = 0
        for variable in self.decisions:
            size, degree = domains.size(variable), self.degree(variable)
            if size > 1 and (best == NONE or size * most < least * degree):
                best, least, most = variable, size, degree
            if size == 2:  # those that follow have no greater degree
                break
        return best, False

    def degree(self, variable: int) -> int:
        return self.firsts[EVENTS * variable + EVENTS] - self.firsts[EVENTS * variable]

    def slack(self, precedence: Precedence) -> int:
        """Return the most time that there can be to spare."""
        earlier, later, gap = precedence
        return self.domains.high(later) - self.domains.low(earlier) - gap


def orders(network: Network) -> Iterator[tuple[int, Precedence, Precedence]]:
    """Yield each requirement that one of two precedences holds, with the truth of the first.

    A schedule has far fewer such choices than it has times to choose from.
    """
    precedences = {}
    for kind, terms, truth, constant, _, _ in network.constraints:
        signs = {sign: variable for variable, sign in terms} if len(terms) == 2 else {}
        if kind == AT_MOST and truth > TRUE and signs.keys() == {1, -1}:
            precedences[truth] = signs[1], signs[-1], constant
        elif (kind, truth, constant, *signs) == (AT_MOST, TRUE, 1, -1):
            (one, _), (other, _) = terms
            if one in precedences and other in precedences:
                yield one, precedences[one], precedences[other]


def _middle(low: int, high: int) -> int:
    return low + (high - low + 1) // 2


def depth(network: Network) -> int:
    """Return the most choices that can lead to a solution."""
    spans = (network.domains[variable].high - network.domains[variable].low for variable in network.decisions)
    return len(list(orders(network))) + sum(1 + (span // WINDOW).bit_length() for span in spans)
