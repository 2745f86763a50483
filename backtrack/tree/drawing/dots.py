"""The style for large trees: dots and thin lines, all on one page."""

import functools
import math

import graphviz

from backtrack.output.palette import BLUE, LINE
from backtrack.tree.drawing.labels import SIZE, text_label
from backtrack.tree.drawing.layout import spread
from backtrack.tree.drawing.scene import Scene, dot, point
from backtrack.tree.nodes import Kind, Nodes

PAGE_WIDTH, PAGE_HEIGHT = 1000, 560
_LARGEST, _SMALLEST = 6, 0.8
_CHOICE_SCALE = 0.8


def draw(graph: graphviz.Digraph, nodes: Nodes) -> Scene:
    """Add the nodes and edges to the graph."""
    page = _Page(nodes)
    graph.node_attr["label"] = ""
    graph.edge_attr["fontsize"] = f"{_CHOICE_SCALE * SIZE:g}"
    graph.body += map(page.node, range(len(nodes)))
    graph.body += map(page.edge, range(1, len(nodes)))
    return page.scene


class _Page:
    """Writes DOT statements itself, since `graph.node` would take seconds to quote what needs no quoting.

    Each level is drawn as boldly as its two closest nodes allow.
    """

    def __init__(self, nodes: Nodes) -> None:
        slots, leaves = spread(nodes.parent, [1.0] * len(nodes))
        depth = max(nodes.level)
        pitch, self._gap = min(32, PAGE_WIDTH / leaves), min(64, PAGE_HEIGHT / max(depth, 1))
        rows = [_LARGEST + self._gap * (depth - level) for level in range(depth + 1)]
        self.scene = Scene(pitch * leaves, rows[0] + _LARGEST, rows)

        self._nodes = nodes
        self._xs = xs = [slot * pitch for slot in slots]
        self._points = [point(x, rows[level]) for x, level in zip(xs, nodes.level)]
        self._members: list[list[int]] = [[] for _ in rows]
        self._elbows = elbows = [math.inf] * len(nodes)  # each node's distance from its nearer neighbour
        for node, level in enumerate(nodes.level):
            if row := self._members[level]:
                elbows[node] = xs[node] - xs[row[-1]]
                elbows[row[-1]] = min(elbows[row[-1]], elbows[node])
            row.append(node)
        self._rooms = [min(elbows[node] for node in row) for row in self._members]
        self._labelled = [self._has_room_for_choices(level) for level in range(depth + 1)]

    def node(self, node: int) -> str:
        level, kind = self._nodes.level[node], self._nodes.kind[node]
        if level < self._nodes.cut_path and node == self._members[level][-1]:
            room = math.inf  # the cut must show, however dense the tree
        elif kind is Kind.SOLUTION:
            room = min(self._elbows[node], max(2 * self._rooms[level], 4))
        else:
            room = min(self._rooms[level], self._gap)
        return f'\t{node} [pos="{self._points[node]}" {_look(kind, room)}]\n'

    def edge(self, node: int) -> str:
        level, parent = self._nodes.level[node], self._nodes.parent[node]
        start, end = self._points[parent], self._points[node]
        pen = min(max(0.25 * math.sqrt(self._rooms[level]), 0.1), 0.8)
        colour, pen = (BLUE, 1.5 * pen) if self._nodes.fruitful[node] else (LINE, pen)
        choice = self._choice(node) if self._labelled[level] else ""
        return f'\t{parent} -> {node} [pos="{start} {start} {end} {end}" color="{colour}" penwidth={pen:.2f}{choice}]\n'

    def _choice(self, node: int) -> str:
        """Put a choice on the side away from its edge, unless it could meet its neighbour's and read as one with it."""
        level, x, label = self._nodes.level[node], self._xs[node], text_label(self._nodes.value[node])
        outward = x < self._xs[self._nodes.parent[node]] and self._rooms[level] > 3 * label.width + 20
        side = -1 if outward or x + label.width > self.scene.width + 10 else 1
        beside = point(x + side * (_CHOICE_SCALE * label.width / 2 + 4.5), self.scene.rows[level] + 1)
        return f' label={graphviz.quoting.quote(label.source)} lp="{beside}"'

    def _has_room_for_choices(self, level: int) -> bool:
        widest = min(self._rooms[level] - _LARGEST - 4, 32) / _CHOICE_SCALE
        labels = (text_label(self._nodes.value[node]) for node in self._members[level])
        return self._gap >= 20 and all(label.width <= widest and label.height < 2 * SIZE for label in labels)


@functools.lru_cache(maxsize=1024)
def _look(kind: Kind, room: float) -> str:
    """Solutions and cuts stand out by their height, which takes no room from their neighbours."""
    size = min(max(0.75 * room, _SMALLEST), _LARGEST)
    width, height = (1.15 * size, max(1.5 * size, 7)) if kind in (Kind.SOLUTION, Kind.CUT) else (size, size)
    return " ".join(f'{name}="{value}"' for name, value in dot(kind, width, height).items())
