"""The searches of the checkpoints in this folder. The files hold digests of this code, so it must not change.

Run under release 0.1, this makes those that are missing, given a costs.json with [[1, 9], [9, 1]].
"""

import concurrent.futures
import contextlib
import dataclasses
import fractions
import json
import logging
import sys
from pathlib import Path

import attrs

import backtrack
from problems.coloring import Coloring
from problems.exact_cover import ExactCover
from problems.queens import Queens

LOG = logging.getLogger("searches")
STEP = 3


@attrs.define
class Ternary(backtrack.Problem):
    depth: int

    def initialize(self):
        self.digits = (0, 1.5, "two")

    def domain(self, x):
        return self.digits if len(x) % 2 else range(3)


@attrs.define
class Shuffling(backtrack.Problem):
    """It undoes `remove` by `append`."""

    depth: int

    def initialize(self):
        self.free = list(range(self.depth))

    def domain(self, x):
        return self.free

    def holds(self, x, value):
        return not x or abs(x[-1] - value) != STEP

    def update(self, x, value):
        self.free.remove(value)

    def downdate(self, x, value):
        self.free.append(value)


@attrs.define
class Ties(backtrack.Problem):
    """Many solutions are best."""

    depth: int

    def domain(self, x):
        return range(4)

    def objective(self, x):
        return sum(place * value for place, value in enumerate(x)) % 7


@attrs.define
class LateTies(Ties):
    """A worker on a later piece finds a best solution before the earliest is found."""

    def objective(self, x):
        return int(x[:4] >= [0, 3, 3, 3])


@attrs.define
class Scratch(Ties):
    """`holds` leaves a result for `update`."""

    def initialize(self):
        self.sums, self.next = [0], 0

    def holds(self, x, value):
        self.next = self.sums[-1] + value
        return self.next % 5 != 4

    def update(self, x, value):
        self.sums.append(self.next)

    def downdate(self, x, value):
        self.sums.pop()


MEMO = {}


@attrs.define
class Memo(Ties):
    def holds(self, x, value):
        key = len(x), value
        if key not in MEMO:
            MEMO[key] = sum(key) % 5 != 4
        return MEMO[key]


USED = []


@attrs.define
class Outside(Ties):
    """It keeps its state in a global."""

    def initialize(self):
        USED[:] = [0] * 4

    def holds(self, x, value):
        return USED[value] < 3

    def update(self, x, value):
        USED[value] += 1

    def downdate(self, x, value):
        USED[value] -= 1


@dataclasses.dataclass(frozen=True)
class Coin:
    worth: int


@attrs.define
class Coins(backtrack.Problem):
    """Neither its values nor its objective are plain, and two of the values are alike."""

    depth: int

    def domain(self, x):
        return [Coin(1), Coin(2), Coin(2), Coin(5)]

    def objective(self, x):
        return fractions.Fraction(sum(place * coin.worth for place, coin in enumerate(x)) % 41, 3)


class Wide(backtrack.Problem):
    depth = 1

    def domain(self, x):
        yield from range(45_000)

    def holds(self, x, value):
        return value % 3 == 0


@attrs.define
class Logged(Ties):
    def holds(self, x, value):
        LOG.debug("trying %s", value)
        return value != len(x)


@attrs.define
class NoCorner(Queens):
    def holds(self, x, value):
        return (len(x), value) != (0, 0) and super().holds(x, value)


class Assignment(backtrack.Problem):
    depth = 2

    def initialize(self):
        self.costs = json.loads(Path("costs.json").read_text())

    def domain(self, x):
        return [job for job in range(2) if job not in x]

    def objective(self, x):
        return sum(self.costs[worker][job] for worker, job in enumerate(x))


RING = [(node, (node + step) % 11) for node in range(11) for step in (1, 2)]
DOMINOES = [
    (cell, cell + step) for cell in range(36) for step in (1, 6) if cell + step < 36 and (step > 1 or cell % 6 < 5)
]

SEARCHES = {
    "ternary": ("profile", Ternary(10), {}),
    "shuffling": ("count", Shuffling(8), {}),
    "shuffling-workers": ("profile", Shuffling(8), {}),
    "shuffling-prefix": ("profile", Shuffling(9), {"prefix": [2]}),
    "shuffling-mems": ("profile", Shuffling(7), {"mems": True}),
    "ties": ("maximize", Ties(7), {}),
    "ties-workers": ("maximize", LateTies(7), {}),
    "scratch": ("count", Scratch(8), {}),
    "outside-workers": ("profile", Outside(8), {}),
    "memo": ("count", Memo(8), {}),
    "coins-workers": ("maximize", Coins(7), {}),
    "coins-prefix": ("profile", Coins(8), {"prefix": [Coin(2)]}),
    "wide-workers": ("profile", Wide(), {}),
    "logged": ("count", Logged(8), {}),
    "no-corner": ("profile", NoCorner(9), {}),
    "queens-unstarted": ("profile", Queens(8), {"prefix": [1, 3]}),
    "queens-native-workers": ("profile", Queens(11), {}),
    "coloring": ("profile", Coloring(RING, colors=4), {}),
    "dominoes-workers": ("profile", ExactCover(DOMINOES), {}),
    "assignment": ("minimize", Assignment(), {}),
}


def make(name, path):
    from backtrack.jobs import coordinator, crews

    from backtrack import search

    search.SLICE = crews.SLICE = 0.0005
    verb, problem, options = SEARCHES[name]
    options = {**options, "checkpoint": path, "engine": "native" if "native" in name else "python"}
    work = coordinator.work
    coordinator.work = sys.exit if "unstarted" in name else work
    with concurrent.futures.ThreadPoolExecutor(3) as threads:
        for _ in range(5 if "workers" in name else 1):
            with contextlib.suppress(backtrack.Timeout, TypeError):
                getattr(backtrack, verb)(problem, timeout=0, executor=threads if "workers" in name else None, **options)
    coordinator.work = work


if __name__ == "__main__":
    for name in SEARCHES:
        if not (path := Path(__file__).with_name(f"{name}.db")).exists():
            make(name, path)
