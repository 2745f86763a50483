"""The style for small trees: each node is a box with its rendering, under the choice that leads to it."""

import itertools
from collections.abc import Sequence

import graphviz

from backtrack.output.palette import BLUE, LINE, MUTED, PALE_BLUE, PAPER, VERMILION
from backtrack.tree.drawing.labels import Label, board_label, text_label
from backtrack.tree.drawing.layout import spread
from backtrack.tree.drawing.scene import SIGNS, Scene, dot, point, size
from backtrack.tree.nodes import Kind, Nodes

_FRAMES = {
    Kind.SOLUTION: {"color": BLUE, "fillcolor": PALE_BLUE, "penwidth": "2.5"},
    Kind.CUT: {"color": VERMILION, "style": "filled,dashed", "penwidth": "1.2"},
}
_TO_REJECTED = {"style": "dotted", "color": MUTED, "penwidth": "1.2", "fontcolor": MUTED}
_TO_SOLUTION = {"color": BLUE, "penwidth": "1.8"}
_SIGN_ROOM = 14


def draw(graph: graphviz.Digraph, nodes: Nodes, renders: Sequence[str]) -> Scene:
    """Add the nodes and edges to the graph."""
    boxes = [_box(text, renders[max(parent, 0)]) for text, parent in zip(renders, nodes.parent)]
    choices = [Label("", 0, 0), *map(text_label, nodes.value[1:])]
    widths = [
        choice.width + 8 if kind is Kind.REJECTED else max(box.width, choice.width) + 14
        for box, choice, kind in zip(boxes, choices, nodes.kind)
    ]
    xs, width = spread(nodes.parent, widths)

    # Each level has three bands, from the top: its edges, its choices and its boxes.
    edge_band, choice_band, box_band = ([0.0] * (max(nodes.level) + 1) for _ in range(3))
    for node, (level, parent) in enumerate(zip(nodes.level, nodes.parent)):
        box_band[level] = max(box_band[level], boxes[node].height)
        if node:
            choice_band[level] = max(choice_band[level], choices[node].height + 4)
            edge_band[level] = max(edge_band[level], 28 + min(0.08 * abs(xs[node] - xs[parent]), 120))
    drops = list(itertools.accumulate(map(sum, zip(edge_band, choice_band, box_band))))
    height = drops[-1] + _SIGN_ROOM
    tops = [height - drop + band for drop, band in zip(drops, box_band)]

    graph.node_attr.update(shape="box", margin="0.07,0", color=LINE, fillcolor=PAPER, penwidth="0.8")
    signs = []
    feet = []  # where each node's edges start
    for node, (level, parent, kind) in enumerate(zip(nodes.level, nodes.parent, nodes.kind)):
        box, choice, x, top = boxes[node], choices[node], xs[node], tops[level]
        feet.append(top - box.height - (_SIGN_ROOM if kind in SIGNS else 0))
        if kind is Kind.REJECTED:
            graph.node(str(node), "", pos=point(x, top - 3), **dot(kind, 5.6, 5.6))
        else:
            look = size(box.width, box.height) | _FRAMES.get(kind, {}) | ({"margin": "0"} if box.tooltip else {})
            graph.node(str(node), box.source, pos=point(x, top - box.height / 2), tooltip=box.tooltip, **look)
            signs += [(kind, x, feet[node] + 5)] if kind in SIGNS else []
        if node:
            end = top + choice_band[level]
            bend = min(end + edge_band[level] / 2, feet[parent])
            curve = [point(xs[parent], feet[parent]), point(xs[parent], bend), point(x, bend), point(x, end)]
            look = _TO_REJECTED if kind is Kind.REJECTED else _TO_SOLUTION if nodes.fruitful[node] else {}
            middle = point(x, top + 2 + choice.height / 2)
            graph.edge(str(parent), str(node), choice.source, pos=" ".join(curve), lp=middle, **look)
    return Scene(width, height, [top - band / 2 for top, band in zip(tops, box_band)], signs)


def _box(text: str, before: str) -> Label:
    if label := board_label(text, before):
        return label._replace(width=label.width + 2, height=label.height + 2)
    label = text_label(text)
    return label._replace(width=label.width + 12, height=label.height + 8)
