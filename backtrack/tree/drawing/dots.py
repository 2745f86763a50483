"""The style for large trees: dots and thin lines, all on one page."""

import functools
import math

from backtrack.output.palette import BLUE, LINE
from backtrack.tree.choices import Labels, Namer
from backtrack.tree.drawing import labels
from backtrack.tree.drawing.layout import spread
from backtrack.tree.drawing.scene import Edge, Figure, Label, Mark, Node, Pen, mark
from backtrack.tree.nodes import Kind, Nodes

PAGE_WIDTH, PAGE_HEIGHT = 1000, 560
_LARGEST, _SMALLEST = 6, 0.8
_CHOICE_SIZE = 8
_GAP_FOR_WORDS = 20


def draw(nodes: Nodes, namer: Namer) -> Figure:
    """Place the nodes and edges."""
    return _Page(nodes, namer).figure()


class _Page:
    """Each level is drawn as boldly as its two closest nodes allow."""

    def __init__(self, nodes: Nodes, namer: Namer) -> None:
        slots, leaves = spread(nodes.parent, [1.0] * len(nodes))
        depth = max(nodes.level)
        pitch, self._gap = min(32, PAGE_WIDTH / leaves), min(64, PAGE_HEIGHT / max(depth, 1))
        self._rows = rows = [_LARGEST + self._gap * level for level in range(depth + 1)]
        self._width = pitch * leaves

        self._nodes = nodes
        self._xs = xs = [slot * pitch for slot in slots]
        self._points = [(x, rows[level]) for x, level in zip(xs, nodes.level)]
        self._members: list[list[int]] = [[] for _ in rows]
        self._elbows = elbows = [math.inf] * len(nodes)  # each node's distance from its nearer neighbour
        for node, level in enumerate(nodes.level):
            if row := self._members[level]:
                elbows[node] = xs[node] - xs[row[-1]]
                elbows[row[-1]] = min(elbows[row[-1]], elbows[node])
            row.append(node)
        self._rooms = [min(elbows[node] for node in row) for row in self._members]
        self._words = namer.labels(nodes) if self._gap >= _GAP_FOR_WORDS else Labels([], [])
        self._labelled = [self._has_room_for_choices(level) for level in range(depth + 1)]

    def figure(self) -> Figure:
        nodes = list(map(self._node, range(len(self._nodes))))
        edges = list(map(self._edge, range(1, len(self._nodes))))
        headings = list(zip(self._rows, self._words.headings))
        return Figure(self._width, self._rows[-1] + _LARGEST, nodes, edges, self._rows, headings)

    def _node(self, node: int) -> Node:
        level, kind = self._nodes.level[node], self._nodes.kind[node]
        if level < self._nodes.cut_path and node == self._members[level][-1]:
            room = math.inf  # the cut must show, however dense the tree
        elif kind is Kind.SOLUTION:
            room = min(self._elbows[node], max(2 * self._rooms[level], 4))
        else:
            room = min(self._rooms[level], self._gap)
        return Node(*self._points[node], _mark(kind, room))

    def _edge(self, node: int) -> Edge:
        level, parent = self._nodes.level[node], self._nodes.parent[node]
        pen = _pen(self._rooms[level], self._nodes.fruitful[node])
        choice = self._choice(node) if self._labelled[level] else None
        return Edge(parent, (self._points[parent], self._points[node]), pen, choice)

    def _choice(self, node: int) -> Label:
        """Put a choice on the side away from its edge, unless it could meet its neighbour's and read as one with it."""
        level, x = self._nodes.level[node], self._xs[node]
        text = labels.text(self._words.choices[node], _CHOICE_SIZE)
        outward = x < self._xs[self._nodes.parent[node]] and self._rooms[level] > 3 * text.width + 20
        side = -1 if (outward and x > text.width) or x + text.width > self._width + 6 else 1
        return Label(x + side * (text.width / 2 + 4.5), self._rows[level] - 1, text)

    def _has_room_for_choices(self, level: int) -> bool:
        if not self._words.choices:
            return False
        widest = min(self._rooms[level] - _LARGEST - 4, max(32, self._width / 8))
        texts = (labels.text(self._words.choices[node], _CHOICE_SIZE) for node in self._members[level])
        return all(text.width <= widest and len(text.lines) == 1 for text in texts)


@functools.lru_cache(maxsize=1024)
def _mark(kind: Kind, room: float) -> Mark:
    """Solutions and cuts stand out by their height, which takes no room from their neighbours."""
    size = round(min(max(0.75 * room, _SMALLEST), _LARGEST), 2)
    return mark(kind, 1.15 * size, max(1.5 * size, 7)) if kind in (Kind.SOLUTION, Kind.CUT) else mark(kind, size, size)


@functools.lru_cache(maxsize=1024)
def _pen(room: float, fruitful: bool) -> Pen:
    width = min(max(0.25 * math.sqrt(room), 0.1), 0.8)
    return Pen(BLUE, round(1.5 * width, 2)) if fruitful else Pen(LINE, round(width, 2))
