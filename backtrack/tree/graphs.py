"""The tree as a networkx graph, and as the files that networkx reads."""

import contextlib
import io
import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

import networkx

from backtrack.engines.goal import REJECTED, SOLUTION
from backtrack.errors import OptionError
from backtrack.output.text import shown
from backtrack.tree.nodes import Event
from backtrack.tree.origin import NoTrials
from backtrack.tree.request import ExportRequest

MOST_VALUES = 250_000_000
"""The most values in all prefixes together, which grows as the square of the depth. Each takes 8 bytes."""


def prefix_graph(request: ExportRequest) -> networkx.DiGraph:
    """Return the graph whose nodes are tuples."""
    nodes = request.nodes
    if sum(nodes.level) > MOST_VALUES:
        raise OptionError(
            f"the prefixes of this tree hold over {MOST_VALUES:,} values in all:"
            " save it as .json or .graphml, whose nodes are numbers"
        )
    names: list[tuple[Any, ...]] = []
    for parent, step in zip(nodes.parent, _steps(request)):
        names.append((*names[parent], step) if names else ())
    return _graph(request, names, lambda value: value)


def export(request: ExportRequest, format: str) -> bytes:
    """Return the graph as GraphML or node-link JSON. Its nodes are numbered in preorder."""
    convert = _for_json if format == "json" else _for_graphml
    graph = _graph(request, range(len(request.nodes)), convert)
    networkx.set_node_attributes(graph, dict(enumerate(map(convert, request.renders(request.nodes) or ()))), "render")
    if format == "json":
        text = json.dumps(networkx.node_link_data(graph, edges="edges"), ensure_ascii=False)
        return text.encode(errors="backslashreplace")  # which is how JSON spells a lone surrogate
    del graph.nodes[0]["value"]  # GraphML has no None
    file = io.BytesIO()
    networkx.write_graphml(graph, file)
    return file.getvalue()


def _graph(request: ExportRequest, names: Sequence[Any], convert: Callable[[Any], Any]) -> networkx.DiGraph:
    graph = networkx.DiGraph(name=request.title, truncated=request.cut is not None)
    graph.add_nodes_from(
        (name, {"level": level, "value": convert(value), "solution": mark == SOLUTION})
        for name, (level, value, mark) in zip(names, request.nodes.events())
    )
    graph.add_edges_from((names[parent], name) for parent, name in zip(request.nodes.parent[1:], names[1:]))
    return graph


def _steps(request: ExportRequest) -> Sequence[Any]:
    """Return what each node adds to its parent's tuple."""
    nodes = request.nodes
    with contextlib.suppress(TypeError):  # an unhashable value
        if len(set(zip(nodes.parent, nodes.value))) == len(nodes):
            return nodes.value
    try:
        return list(_positions(request.origin.trials(nodes)))
    except NoTrials:  # domains that differ from search to search have no positions: number the siblings
        return list(_positions(nodes.events()))


def _positions(events: Iterable[Event]) -> Iterator[int]:
    tried = [0]
    for level, _, mark in events:
        if mark != REJECTED:
            yield tried[level]
        tried[level:] = [tried[level] + 1, 0]


def _for_json(value: Any) -> Any:
    if isinstance(value, tuple | list):
        return [_for_json(part) for part in value]
    return value if value is None or _is_number(value) else str(value)


def _for_graphml(value: Any) -> Any:
    return value if _is_number(value) else shown(value)


def _is_number(value: Any) -> bool:
    return type(value) in (int, bool) or (type(value) is float and math.isfinite(value))
