"""Estimates the nodes that are left, by random probes into the outstanding pieces."""

import itertools
import random
import time
from typing import Any

from backtrack.engines.piece import Piece, Span
from backtrack.engines.probe import Prober, sizes
from backtrack.engines.splitting import open_levels
from backtrack.engines.statistics import Goal, improves
from backtrack.plugins.contract import defines
from backtrack.running.frontier import Frontier
from backtrack.running.replay import Scout

HEAD_START, SHARE = 0.04, 0.01
"""Probes may take these seconds early on, and this share of the time for ever."""
LONGEST = 0.2
"""The seconds after which a probe is called off."""


class Survey:
    """A running estimate of the work that is left."""

    def __init__(self, scout: Scout) -> None:
        self._scout = scout
        self._random = random.Random(0)
        self._spent = 0.0
        self._left = self._probes = self._done = 0
        """The estimate, how many probes it is worth, and the nodes that were done when it was made."""
        self._best: object = None

    def share(self, done: int) -> float | None:
        """Return the part of the tree that so many nodes are."""
        return done / (done + max(self._left + self._done - done, done // 1000, 1)) if self._probes else None

    def update(self, ledger: Frontier, seconds: float) -> None:
        """Probe some more, if a search that has run for these seconds can spare the time."""
        spare = min(min(0.2 * seconds, HEAD_START) + SHARE * seconds - self._spent, HEAD_START)
        if spare < 0.002 or not ledger.pieces:
            return
        began = time.perf_counter()
        self._age(ledger)
        strata = _strata(ledger)
        weights = list(itertools.accumulate(weight for weight, _, _ in strata))
        total, probes = self._left * self._probes, self._probes
        while time.perf_counter() < began + spare:
            [(weight, piece, level)] = self._random.choices(strata, cum_weights=weights)
            if (size := self._probe(ledger, piece, level)) is not None:
                total += size * weights[-1] // weight
                probes += 1
        self._left, self._probes = total // max(probes, 1), probes
        self._spent += time.perf_counter() - began

    def _age(self, ledger: Frontier) -> None:
        """Take off the nodes done since. The error stays while the estimate shrinks, so old probes count for less."""
        done = sum(ledger.tally.levels)
        left = max(self._left + self._done - done, 0)
        self._probes = self._probes * left**2 // max(self._left, 1) ** 2
        if ledger.tally.best is not self._best:  # a better bar prunes more
            self._probes = 0
        self._left, self._done, self._best = left, done, ledger.tally.best

    def _probe(self, ledger: Frontier, piece: Piece, level: int | None) -> int | None:
        """Estimate the nodes below one level's rest, or with no level, those from the piece's first node down."""
        top = len(piece.prefix) if level is None else level
        rest = () if level is None else (piece.rests[level],)
        goal, bar = ledger.goal, ledger.bar(piece)
        deadline = time.perf_counter() + LONGEST
        with self._scout.at(Piece(piece.prefix[:top], ((),) * top + rest)) as walker:
            problem = walker.problem
            bound = getattr(problem, goal.bound) if bar and defines(problem, goal.bound) else None

            def domain(x: list[Any]) -> Any:
                if rest and len(x) == top:
                    return rest[0] if isinstance(rest[0], range) else walker.untried[-1]
                if bar and bound and not improves(goal is Goal.MAXIMIZE, bound(x), bar.value, bar.ties):
                    return ()
                return problem.domain(x)

            prober = Prober(walker, lambda: time.perf_counter() > deadline)
            prober.domain, prober.is_solution = domain, lambda x: False
            log = prober.run(self._random.getrandbits(30))
        return None if log is None else sum(sizes(log)) - len(rest)


def _strata(ledger: Frontier) -> list[tuple[int, Piece, int | None]]:
    """Return each place to probe from, and how often: mostly near the root, yet often enough lower down."""
    places: list[tuple[int, int, Piece, int | None]] = []
    for piece in ledger.pieces:
        for level in open_levels(piece):
            rest = piece.rests[level]
            places.append((level, 100 if isinstance(rest, Span) else len(rest[:100]), piece, level))
        if not piece.visited:
            places.append((len(piece.prefix), 1, piece, None))
    ranks = {depth: rank for rank, depth in enumerate(sorted({place[0] for place in places}), 1)}
    return [(size * len(ranks) ** 2 // ranks[depth] ** 2, piece, level) for depth, size, piece, level in places] or [
        (1, ledger.pieces[0], None)
    ]
