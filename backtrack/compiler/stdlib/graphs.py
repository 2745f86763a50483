"""A graph of networkx, to be read."""

import inspect
from collections.abc import Iterator
from typing import Any, Self

import attrs

from backtrack.compiler.signals import Unsupported
from backtrack.compiler.stdlib.dictionaries import DictView, Keys, ReadOnly
from backtrack.compiler.stdlib.intrinsics import bail_out


@attrs.frozen(eq=False)
class Graph:
    outgoing: Any
    """For each node, a dictionary of its neighbours, each with the attributes of the edge."""
    degrees: Any
    pairs: list[tuple[Any, Any]]

    @classmethod
    def of(cls, graph: Any) -> Self:
        if type(graph._adj) is not dict or any(hasattr(type(graph), name) for name in _own_methods(graph)):
            raise Unsupported("a view of a graph, or a frozen one")
        parts = graph._adj, dict(graph.degree), list(graph.edges)
        return cls(*parts, *[graph._pred] if graph.is_directed() else [])

    def __len__(self) -> int:
        return len(self.outgoing)

    def __iter__(self) -> Any:
        return iter(self.outgoing)

    def __contains__(self, node: Any) -> bool:
        return node in self.outgoing

    def __getitem__(self, node: Any) -> ReadOnly:
        return ReadOnly(self.outgoing[node])

    has_node, number_of_nodes, order = __contains__, __len__, __len__

    def number_of_edges(self) -> int:
        return len(self.pairs)

    def has_edge(self, u: Any, v: Any) -> bool:
        return u in self.outgoing and v in self.outgoing[u]

    def neighbors(self, node: Any) -> Any:
        return iter(_at(self.outgoing, node))

    @property
    def adj(self) -> "Adjacency":
        return Adjacency(self.outgoing)

    @property
    def nodes(self) -> "Nodes":
        return Nodes(self.outgoing)

    @property
    def edges(self) -> "Edges":
        return Edges(self)

    @property
    def degree(self) -> "Degrees":
        return Degrees(self.degrees)


@attrs.frozen(eq=False)
class DiGraph(Graph):
    incoming: Any

    successors = Graph.neighbors

    def predecessors(self, node: Any) -> Any:
        return iter(_at(self.incoming, node))


class Adjacency(Keys):
    def __getitem__(self, node: Any) -> ReadOnly:
        return ReadOnly(self.table[node])


class Nodes(Keys):
    def __call__(self) -> Self:
        return self


class Degrees(DictView):
    def __call__(self, node: Any) -> Any:
        return _at(self.table, node)

    __getitem__ = __call__

    def __iter__(self) -> Any:
        return iter(self.table.items())


@attrs.frozen(eq=False)
class Edges:
    graph: Graph

    def __call__(self) -> Self:
        return self

    def __len__(self) -> int:
        return len(self.graph.pairs)

    def __iter__(self) -> Iterator[Any]:
        return iter(self.graph.pairs)

    def __contains__(self, pair: Any) -> bool:
        u, v = pair
        return self.graph.has_edge(u, v)

    def __getitem__(self, pair: Any) -> Any:
        u, v = pair
        return _at(_at(self.graph.outgoing, u), v)


def _at(table: Any, node: Any) -> Any:
    if node not in table:
        bail_out("a node is not in the graph")
    return table[node]


def _own_methods(graph: Any) -> list[str]:
    return [name for name, value in vars(graph).items() if inspect.isroutine(value)]
