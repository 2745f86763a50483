"""What the two styles of picture share. Lengths are in points, and y grows upwards, as in Graphviz."""

from collections.abc import Sequence
from typing import NamedTuple

from backtrack.output.palette import BLUE, INK, MUTED, ORANGE, PAPER, VERMILION
from backtrack.tree.nodes import Kind

INCH = 72

SIGNS = {
    Kind.SOLUTION: ("diamond", BLUE, BLUE),
    Kind.DEAD_END: ("square", ORANGE, ORANGE),
    Kind.CUT: ("invtriangle", VERMILION, PAPER),
    Kind.REJECTED: ("circle", MUTED, PAPER),
}
"""The shape, outline and filling that mark each kind of node."""


class Scene(NamedTuple):
    """Where a tree has been drawn: in the rectangle from the origin to (width, height)."""

    width: float
    height: float
    rows: Sequence[float]
    """The height of each level."""
    signs: Sequence[tuple[Kind, float, float]] = ()
    """The marks to be drawn beside nodes."""


def dot(kind: Kind, width: float, height: float) -> dict[str, str]:
    """Return the attributes of a node that is only the mark of its kind."""
    shape, outline, filling = SIGNS.get(kind, ("circle", INK, INK))
    look = {"shape": shape, "color": outline, "fillcolor": filling, "penwidth": f"{min(width / 6, 1):.2f}"}
    return {**look, "fixedsize": "true", **size(width, height)}


def size(width: float, height: float) -> dict[str, str]:
    """Return the attributes that size a node."""
    return {"width": f"{width / INCH:.3f}", "height": f"{height / INCH:.3f}"}


def point(x: float, y: float) -> str:
    """Return a position as Graphviz writes it."""
    return f"{x:.2f},{y:.2f}"
