import os
import subprocess
import sys
import threading
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from backtrack.introspect.fingerprint import fingerprint, inventory


def test_different_contents_differ():
    things = [1, True, 1.0, "1", b"1", (1,), [1], {1}, {1: 1}, [[1]], [[], 1], Fraction(1), 10**5000, range(1), None]
    things += [np.array([1]), np.array([2]), np.array([1.0]), np.array([[1]]), bytearray(1), threading.Lock()]
    things += [nx.path_graph(3), nx.cycle_graph(3), nx.DiGraph(nx.path_graph(3))]
    assert len(set(map(fingerprint, things))) == len(things)


def test_a_graph_is_the_same_after_it_has_been_used():
    graph = nx.petersen_graph()
    before = fingerprint(graph)
    assert (len(graph.edges), graph.degree[0], len(graph.adj), nx.diameter(graph)) == (15, 3, 10, 2)
    assert fingerprint(graph) == before


class Node:
    def __init__(self, name):
        self.name, self.neighbours = name, set()


def ring(size):
    nodes = [Node(name) for name in range(size)]
    for node, other in zip(nodes, nodes[1:] + nodes[:1]):
        node.neighbours.add(other)
        other.neighbours.add(node)
    return nodes[0]


def test_long_cycles_through_sets_are_followed():
    assert fingerprint(ring(2000)) == fingerprint(ring(2000)) != fingerprint(ring(2001))


def test_an_inventory_ignores_order_and_nothing_else():
    assert inventory({"a": [1, 2], "b": []}) == inventory({"b": [], "a": [2, 1]}) != inventory({"a": [1, 3], "b": []})


PLUGIN = '''
import dataclasses, functools, backtrack, helper
from backtrack.introspect.fingerprint import fingerprint

NAMES = {"ann", "bob", "cy", frozenset("xyz")}

@functools.cache
def double(value, factor=2):
    return factor * value

@dataclasses.dataclass
class Plugin(backtrack.Problem):
    depth: int = 3

    @property
    def size(self):
        import late
        return late.SIZE

    def domain(self, x):
        """The candidates."""
        return [double(value) for value in range(self.size) if helper.keep(value) and value not in NAMES]

print(fingerprint(Plugin(), Plugin, source=True))
'''
FILES = {
    "plugin.py": PLUGIN,
    "helper.py": "def keep(value):\n    return value > 0\nUNUSED = 7\n",
    "late.py": "SIZE = 9",
}


def digest(folder, old="", new="", hash_seed=0):
    folder.mkdir(exist_ok=True)
    for name, text in FILES.items():
        (folder / name).write_text(text.replace(old, new))
    environment = {**os.environ, "PYTHONHASHSEED": str(hash_seed)}
    return subprocess.check_output([sys.executable, "-B", "plugin.py"], cwd=folder, env=environment, timeout=60)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return digest(tmp_path_factory.mktemp("original"))


@pytest.mark.parametrize(("old", "new"), [("> 0", "> 1"), ('"cy"', '"di"'), ("factor=2", "factor=3"), ("= 9", "= 8")])
def test_a_change_in_what_the_plugin_uses_shows(original, tmp_path, old, new):
    assert digest(tmp_path, old, new) != original


@pytest.mark.parametrize(("old", "new"), [('"""The candidates."""', "# in order\n"), ("UNUSED = 7", "UNUSED = 8")])
def test_comments_folders_hash_seeds_and_unused_globals_do_not(original, tmp_path, old, new):
    assert digest(tmp_path, old, new, hash_seed=1) == original
