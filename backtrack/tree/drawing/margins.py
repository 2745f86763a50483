"""What surrounds a tree: the caption, the legend and the profile.

They go into the graph's background as xdot operations, so that its nodes and edges are the tree's and no others.
"""

import math
from collections.abc import Iterator, Sequence

from backtrack.output.palette import FAINT, INK, MUTED, PAPER, SKY, VERMILION
from backtrack.tree.drawing.labels import SANS
from backtrack.tree.drawing.scene import SIGNS, Scene
from backtrack.tree.nodes import Kind
from backtrack.tree.request import ExportRequest

_CORNERS = {
    "diamond": [(0, 5.2), (4.4, 0), (0, -5.2), (-4.4, 0)],
    "square": [(-2.8, 2.8), (2.8, 2.8), (2.8, -2.8), (-2.8, -2.8)],
    "invtriangle": [(-4.4, 3.6), (4.4, 3.6), (0, -4)],
    "circle": [(2.8 * math.cos(k * math.tau / 16), 2.8 * math.sin(k * math.tau / 16)) for k in range(16)],
}
_LEFT, _RIGHT = -1, 1
_BAR = 64
_LETTER = 6.4
"""The generous width of a letter or digit."""


class Margins:
    """The annotations of a scene. They grow with a wide tree, to stay legible when it is shrunk to fit a screen."""

    def __init__(self, request: ExportRequest, scene: Scene, kinds: set[Kind]) -> None:
        self._request, self._scene = request, scene
        self._zoom = min(max(scene.width / 1300, 1), 4)
        self._legend = [kind for kind in SIGNS if kind in kinds]
        self._notes = [(request.summary, MUTED), *([(request.cut, VERMILION)] if request.cut else [])]

        self._width, self._headings = scene.width / self._zoom, scene.height / self._zoom + 10
        self._left = -10 - _LETTER * max(5, len(str(len(scene.rows))))
        self._counts = self._width + 14 + _LETTER * max(5, len(f"{max(request.nodes.profile):,}"))
        self._title = self._headings + 30 + 16 * len(self._notes)
        caption = max(1.5 * len(request.title), *(1.1 * len(text) for text, _ in self._notes))
        right = max(self._counts + 6 + _BAR, self._left + _LETTER * caption, self._left + 80 * len(self._legend))
        self._page = (self._left, -38, right, self._title + 14)

    def attributes(self) -> dict[str, str]:
        """Return the graph attributes that size the page and draw on it."""
        operations = [self._rectangle(*self._page, PAPER), *self._caption(), *self._profile()]
        operations += (
            self._sign(kind, x / self._zoom, y / self._zoom, 1 / self._zoom) for kind, x, y in self._scene.signs
        )
        return {"bb": ",".join(f"{side * self._zoom:.2f}" for side in self._page), "_background": "\n".join(operations)}

    def _caption(self) -> Iterator[str]:
        yield self._text(self._request.title, self._left, self._title, _LEFT, INK, 15)
        for number, (text, colour) in enumerate(self._notes, 1):
            yield self._text(text, self._left, self._title - 2 - 16 * number, _LEFT, colour, 11)
        for number, kind in enumerate(self._legend):
            yield self._sign(kind, self._left + 5 + 80 * number, -28)
            yield self._text(kind.value, self._left + 15 + 80 * number, -31.5, _LEFT, MUTED)

    def _profile(self) -> Iterator[str]:
        """Draw each level's bar, and as many numbers and rules as have room."""
        profile, rows = self._request.nodes.profile, [row / self._zoom for row in self._scene.rows]
        gap = (rows[0] - rows[-1]) / (len(rows) - 1) if len(rows) > 1 else math.inf
        stride = next(step * 10**power for power in range(20) for step in (1, 2, 5) if gap * step * 10**power >= 12)
        half, unit, start = min(4.5, 0.35 * gap), _BAR / max(profile), self._counts + 6
        yield self._text("level", self._left, self._headings, _LEFT, MUTED)
        yield self._text("nodes", self._counts, self._headings, _RIGHT, MUTED)
        for level, (count, y) in enumerate(zip(profile, rows)):
            yield self._rectangle(start, y - half, start + unit * count, y + half, SKY)
            if level % stride == 0:
                yield self._rectangle(-6, y, self._width + 8, y, FAINT)
                yield self._text(str(level), self._left, y - 3.5, _LEFT, MUTED)
                yield self._text(f"{count:,}", self._counts, y - 3.5, _RIGHT, INK)

    def _sign(self, kind: Kind, x: float, y: float, scale: float = 1) -> str:
        shape, outline, filling = SIGNS[kind]
        return self._polygon([(x + scale * dx, y + scale * dy) for dx, dy in _CORNERS[shape]], outline, filling)

    def _rectangle(self, left: float, bottom: float, right: float, top: float, colour: str) -> str:
        return self._polygon([(left, bottom), (right, bottom), (right, top), (left, top)], colour, colour)

    def _polygon(self, corners: Sequence[tuple[float, float]], outline: str, filling: str) -> str:
        points = " ".join(self._point(x, y) for x, y in corners)
        return f"c {_string(outline)} C {_string(filling)} P {len(corners)} {points}"

    def _text(self, text: str, x: float, y: float, side: int, colour: str, size: int = 10) -> str:
        font = f"F {size * self._zoom:.1f} {_string(SANS)} c {_string(colour)}"
        return f"{font} T {self._point(x, y)} {side} 0 {_string(text)}"

    def _point(self, x: float, y: float) -> str:
        return f"{x * self._zoom:.2f} {y * self._zoom:.2f}"


def _string(text: str) -> str:
    return f"{len(text.encode())} -{text}"
