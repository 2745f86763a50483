"""The tree as a picture: boxes that show each node's rendering, or dots that show the shape of a large tree.

Lengths are in points, and y grows upwards, as in Graphviz. We place everything, and Graphviz only draws it.
"""

import itertools
import math
from collections.abc import Sequence

import graphviz

from backtrack.errors import OptionError
from backtrack.palette import BLUE, INK, LINE, MUTED, PALE_BLUE, PAPER, VERMILION
from backtrack.tally import REJECTED
from backtrack.tree import labels
from backtrack.tree.drawing import draw
from backtrack.tree.layout import spread
from backtrack.tree.margins import SIGNS, Margins
from backtrack.tree.nodes import Kind, Nodes
from backtrack.tree.subject import Subject

MOST_DRAWN = 1_000_000
PAGE_WIDTH, PAGE_HEIGHT = 960, 560
"""The most room that a tree of dots takes."""
INCH = 72

_FRAMES = {
    Kind.SOLUTION: {"color": BLUE, "fillcolor": PALE_BLUE, "penwidth": "2.5"},
    Kind.CUT: {"color": VERMILION, "style": "filled,dashed"},
}
_REJECTED_EDGE = {"style": "dashed", "fontcolor": MUTED}


def export(subject: Subject, format: str) -> bytes:
    """Return the picture as DOT, SVG, PNG or PDF."""
    source: str = diagram(subject).source
    return source.encode() if format == "dot" else draw(source, format)


def diagram(subject: Subject) -> graphviz.Digraph:
    """Return the picture as a graph whose nodes are numbered in preorder."""
    nodes = _with_rejected(subject) if subject.rejected else subject.nodes
    if len(nodes) > MOST_DRAWN:
        raise OptionError(f"a picture takes {MOST_DRAWN:,} nodes at most: lower max_nodes or max_depth")
    graph = graphviz.Digraph(
        graph_attr={"layout": "nop2", "ordering": "out", "outputorder": "edgesfirst", "pad": "0.25"},
        node_attr={"fontname": labels.FONT, "fontsize": str(labels.SIZE), "fontcolor": INK, "style": "filled"},
        edge_attr={"fontname": labels.FONT, "fontsize": str(labels.SIZE), "fontcolor": INK, "dir": "none"},
    )
    graph.edge_attr["color"] = LINE
    margins = Margins()
    renders = subject.renders(nodes)
    rows, width, height = _boxes(graph, margins, nodes, renders) if renders else _dots(graph, nodes)
    margins.surround(subject, set(nodes.kind), rows, width, height)
    graph.graph_attr["_background"] = str(margins)
    return graph


def _with_rejected(subject: Subject) -> Nodes:
    events = list(itertools.islice(subject.trials(), MOST_DRAWN + 1))
    if len(events) <= MOST_DRAWN and sum(mark != REJECTED for _, _, mark in events) < len(subject.nodes):
        raise OptionError("the rejected candidates cannot be shown: the search took another way when it was repeated")
    nodes = Nodes()
    nodes.extend(events)
    nodes.cut_level, nodes.cut_path = subject.nodes.cut_level, subject.nodes.cut_path
    return nodes


