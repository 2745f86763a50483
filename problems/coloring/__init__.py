"""Graph colouring."""

from problems.coloring.coloring import Coloring

__all__ = ["Coloring"]
