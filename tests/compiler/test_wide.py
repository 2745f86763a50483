"""Integers of more than 63 bits."""

import itertools
import random

import pytest

import backtrack
from backtrack.engines.python.engine import PythonEngine
from backtrack.errors import Bailout
from tests.compiler.direct import call, compiled, load
from tests.samples import natural
from tests.samples.written import module

OPERATIONS = """
    a + b, a - b, a * b, a & b, a | b, a ^ b, -a, ~a, abs(a), a < b, a <= b, a == b, a != b, not a, min(a, b),
    a << n % 64, a >> n, a >> 64, (b & 255) << n, 1 << n, a.bit_count(), a.bit_length(), a * n, a + n, a > n,
    divmod(a, b or 1), a % (n + 1), sum(bits(abs(a))), a in {b}, max(a, 7)
"""


def numbers(bits, signed):
    """Return integers whose words are at their edges, where the carries are."""
    draw = random.Random(bits)
    words = [0, 1, 1 << 63, (1 << 63) - 1, (1 << 64) - 1]
    for _ in range(12):
        number = sum(draw.choice([*words, draw.getrandbits(64)]) << place for place in range(0, bits, 64))
        yield (number % (1 << bits) >> draw.choice([0, 0, draw.randrange(bits)])) * draw.choice([1, 1 - 2 * signed])
    yield from (0, (1 << bits) - 1, -signed << bits)


@pytest.mark.parametrize(("bits", "signed"), [(64, False), (81, True)])
def test_every_operator_agrees_at_the_edges_of_words(bits, signed):
    case = load(f"return tuple(({OPERATIONS}) for a, b, n in self.o)").Case()
    counts = itertools.cycle([0, 1, 62, 63, 64, 65, bits - 1])
    case.o = [(*pair, next(counts)) for pair in itertools.product(numbers(bits, signed), repeat=2)]
    assert call(case, 0) == case.f(0)


def test_long_factors_are_multiplied():
    case = load("return tuple(a * b for a in self.o for b in self.o[:-2] if abs(b) < 1 << 400)").Case()
    case.o = [*numbers(330, True), 1 << 600, 0]
    assert call(case, 0) == case.f(0)


def test_a_mask_may_have_thousands_of_bits():
    case = load("mask = self.o & ~(1 << 2999 - a)\nreturn mask, mask.bit_count(), mask >> 1500 + a & 1").Case()
    case.o = (1 << 3000) - 1
    assert call(case, 1) == case.f(1)


@pytest.mark.parametrize(
    "body",
    [
        "return a * 10**9 * 10**9 * 10**9, 2 ** (70 + a), 10**30 > a",
        "return math.prod(range(1, 30 + a)), math.isqrt(10**30 + a)",
        "p, q = 0, a\nfor _ in range(150):\n    p, q = q, p + q\nreturn p",
    ],
)
def test_a_result_that_outgrows_a_word_gets_more(body):
    case = load(body).Case
    assert call(case(), 1) == case().f(1)


def test_past_the_greatest_precision_python_takes_over():
    with pytest.raises(Bailout, match="an integer passes 4096 bits"):
        call(load("return 1 << a * 5000").Case(), 1)


def test_a_narrow_problem_keeps_its_narrow_program():
    wide, narrow = (case := load("return self.o >> a").Case)(), case()
    wide.o, narrow.o = 1 << 100, 1 << 40
    assert [compiled(it, 1).program.widest for it in (wide, narrow)] == [128, 63]


PLUGINS = module("""
    class Pairs(backtrack.Problem):
        depth, used = 2, 0
        def domain(self, x): return backtrack.bits((1 << 70) - 1 & ~self.used)
        def holds(self, x, v): return not self.used >> v + 1 & 1
        def update(self, x, v): self.used |= 1 << v

    class Heavy(backtrack.Problem):
        depth = 4
        def domain(self, x): return range(1, 11)
        def weight(self, x): return x[0] << 58

    class Unbalanced(backtrack.Problem):
        depth = 2
        def initialize(self): self.masks = [1 << 99]
        def domain(self, x): return range(4)
        def holds(self, x, v): return not self.masks[0] >> 70 + v & 1
        def update(self, x, v): self.masks[0] |= 1 << 71 + v
        def downdate(self, x, v): pass
""")


@pytest.mark.parametrize("plugin", [PLUGINS.Pairs, PLUGINS.Heavy, PLUGINS.Unbalanced])
def test_a_wide_search_stays_compiled(plugin, monkeypatch):
    expected = backtrack.count(plugin(), engine="python", workers=1)
    monkeypatch.delattr(PythonEngine, "run")
    assert backtrack.count(plugin(), engine="native", workers=1) == expected


def test_a_prefix_may_have_wide_values(monkeypatch):
    rows = [3 << 2 * place for place in range(45)]
    monkeypatch.delattr(PythonEngine, "run")
    assert backtrack.count(natural.Domino(10), prefix=rows[:40], engine="native", workers=1) == 89
