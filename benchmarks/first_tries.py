"""Plugins written at the first try: how many compile, what they gain, and what wide masks cost."""

import statistics
import time
from collections.abc import Iterator

import attrs

import backtrack
from backtrack.engines.search import Search, SearchSpec
from benchmarks.compiler import GOALS, pace
from benchmarks.harness import Figure, check, main, timed
from tests.samples import first_tries, natural

SAMPLE = 0.2
"""The seconds for which a rate of nodes is measured."""


@attrs.define
class Walks(backtrack.Problem):
    """Self-avoiding walks on a 6 × 6 board that lies in the highest of so many bits."""

    width: int
    depth = 20

    def initialize(self):
        low, cells = self.width - 36, [divmod(cell, 6) for cell in range(36)]
        near = ([6 * i + j for i, j in cells if abs(i - row) + abs(j - column) == 1] for row, column in cells)
        self.near = [0] * low + [sum(1 << low + cell for cell in some) for some in near]
        self.at, self.seen = low + 14, 1 << low + 14

    def domain(self, x):
        return backtrack.bits(self.near[self.at] & ~self.seen)

    def update(self, x, cell):
        self.at = cell
        self.seen |= 1 << cell


def answer(problem, verb, engine):
    result = getattr(backtrack, verb)(problem, engine=engine, workers=1)
    return repr(list(result) if verb == "solutions" else result.levels if verb == "profile" else result)


def compiles(problem, verb):
    """Tell whether a plugin compiles. If it does, it must agree with the interpreter."""
    try:
        check(answer(problem, verb, "native"), answer(problem, verb, "python"))
    except backtrack.NotCompilable:
        return False
    return True


def node(problem, verb, engine):
    """Return the seconds that a node takes, leaving out the steps that compile again."""
    search = Search(SearchSpec(problem, GOALS[verb](), engine))
    search.load(search.whole)
    seconds = nodes = 0
    while not search.done and seconds < SAMPLE:
        started, before, spec = time.process_time(), search.nodes, search.spec
        search.step()
        if search.spec is spec:
            seconds, nodes = seconds + time.process_time() - started, nodes + search.nodes - before
    return seconds / nodes


def gain(problem, verb):
    return node(problem, verb, "python") / node(problem, verb, "native")


def walking(width):
    nodes = backtrack.profile(Walks(63), engine="native", workers=1).nodes
    return timed(lambda: backtrack.profile(Walks(width), engine="native", workers=1).nodes, nodes, repeat=5)


def figures(long: bool) -> Iterator[Figure]:
    seconds = {width: walking(width) for width in (63, 64, 128)}
    yield Figure("a mask of 64 bits over one of 63", seconds[64] / seconds[63], "×", at_most=1.2)
    yield Figure("a mask of 128 bits over one of 63", seconds[128] / seconds[63], "×", at_most=2)
    for size in (60, 64, 65, 128, 200, 500):
        yield Figure(f"`Clique({size})`, a node", 1e9 * node(natural.Clique(size), "maximize", "native"), "ns")
    for problem, verb, expected in natural.LARGE:
        check(pace(problem, verb, "native", 60)[1], expected)
        yield Figure(f"`{type(problem).__name__}`, compiled over interpreted", gain(problem, verb), "×", at_least=30)
    small = sum(compiles(*case) for case in natural.SMALL)
    yield Figure("of `natural.SMALL`, there compile", small, "", at_least=len(natural.SMALL))
    if long:
        first = sum(compiles(plugin(size), verb) for plugin, size, verb in first_tries.FIRST)
        yield Figure("of the first 60, there compile", first, "")
    second = [(plugin(large), verb) for plugin, size, verb, large in first_tries.SECOND if compiles(plugin(size), verb)]
    yield Figure("of the second 40, there compile", len(second), "", at_least=38)
    yield Figure("their mean gain", statistics.geometric_mean(gain(*case) for case in second), "×", at_least=50)


if __name__ == "__main__":
    main(figures)
