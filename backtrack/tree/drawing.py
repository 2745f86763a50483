"""Has the Graphviz inside pygraphviz draw a graph whose positions are fixed."""

import contextlib
import math
import os
from collections.abc import Iterator

DPI = 144
LONGEST_SIDE, MOST_PIXELS = 30_000, 60_000_000
"""Limits on a PNG. Cairo draws nothing past 32,767 pixels."""


def draw(source: str, format: str) -> bytes:
    """Return the picture that DOT text describes."""
    import pygraphviz

    graph = pygraphviz.AGraph(string=source)
    graph.has_layout = True
    if format == "png":
        graph.graph_attr["dpi"] = DPI
    picture: bytes = graph.draw(format=format)
    return picture
