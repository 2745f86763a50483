"""Backtrack search from plain Python hooks, after Knuth's Algorithm B."""

import importlib
from types import ModuleType

from backtrack.errors import CheckpointError, ContractError, NotCompilable, OptionError, Timeout, WorkerError
from backtrack.estimates import estimate
from backtrack.problem import Prefix, Problem, bits
from backtrack.restarts import solve
from backtrack.results import Approximation, Best, Estimate, Profile, Progress
from backtrack.tree import Tree, trace
from backtrack.verbs import count, first, maximize, minimize, profile, solutions

__all__ = [
    "Approximation",
    "Best",
    "CheckpointError",
    "ContractError",
    "Estimate",
    "NotCompilable",
    "OptionError",
    "Prefix",
    "Problem",
    "Profile",
    "Progress",
    "Timeout",
    "Tree",
    "WorkerError",
    "bits",
    "count",
    "estimate",
    "first",
    "maximize",
    "minimize",
    "profile",
    "solutions",
    "solve",
    "trace",
]


def __getattr__(name: str) -> ModuleType:
    if name == "testing":  # it takes longer to import than a small search takes to run
        return importlib.import_module("backtrack.testing")
    raise AttributeError(f"module 'backtrack' has no attribute {name!r}")
