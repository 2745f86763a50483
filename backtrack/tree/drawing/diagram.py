"""The tree as a picture: it is drawn once, as a scene, and each format is written from that."""

import itertools

from backtrack.errors import OptionError
from backtrack.tree.boards import BoardReader
from backtrack.tree.choices import Namer
from backtrack.tree.drawing import boxes, dots, margins
from backtrack.tree.drawing.scene import Scene
from backtrack.tree.drawing.svg import svg
from backtrack.tree.drawing.typeset import typeset
from backtrack.tree.nodes import Nodes
from backtrack.tree.request import ExportRequest

MOST_DRAWN = 500_000


def draw(request: ExportRequest) -> Scene:
    """Return the scene."""
    nodes = _with_rejected(request) if request.rejected else request.nodes
    if len(nodes) > MOST_DRAWN:
        raise OptionError(f"a picture takes {MOST_DRAWN:,} nodes at most: lower max_nodes or max_depth")
    problem = request.origin.problem
    namer = Namer(problem)
    if renders := request.renders(nodes):
        reader = BoardReader.for_root(renders[0], problem.board_symbols)
        figure = boxes.draw(nodes, namer.labels(nodes), renders, reader)
    else:
        figure = dots.draw(nodes, namer)
    return margins.frame(request, figure, set(nodes.kind))


def export(request: ExportRequest, format: str) -> bytes:
    """Return the picture as SVG, DOT, PNG or PDF."""
    scene = draw(request)
    if format == "svg":
        return svg(scene).encode()
    if format == "dot":
        from backtrack.tree.drawing.digraph import digraph  # graphviz is slow to import

        return str(digraph(scene).source).encode()
    return typeset(scene, "png" if format == "png" else "pdf")


def _with_rejected(request: ExportRequest) -> Nodes:
    nodes = Nodes()
    nodes.extend(list(itertools.islice(request.with_rejected(), MOST_DRAWN + 1)))
    nodes.cut_level, nodes.cut_path = request.nodes.cut_level, request.nodes.cut_path
    return nodes
