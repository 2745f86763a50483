"""Knuth's estimate of a search: the mean of many random probes, and a few timed slices."""

from __future__ import annotations

import math
import operator
from collections.abc import Iterable, Iterator
from typing import Any

from backtrack.engines.piece import Piece
from backtrack.engines.probe import GAVE_UP, Prober, sizes
from backtrack.engines.rng import MODULUS, below, scramble
from backtrack.engines.search import SLICE, Engine, Search
from backtrack.engines.splitting import split, top_level
from backtrack.engines.statistics import Goal
from backtrack.errors import OptionError, check_count
from backtrack.problem import Problem
from backtrack.results import Approximation, Estimate, Progress
from backtrack.running.job import Outcome, may_yet_compile, typical, work
from backtrack.running.monitor import Listener, Monitor

PRECISION, FEWEST, SECONDS = 0.01, 1000, 2.0
"""By default, probing ends at this relative error after so many probes, or else after these seconds."""
METERED, METERED_SECONDS = 2000, 0.75
"""The most probes that count mems, and by default the most seconds. Mems a node vary far less than nodes do."""
WORTH_COMPILING = 0.1
"""The seconds that probes are interpreted before they are compiled too."""
SLICES = 12
"""How many slices are timed."""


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
    """Estimate the size and cost of `count`'s search without running it.

    By default it probes until the nodes are known to 1%, or for two seconds. With a number of `probes`, every figure
    but the seconds is the same each time, on either engine; another `seed` gives other probes.
    """
    check_count("probes", probes)
    check_count("workers", workers)
    if seed is not None and not hasattr(seed, "__index__"):
        raise OptionError(f"seed must be a whole number, not {seed!r}")
    watch = Monitor(timeout, progress)
    estimator = _Estimator(problem, engine, tuple(prefix), watch, int(seed or 0))
    with watch.over(estimator.search, estimator.result, lambda: estimator.status(probes)):
        estimator.time_slices()
        if mems:
            estimator.count_mems(probes)
        estimator.count_nodes(probes)
    result = estimator.result()
    assert result is not None
    return result


