"""The graph that a colouring keeps. This module imports networkx, so it is loaded only when there is a graph."""

from collections.abc import Hashable, Iterable
from typing import Any, Self

import networkx as nx


class PlainGraph(nx.Graph):  # type: ignore[misc]
    """Nodes and edges alone: no directions, loops, repeats or attributes."""

    def __deepcopy__(self, memo: object) -> Self:
        return self if nx.is_frozen(self) else self.copy()  # a copy would take longer than many a search

    def __reduce__(self) -> tuple[Any, ...]:
        return plain_graph, (tuple(self), tuple(self.edges))


def plain_graph(nodes: Iterable[Hashable], edges: Iterable[tuple[Hashable, Hashable]]) -> PlainGraph:
    graph = PlainGraph()
    graph.add_nodes_from(nodes)
    graph.add_edges_from((one, other) for one, other in edges if one != other)
    nx.freeze(graph)
    return graph


def snapshot(written: Any) -> PlainGraph:
    """Return a frozen copy of a networkx graph, or of anything that `networkx.Graph` takes."""
    if isinstance(written, PlainGraph) and nx.is_frozen(written):
        return written
    if not isinstance(written, nx.Graph):
        try:
            written = nx.to_networkx_graph(written)
        except (nx.NetworkXError, TypeError, ValueError):
            raise ValueError(f"graph must be a networkx graph or a list of edges, not {written!r:.60}") from None
    return plain_graph(written, written.edges())
