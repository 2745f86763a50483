"""Plugins in everyday styles, compiled against interpreted; the cost of compiling; depth."""

import statistics
import sys
import time
from collections.abc import Iterator

import backtrack
from backtrack.engines.goal import Count, Maximize, Minimize
from backtrack.engines.search import Search, SearchSpec
from benchmarks.harness import Figure, check, empty_cache, fresh, main, timed
from tests.samples import everyday

SAMPLE = 3.0
"""Without --long, the seconds for which the interpreter's rate of nodes is measured."""
GOALS = {goal.name: goal for goal in (Count, Maximize, Minimize)}
COMPILE = "import backtrack, problems.queens as q; print(backtrack.count(q.Queens(8), engine='{}'))"


class Chain(backtrack.Problem):
    def __init__(self, depth):
        self.depth = depth

    def domain(self, x):
        return range(1)


def pace(problem, verb, engine, limit):
    """Return the seconds a node, and the answer if the search ended within the limit."""
    search = Search(SearchSpec(problem, GOALS[verb](), engine))
    search.load(search.whole)
    started = time.process_time()
    while not search.done and time.process_time() - started < limit:
        search.step()
    seconds, tally = time.process_time() - started, search.statistics()
    return seconds / search.nodes, (tally.best.value if tally.best else tally.solutions) if search.done else None


def figures(long: bool) -> Iterator[Figure]:
    gains = []
    for problem, verb, expected in everyday.CASES:
        compiled, answer = pace(problem, verb, "native", 60)
        check(answer, expected)
        interpreted, answer = pace(problem, verb, "python", 600 if long else SAMPLE)
        if long:
            check(answer, expected)
        gains.append(interpreted / compiled)
        yield Figure(f"`{type(problem).__name__}`, compiled over interpreted", gains[-1], "×", at_least=20)
    yield Figure("their geometric mean", statistics.geometric_mean(gains), "×", at_least=50)

    plain = fresh(sys.executable, "-c", COMPILE.format("python"))
    with empty_cache() as env:
        for cache, limit in (("an empty", 2), ("a warm", None)):
            run = fresh(sys.executable, "-c", COMPILE.format("native"), env=env)
            check(run.output.strip(), "92")
            yield Figure(f"compiling `Queens` with {cache} cache adds", run.seconds - plain.seconds, "s", at_most=limit)

    for engine in ("python", "native"):
        short, deep = (timed(lambda: backtrack.count(Chain(n), engine=engine), 1) for n in (10**5, 10**6))  # noqa: B023
        yield Figure(f"a million levels, {engine}", deep, "s")
        yield Figure(f"that over 100,000 levels, {engine}", deep / short, "×", at_most=15)


if __name__ == "__main__":
    main(figures)