def _boxes(
    graph: graphviz.Digraph, margins: Margins, nodes: Nodes, renders: Sequence[str]
) -> tuple[list[float], float, float]:
    """Draw a box for each node, under the choice that leads to it. Return the levels' heights and the tree's size."""
    boxes = [_box(text, renders[max(parent, 0)]) for text, parent in zip(renders, nodes.parent)]
    choices = [labels.text_label(value) for value in nodes.value[: len(nodes)]]
    choices[0] = labels.Label("", 0, 0)
    xs, width = spread(
        nodes.parent,
        [
            choice.width + 8 if kind is Kind.REJECTED else max(box.width, choice.width) + 14
            for box, choice, kind in zip(boxes, choices, nodes.kind)
        ],
    )

    # Each level has three bands, from the top: its edges, its choices and its boxes.
    depth = max(nodes.level) + 1
    edge_band, choice_band, box_band = [0.0] * depth, [0.0] * depth, [0.0] * depth
    for node, (level, parent) in enumerate(zip(nodes.level, nodes.parent)):
        box_band[level] = max(box_band[level], boxes[node].height)
        if node:
            choice_band[level] = max(choice_band[level], choices[node].height + 4)
            edge_band[level] = max(edge_band[level], 26 + min(0.08 * abs(xs[node] - xs[parent]), 90))
    drops = list(itertools.accumulate(map(sum, zip(edge_band, choice_band, box_band))))
    height = drops[-1] + 14
    tops = [height - drop + band for drop, band in zip(drops, box_band)]

    graph.node_attr.update(shape="box", margin="0", color=LINE, fillcolor=PAPER, penwidth="0.8")
    graph.edge_attr.update(penwidth="0.9")
    for node, (level, parent, kind) in enumerate(zip(nodes.level, nodes.parent, nodes.kind)):
        box, choice, x, top = boxes[node], choices[node], xs[node], tops[level]
        if kind is Kind.REJECTED:
            graph.node(str(node), "", pos=_point(x, top - 3), **_dot(kind, 5.6))
        else:
            size = {"width": _inches(box.width), "height": _inches(box.height)}
            place = {"pos": _point(x, top - box.height / 2), "tooltip": labels.tooltip(renders[node])}
            graph.node(str(node), box.source, **place, **size, **_FRAMES.get(kind, {}))
            if kind in SIGNS:
                margins.sign(kind, x, top - box.height - 9)
        if node:
            start, end = tops[level - 1] - boxes[parent].height, top + choice_band[level]
            bend = end + edge_band[level] / 2
            curve = [(xs[parent], start), (xs[parent], bend), (x, bend), (x, end)]
            graph.edge(
                str(parent),
                str(node),
                choice.source,
                pos=" ".join(_point(*point) for point in curve),
                lp=_point(x, top + 2 + choice.height / 2),
                **(_REJECTED_EDGE if kind is Kind.REJECTED else {}),
            )
    return [top - band / 2 for top, band in zip(tops, box_band)], width, height


def _box(text: str, before: str) -> labels.Label:
    if label := labels.board_label(text, before):
        return labels.Label(label.source, label.width + 2, label.height + 2)
    label = labels.text_label(text)
    return labels.Label(label.source, label.width + 12, label.height + 8)


def _dots(graph: graphviz.Digraph, nodes: Nodes) -> tuple[list[float], float, float]:
    """Draw a dot for each node, all on one page. Return the levels' heights and the tree's size."""
    slots, leaves = spread(nodes.parent, [1.0] * len(nodes))
    depth = max(nodes.level)
    pitch, gap = min(24, PAGE_WIDTH / leaves), min(64, PAGE_HEIGHT / max(depth, 1))
    width, height = pitch * leaves, gap * depth + 8
    rows = [height - 4 - gap * level for level in range(depth + 1)]
    xs = [slot * pitch for slot in slots]
    points = [_point(x, rows[level]) for x, level in zip(xs, nodes.level)]

    size = min(max(1.3 * math.sqrt(pitch), 0.8), 6, max(gap / 2, 0.8))
    sizes = {Kind.INNER: size, Kind.REJECTED: size, Kind.DEAD_END: 1.15 * size, Kind.SOLUTION: max(1.8 * size, 5)}
    sizes[Kind.CUT] = max(1.8 * size, 4 if nodes.cut_level else 9)
    looks = {kind: " ".join(f'{key}="{value}"' for key, value in _dot(kind, sizes[kind]).items()) for kind in Kind}
    graph.node_attr.update(label="")
    graph.edge_attr.update(penwidth=f"{min(max(0.3 * math.sqrt(pitch), 0.12), 0.9):.2f}")

    # Statements are written out here, since `graph.node` would take seconds to quote what needs no quoting.
    # Solutions come last, so that they lie on top, and each kind's look is stated once.
    for kind in (Kind.REJECTED, Kind.INNER, Kind.DEAD_END, Kind.CUT, Kind.SOLUTION):
        graph.body.append(f"\tnode [{looks[kind]}]\n")
        graph.body += [f'\t{node} [pos="{points[node]}"]\n' for node, its in enumerate(nodes.kind) if its is kind]
    for node, parent in enumerate(nodes.parent[1:], 1):
        start, end = points[parent], points[node]
        graph.body.append(f'\t{parent} -> {node} [pos="{start} {start} {end} {end}"]\n')
    return rows, width, height


def _dot(kind: Kind, size: float) -> dict[str, str]:
    shape, outline, filling = SIGNS.get(kind, ("circle", INK, INK))
    look = {"shape": shape, "color": outline, "fillcolor": filling, "penwidth": f"{size / 8:.2f}"}
    return {**look, "fixedsize": "true", "width": _inches(size), "height": _inches(size)}


def _point(x: float, y: float) -> str:
    return f"{x:.2f},{y:.2f}"


def _inches(points: float) -> str:
    return f"{points / INCH:.4f}"
