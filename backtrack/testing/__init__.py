"""Finds the mistakes in a plugin, and gives Hypothesis strategies for tests of your own."""

import importlib
from typing import TYPE_CHECKING, Any

from backtrack.testing.checker import check, examine
from backtrack.testing.findings import Mistake, Report

if TYPE_CHECKING:
    from backtrack.testing.strategies import nodes, problems

__all__ = ["Mistake", "Report", "check", "examine", "nodes", "problems"]


def __getattr__(name: str) -> Any:
    """Import Hypothesis only if cases are to be drawn."""
    if name in ("nodes", "problems"):
        return getattr(importlib.import_module("backtrack.testing.strategies"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
