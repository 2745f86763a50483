import itertools
import subprocess
import sys
from collections import Counter

import networkx
import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack import trace
from problems.queens import BitmaskQueens, NaiveQueens, Queens, SymmetricQueens

PROFILE = (1, 8, 42, 140, 344, 568, 550, 312, 92)


class Listed(backtrack.Problem):
    """The tree whose nodes are the given prefixes."""

    depth = 4

    def __init__(self, prefixes):
        self.prefixes = prefixes

    def domain(self, x):
        return range(3)

    def holds(self, x, value):
        return (*x, value) in self.prefixes

    def is_solution(self, x):
        return sum(x) % 3 == 1


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize("plugin", [Queens, NaiveQueens, BitmaskQueens])
def test_the_eight_queens_tree_has_knuths_profile(plugin, engine):
    tree = trace(plugin(8), engine=engine)
    assert (len(tree), tree.levels, tree.solutions, tree.truncated) == (2057, PROFILE, 92, False)
    graph = tree.to_networkx()
    assert networkx.is_arborescence(graph)
    assert Counter(map(len, graph)) == dict(enumerate(PROFILE))
    assert [node for node, solved in graph.nodes(data="solution") if solved] == list(backtrack.solutions(plugin(8)))


@given(
    st.lists(st.lists(st.integers(0, 2), max_size=4), max_size=8),
    st.none() | st.integers(1, 20),
    st.none() | st.integers(0, 5),
)
def test_limits_keep_the_first_nodes_in_order_and_are_cuts_only_if_a_node_is_lost(paths, max_nodes, max_depth):
    whole = sorted({(), *(tuple(path[:length]) for path in paths for length in range(5))})
    kept = [node for node in whole if max_depth is None or len(node) <= max_depth][:max_nodes]
    tree = trace(Listed(set(whole)), max_nodes=max_nodes, max_depth=max_depth, engine="python")
    assert list(tree.to_networkx()) == kept
    assert tree.truncated == (kept != whole)
    assert tree.solutions == sum(sum(node) % 3 == 1 for node in kept)


@pytest.mark.parametrize("engine", ["python", "native"])
def test_a_cut_names_its_limit(engine):
    assert trace(Queens(8), max_nodes=2057, max_depth=8, engine=engine).cut is None
    assert "max_nodes=2,056" in trace(Queens(8), max_nodes=2056, engine=engine).cut
    tree = trace(Queens(8), max_depth=3, engine=engine)
    assert tree.levels == PROFILE[:4]
    assert "max_depth=3" in repr(tree)


def test_twenty_queens_are_cut_by_default():
    tree = trace(Queens(20))
    assert (len(tree), tree.truncated) == (100_000, True)


def test_a_huge_domain_below_max_depth_is_not_searched(choices):
    assert trace(choices(range(10**15)), max_depth=0).levels == (1,)


def test_solutions_are_weighted():
    assert trace(SymmetricQueens(8)).solutions == 92


def test_the_tree_below_a_prefix_hangs_from_the_root():
    tree = trace(Queens(8), prefix=(0, 4))
    assert tree.levels == backtrack.profile(Queens(8), prefix=(0, 4)).levels
    assert list(tree.to_networkx())[:4] == [(), (0,), (0, 4), (0, 4, 1)]
    assert trace(Queens(8), prefix=(0, 4, 7), max_nodes=2).levels == (1, 1)


@pytest.mark.parametrize(
    "options",
    [{"max_nodes": 0}, {"max_nodes": 1.5}, {"max_depth": -1}, {"max_depth": "2"}, {"max_depth": 1, "prefix": (0, 2)}],
)
def test_a_bad_limit_is_refused_by_name(options):
    with pytest.raises(ValueError, match=next(iter(options))):
        trace(Queens(4), **options)


@pytest.mark.parametrize("timeout", [0, 0.02])
def test_a_trace_out_of_time_carries_a_truncated_tree(timeout, tmp_path):
    with pytest.raises(backtrack.Timeout) as caught:
        trace(Queens(20), max_nodes=None, timeout=timeout, engine="python")
    tree = caught.value.partial
    assert tree.truncated
    assert networkx.is_arborescence(tree.to_networkx())
    tree.save(tmp_path / "tree.dot")
    assert "stopped" in (tmp_path / "tree.dot").read_text()


def test_ctrl_c_carries_a_truncated_tree():
    class Interrupted(Listed):
        def domain(self, x):
            if x:
                raise KeyboardInterrupt
            return range(3)

    with pytest.raises(KeyboardInterrupt) as caught:
        trace(Interrupted({(0,)}), engine="python")
    assert caught.value.partial.truncated


def test_progress_ends_with_the_whole_tree():
    reports = []
    trace(Queens(6), progress=reports.append)
    assert (reports[-1].nodes, reports[-1].solutions) == (153, 4)


def test_the_permutations_of_three_make_sixteen_nodes():
    prefixes = {order[:length] for order in itertools.permutations(range(3)) for length in range(4)}
    assert len(trace(Listed(prefixes))) == 16


def test_tracing_imports_no_graph_library():
    code = (
        "import sys, backtrack, problems.queens as q; backtrack.trace(q.Queens(4)).levels;"
        "print(*{'networkx', 'graphviz', 'typst', 'matplotlib', 'rich'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == ""
