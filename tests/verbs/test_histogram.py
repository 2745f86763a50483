import math

import attrs
import pytest

import backtrack
from problems.queens import Queens
from tests.samples.restless import restless


@attrs.define
class Coins(backtrack.Problem):
    """Tosses by their number of heads. Those that end in heads count twice."""

    depth: int

    def initialize(self):
        self.heads = 0

    def domain(self, x):
        return (1, 0)

    def update(self, x, value):
        self.heads += value

    def weight(self, x):
        return 1 + x[-1]

    def objective(self, x):
        return self.heads


def expected(n):
    return [(k, math.comb(n, k) + (k and math.comb(n - 1, k - 1))) for k in range(n + 1)]


@pytest.mark.parametrize(("engine", "merge"), [("python", False), ("native", False), ("python", True)])
def test_it_has_the_weight_of_each_value_in_order(engine, merge):
    assert list(backtrack.histogram(Coins(10), engine=engine, merge=merge).items()) == expected(10)


def test_counts_are_exact_at_any_size():
    assert list(backtrack.histogram(Coins(150), merge=True, engine="native").items()) == expected(150)


@pytest.mark.parametrize("seed", range(6))
def test_workers_and_changes_of_engine_lose_nothing(seed):
    with restless(seed):
        assert list(backtrack.histogram(Coins(7), workers=3, merge=False).items()) == expected(7)


def test_a_checkpoint_keeps_the_histogram_so_far(tmp_path):
    options = {"checkpoint": tmp_path / "saved.db", "merge": False, "engine": "python", "workers": 1}
    with pytest.raises(backtrack.Timeout) as caught:
        backtrack.histogram(Coins(16), timeout=0.02, **options)
    assert 0 < sum(caught.value.partial.values()) < 3 << 15
    assert list(backtrack.histogram(Coins(16), **options).items()) == expected(16)


def test_a_plugin_without_an_objective_is_refused():
    with pytest.raises(backtrack.ContractError, match="has no objective"):
        backtrack.histogram(Queens(4))
