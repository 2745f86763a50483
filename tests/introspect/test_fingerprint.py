import argparse
import array
import collections
import datetime
import functools
import math
import operator
import re
import threading
import types
from fractions import Fraction

import networkx as nx
import numpy as np
import pytest

from backtrack.introspect.fingerprint import Fingerprinter, fingerprint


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


def test_order_counts_unless_it_cannot_be_seen():
    assert fingerprint([[1, 9], [9, 1]]) != fingerprint([[1, 9], [1, 9]])
    assert fingerprint({"a": 1, "b": 2}) != fingerprint({"b": 2, "a": 1})
    for shows, digests in (False, 2), (True, 4):
        things = {"a": 1, "b": 2}, {"b": 2, "a": 1}, set([0, 8]), set([8, 0])  # noqa: C405 - in this order
        assert len({Fingerprinter(shows_order=lambda *_, shows=shows: shows).digest(it) for it in things}) == digests


def test_it_shows_which_objects_are_one():
    assert fingerprint([[0]] * 2) != fingerprint([[0], [0]])
    assert fingerprint([(0,)] * 2) == fingerprint([(0,), tuple(range(1))])


@pytest.mark.parametrize(
    "make",
    [
        lambda n: collections.defaultdict([int, list][n]),
        lambda n: collections.deque(maxlen=n),
        lambda n: array.array("bB"[n], [1]),
        lambda n: np.zeros((n + 1, 2 - n), dtype=object),
        lambda n: argparse.Namespace(limit=n),
        lambda n: datetime.date(2000, 1, n + 1),
        lambda n: re.compile("a" * n),
        lambda n: operator.itemgetter(n),
        lambda n: functools.partial(max, n),
        lambda n: types.MappingProxyType({0: n}),
        lambda n: {0: n}.values(),
        lambda n: {0: n}.get,
        lambda n: (math.floor, math.ceil)[n],
        lambda n: pytest.importorskip("pandas").DataFrame({"cost": [n]}),
    ],
)
def test_a_librarys_object_counts_by_all_that_it_holds(make):
    assert fingerprint(make(0)) == fingerprint(make(0)) != fingerprint(make(1))
