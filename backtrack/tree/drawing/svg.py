"""Writes a scene as SVG. It has no ids and no style sheet, so that several can stand on one web page."""

import html
import itertools
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from backtrack.output.palette import PAPER
from backtrack.tree.drawing.scene import (
    FONT_SIZE,
    LEADING,
    Board,
    Box,
    Caption,
    Edge,
    Mark,
    Node,
    Pen,
    Point,
    Polygon,
    Scene,
    Text,
)

SANS = "Helvetica, Arial, 'DejaVu Sans', 'Liberation Sans', sans-serif"
MONO = "'DejaVu Sans Mono', Menlo, Consolas, monospace"

_DASHES = {"solid": "", "dashed": ' stroke-dasharray="5 2"', "dotted": ' stroke-dasharray="1 3"'}
_BASELINE = 0.35
"""How far the baseline lies below the middle of a line, in font sizes."""
_EDGES_A_PATH = 100
"""Sharing a path keeps the file small, but a path of very many lines is slow to draw."""


def svg(scene: Scene) -> str:
    """Return the document."""
    return "\n".join(_document(scene))


def _document(scene: Scene) -> Iterator[str]:
    left, top, width, height = (f"{length:.2f}" for length in (scene.left, scene.top, scene.width, scene.height))
    yield (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}pt" height="{height}pt"'
        f' viewBox="{left} {top} {width} {height}" font-family="{SANS}">'
    )
    yield f"<title>{html.escape(scene.title)}: search tree</title>"
    yield f'<rect x="{left}" y="{top}" width="{width}" height="{height}" fill="{PAPER}"/>'
    yield from (_polygon(part) if isinstance(part, Polygon) else _caption(part) for part in scene.background)
    yield from _edges(scene.figure.edges)
    yield from _nodes(scene.figure.nodes)
    for edge in scene.figure.edges:
        if edge.label:
            yield f'<g class="choice">{_text(*edge.label)}</g>'
    yield "</svg>\n"


def _edges(edges: Iterable[Edge]) -> Iterator[str]:
    paths = defaultdict(list)
    for edge in edges:
        start, *rest = edge.path
        paths[edge.pen].append(f"M{_points([start])}{'C' if len(rest) > 1 else 'L'}{_points(rest)}")
    for pen in sorted(paths, key=lambda pen: pen.width):  # the ways to solutions lie on top
        for at in range(0, len(paths[pen]), _EDGES_A_PATH):
            yield f'<path d="{"".join(paths[pen][at : at + _EDGES_A_PATH])}" {_paint(pen, "none")}/>'


def _nodes(nodes: Iterable[Node]) -> Iterator[str]:
    marks: defaultdict[Mark, list[Point]] = defaultdict(list)
    for x, y, look in nodes:
        if isinstance(look, Box):
            yield _box(x, y, look)
        else:
            marks[look].append((x, y))
    for mark in sorted(marks, key=lambda mark: mark.height):  # solutions and cuts lie on top
        yield f"<g {_paint(mark.pen, mark.filling)}>"
        yield from _outlines(mark, marks[mark])
        yield "</g>"


def _outlines(mark: Mark, middles: Iterable[Point]) -> Iterator[str]:
    if mark.shape == "circle":
        return (f'<circle class="node" cx="{x:.2f}" cy="{y:.2f}" r="{mark.width / 2:g}"/>' for x, y in middles)
    corners = mark.corners()
    right, down = corners[0]
    sides = _points([(c - a, d - b) for (a, b), (c, d) in itertools.pairwise(corners)])
    return (f'<path class="node" d="M{x + right:.2f},{y + down:.2f}l{sides}z"/>' for x, y in middles)


def _box(x: float, y: float, box: Box) -> str:
    place = (
        f'x="{x - box.width / 2:.2f}" y="{y - box.height / 2:.2f}" width="{box.width:.2f}" height="{box.height:.2f}"'
    )
    content = _board(x, y, box.content) if isinstance(box.content, Board) else _text(x, y, box.content)
    return f'<g class="node"><rect {place} {_paint(box.pen, box.filling)}/>{content}</g>'


def _board(x: float, y: float, board: Board) -> str:
    side = board.side
    grounds, texts = defaultdict(list), []
    for row, squares in enumerate(board.rows):
        for column, (text, ground, ink) in enumerate(squares):
            grounds[ground].append(f"M{column * side},{row * side}h{side}v{side}h-{side}z")
            if text:
                size = FONT_SIZE if text.isascii() else side - 1  # a symbol, such as a chess piece, fills its square
                place = f'x="{(column + 0.5) * side:g}" y="{(row + 0.5) * side + _BASELINE * size:g}"'
                texts.append(f'<text {place} font-size="{size}" fill="{ink}">{html.escape(text)}</text>')
    corner = _points([(x - side * len(board.rows[0]) / 2, y - side * len(board.rows) / 2)])
    paths = "".join(f'<path d="{"".join(steps)}" fill="{ground}"/>' for ground, steps in grounds.items())
    return (
        f"<title>{html.escape(board.rendering)}</title>"
        f'<g transform="translate({corner})" text-anchor="middle" font-weight="bold">{paths}{"".join(texts)}</g>'
    )


def _text(x: float, y: float, text: Text) -> str:
    x, anchor = (x, "middle") if len(text.lines) == 1 else (x - text.width / 2, "start")
    first, step = y - text.height / 2 + (LEADING / 2 + _BASELINE) * text.size, LEADING * text.size
    lines = "".join(
        f'<text x="{x:.2f}" y="{first + number * step:.2f}" xml:space="preserve">{html.escape(line)}</text>'
        for number, line in enumerate(text.lines)
    )
    return f'<g font-family="{MONO}" font-size="{text.size:g}" fill="{text.colour}" text-anchor="{anchor}">{lines}</g>'


def _caption(caption: Caption) -> str:
    text, x, y, anchor, colour, size = caption
    look = f'font-size="{size:.1f}" fill="{colour}" text-anchor="{anchor}"'
    return f'<text x="{x:.2f}" y="{y + _BASELINE * size:.2f}" {look}>{html.escape(text)}</text>'


def _polygon(polygon: Polygon) -> str:
    return f'<polygon points="{_points(polygon.corners)}" {_paint(polygon.pen, polygon.filling)}/>'


def _paint(pen: Pen, filling: str) -> str:
    return f'fill="{filling}" stroke="{pen.colour}" stroke-width="{pen.width:g}"{_DASHES[pen.style]}'


def _points(points: Sequence[Point]) -> str:
    return " ".join([f"{x:.2f},{y:.2f}" for x, y in points])
