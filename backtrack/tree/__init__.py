"""Records the search tree, and turns it into graphs, pictures and a page to explore."""

from backtrack.tree.tracer import trace
from backtrack.tree.tree import FORMATS, STYLES, Tree

__all__ = ["FORMATS", "STYLES", "Tree", "trace"]
