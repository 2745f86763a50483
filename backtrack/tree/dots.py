"""The style for large trees: dots and thin lines, all on one page."""

import functools
import itertools
import math
from collections.abc import Sequence

import graphviz

from backtrack.palette import BLUE, LINE
from backtrack.tree.labels import text_label
from backtrack.tree.layout import spread
from backtrack.tree.nodes import Kind, Nodes
from backtrack.tree.scene import Scene, dot, point

PAGE_WIDTH, PAGE_HEIGHT = 1000, 560
_LARGEST, _SMALLEST = 6, 0.8
_CHOICE_SCALE = 0.8


def draw(graph: graphviz.Digraph, nodes: Nodes) -> Scene:
    """Add the nodes and edges to the graph. Each level is drawn as boldly as its two closest nodes allow."""
    slots, leaves = spread(nodes.parent, [1.0] * len(nodes))
    depth = max(nodes.level)
    pitch, gap = min(32, PAGE_WIDTH / leaves), min(64, PAGE_HEIGHT / max(depth, 1))
    height = gap * depth + 2 * _LARGEST
    rows = [height - _LARGEST - gap * level for level in range(depth + 1)]
    xs = [slot * pitch for slot in slots]
    members: list[list[int]] = [[] for _ in rows]
    for node, level in enumerate(nodes.level):
        members[level].append(node)
    elbows = [math.inf] * len(nodes)  # each node's distance from its nearer neighbour
    for left, right in itertools.chain.from_iterable(map(itertools.pairwise, members)):
        elbows[right] = xs[right] - xs[left]
        elbows[left] = min(elbows[left], elbows[right])
    rooms = [min(elbows[node] for node in row) for row in members]

    # Statements are written out, since `graph.node` would take seconds to quote what needs no quoting.
    points = [point(x, rows[level]) for x, level in zip(xs, nodes.level)]
    look = functools.cache(_look)
    for node, (level, kind) in enumerate(zip(nodes.level, nodes.kind)):
        room = min(elbows[node], max(2 * rooms[level], 4)) if kind is Kind.SOLUTION else min(rooms[level], gap)
        if level < nodes.cut_path and node == members[level][-1]:
            room = math.inf  # the cut must show, however dense the tree
        graph.body.append(f'\t{node} [pos="{points[node]}" {look(kind, min(room, 2 * _LARGEST))}]\n')
    graph.node_attr["label"] = ""
    graph.edge_attr["fontsize"] = f"{_CHOICE_SCALE * float(graph.edge_attr['fontsize']):g}"
    labelled = [gap >= 20 and _have_room(nodes, row, room - _LARGEST) for row, room in zip(members, rooms)]
    for node, (level, parent) in itertools.islice(enumerate(zip(nodes.level, nodes.parent)), 1, None):
        pen = min(max(0.25 * math.sqrt(rooms[level]), 0.1), 0.8)
        colour, pen = (BLUE, 1.5 * pen) if nodes.fruitful[node] else (LINE, pen)
        line = f"{points[parent]} {points[parent]} {points[node]} {points[node]}"
        if labelled[level]:
            choice = text_label(nodes.value[node])
            # On a crowded level, two choices that faced each other would read as one.
            side = -1 if xs[node] < xs[parent] and rooms[level] > 3 * choice.width + 20 else 1
            beside = point(xs[node] + side * (_CHOICE_SCALE * choice.width / 2 + 4.5), rows[level] + 3)
            graph.edge(str(parent), str(node), choice.source, pos=line, lp=beside, color=colour, penwidth=f"{pen:.2f}")
        else:
            graph.body.append(f'\t{parent} -> {node} [pos="{line}" color="{colour}" penwidth={pen:.2f}]\n')
    return Scene(pitch * leaves, height, rows)


def _look(kind: Kind, room: float) -> str:
    """Solutions and cuts stand out by their height, which takes no room from their neighbours."""
    size = min(max(0.75 * room, _SMALLEST), _LARGEST)
    width, height = (1.15 * size, max(1.5 * size, 7)) if kind in (Kind.SOLUTION, Kind.CUT) else (size, size)
    return " ".join(f'{name}="{value}"' for name, value in dot(kind, width, height).items())


def _have_room(nodes: Nodes, row: Sequence[int], room: float) -> bool:
    """Tell whether all the choices on a level are short enough to be written beside their dots."""
    labels = (text_label(nodes.value[node]) for node in row)
    return all(_CHOICE_SCALE * label.width <= min(room - 4, 32) and label.height < 20 for label in labels)
