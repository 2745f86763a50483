"""The keys of the bundled problems merge nodes, and change no result."""

import itertools
import random

import networkx as nx
import pytest

import backtrack
from problems.bishops import Bishops
from problems.coloring import Coloring
from problems.exact_cover import ExactCover
from problems.exact_cover.dense import Dense


def results(problem, merge):
    options = {"merge": merge, "engine": "python"}
    return backtrack.profile(problem, **options), backtrack.sample(problem, 5, 1, **options)


def tilings(n):
    return [list(edge) for edge in nx.grid_2d_graph(n, n).edges]


@pytest.mark.parametrize(("dense", "bounded", "seed"), list(itertools.product([True, False], [True, False], range(3))))
def test_exact_covers(dense, bounded, seed, monkeypatch):
    monkeypatch.setattr(Dense, "suits", lambda _: dense)
    chance = random.Random(seed)
    colours = [{}, {}, {"s": "red"}, {"s": "blue"}, {"s": None}]
    options = [dict.fromkeys(chance.sample("abcde", chance.choice([1, 2]))) | chance.choice(colours) for _ in range(14)]
    problem = ExactCover(options, "abcde", ["s"], {"a": (1, 2), "b": (0, 2)} if bounded else None)
    assert results(problem, True) == results(problem, False)


@pytest.mark.parametrize(
    "given", [{"colors": 3}, {"colors": 4, "renamings": False}, {"colors": 3, "allowed": {0: [0, 2]}}]
)
@pytest.mark.parametrize("seed", range(2))
def test_colourings(given, seed):
    problem = Coloring(nx.gnm_random_graph(7, 8, seed), **given)
    assert results(problem, True) == results(problem, False)
    for verb in backtrack.minimize, backtrack.histogram:
        assert verb(problem, merge=True, engine="python") == verb(problem, merge=False, engine="python")


@pytest.mark.parametrize(
    "problem", [ExactCover(tilings(4)), Coloring(nx.cycle_graph(9), 3), Bishops(4)], ids=lambda it: type(it).__name__
)
def test_states_are_fewer_than_nodes(problem):
    shape = backtrack.profile(problem, merge=True, engine="python")
    assert sum(shape.states) < shape.nodes / 3


def test_a_subclass_with_hooks_of_its_own_does_not_inherit_the_key():
    class WithoutAPair(ExactCover):
        def is_solution(self, x):
            return super().is_solution(x) and not (0 in x and 23 in x)

    problem = WithoutAPair(tilings(4))
    assert backtrack.count(problem, merge=True, engine="python") == backtrack.count(problem, merge=False) < 36
