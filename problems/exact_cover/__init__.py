"""Exact cover, with secondary items and colours."""

from problems.exact_cover.exact_cover import ExactCover

__all__ = ["ExactCover"]