class _Mean:
    """Exact sums over a sample, in which a value that was never added counts as 0."""

    def __init__(self) -> None:
        self.total = self.squares = 0

    def add(self, value: int) -> None:
        self.total += value
        self.squares += value * value

    def over(self, count: int) -> Approximation:
        if count < 2:
            return Approximation(_quotient(self.total, count), math.inf)
        spread = math.isqrt(((count * self.squares - self.total**2) << 64) // (count - 1))
        return Approximation(_quotient(self.total, count), _times(_quotient(spread, count << 32), _student(count)))


class _Ratio:
    """A cost per node, from samples of both."""

    def __init__(self) -> None:
        self.samples: list[tuple[int, int]] = []

    def scale(self, nodes: Approximation, unit: float = 1.0) -> Approximation:
        """Return the cost of so many nodes."""
        count = len(self.samples)
        costs, sizes = (sum(column) for column in zip(*self.samples))
        squares = sum(((cost * sizes - size * costs) / (costs * sizes or 1)) ** 2 for cost, size in self.samples)
        own = _student(count) * math.sqrt(squares * count / (count - 1)) if count > 1 else 0.0
        value = _times(nodes.value, costs / sizes * unit)
        return Approximation(value, _times(value, math.hypot(own, _relative(nodes))))


class _Estimator:
    def __init__(self, problem: Problem, engine: Engine, prefix: tuple[Any, ...], watch: Monitor, seed: int) -> None:
        self.search = Search(problem, Goal.COUNT, engine)
        self._problem, self._prefix, self._watch = problem, prefix, watch
        self._seed = scramble(seed % MODULUS, seed // MODULUS) >> 1
        self._piece = self.search.locate(prefix)
        self._probes = self._visited = 0
        self._nodes, self._solutions = _Mean(), _Mean()
        self._levels: list[_Mean] = []
        self._nanoseconds, self._mems = _Ratio(), _Ratio()
        self._compiled = False

    def time_slices(self) -> None:
        """Run slices in different parts of the tree, on the engine that a whole search would come to use."""
        search, pieces = self.search, [self._piece]
        outcomes: list[Outcome] = []
        while pieces and len(outcomes) < 10 * SLICES:
            self._watch.check()
            pieces.sort(key=top_level)  # the shallowest hold most of the tree
            piece = pieces.pop(below(min(len(pieces), 6), self._seed, len(outcomes)))
            outcome = work(search, piece, None, lambda spent: not search.compiled or spent > 3 * SLICE)
            if outcome.compiled and outcome.left:  # compiled code needs some slices to find its stride in a new place
                outcomes.append(outcome._replace(steady=False))
                outcome = work(search, outcome.left, None, lambda spent: spent > 2 * SLICE)
            outcomes.append(outcome)
            pieces += split(outcome.left) if outcome.left else []
            if not may_yet_compile(search) and sum(it.seconds for it in typical(outcomes)) >= SLICES * SLICE:
                break
        self._compiled = outcomes[-1].compiled
        for timed in typical(outcomes), outcomes:
            if any(it.nodes for it in timed):
                self._nanoseconds.samples = [(round(it.seconds * 1e9), it.nodes) for it in timed]
                break

    def count_mems(self, probes: int | None) -> None:
        from backtrack.engines.python.mems import MeteredProber, MeteredSearch

        search = MeteredSearch(self._problem, Goal.COUNT)
        walker, samples = search.python, self._mems.samples
        prober = MeteredProber(walker, self._watch.expired)
        deadline = math.inf if probes else self._watch.seconds + METERED_SECONDS
        walker.load(search.locate(self._prefix))
        while len(samples) < min(probes or METERED, METERED) and (len(samples) < 2 or self._watch.seconds < deadline):
            if log := prober.run(self._seed + len(samples)):
                levels = list(enumerate(sizes(log), len(self._prefix)))
                samples.append((sum(size * prober.costs[level] for level, size in levels), sum(sizes(log))))
            self._watch.check()
        walker.unwind()

    def count_nodes(self, probes: int | None) -> None:
        search = Search(self._problem, Goal.PROBE, "python")  # the slices may have changed the order of a domain
        piece = search.locate(self._prefix)
        compile_at = self._watch.seconds + (WORTH_COMPILING if self.search.engine == "auto" else 0)
        deadline = self._watch.seconds + SECONDS
        batch = 1
        while not (self._probes == probes if probes else self._suffices(deadline)):
            began, first = self._watch.seconds, self._seed + self._probes
            seeds = range(first, first + min(batch, (probes or MODULUS) - self._probes))
            logs = search.probe(piece, seeds) if self._compiled and began >= compile_at else []
            if logs is None or GAVE_UP in logs[1::2]:
                logs, compile_at = [], math.inf
            for log in _apart(logs) if logs else self._interpret(search, piece, seeds):
                self._record(log)
            batch = 2 * batch if self._watch.seconds - began < 5 * SLICE else max(batch // 2, 1)
            self._watch.check()

    def status(self, probes: int | None) -> Progress:
        return Progress(nodes=self._visited, share=probes and self._probes / probes)

    def result(self) -> Estimate | None:
        count, above = self._probes, len(self._prefix)
        if not count:
            return None
        nodes = self._nodes.over(count)
        return Estimate(
            nodes=Approximation(nodes.value + above, nodes.error),
            solutions=self._solutions.over(count),
            levels=(*[Approximation(1.0, 0.0)] * above, *(level.over(count) for level in self._levels)),
            seconds=self._nanoseconds.scale(nodes, 1e-9),
            mems=self._mems.scale(nodes) if self._mems.samples else None,
            probes=count,
            engine="native" if self._compiled else "python",
        )

    def _suffices(self, deadline: float) -> bool:
        if self._probes >= FEWEST and _relative(self._nodes.over(self._probes)) <= PRECISION:
            return True
        return self._probes >= 2 and self._watch.seconds > deadline

    def _interpret(self, search: Search, piece: Piece, seeds: range) -> list[list[int]]:
        """Return the logs of these probes, less any that the time limit called off."""
        prober = Prober(search.python, self._watch.expired)
        search.python.load(piece)
        logs = [log for seed in seeds if (log := prober.run(seed))]
        search.python.unwind()
        return logs

    def _record(self, log: list[int]) -> None:
        levels = list(sizes(log))
        self._levels += [_Mean() for _ in levels[len(self._levels) :]]
        for mean, size in zip(self._levels, levels):
            mean.add(size)
        self._nodes.add(sum(levels))
        self._solutions.add(sum(map(operator.mul, levels, map(int, log[::2]))))
        self._probes += 1
        self._visited += len(levels)


def _apart(logs: list[int]) -> Iterator[list[int]]:
    """Yield each of the logs that have been joined end to end."""
    children, start = logs[1::2], 0
    while start < len(children):
        end = children.index(0, start) + 1
        yield logs[2 * start : 2 * end]
        start = end


def _student(count: int) -> float:
    """Return the 97.5th percentile of Student's distribution for a sample of this size, to within 2%."""
    return 12.71 if count == 2 else 1.96 + 2.35 / (count - 1) + 2.8 / (count - 1) ** 2 + 3.6 / (count - 1) ** 3


def _quotient(dividend: int, divisor: int) -> float:
    """Divide to a float, or to an int if a float would come near overflowing."""
    return dividend / divisor if dividend.bit_length() - divisor.bit_length() < 1000 else dividend // divisor


def _times(number: float, factor: float) -> float:
    if math.inf in (number, factor):
        return math.inf
    (a, b), (c, d) = number.as_integer_ratio(), factor.as_integer_ratio()
    return _quotient(a * c, b * d)


def _relative(number: Approximation) -> float:
    if number.error == math.inf:
        return math.inf
    (a, b), (c, d) = number.error.as_integer_ratio(), number.value.as_integer_ratio()
    return a * d / (b * c)
