"""Any way of splitting the work, done in any order, gives what one unbroken search gives."""

import random

import attrs
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import backtrack
from backtrack.engines.piece import Piece, Span, ValueRef
from backtrack.engines.splitting import split
from backtrack.engines.statistics import Goal
from backtrack.running.encoding import decode, encode
from backtrack.running.frontier import Frontier
from backtrack.running.job import Task


@attrs.define
class Jumble(backtrack.Problem):
    """An uneven tree with many equally good solutions, and each kind of domain."""

    seed: int
    depth: int = 5

    def initialize(self):
        self.totals = [0]

    def domain(self, x):
        size = (self.totals[-1] * 7 + self.seed) % 4 + 1
        match (len(x) + self.seed) % 4:
            case 0:
                return range(size)
            case 1:
                return [[value // 2] for value in range(size)]
            case 2:
                return (self.totals[0] + value for value in range(size))
        return (1,) * size

    def holds(self, x, value):
        return (self.totals[-1] + len(x)) % 7 != 6 or value == 1

    def update(self, x, value):
        self.totals.append(self.totals[-1] + (value[0] if isinstance(value, list) else value))

    def is_solution(self, x):
        return len(x) >= 3

    def objective(self, x):
        return self.totals[-1] % 3

    def upper_bound(self, x):
        return 2


class JumbleWithDowndate(Jumble):
    def downdate(self, x, value):
        del self.totals[-1]
        self.totals[0] = 0


def scatter(task, seed):
    """Run a search as jobs of a few nodes, split at random, with stale bars, each piece passing through JSON."""
    chance, search = random.Random(seed), task.start()
    ledger = Frontier(task.goal, search.take(), (Piece(),))
    stale = {}
    while ledger.pieces:
        piece = chance.choice(ledger.pieces)
        if chance.random() < 0.4:
            ledger = ledger.replace(piece, split(piece))
            continue
        bar = stale.get(id(piece), (None, ledger.bar(piece)))[1]
        stale = {id(other): (other, ledger.bar(other)) for other in ledger.pieces if other is not piece}
        search.load(Piece(*decode(encode(piece))), bar)
        search.step(chance.randint(1, 6))
        left = None if search.done else search.unload()
        ledger = ledger.settle(piece, search.take(), left)
    return ledger.tally


@settings(max_examples=60)
@given(st.sampled_from([Jumble, JumbleWithDowndate]), st.integers(0, 99), st.integers())
def test_scattered_jobs_give_the_profile_and_its_mems(plugin, shape, seed):
    whole = backtrack.profile(plugin(shape), mems=True)
    tally = scatter(Task(plugin(shape), Goal.COUNT, "python", mems=True), seed)
    assert backtrack.Profile(tuple(tally.levels), tally.solutions, tally.tests, tally.mems) == whole


@settings(max_examples=100)
@given(st.sampled_from([Goal.MAXIMIZE, Goal.MINIMIZE]), st.integers(0, 99), st.integers())
def test_scattered_jobs_give_the_earliest_best(goal, shape, seed):
    verb = backtrack.maximize if goal is Goal.MAXIMIZE else backtrack.minimize
    assert scatter(Task(Jumble(shape), goal, "python"), seed).best == verb(Jumble(shape), engine="python")


def test_a_range_past_63_bits_is_halved():
    assert split(Piece((), (range(1 << 80),))) == [Piece((), (range(1 << 79),)), Piece((), (range(1 << 79, 1 << 80),))]


@pytest.mark.parametrize("span", [Span(5, None), Span(5, 6), Span(5, 100)])
def test_the_parts_of_a_span_meet(span):
    parts = [part.rests[0] for part in split(Piece((4,), (span, ())))]
    assert [part.start for part in parts] == [span.start, *(part.stop for part in parts[:-1])]
    assert parts[-1].stop == span.stop


def test_a_deep_piece_is_split_into_few_parts():
    assert len(split(Piece((0,) * 4000, ((1, 2),) * 4000))) == 14


def test_every_kind_of_value_comes_back_from_json_as_itself():
    values = (0, True, None, -0.0, float("nan"), float("inf"), 1.0, "1", "\ud800", b"\xff", (), ((1,), "int"))
    values += (range(1 << 70, 0, -3), ValueRef("ab", 1), Span(3, None))
    assert repr(decode(encode(values))) == repr(values)
    assert decode(encode(-(10**5000))) == -(10**5000)
