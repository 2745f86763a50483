"""`solve`: the search in order takes turns with shuffled restarts, so that one bad early choice cannot hold it up."""

import itertools
from collections.abc import Iterable, Iterator
from typing import Any

from backtrack.engines.rng import MODULUS, scramble, shuffle_seed
from backtrack.engines.search import Engine, Search
from backtrack.engines.statistics import Goal
from backtrack.errors import OptionError, check_count
from backtrack.problem import Problem
from backtrack.results import Progress
from backtrack.running.monitor import Listener, Monitor

SLACK = 3000
"""The nodes beyond the depth that the first turn in order may visit, and the most that the shortest restart may."""


def solve(
    problem: Problem,
    seed: int | None = None,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
) -> tuple[Any, ...] | None:
    """Return some solution, soon, and the same one each time; None only if there is none.

    Without a seed the search starts in order, so a small problem gets its first solution.
    """
    if seed is not None and not hasattr(seed, "__index__"):
        raise OptionError(f"seed must be a whole number, not {seed!r}")
    check_count("workers", workers)
    watch = Monitor(timeout, progress)
    search = Search(problem, Goal.SOLVE, engine)
    whole = left = search.locate(prefix)
    spent = 0
    with watch.over(search, status=lambda: Progress(nodes=spent + search.nodes)):
        for budget, shuffle in _turns(search.depth, seed):
            spent += search.nodes
            search.load(left if shuffle is None else whole, seed=shuffle)
            while search.nodes < budget and not search.done:
                watch.check()
                for solution in search.step(budget - search.nodes, wanted=1):
                    return tuple(solution)
            if search.done:
                break
            if shuffle is None:
                left = search.unload()
    return None


def _turns(depth: int, seed: int | None) -> Iterator[tuple[int, int | None]]:
    """Yield each turn's budget of nodes, and its seed or None for the search in order.

    Rounds double. In each, the restarts get as many nodes as the search in order, so a proof that there is no
    solution costs about twice the tree. Restarts come in pairs. One shuffles every domain. The other shuffles only
    about 2, 4, 8 or 16 on its way down, for a plugin that would be lost without the order of its domains.
    """
    unit = min(3 * depth + 30, SLACK)
    base = scramble(int(seed or 0) % MODULUS, 0)
    restarts = enumerate(_luby())
    for number in itertools.count():
        share = depth + (SLACK << number)
        if number or seed is None:
            yield share, None
        while share > 0:
            attempt, units = next(restarts)
            rarity = max(depth.bit_length() - 2 - attempt % 4, 0)
            yield depth + units * unit, shuffle_seed(scramble(base, 2 * attempt), 0)
            yield depth + unit, shuffle_seed(scramble(base, 2 * attempt + 1), min(rarity, 31))
            share -= 2 * depth + (units + 1) * unit


def _luby() -> Iterator[int]:
    """Yield 1, 1, 2, 1, 1, 2, 4, ..., the restart lengths of Luby, Sinclair and Zuckerman."""
    run = term = 1
    while True:
        yield term
        run, term = (run + 1, 1) if run & -run == term else (run, 2 * term)
