import itertools
import json

import networkx
import pytest

import backtrack
from backtrack import trace
from problems.queens import Queens

READERS = {
    "graphml": lambda path: networkx.read_graphml(path, node_type=int),
    "json": lambda path: networkx.node_link_graph(json.loads(path.read_text("utf-8")), edges="edges"),
}


@pytest.fixture(params=READERS)
def read_back(request, tmp_path):
    def save_and_read(tree):
        path = tmp_path / f"tree.{request.param}"
        tree.save(path)
        return READERS[request.param](path)

    return save_and_read


def test_nodes_are_prefixes_with_their_attributes():
    graph = trace(Queens(4)).to_networkx()
    assert len(graph) == 17
    assert graph.nodes[()] == {"level": 0, "value": None, "solution": False}
    assert graph.nodes[1, 3, 0, 2] == {"level": 4, "value": 2, "solution": True}
    assert list(graph[0,]) == [(0, 2), (0, 3)]


def test_values_that_look_alike_or_empty_are_nodes_of_their_own(choices):
    values = [1, "1", 0, None, ""]
    assert list(trace(choices(values)).to_networkx()) == [(), *((value,) for value in values)]
    assert len(trace(choices(values, depth=2)).to_networkx()) == 1 + 5 + 25


@pytest.mark.parametrize("twins", [["a", "a"], [[1], {2: 3}], [1, 1.0, True], [(1,), (1.0,), (True,)]])
def test_repeated_or_unhashable_values_give_positions_in_the_domain(choices, twins):
    graph = trace(choices(["no", *twins, "no"], depth=2, banned=("no",))).to_networkx()
    positions = range(1, len(twins) + 1)
    assert set(graph) == {node for length in range(3) for node in itertools.product(positions, repeat=length)}
    assert [repr(graph.nodes[1, at]["value"]) for at in positions] == list(map(repr, twins))


def test_changing_the_problem_afterwards_leaves_the_tree_alone(choices):
    problem = choices(["no", "a", "a"], banned=("no",))
    tree = trace(problem)
    problem.values.insert(0, "no")
    assert list(tree.to_networkx()) == [(), (1,), (2,)]


def test_a_search_that_cannot_be_repeated_still_gives_a_graph(tmp_path):
    searches = itertools.count(2)

    class Fickle(backtrack.Problem):
        depth = 1

        def domain(self, x):
            return ["a"] * next(searches)

        def holds(self, x, value):
            return True

    tree = trace(Fickle(), engine="python")
    assert list(tree.to_networkx()) == [(), (0,), (1,)]
    with pytest.raises(ValueError, match="another way"):
        tree.save(tmp_path / "tree.svg", rejected=True)


def test_networkx_reads_the_files_back(read_back):
    tree = trace(Queens(6), max_nodes=150)
    graph, expected = read_back(tree), networkx.convert_node_labels_to_integers(tree.to_networkx())
    assert list(graph.edges) == list(expected.edges)
    for name in ("level", "value", "solution"):
        assert list(graph.nodes(data=name)) == list(expected.nodes(data=name))
    assert graph.graph["truncated"] is True
    assert graph.nodes[1]["render"] == Queens(6).render((0,))


def test_text_survives_the_files(read_back, choices, awkward):
    graph = read_back(trace(choices(awkward)))
    assert [(graph.nodes[node]["value"], graph.nodes[node]["render"]) for node in graph[0]] == [
        (text, f"«{text}»") for text in awkward
    ]


def test_any_value_can_be_written(read_back, choices):
    values = [None, (1, "a"), {1}, b"\xff", float("nan"), 10**30, 1.5, True, "\0\x1b", "\udc80", "", object()]
    graph = read_back(trace(choices(values)))
    assert len(graph) == 1 + len(values)
    assert [graph.nodes[node]["value"] for node in range(5, 9)] == ["nan", 10**30, 1.5, True]


def test_five_thousand_levels_overflow_no_stack(read_back, choices):
    tree = trace(choices([0], depth=5000))
    assert (len(tree), tree.solutions, len(tree.to_networkx()), len(read_back(tree))) == (5001, 1, 5001, 5001)


def test_prefixes_too_long_to_hold_are_refused(choices):
    with pytest.raises(ValueError, match=r"save it as \.json"):
        trace(choices([0], depth=30_000)).to_networkx()
