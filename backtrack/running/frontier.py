"""The work that is left of a search, in order, and what has been found before and between its parts."""

import attrs

from backtrack.engines.goal import Goal
from backtrack.engines.piece import Piece
from backtrack.engines.statistics import NOTHING, Statistics
from backtrack.plugins.contract import ENDLESS
from backtrack.running.job import MOST_VALUES, Found, Pace, Traversal, Work

AHEAD = 4 * MOST_VALUES
"""No job starts further on than reports of so many values that are waiting for earlier ones."""


@attrs.frozen
class Position:
    """A place in the reference run: the sums up to there, and all that is to come."""

    statistics: Statistics
    rest: tuple[Piece | Statistics, ...]
    """In order. Usually this is one piece, or nothing at the end. Sums stand for work that was done out of turn."""


@attrs.define(eq=False)
class Entry:
    work: Work
    after: Found = attrs.Factory(Found)
    """What has been found between the end of this work and the next entry."""
    running: bool = False
    in_turn: bool = False
    """Whether it is to wait until it is the first."""


class Frontier:
    """Jobs may end in any order, but what they find counts only once all before it has been done.

    A job further on runs on the assumption that its replay gives the state that the search will have there. The job
    before it establishes that. So `found` is always what the reference run has found up to the first entry.
    """

    def __init__(self, goal: Goal, work: Work | None, statistics: Statistics = NOTHING) -> None:
        self.goal = goal
        self.found = Found(statistics)
        self.entries = [Entry(work)] if work else []
        self.pace = Pace()
        self.nodes = self.wanted = ENDLESS
        """The caller needs no more than so many nodes in all, and so many solutions."""
        self._later: list[Piece | Statistics] = []
        self._floor = 0

    @classmethod
    def at(cls, goal: Goal, position: Position) -> "Frontier":
        frontier = cls(goal, None, position.statistics)
        frontier._later = list(position.rest)
        frontier._go_on()
        return frontier

    @property
    def done(self) -> bool:
        return not self.entries

    def position(self) -> Position:
        """Return the place of the first entry. What has been found beyond it is left to be found again."""
        heads = [entry.work.piece for entry in self.entries[:1] if isinstance(entry.work, Traversal)]
        whole = (piece._replace(floor=self._floor, width=None, last=True) for piece in heads)
        return Position(self.found.statistics, (*whole, *self._later))

    def before(self, entry: Entry) -> Statistics:
        """Return the sums with the best solution that is known to come before an entry."""
        statistics = self.found.statistics
        if self.goal.optimizes:
            for earlier in self.entries[: self.entries.index(entry)]:
                statistics = statistics.then(earlier.after.statistics, self.goal)
        return statistics

    def claim(self) -> Entry | None:
        """Cut a job's work off the earliest entry that is waiting, and mark it as running."""
        waiting = self.found.values
        for place, entry in enumerate(self.entries):
            if not (entry.running or (entry.in_turn and place)):
                front, back = entry.work.cut(self.pace)
                if back:
                    self.entries.insert(place + 1, Entry(back, entry.after))
                    entry.after = Found()
                entry.work, entry.running, entry.in_turn = front, True, False
                return entry
            if (waiting := waiting + entry.after.values) > AHEAD:
                break
        return None

    def commit(self, entry: Entry, found: Found, left: Work | None) -> None:
        """Enter what a job has found at the start of an entry, and what it has left."""
        if entry not in self.entries:
            return
        place = self.entries.index(entry)
        earlier = self.entries[place - 1].after if place else self.found
        earlier.extend(found, self.goal)
        if left:
            entry.work, entry.running = left, False
        else:
            earlier.extend(self.entries.pop(place).after, self.goal)
        if earlier.final:
            del self.entries[place:], self._later[:]
        self._go_on()

    def _go_on(self) -> None:
        while self._later and not self.entries:
            part = self._later.pop(0)
            if isinstance(part, Statistics):
                self.found.extend(Found(part), self.goal)
            else:
                self.entries, self._floor = [Entry(Traversal(part))], part.floor
