"""Backtrack search from plain Python hooks, after Knuth's Algorithm B."""

from backtrack.errors import NotCompilable, Timeout
from backtrack.problem import Prefix, Problem, bits
from backtrack.restarts import solve
from backtrack.results import Best, Profile
from backtrack.verbs import count, first, maximize, minimize, profile, solutions

__all__ = [
    "Best",
    "NotCompilable",
    "Prefix",
    "Problem",
    "Profile",
    "Timeout",
    "bits",
    "count",
    "first",
    "maximize",
    "minimize",
    "profile",
    "solutions",
    "solve",
]
