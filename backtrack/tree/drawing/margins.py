"""What surrounds a tree: the caption, the legend, the names of the levels and the profile."""

import math
from collections.abc import Iterator
from typing import Literal

from backtrack.output.palette import FAINT, INK, MUTED, SKY, VERMILION
from backtrack.tree.drawing.labels import columns
from backtrack.tree.drawing.scene import FONT_SIZE, MARKS, Caption, Figure, Pen, Polygon, Scene, mark
from backtrack.tree.nodes import Kind
from backtrack.tree.request import ExportRequest

_BAR = 64
_PADDING = 18
_LETTER = 6.4
"""The generous width of a letter or digit."""


def frame(request: ExportRequest, figure: Figure, kinds: set[Kind]) -> Scene:
    """Put a figure on a page, with a legend of the kinds of node in it."""
    return _Margins(request, figure, kinds).scene()


class _Margins:
    """The annotations grow with a wide tree, to stay legible when it is shrunk to fit a screen.

    So lengths here are in units of `_zoom` points.
    """

    def __init__(self, request: ExportRequest, figure: Figure, kinds: set[Kind]) -> None:
        self._request, self._figure = request, figure
        self._zoom = zoom = min(max(figure.width / 1300, 1), 4)
        self._legend = [kind for kind in MARKS if kind in kinds]
        self._notes = [(request.summary, MUTED), *([(request.cut, VERMILION)] if request.cut else [])]
        self._headings = [(y / zoom, text.rstrip(": ")) for y, text in figure.headings if text]

        self._width, self._height = figure.width / zoom, figure.height / zoom
        widest = max((columns(text) for _, text in self._headings), default=0)
        self._left = -10 - _LETTER * max(5, len(str(len(figure.rows))) + 1 + widest)
        self._counts = self._width + 14 + _LETTER * max(5, len(f"{max(request.nodes.profile):,}"))
        self._title = -44 - 16 * len(self._notes)

    def scene(self) -> Scene:
        title, zoom = self._request.title, self._zoom
        caption = max(1.5 * columns(title), *(1.1 * len(text) for text, _ in self._notes))
        right = max(self._counts + 6 + _BAR, self._left + _LETTER * caption, self._left + 80 * len(self._legend))
        left, top = self._left - _PADDING, self._title - 9 - _PADDING
        width, height = right + _PADDING - left, self._height + 38 + _PADDING - top
        background = [*self._caption(), *self._profile(), *(_sign(*sign, 1) for sign in self._figure.signs)]
        background += (self._text(text, -10, y, MUTED, "end") for y, text in self._headings)
        return Scene(title, left * zoom, top * zoom, width * zoom, height * zoom, background, self._figure)

    def _caption(self) -> Iterator[Polygon | Caption]:
        yield self._text(self._request.title, self._left, self._title, INK, size=15)
        for number, (text, colour) in enumerate(self._notes, 1):
            yield self._text(text, self._left, self._title + 3 + 16 * number, colour, size=11)
        for number, kind in enumerate(self._legend):
            x, y = self._left + 80 * number, self._height + 28
            yield _sign(kind, (x + 5) * self._zoom, y * self._zoom, self._zoom)
            yield self._text(kind.value, x + 15, y, MUTED)

    def _profile(self) -> Iterator[Polygon | Caption]:
        """Draw each level's bar, and as many numbers and rules as have room."""
        profile, rows = self._request.nodes.profile, [row / self._zoom for row in self._figure.rows]
        gap = (rows[-1] - rows[0]) / (len(rows) - 1) if len(rows) > 1 else math.inf
        stride = next(step * 10**power for power in range(20) for step in (1, 2, 5) if gap * step * 10**power >= 12)
        half, unit, start = min(4.5, 0.35 * gap), _BAR / max(profile), self._counts + 6
        yield self._text("level", self._left, -14, MUTED)
        yield self._text("nodes", self._counts, -14, MUTED, "end")
        for level, (count, y) in enumerate(zip(profile, rows)):
            yield self._rectangle(start, y - half, start + unit * count, y + half, SKY)
            if level % stride == 0:
                yield self._rectangle(-6, y, self._width + 8, y, FAINT)
                yield self._text(str(level), self._left, y, MUTED)
                yield self._text(f"{count:,}", self._counts, y, INK, "end")

    def _rectangle(self, left: float, top: float, right: float, bottom: float, colour: str) -> Polygon:
        corners = (left, top), (right, top), (right, bottom), (left, bottom)
        return Polygon([(x * self._zoom, y * self._zoom) for x, y in corners], Pen(colour, 1), colour)

    def _text(
        self,
        text: str,
        x: float,
        y: float,
        colour: str,
        anchor: Literal["start", "end"] = "start",
        size: int = FONT_SIZE,
    ) -> Caption:
        return Caption(text, x * self._zoom, y * self._zoom, anchor, colour, size * self._zoom)


def _sign(kind: Kind, x: float, y: float, zoom: float) -> Polygon:
    width, height = {Kind.SOLUTION: (8.8, 10.4), Kind.CUT: (8.8, 7.6)}.get(kind, (5.6, 5.6))
    sign = mark(kind, width * zoom, height * zoom)
    return Polygon(sign.corners(x, y), sign.pen, sign.filling)
