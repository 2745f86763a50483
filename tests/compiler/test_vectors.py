"""`holds` on many candidates at once, where they take different paths through it."""

import textwrap

import pytest

import backtrack
from tests.samples.written import module

BODIES = {
    "returns in a loop": "for i, a in enumerate(x):\n    if a == v or abs(a - v) == i:\n        return False\nreturn 1",
    "returns on both sides": "if v > len(x):\n    return v & 1\nelse:\n    return v not in x",
    "a count": "n = 0\nfor a in x:\n    if a < v:\n        n += 1\nreturn n < 2",
    "a list that some append to": "found = []\nfor a in x:\n    if a == v:\n        found.append(1)\nreturn not found",
    "a list that a helper changes": "c = [0]\nv > 2 and self.bump(c)\nreturn c[0] == 0",
    "a break": "for a in x:\n    if a > v:\n        break\nelse:\n    return True\nreturn False",
    "a guarded index": "return v < 10 and self.short[v] or v == 17",
    "indices that wrap": "return self.long[len(x) - v] and self.long[v - 3]",
    "a guarded exception": "return v == 99 and x[7] or v % 7 == 0",
    "identity": "return (v > 16) is True",
}


@pytest.mark.parametrize("body", BODIES.values(), ids=BODIES)
def test_the_sieve_keeps_what_python_keeps(body):
    plugin = module(f"""
class Mine(backtrack.Problem):
    depth = 3
    def initialize(self): self.short, self.long = [0, 1] * 5, [True, True, False] * 9
    def bump(self, counts): counts[0] += 1
    def domain(self, x): return range(20)
    def holds(self, x, v):
{textwrap.indent(body, " " * 8)}
""").Mine
    assert list(backtrack.solutions(plugin(), engine="native")) == list(backtrack.solutions(plugin(), engine="python"))
