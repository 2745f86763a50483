import math

import attrs
import pytest

import backtrack
from backtrack import Approximation
from backtrack.verbs import estimate
from problems.queens import NaiveQueens, Queens, SymmetricQueens
from tests.samples import everyday, traps


@pytest.fixture(autouse=True)
def little_timing(monkeypatch):
    monkeypatch.setattr(estimate, "SLICES", 1)


def holds(approximation, truth):
    return abs(approximation.value - truth) <= 2 * approximation.error


def test_an_even_tree_is_estimated_exactly():
    estimate = backtrack.estimate(traps.Digits(6), 10, mems=True)
    assert estimate.levels == tuple(Approximation(4**level, 0) for level in range(7))
    assert (estimate.nodes, estimate.solutions) == (Approximation(5461, 0), Approximation(4096, 0))
    assert estimate.mems.value == pytest.approx(2 * 5460)
    assert estimate.seconds.value > 0


@pytest.mark.parametrize(
    "problem", [Queens(8), SymmetricQueens(8), everyday.Partitions(12), everyday.SelfAvoidingWalks(6)], ids=repr
)
def test_the_figures_agree_with_the_search(problem):
    profile = backtrack.profile(problem, mems=True)
    estimate = backtrack.estimate(problem, 2000, mems=True)
    assert holds(estimate.nodes, profile.nodes)
    assert holds(estimate.solutions, profile.solutions)
    assert holds(estimate.mems, profile.mems)
    assert all(map(holds, estimate.levels[:5], profile.levels))


def test_probes_of_eight_queens_have_knuths_variance():
    error = backtrack.estimate(Queens(8), 10_000).nodes.error
    assert (error / 1.96) ** 2 * 10_000 == pytest.approx(1_146_640, rel=0.06)


def test_the_interval_holds_the_truth_95_times_in_100():
    results = [backtrack.estimate(Queens(10), 200, seed, engine="python").nodes for seed in range(200)]
    assert 182 <= sum(abs(nodes.value - 35_539) <= nodes.error for nodes in results) <= 197


@pytest.mark.parametrize(("plugin", "knuths"), [(NaiveQueens, 98), (Queens, 30)])
def test_sixteen_queens_cost_knuths_mems_a_node(plugin, knuths):
    estimate = backtrack.estimate(plugin(16), 300, mems=True, engine="python")
    assert estimate.mems.value / estimate.nodes.value == pytest.approx(knuths, rel=0.05)


def test_a_seed_gives_the_same_figures_on_either_engine():
    python, native, other = (
        backtrack.estimate(Queens(12), 3000, seed, engine=engine)
        for seed, engine in [(5, "python"), (5, "native"), (6, "native")]
    )
    assert (python.engine, native.engine) == ("python", "native")
    assert attrs.evolve(native, seconds=python.seconds, engine="python") == python
    assert other.nodes != native.nodes


def test_a_prefix_counts_one_node_a_level():
    estimate = backtrack.estimate(traps.Digits(4), 5, prefix=iter([1, 2]))
    assert [level.value for level in estimate.levels] == [1, 1, 1, 4, 16]
    assert estimate.nodes.value == 23


@attrs.define
class Thirds(backtrack.Problem):
    depth: int
    size: int

    def domain(self, x):
        return range(self.size)

    def holds(self, x, value):
        return value % 3 == 0


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_huge_range_is_sampled(engine):
    estimate = backtrack.estimate(Thirds(1, 10**15), 100, engine=engine)
    assert holds(estimate.solutions, 10**15 / 3)


def test_a_size_past_floats_is_an_int():
    estimate = backtrack.estimate(Thirds(400, 30), 3, engine="python")
    assert estimate.solutions == Approximation(10**400, 0)
    assert str(estimate.solutions) == "1.000e+400 ± 0"
    assert estimate.seconds.value > 10**390


def test_one_probe_claims_no_precision():
    assert backtrack.estimate(Queens(8), 1).nodes.error == math.inf


def test_the_default_stops_at_one_percent(monkeypatch):
    monkeypatch.setattr(estimate, "SECONDS", math.inf)
    nodes = backtrack.estimate(Queens(8)).nodes
    assert 0.005 < nodes.error / nodes.value <= 0.01


@pytest.mark.parametrize("option", [{"probes": 0}, {"probes": 2.5}, {"seed": "a"}])
def test_a_bad_option_is_named(option):
    with pytest.raises(backtrack.OptionError, match=next(iter(option))):
        backtrack.estimate(Queens(4), **option)


def test_a_weight_that_is_no_whole_number_is_named():
    class Halves(backtrack.Problem):
        depth = 2

        def domain(self, x):
            return range(3)

        def weight(self, x):
            return 0.5

    with pytest.raises(backtrack.ContractError, match="whole numbers as weights"):
        backtrack.estimate(Halves(), 10)
