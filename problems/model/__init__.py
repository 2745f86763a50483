"""State a puzzle by its variables and constraints, and leave the pruning to propagation."""

from problems.model.expressions import Condition, Expression, Variable
from problems.model.model import Model

__all__ = ["Condition", "Expression", "Model", "Variable"]
