"""Backtrack search from plain Python hooks, after Knuth's Algorithm B."""

import importlib
from typing import TYPE_CHECKING, Any

from backtrack.errors import CheckpointError, ContractError, NotCompilable, OptionError, Timeout, WorkerError
from backtrack.problem import Prefix, Problem, bits
from backtrack.results import Approximation, Best, Estimate, Explanation, Profile, Progress
from backtrack.verbs.count import count, profile
from backtrack.verbs.enumerate import first, solutions, walk
from backtrack.verbs.histogram import histogram
from backtrack.verbs.optimize import maximize, minimize
from backtrack.verbs.solve import solve

if TYPE_CHECKING:
    from backtrack import testing as testing
    from backtrack.tree import Tree, trace
    from backtrack.verbs.each import each
    from backtrack.verbs.estimate import estimate
    from backtrack.verbs.explain import explain
    from backtrack.verbs.sample import sample

__all__ = [
    "Approximation",
    "Best",
    "CheckpointError",
    "ContractError",
    "Estimate",
    "Explanation",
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
    "each",
    "estimate",
    "explain",
    "first",
    "histogram",
    "maximize",
    "minimize",
    "profile",
    "sample",
    "solutions",
    "solve",
    "trace",
    "walk",
]


_LATER = {
    "each": "backtrack.verbs.each",
    "explain": "backtrack.verbs.explain",
    "estimate": "backtrack.verbs.estimate",
    "sample": "backtrack.verbs.sample",
    "trace": "backtrack.tree",
    "Tree": "backtrack.tree",
}


def __getattr__(name: str) -> Any:
    """Import on first use what takes longer to import than a small search takes to run."""
    if name == "testing":
        return importlib.import_module("backtrack.testing")
    if name in _LATER:
        return getattr(importlib.import_module(_LATER[name]), name)
    raise AttributeError(f"module 'backtrack' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*globals(), *_LATER]
