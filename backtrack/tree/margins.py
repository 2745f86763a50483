"""What surrounds a tree: the caption, the legend and the profile.

They go into the graph's background as xdot operations, so that its nodes and edges are the tree's and no others.
Lengths are in points, and y grows upwards.
"""

import math
from collections.abc import Sequence

from backtrack.palette import BLUE, FAINT, INK, MUTED, ORANGE, PAPER, SKY, VERMILION
from backtrack.tree.nodes import Kind
from backtrack.tree.subject import Subject

SANS = "Helvetica"

SIGNS = {
    Kind.SOLUTION: ("diamond", BLUE, BLUE),
    Kind.DEAD_END: ("square", ORANGE, ORANGE),
    Kind.CUT: ("invtriangle", VERMILION, PAPER),
    Kind.REJECTED: ("circle", MUTED, PAPER),
}
"""The shape, outline and filling that mark each kind of node."""

_CORNERS = {
    "diamond": [(0, 1.3), (1.1, 0), (0, -1.3), (-1.1, 0)],
    "square": [(-0.7, 0.7), (0.7, 0.7), (0.7, -0.7), (-0.7, -0.7)],
    "invtriangle": [(-1.1, 0.9), (1.1, 0.9), (0, -1)],
    "circle": [(0.7 * math.cos(k * math.tau / 16), 0.7 * math.sin(k * math.tau / 16)) for k in range(16)],
}
_LEFT, _RIGHT = -1, 1
_BAR = 64
_LETTER = 6.2
"""The generous width of a letter or digit in the margins."""


class Margins:
    """Gathers what is drawn behind and around a tree."""

    def __init__(self) -> None:
        self._operations: list[str] = []

    def __str__(self) -> str:
        return " ".join(self._operations)

    def sign(self, kind: Kind, x: float, y: float) -> None:
        """Draw the mark of a kind of node."""
        shape, outline, filling = SIGNS[kind]
        self._polygon([(x + 4 * dx, y + 4 * dy) for dx, dy in _CORNERS[shape]], outline, filling)

    def surround(self, subject: Subject, kinds: set[Kind], rows: Sequence[float], width: float, height: float) -> None:
        """Annotate a tree that fills the rectangle from the origin to (width, height), its levels at `rows`."""
        profile = subject.nodes.profile
        left, top = -10 - _LETTER * max(5, len(str(len(rows)))), height + 10
        digits = width + 14 + _LETTER * max(5, len(f"{max(profile):,}"))
        lines = [(subject.summary, MUTED), *([(subject.cut, VERMILION)] if subject.cut else [])]
        legend = [kind for kind in SIGNS if kind in kinds]
        right = max(
            digits + 6 + _BAR,
            left + 1.5 * _LETTER * len(subject.title),
            left + 1.1 * _LETTER * max(len(text) for text, _ in lines),
            left + 80 * len(legend),
        )
        title = top + 30 + 16 * len(lines)
        self._polygon(_rectangle(left, -38, right, title + 14), PAPER, PAPER, first=True)  # this sizes the page

        self._text(subject.title, left, title, _LEFT, INK, 15)
        for number, (text, colour) in enumerate(lines, 1):
            self._text(text, left, title - 2 - 16 * number, _LEFT, colour, 11)
        for number, kind in enumerate(legend):
            self.sign(kind, left + 5 + 80 * number, -28)
            self._text(kind.value, left + 15 + 80 * number, -31.5, _LEFT, MUTED)
        self._text("level", left, top, _LEFT, MUTED)
        self._text("nodes", digits, top, _RIGHT, MUTED)
        self._levels(profile, rows, left, width, digits)

    def _levels(self, profile: Sequence[int], rows: Sequence[float], left: float, width: float, digits: float) -> None:
        """Draw each level's bar, and as many numbers and rules as have room."""
        gap = (rows[0] - rows[-1]) / (len(rows) - 1) if len(rows) > 1 else math.inf
        stride = next(step * 10**power for power in range(20) for step in (1, 2, 5) if gap * step * 10**power >= 12)
        half, most = min(4.5, 0.4 * gap), max(profile)
        for level, (count, y) in enumerate(zip(profile, rows)):
            self._polygon(_rectangle(digits + 6, y - half, digits + 6 + _BAR * count / most, y + half), SKY, SKY)
            if level % stride == 0:
                self._polygon(_rectangle(-6, y, width + 8, y), FAINT, FAINT)
                self._text(str(level), left, y - 3.5, _LEFT, MUTED)
                self._text(f"{count:,}", digits, y - 3.5, _RIGHT, INK)

    def _polygon(self, corners: list[tuple[float, float]], outline: str, filling: str, first: bool = False) -> None:
        points = " ".join(f"{x:.2f} {y:.2f}" for x, y in corners)
        operation = f"c {_string(outline)} C {_string(filling)} P {len(corners)} {points}"
        self._operations.insert(0 if first else len(self._operations), operation)

    def _text(self, text: str, x: float, y: float, side: int, colour: str, size: int = 10) -> None:
        self._operations.append(
            f"F {size} {_string(SANS)} c {_string(colour)} T {x:.2f} {y:.2f} {side} 0 {_string(text)}"
        )


def _rectangle(left: float, bottom: float, right: float, top: float) -> list[tuple[float, float]]:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def _string(text: str) -> str:
    return f"{len(text.encode())} -{text}"
