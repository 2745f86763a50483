"""The exceptions by which a rule stops translating, and the place in the user's code that they name."""

import ast
from typing import NamedTuple


class Place(NamedTuple):
    callback: str | None
    file: str
    node: ast.expr | ast.stmt

    def __str__(self) -> str:
        code = ast.unparse(self.node).partition("\n")[0]
        return f"{self.callback} ({self.file}, line {self.node.lineno}), in `{code}`"


class Unsupported(Exception):
    """The compiler has no rule for a construct. The message completes "... cannot be compiled"."""

    place: Place | None = None


class Unreachable(Exception):
    """Control never passes this point. With a reason, the code bails out here; without, it has jumped away."""

    def __init__(self, reason: str | None = None) -> None:
        self.reason = reason


WRONG_TYPE = "a value has the wrong type"
"""The reason where Python would raise a `TypeError` or an `AttributeError`."""
