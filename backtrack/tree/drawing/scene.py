"""A picture with everything in its place, from which each format is written.

Lengths are in points, and y grows downwards.
"""

import math
from collections.abc import Sequence
from typing import Literal, NamedTuple

from backtrack.output.palette import BLUE, INK, MUTED, ORANGE, PAPER, VERMILION
from backtrack.tree.nodes import Kind

INCH = 72
FONT_SIZE = 10
LEADING = 1.25
"""The height of a line of text, in font sizes."""

Point = tuple[float, float]

MARKS = {
    Kind.SOLUTION: ("diamond", BLUE, BLUE),
    Kind.DEAD_END: ("square", ORANGE, ORANGE),
    Kind.CUT: ("invtriangle", VERMILION, PAPER),
    Kind.REJECTED: ("circle", MUTED, PAPER),
}
"""The shape, outline and filling that mark each kind of node. The shapes have their names in Graphviz."""

CORNERS: dict[str, Sequence[Point]] = {
    "diamond": [(0, -0.5), (0.5, 0), (0, 0.5), (-0.5, 0)],
    "square": [(-0.5, -0.5), (0.5, -0.5), (0.5, 0.5), (-0.5, 0.5)],
    "invtriangle": [(-0.5, -0.45), (0.5, -0.45), (0, 0.55)],
    "circle": [(math.cos(k * math.tau / 24) / 2, math.sin(k * math.tau / 24) / 2) for k in range(24)],
}


class Pen(NamedTuple):
    colour: str
    width: float
    style: Literal["solid", "dashed", "dotted"] = "solid"


class Polygon(NamedTuple):
    corners: Sequence[Point]
    pen: Pen
    filling: str


class Caption(NamedTuple):
    """A line of text in the margins. It starts or ends at x, and y is its middle."""

    text: str
    x: float
    y: float
    anchor: Literal["start", "end"]
    colour: str
    size: float


class Text(NamedTuple):
    """Lines in a fixed-width font, and the room that they take. Several are flush left, as in a terminal."""

    lines: Sequence[str]
    width: float
    height: float
    size: float = FONT_SIZE
    colour: str = INK


class Square(NamedTuple):
    text: str
    ground: str
    ink: str


class Board(NamedTuple):
    rows: Sequence[Sequence[Square]]
    side: int
    rendering: str
    """The board as the plugin wrote it, for tooltips and screen readers."""


class Box(NamedTuple):
    """A node that shows its rendering."""

    content: Text | Board
    width: float
    height: float
    pen: Pen
    filling: str


class Mark(NamedTuple):
    """A node that is only the mark of its kind."""

    shape: str
    width: float
    height: float
    pen: Pen
    filling: str

    def corners(self, x: float = 0, y: float = 0) -> list[Point]:
        return [(x + self.width * right, y + self.height * down) for right, down in CORNERS[self.shape]]


class Node(NamedTuple):
    x: float
    y: float
    look: Box | Mark


class Label(NamedTuple):
    """Text about its middle."""

    x: float
    y: float
    text: Text


class Edge(NamedTuple):
    parent: int
    path: Sequence[Point]
    """The ends of a line, or the four points of a Bézier curve."""
    pen: Pen
    label: Label | None


class Figure(NamedTuple):
    """A tree, drawn in the rectangle from the origin to (width, height)."""

    width: float
    height: float
    nodes: Sequence[Node]
    """In preorder."""
    edges: Sequence[Edge]
    """The edge that leads to each node but the root."""
    rows: Sequence[float]
    """The y of each level."""
    headings: Sequence[tuple[float, str]] = ()
    """What the choices of a level have in common, and its y."""
    signs: Sequence[tuple[Kind, float, float]] = ()
    """The marks to be drawn beside boxes."""


class Scene(NamedTuple):
    """A figure on its page."""

    title: str
    left: float
    top: float
    width: float
    height: float
    background: Sequence[Polygon | Caption]
    figure: Figure


def mark(kind: Kind, width: float, height: float) -> Mark:
    """Return the mark of a kind of node."""
    shape, outline, filling = MARKS.get(kind, ("circle", INK, INK))
    return Mark(shape, width, height, Pen(outline, round(min(width / 6, 1), 2)), filling)
