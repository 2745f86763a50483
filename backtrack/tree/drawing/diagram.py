"""The tree as a picture. We place everything, and the Graphviz inside pygraphviz only draws it."""

import contextlib
import itertools
import math
import os
import re
from collections.abc import Iterator

import graphviz

from backtrack.errors import OptionError
from backtrack.output.palette import INK, LINE
from backtrack.tree.drawing import boxes, dots, labels
from backtrack.tree.drawing.margins import Margins
from backtrack.tree.drawing.scene import INCH
from backtrack.tree.nodes import Nodes
from backtrack.tree.request import ExportRequest

MOST_DRAWN = 500_000
DPI = 144
LONGEST_SIDE, MOST_PIXELS = 30_000, 50_000_000
"""The limits on a PNG. Cairo draws nothing past 32,767 pixels."""


def diagram(request: ExportRequest) -> graphviz.Digraph:
    """Return the picture as a graph whose nodes are numbered in preorder."""
    nodes = _with_rejected(request) if request.rejected else request.nodes
    if len(nodes) > MOST_DRAWN:
        raise OptionError(f"a picture takes {MOST_DRAWN:,} nodes at most: lower max_nodes or max_depth")
    font = {"fontname": labels.FONT, "fontsize": str(labels.SIZE), "fontcolor": INK}
    graph = graphviz.Digraph(
        "tree",
        graph_attr={"layout": "nop2", "notranslate": "true", "ordering": "out", "outputorder": "edgesfirst"},
        node_attr={**font, "style": "filled"},
        edge_attr={**font, "dir": "none", "color": LINE, "penwidth": "0.9"},
    )
    renders = request.renders(nodes)
    scene = boxes.draw(graph, nodes, renders) if renders else dots.draw(graph, nodes)
    graph.graph_attr.update(Margins(request, scene, set(nodes.kind)).attributes(), pad="0.25", margin="0")
    return graph


def export(request: ExportRequest, format: str) -> bytes:
    """Return the picture as DOT, SVG, PNG or PDF."""
    graph = diagram(request)
    if format == "dot":
        return str(graph.source).encode()
    if format == "png":
        left, bottom, right, top = (float(side) / INCH for side in graph.graph_attr["bb"].split(","))
        width, height = right - left, top - bottom
        dpi = min(DPI, LONGEST_SIDE / max(width, height), math.sqrt(MOST_PIXELS / width / height))
        graph.graph_attr["dpi"] = f"{dpi:.3f}"
    picture = _drawn(graph.source, format)
    # Graphviz writes a tooltip in a form that SVG has dropped. As a title, screen readers and searches find it too.
    return re.sub(rb'<a xlink:title="([^"]*)">', rb"<a><title>\1</title>", picture) if format == "svg" else picture


def _with_rejected(request: ExportRequest) -> Nodes:
    nodes = Nodes()
    nodes.extend(list(itertools.islice(request.with_rejected(), MOST_DRAWN + 1)))
    nodes.cut_level, nodes.cut_path = request.nodes.cut_level, request.nodes.cut_path
    return nodes


def _drawn(source: str, format: str) -> bytes:
    import pygraphviz

    graph = pygraphviz.AGraph(string=source)
    graph.has_layout = True
    with _hushed():
        return bytes(graph.draw(format=format))


@contextlib.contextmanager
def _hushed() -> Iterator[None]:
    """Drop what C code writes to standard error: the bundled Fontconfig warns of the system's newer settings."""
    with open(os.dup(2), "wb") as saved, open(os.devnull, "wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved.fileno(), 2)
