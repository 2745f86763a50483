"""Knuth's estimate of a search, from random probes."""

from collections.abc import Iterable
from typing import Any

from backtrack.jobs.watch import Listener
from backtrack.problem import Problem
from backtrack.results import Estimate
from backtrack.search import Engine


def estimate(
    problem: Problem,
    probes: int | None = None,
    seed: int | None = None,
    mems: bool = False,
    *,
    prefix: Iterable[Any] = (),
    engine: Engine = "auto",
    workers: int | None = None,
    timeout: float | None = None,
    progress: Listener = None,
) -> Estimate:
    """Estimate the size and cost of the search without running it."""
    raise NotImplementedError
