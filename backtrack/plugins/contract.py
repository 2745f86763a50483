"""Step B1: check a plugin against the contract, copy it and build its state."""

import copy
import inspect
import itertools
import operator
import sys
from typing import Any

from backtrack.errors import ContractError
from backtrack.introspect.objects import attributes, takes
from backtrack.problem import Prefix, Problem

HOOKS = {
    "initialize": (),
    "domain": ("x",),
    "holds": ("x", "value"),
    "update": ("x", "value"),
    "downdate": ("x", "value"),
    "is_solution": ("x",),
    "weight": ("x",),
    "objective": ("x",),
    "upper_bound": ("x",),
    "lower_bound": ("x",),
    "decode": ("x",),
    "render": ("x",),
    "name_choice": ("x", "value"),
}
"""Each hook's arguments after `self`."""


def defines(problem: Problem, hook: str) -> bool:
    """Tell whether the plugin has a hook of its own in place of the default."""
    return getattr(getattr(problem, hook), "__func__", None) is not getattr(Problem, hook)


def needs_restoring(problem: Problem) -> bool:
    """Tell whether it falls to the engine to undo `update`."""
    return defines(problem, "update") and not defines(problem, "downdate")


def require(problem: Problem, hook: str) -> None:
    """Refuse a plugin that lacks the hook."""
    if not defines(problem, hook):
        raise ContractError(f"{type(problem).__name__} has no {hook}: add the method {_heading(hook)}")


def validate(problem: Problem) -> None:
    """Refuse anything but an instance of a plugin whose hooks take the right arguments."""
    given: Any = problem
    if isinstance(given, type) and issubclass(given, Problem):
        raise ContractError(f"{given.__name__} is a class: pass an instance, as in {given.__name__}(...)")
    if not isinstance(given, Problem):
        raise ContractError(f"a problem must subclass backtrack.Problem, and {type(given).__name__} does not")
    require(problem, "domain")
    for hook, arguments in HOOKS.items():
        function = getattr(problem, hook)
        bound = inspect.ismethod(function)
        fits = callable(function) and takes(function.__func__ if bound else function, bound + len(arguments))
        if not fits:
            raise ContractError(f"{type(problem).__name__}.{hook} takes the wrong arguments: write {_heading(hook)}")


def prepare(problem: Problem) -> Problem:
    """Return a private copy of `problem` with its state built."""
    validate(problem)
    problem = clone(problem)
    try:
        problem.initialize()
    except Exception as error:
        blame(error, problem, "initialize", ())
        raise
    return problem


def clone(problem: Problem) -> Problem:
    """Return a deep copy, with the attributes outside the fields, which attrs alone would leave out."""
    twin = object.__new__(type(problem))
    # A sentinel, as in `EMPTY = object()`, has nothing but its identity, so its copy is itself.
    scopes = (*map(vars, type(problem).__mro__), getattr(sys.modules.get(type(problem).__module__), "__dict__", {}))
    copies = {id(thing): thing for scope in scopes for thing in list(scope.values()) if type(thing) is object}
    held = attributes(problem)
    copies |= {id(value): value for value in held.values() if _is_table(value)}
    for name, value in copy.deepcopy(held, {**copies, id(problem): twin}).items():
        object.__setattr__(twin, name, value)
    return twin


def _is_table(value: object) -> bool:
    """Tell, far quicker than a deep copy would find out, whether a value is a tuple with nothing in it to copy."""
    if type(value) is not tuple:
        return False
    classes = set(map(type, value))
    return _is_table(tuple(itertools.chain.from_iterable(value))) if classes == {tuple} else classes <= {int, str}


def depth_of(problem: Problem) -> int:
    """Return the depth of a prepared problem."""
    name = type(problem).__name__
    if not hasattr(type(problem), "depth") and not hasattr(problem, "depth"):
        raise ContractError(f"{name} has no depth: give it an attribute, field or property, such as depth = 8")
    depth: Any = problem.depth
    if callable(depth):
        raise ContractError(f"{name}.depth is a method: write @property above it")
    if not hasattr(depth, "__index__") or depth < 0:
        raise ContractError(f"{name}.depth must be a whole number from 0 up, not {depth!r}")
    return operator.index(depth)


def blame(error: BaseException, problem: Problem, hook: str, x: Prefix) -> None:
    """Note on a plugin's exception which hook raised it, and where in the tree."""
    shown = repr(tuple(x)) if len(x) <= 100 else f"(..., {', '.join(map(repr, x[-20:]))}) of length {len(x)}"
    error.add_note(f"in the hook {type(problem).__name__}.{hook}, at the prefix {shown}")


def _heading(hook: str) -> str:
    return f"def {hook}({', '.join(('self', *HOOKS[hook]))})"
