"""Pencil marks, and what can be deduced from them. `geometry.py` explains choices, units and needs."""

from array import array

from backtrack import bits
from problems.sudoku.geometry import geometry

MET = ((1 << 30) - 1) << 25
"""The ways of a need that has been met: more than any open need has, and none of them real."""
NONE = -1


class PencilMarks:
    """For each need, `ways` has a mask of the choices that can still meet it. Each change goes on a trail."""

    def pencil_in(self, n: int) -> None:
        """Start from an empty grid."""
        self.n = n
        self.choices, self.meets, self.crossings = geometry(n)
        self.ways = array("q", [(1 << n) - 1]) * (4 * n * n)
        self.stuck = False
        self.trail: list[tuple[int, int]] = []  # (need, former ways); also the queue of needs that may be forced
        self.examined = 0
        self.saved: list[tuple[int, int]] = []

    def save(self) -> None:
        self.saved.append((len(self.trail), self.examined))

    def restore(self) -> None:
        length, self.examined = self.saved.pop()
        while len(self.trail) > length:
            need, former = self.trail.pop()
            self.ways[need] = former
        self.stuck = False

    def choose(self, choice: int) -> None:
        """Meet the four needs of a choice, and rule out their other ways."""
        for index in range(4):
            meets = self.meets[4 * choice + index]
            need, former = meets >> 5, self.ways[meets >> 5]
            self.trail.append((need, former))
            self.ways[need] = MET
            self.rule_out(need, former ^ 1 << (meets & 31))

    def rule_out(self, owner: int, places: int) -> None:
        """Take some of the ways of one need away from every need."""
        for place in bits(places):
            choice = self.choices[owner * self.n + place]
            for index in range(4):
                meets = self.meets[4 * choice + index]
                need, former = meets >> 5, self.ways[meets >> 5]
                self.trail.append((need, former))
                self.ways[need] = former & ~(1 << (meets & 31))
                self.stuck |= self.ways[need] == 0

    def forced(self) -> int:
        """Return a need with one way left: a naked or hidden single."""
        while self.examined < len(self.trail) and not self.stuck:
            need = self.trail[self.examined][0]
            self.examined += 1
            if self.ways[need] & (self.ways[need] - 1) == 0:
                return need
        return NONE

    def tightest(self) -> int:
        """Return the first need with the fewest ways, given that none is forced."""
        best, fewest = 0, self.n + 1
        for need, left in enumerate(self.ways):
            if left.bit_count() < fewest:
                best, fewest = need, left.bit_count()
                if fewest <= 2:
                    break
        return best

    def lock_candidates(self) -> None:
        """Where a line's digit must lie in one box, bar it from the rest of the box, and the other way round."""
        for start in range(0, len(self.crossings), 4):
            line, off_box = self.crossings[start], self.crossings[start + 1]
            box, off_line = self.crossings[start + 2], self.crossings[start + 3]
            for digit in range(self.n):
                rest_of_line = self.ways[line + digit] & (off_box | MET)
                rest_of_box = self.ways[box + digit] & (off_line | MET)
                if (rest_of_line == 0) != (rest_of_box == 0) and not self.stuck:
                    self.rule_out((line if rest_of_line else box) + digit, rest_of_line | rest_of_box)

    def look_ahead(self) -> int:
        """Try both ways of each need that has two. Rule out any that fails, and return the need that settles most."""
        best, most = NONE, 0
        for need in range(len(self.ways)):
            if self.ways[need].bit_count() == 2 and not self.stuck:
                gain = 1
                for place in bits(self.ways[need]):
                    gain *= self.consequences(self.choices[need * self.n + place])
                    if gain == 0:
                        self.rule_out(need, 1 << place)
                        break
                if gain > most:
                    best, most = need, gain
        return best

    def consequences(self, choice: int) -> int:
        """Return how many changes follow from a choice by singles alone, or 0 if they lead to a dead end."""
        self.save()
        start = self.examined = len(self.trail)
        while choice != NONE:
            self.choose(choice)
            need = self.forced()
            choice = NONE if need == NONE else self.choices[need * self.n + self.ways[need].bit_length() - 1]
        changes = 0 if self.stuck else len(self.trail) - start
        self.restore()
        return changes
