"""Lead a knight over every square of a board once."""

from problems.knight.tour import KnightsTour

__all__ = ["KnightsTour"]
