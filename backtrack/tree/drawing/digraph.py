"""Writes a scene as a Graphviz graph with fixed positions. In Graphviz, y grows upwards."""

import functools
import html
from collections.abc import Iterable

import graphviz
from graphviz.quoting import attr_list

from backtrack.output.palette import INK
from backtrack.tree.drawing.scene import (
    FONT_SIZE,
    INCH,
    Board,
    Box,
    Caption,
    Edge,
    Mark,
    Node,
    Point,
    Polygon,
    Scene,
    Square,
    Text,
)

_SANS = "Helvetica"


def digraph(scene: Scene) -> graphviz.Digraph:
    """Return the graph, whose nodes are numbered in preorder.

    The margins go into its background, so that its nodes and edges are the tree's and no others.
    """
    font = {"fontname": "monospace", "fontsize": str(FONT_SIZE), "fontcolor": INK}
    page = _points([(scene.left, scene.top + scene.height), (scene.left + scene.width, scene.top)]).replace(" ", ",")
    fixed = {"layout": "nop2", "notranslate": "true", "ordering": "out", "outputorder": "edgesfirst"}
    background = "\n".join(map(_operations, scene.background))
    # Statements are written here, since `graph.node` would take seconds to quote what needs no quoting.
    body = [_node(number, node) for number, node in enumerate(scene.figure.nodes)]
    body += (_edge(child, edge) for child, edge in enumerate(scene.figure.edges, 1))
    return graphviz.Digraph(
        "tree",
        graph_attr={**fixed, "bb": page, "_background": background, "pad": "0.25", "margin": "0"},
        node_attr={**font, "style": "filled", "label": ""},
        edge_attr={**font, "dir": "none"},
        body=body,
    )


def _node(number: int, node: Node) -> str:
    look = _box(node.look) if isinstance(node.look, Box) else _mark(node.look)
    return f'\t{number} [pos="{_points([(node.x, node.y)])}"]{look}\n'


@functools.lru_cache(maxsize=1024)
def _mark(mark: Mark) -> str:
    return str(attr_list(kwargs={"shape": mark.shape, "fixedsize": "true", **_outline(mark)}))


def _box(box: Box) -> str:
    look = {"shape": "box", "style": f"filled,{box.pen.style}", **_outline(box)}
    if isinstance(box.content, Board):
        tooltip = _escaped(box.content.rendering).replace("\n", r"\n")
        return str(attr_list(_table(box.content), kwargs={**look, "margin": "0", "tooltip": graphviz.nohtml(tooltip)}))
    return str(attr_list(_lines(box.content), kwargs={**look, "margin": "0.07,0"}))


def _outline(look: Box | Mark) -> dict[str, str]:
    size = {"width": f"{look.width / INCH:.3f}", "height": f"{look.height / INCH:.3f}"}
    return {**size, "color": look.pen.colour, "penwidth": f"{look.pen.width:g}", "fillcolor": look.filling}


def _edge(child: int, edge: Edge) -> str:
    parent, path, pen, label = edge
    curve = path if len(path) == 4 else (path[0], *path, path[1])
    look = f'pos="{_points(curve)}" color="{pen.colour}" penwidth={pen.width:g} style={pen.style}'
    if not label:
        return f"\t{parent} -> {child} [{look}]\n"
    font = {"lp": _points([(label.x, label.y)]), "fontsize": f"{label.text.size:g}", "fontcolor": label.text.colour}
    return f"\t{parent} -> {child} [{look}]{attr_list(_lines(label.text), kwargs=font)}\n"


def _lines(text: Text) -> str:
    end = r"\l" if len(text.lines) > 1 else ""
    label: str = graphviz.nohtml("".join(_escaped(line) + end for line in text.lines))
    return label


def _table(board: Board) -> str:
    rows = "".join(f"<tr>{''.join(_cell(square, board.side) for square in row)}</tr>" for row in board.rows)
    return f'<<table border="0" cellspacing="0" cellpadding="0">{rows}</table>>'


def _cell(square: Square, side: int) -> str:
    words = html.escape(square.text).replace("\\", "\\\\")
    inside = f'<font face="{_SANS}" color="{square.ink}"><b>{words}</b></font>' if words else ""
    return f'<td width="{side}" height="{side}" bgcolor="{square.ground}">{inside}</td>'


def _escaped(text: str) -> str:
    """Return a string that Graphviz shows as it is: it would read `\\N`, `&amp;` and `<b>` as its own."""
    return str(graphviz.escape(text.replace("&", "&amp;")))


def _operations(part: Polygon | Caption) -> str:
    """Return a part of the background in the language xdot."""
    if isinstance(part, Polygon):
        corners = _points(part.corners).replace(",", " ")
        return f"c {_counted(part.pen.colour)} C {_counted(part.filling)} P {len(part.corners)} {corners}"
    place = f"{part.x:.2f} {-part.y - 0.35 * part.size:.2f} {-1 if part.anchor == 'start' else 1} 0"
    return f"F {part.size:.1f} {_counted(_SANS)} c {_counted(part.colour)} T {place} {_counted(part.text)}"


def _counted(text: str) -> str:
    return f"{len(text.encode())} -{text}"


def _points(points: Iterable[Point]) -> str:
    return " ".join([f"{x:.2f},{-y:.2f}" for x, y in points])
