"""The tree as a networkx graph, and as the files that networkx reads."""

import io
import json
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import networkx

from backtrack.errors import OptionError
from backtrack.tally import REJECTED, SOLUTION
from backtrack.tree.subject import Subject
from backtrack.tree.text import shown

MOST_VALUES = 250_000_000
"""The most values in all prefixes together, which grows as the square of the depth. Each takes 8 bytes."""


def prefix_graph(subject: Subject) -> networkx.DiGraph:
    """Return the graph whose nodes are tuples."""
    nodes = subject.nodes
    if sum(nodes.level) > MOST_VALUES:
        raise OptionError(
            f"the prefixes of this tree hold over {MOST_VALUES:,} values in all:"
            " save it as .json or .graphml, whose nodes are numbers"
        )
    steps = nodes.value if _values_tell_siblings_apart(subject) else list(_positions(subject))
    names: list[tuple[Any, ...]] = []
    for parent, step in zip(nodes.parent, steps):
        names.append((*names[parent], step) if names else ())
    return _graph(subject, names, lambda value: value)


def export(subject: Subject, format: str) -> bytes:
    """Return the graph as GraphML or node-link JSON. Its nodes are numbered in preorder."""
    convert = _for_json if format == "json" else _for_graphml
    graph = _graph(subject, range(len(subject.nodes)), convert)
    networkx.set_node_attributes(graph, dict(enumerate(map(convert, subject.renders(subject.nodes) or ()))), "render")
    if format == "json":
        text = json.dumps(networkx.node_link_data(graph, edges="edges"), ensure_ascii=False)
        return text.encode(errors="backslashreplace")  # which is how JSON spells a lone surrogate
    del graph.nodes[0]["value"]  # GraphML has no None
    file = io.BytesIO()
    networkx.write_graphml(graph, file)
    return file.getvalue()


def _graph(subject: Subject, names: Sequence[Any], convert: Callable[[Any], Any]) -> networkx.DiGraph:
    graph = networkx.DiGraph(name=subject.title, truncated=subject.cut is not None)
    graph.add_nodes_from(
        (name, {"level": level, "value": convert(value), "solution": mark == SOLUTION})
        for name, (level, value, mark) in zip(names, subject.nodes.events())
    )
    graph.add_edges_from((names[parent], name) for parent, name in zip(subject.nodes.parent[1:], names[1:]))
    return graph


def _values_tell_siblings_apart(subject: Subject) -> bool:
    try:
        return len(set(zip(subject.nodes.parent, subject.nodes.value))) == len(subject.nodes)
    except TypeError:
        return False


def _positions(subject: Subject) -> Iterator[int]:
    """Yield each node's position in its domain. Where the search cannot be repeated, only nodes are counted."""
    trials = subject.origin.trials(subject.nodes)
    tried = [0]
    for level in subject.nodes.level:
        for trial_level, _, mark in trials:
            if mark != REJECTED:
                break
            if trial_level == level:
                tried[level] += 1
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
