"""How a breach of the contract is reported."""

import reprlib

from backtrack.introspect.objects import attributes
from backtrack.plugins.parameters import parameters
from backtrack.problem import Prefix, Problem

_short = reprlib.Repr()
_short.maxlist = _short.maxtuple = _short.maxset = _short.maxfrozenset = 16
_short.maxlevel = 3
_short.maxother = _short.maxstring = 100
short = _short.repr


class Mistake(AssertionError):
    """A plugin breaks the contract. If a hook raised an exception, that is the `__cause__`."""

    def __init__(self, problem: Problem, hook: str, prefix: Prefix, finding: str) -> None:
        super().__init__(f"{_label(problem)}, at the prefix {short(tuple(prefix))}: {finding}")
        self.problem = problem
        self.hook = hook
        """The hook at fault, or "engine" if the engines disagree."""
        self.prefix = tuple(prefix)


def _label(problem: Problem) -> str:
    """Return a problem as one would type it."""
    held = attributes(problem)
    given = [f"{name}={short(held[name])}" for name in parameters(type(problem)) if name in held]
    return f"{type(problem).__name__}({', '.join(given)})"


def raising(hook: str, error: Exception) -> str:
    return f"{hook} raises {type(error).__name__}: {error}"
