"""Each version of Python has its own bytecode, frames and annotations. A plugin runs in the same way on all of them."""

import sys

import pytest

import backtrack
from tests.samples.reference import Reference
from tests.samples.restless import restless
from tests.samples.written import module

PLUGIN = """
import dataclasses, random, typing

@dataclasses.dataclass
class Tally:
    total: int = 0
    def add(self, value: int) -> None: self.total += value
    def show(self): print(self.total)

def bump(problem):
    problem.tally.add(1)
    return problem.tally.total % 7

class Base(backtrack.Problem):
    depth = 4
    def initialize(self): self.tally = Tally()
    def domain(self, x): return range(4)
    def holds(self, x, value): return value != 3

class Plugin(Base):
    {}
"""
PARALLEL = [
    "def update(self, x, value): self.tally.add(value)",
    "def holds(self, x, value): return super().holds(x, value) and not [y for y in x if y == self.depth - 2]",
    "def domain(self, x): yield from (value for value in range(4) if value not in x[-1:])",
    "def domain(self, x): return map(abs, reversed([-1, 2, -3]))",
    "def initialize(self): self.rules = (lambda value: value < self.depth - 1,)\n"
    "    def holds(self, x, value): return self.rules[0](value)",
]
if sys.version_info >= (3, 12):
    PARALLEL += ["def holds[T](self, x: list[T], value: T) -> bool: return value not in x"]
ALONE = {
    "def holds(self, x, value): return all([bump(self) for y in x])": "self.tally.total",
    "def holds(self, x, value): return all(bump(self) for y in x)": "self.tally.total",
    "def holds(self, x, value): me, it = self, value; return bump(me)": "self.tally.total",
    "def holds(self, x, value): it = value; me = self; return bump(me)": "self.tally.total",
    "def holds(self, x, value): return not [self.tally.show() for y in x if y > 9]": "print",
    "def holds(self, x, value): return random.random() < 2": "random",
    "def holds(self, x, value): type(self).calls = value; return True": "`calls` is changed",
    "def initialize(self): self.box = [0]\n"
    "    def domain(self, x):\n"
    "        seen = 0\n"
    "        for value in range(4):\n"
    "            yield (value + seen) % 5\n"
    "            seen, self.box[0] = seen + self.box[0], 0\n"
    "        self.box[0] = 1": "one core",
}


def shared_out(hooks):
    """Count with every chance to use workers. Check the count, and return why they were not used, if they were not."""
    reports = []
    expected = Reference(module(PLUGIN.format(hooks)).Plugin()).count
    with restless(1, scatter=True):
        problem = module(PLUGIN.format(hooks)).Plugin()
        assert backtrack.count(problem, engine="python", workers=2, progress=reports.append) == expected
    return reports[-1].reason


@pytest.mark.parametrize("hooks", PARALLEL)
def test_a_plugin_that_keeps_the_rules_is_shared_out(hooks):
    assert shared_out(hooks) is None


@pytest.mark.parametrize(("hooks", "cause"), ALONE.items())
def test_a_plugin_with_a_history_stays_on_one_core(hooks, cause):
    assert cause in shared_out(hooks)


@pytest.mark.parametrize("hooks", [*PARALLEL[:3], *PARALLEL[5:]])
def test_a_plugin_with_annotations_comprehensions_and_generators_compiles(hooks):
    plugin = module(PLUGIN.format(hooks)).Plugin
    assert backtrack.count(plugin(), engine="native") == Reference(plugin()).count
