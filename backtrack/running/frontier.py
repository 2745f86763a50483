"""The whole position of a long search: what has been tallied, and the pieces that are left."""

import copy
from collections.abc import Sequence
from typing import Any, NamedTuple

from backtrack.engines.piece import Piece
from backtrack.engines.statistics import Goal, Incumbent, Statistics, improves


class Name(NamedTuple):
    """A best solution in a form that can travel."""

    prefix: tuple[Any, ...]
    value: tuple[Any, ...]
    """Its value if that is plain. Otherwise this is empty, and the value is worked out afresh."""


class Frontier(NamedTuple):
    """Every node is either in the tally or in exactly one piece.

    A ledger never changes: a job's tally and what it left over enter a new one together. So whenever an exception,
    Ctrl-C or a dead worker ends the search, the ledger is fit to be saved.
    """

    goal: Goal
    tally: Statistics
    pieces: tuple[Piece, ...]
    """In tree order. A piece is known by its identity, as a domain that repeats a value gives equal pieces."""
    ahead: int = 0
    """How many of the pieces come before the best solution."""
    best: Name | None = None
    """The best solution by name, as it goes to a worker or a file."""

    def bar(self, piece: Piece) -> Incumbent | None:
        """Return what a solution in this piece must do to become the earliest best."""
        best = self.tally.best
        return Incumbent(best.value, ties=self._place(piece) < self.ahead) if best else None

    def replace(self, piece: Piece, parts: Sequence[Piece]) -> "Frontier":
        """Return the ledger with these parts in the place of a piece."""
        place = self._place(piece)
        pieces = (*self.pieces[:place], *parts, *self.pieces[place + 1 :])
        return self._replace(pieces=pieces, ahead=self.ahead + (len(parts) - 1 if place < self.ahead else 0))

    def settle(self, piece: Piece, found: Statistics, left: Piece | None, best: Name | None = None) -> "Frontier":
        """Return the ledger after a job has tallied the start of a piece, and left the rest, if any."""
        tally, bar = copy.copy(self.tally), self.bar(piece)
        tally.add(found)
        ledger = self.replace(piece, [left] if left else [])._replace(tally=tally)
        if found.best and (not bar or improves(self.goal is Goal.MAXIMIZE, found.best.value, bar.value, bar.ties)):
            return ledger._replace(ahead=self._place(piece), best=best)
        tally.best = self.tally.best
        return ledger

    def _place(self, piece: Piece) -> int:
        return list(map(id, self.pieces)).index(id(piece))
