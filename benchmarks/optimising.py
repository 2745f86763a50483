"""`minimize` and `maximize` on one core: what the side searches gain within a time limit, and what they cost a proof.

The plugins are as a beginner writes them, at sizes where the search in order never gets past its first choices.
"""

import contextlib
import functools
import math
import random
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from unittest import mock

import attrs
import networkx as nx

import backtrack
from backtrack.running.optimizing import optimization
from benchmarks.harness import DATA, Figure, check, empty_cache, fresh, main, timed
from problems.coloring import Coloring
from tests.samples.everyday import GolombRuler
from tests.samples.natural import JobShop


@attrs.define
class Tour(backtrack.Problem):
    """The shortest round trip through random points."""

    depth: int = 50

    def initialize(self):
        chance = random.Random(1)
        points = [complex(chance.randrange(1000), chance.randrange(1000)) for _ in range(self.depth)]
        self.distance = [[round(abs(a - b)) for a in points] for b in points]
        self.seen, self.length = [False] * self.depth, 0

    def domain(self, x):
        return range(self.depth if x else 1)

    def holds(self, x, town):
        return not self.seen[town]

    def update(self, x, town):
        self.seen[town] = True
        self.length += self.distance[x[-1]][town] if x else 0

    def objective(self, x):
        return self.length + self.distance[x[-1]][0]

    def lower_bound(self, x):
        return self.length


@attrs.define
class Knapsack(backtrack.Problem):
    depth: int = 100

    def initialize(self):
        chance = random.Random(1)
        self.weights = [chance.randrange(1, 1000) for _ in range(self.depth)]
        self.prices = [chance.randrange(1, 1000) for _ in range(self.depth)]
        self.room, self.price, self.unseen = sum(self.weights) // 3, 0, sum(self.prices)

    def domain(self, x):
        return True, False

    def holds(self, x, take):
        return not take or self.weights[len(x)] <= self.room

    def update(self, x, take):
        self.room -= take * self.weights[len(x)]
        self.price += take * self.prices[len(x)]
        self.unseen -= self.prices[len(x)]

    def objective(self, x):
        return self.price

    def upper_bound(self, x):
        return self.price + self.unseen


@attrs.define
class Cut(backtrack.Problem):
    """The most edges of a random graph between two sides. It has no bound."""

    depth: int = 100

    def initialize(self):
        chance = random.Random(1)
        self.earlier = [[u for u in range(v) if chance.random() < 0.1] for v in range(self.depth)]
        self.cut = 0

    def domain(self, x):
        return range(2)

    def update(self, x, side):
        self.cut += sum(x[other] != side for other in self.earlier[len(x)])

    def objective(self, x):
        return self.cut


@attrs.define
class Placement(backtrack.Problem):
    """Quadratic assignment: put machines on a grid so that the goods between them travel least."""

    depth: int = 25

    def initialize(self):
        chance, every = random.Random(1), range(self.depth)
        self.flow = [[chance.randrange(10) * chance.randrange(2) for _ in range(machine)] for machine in every]
        self.distance = [[abs(a // 5 - b // 5) + abs(a % 5 - b % 5) for a in every] for b in every]
        self.cost = 0

    def domain(self, x):
        return range(self.depth)

    def holds(self, x, place):
        return place not in x

    def update(self, x, place):
        self.cost += sum(flow * self.distance[place][other] for flow, other in zip(self.flow[len(x)], x))

    def objective(self, x):
        return self.cost

    def lower_bound(self, x):
        return self.cost


def random_jobs(size):
    """Return a job shop with as many jobs as machines."""
    chance = random.Random(1)
    return [[(machine, chance.randint(1, 99)) for machine in chance.sample(range(size), size)] for _ in range(size)]


def in_order_alone():
    return mock.patch.object(optimization, "ALONE_SECONDS", math.inf)


def best_within(seconds: float, verb, problem) -> int:
    try:
        return verb(problem, timeout=seconds, workers=1).value
    except backtrack.Timeout as stop:
        return stop.partial.value


def seconds_to_reach(value: int, problem) -> float:
    reports = []

    def listen(progress):
        reports.append(progress)
        if progress.best and progress.best.value <= value:
            raise KeyboardInterrupt

    with contextlib.suppress(KeyboardInterrupt):
        backtrack.minimize(problem, timeout=60, workers=1, progress=listen)
    return reports[-1].seconds


def chromatic_numbers() -> Iterator[Figure]:
    published = {"le450_5a": 5, "ash331GPIA": 4, "mug88_1": 4} if DATA.is_dir() else {}
    with tempfile.TemporaryDirectory() as folder:
        rook = nx.cartesian_product(nx.complete_graph(23), nx.complete_graph(23))
        nx.write_edgelist(nx.convert_node_labels_to_integers(rook), path := Path(folder, "rook23.txt"), data=False)
        for file, colors in [*((DATA / "dimacs" / f"{name}.col", it) for name, it in published.items()), (path, 23)]:
            with empty_cache() as environment:
                command = "-m", "backtrack", "minimize", "coloring", file, "--workers", "1"
                run = fresh(sys.executable, *command, env=environment)
            check(run.output.splitlines()[0], f"value: {colors}")
            yield Figure(f"`minimize coloring` {file.stem}, cold with an empty cache", run.seconds, at_most=5)


def proofs() -> Iterator[Figure]:
    for title, verb, problem in (
        ("a Golomb ruler of 10 marks", backtrack.minimize, GolombRuler(10)),
        ("a tour of 14 towns", backtrack.minimize, Tour(14)),
        ("a knapsack of 38 items", backtrack.maximize, Knapsack(38)),
        ("a cut of 25 nodes, no bound", backtrack.maximize, Cut(25)),
        ("colouring a Mycielski graph", backtrack.minimize, Coloring(nx.mycielski_graph(6))),
    ):
        search = functools.partial(verb, problem, workers=1)
        with in_order_alone():
            alone = timed(search, expected := search(), repeat=1)
        yield Figure(
            f"a proof's time over that in order alone: {title}", timed(search, expected, 1) / alone, "×", at_most=2
        )


def gains(seconds: float) -> Iterator[Figure]:
    for title, verb, problem in (
        ("least time of a job shop, 10×10", backtrack.minimize, JobShop(random_jobs(10))),
        ("shortest tour of 50 towns", backtrack.minimize, Tour()),
        ("least cost of placing 25 machines", backtrack.minimize, Placement()),
        ("fewest colours of a random graph", backtrack.minimize, Coloring(nx.gnp_random_graph(125, 0.5, seed=1))),
        ("dearest knapsack of 100 items", backtrack.maximize, Knapsack()),
        ("largest cut of 100 nodes", backtrack.maximize, Cut()),
    ):
        yield Figure(f"{title}, after {seconds} s", best_within(seconds, verb, problem), "")
        with in_order_alone():
            yield Figure("in order alone", best_within(seconds, verb, problem), "")


def figures(long: bool) -> Iterator[Figure]:
    yield Figure("a first plugin for the job shop ft06 reaches 55", seconds_to_reach(55, JobShop()), at_most=10)
    yield from chromatic_numbers()
    yield from proofs()
    yield from gains(30 if long else 5)


if __name__ == "__main__":
    main(figures)
