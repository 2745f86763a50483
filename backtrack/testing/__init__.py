"""Finds the mistakes in a plugin, and gives Hypothesis strategies for tests of your own."""

from backtrack.testing.checker import Report, check, examine
from backtrack.testing.mistake import Mistake
from backtrack.testing.strategies import nodes, problems

__all__ = ["Mistake", "Report", "check", "examine", "nodes", "problems"]
