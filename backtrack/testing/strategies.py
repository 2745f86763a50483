"""Hypothesis strategies for problems and for the nodes of their trees."""

import types
import typing
from collections.abc import Mapping
from typing import Any

import hypothesis
from hypothesis import strategies as st

from backtrack.errors import OptionError
from backtrack.plugins.parameters import Parameter, alternatives, build, parameter, parameters
from backtrack.problem import Problem
from backtrack.testing.checked import CheckedProblem

_SCALARS: dict[Any, st.SearchStrategy[Any]] = {
    types.NoneType: st.none(),
    bool: st.booleans(),
    int: st.integers(1, 8),
    float: st.integers(1, 32).map(lambda quarters: quarters / 4),
}


def problems(plugin: type[Problem], /, **given: Any) -> st.SearchStrategy[Problem]:
    """Draw small instances of a plugin, leaving out those that it refuses.

    Each parameter comes from the first of these that there is: a strategy or value given here, its field's
    `metadata={"examples": [...]}`, small values of its type, its default.
    """

    def attempt(arguments: dict[str, Any]) -> Problem:
        try:
            return build(plugin, arguments)
        except OptionError:
            hypothesis.reject()

    return arguments(plugin, given).map(attempt)


def arguments(plugin: type[Problem], given: Mapping[str, Any]) -> st.SearchStrategy[dict[str, Any]]:
    """Draw the arguments of `problems`."""
    for name in given:
        parameter(plugin, name)
    drawn = {}
    for name, it in parameters(plugin).items():
        if name in given:
            drawn[name] = given[name] if isinstance(given[name], st.SearchStrategy) else st.just(given[name])
        elif (guess := _guess(it)) is not None:
            drawn[name] = guess
        elif it.required:
            advice = f'give {name}=..., or put metadata={{"examples": [...]}} on its field'
            raise OptionError(f"cannot guess values for the parameter {name} of {plugin.__name__}: {advice}")
    return st.fixed_dictionaries(drawn)


@st.composite
def nodes(draw: st.DrawFn, problem: Problem) -> tuple[Any, ...]:
    """Draw a node of the problem's tree, as its prefix. It shrinks towards the root and the first candidates."""
    checked = CheckedProblem(problem)
    for _ in range(draw(st.integers(0, checked.depth))):
        if not (children := checked.look()[0]):
            break
        checked.descend(draw(st.sampled_from(children)))
    return tuple(checked.x)


def _guess(parameter: Parameter) -> st.SearchStrategy[Any] | None:
    if "examples" in parameter.metadata:
        return st.sampled_from(parameter.metadata["examples"])
    kind = type(parameter.default) if parameter.annotation is Any else parameter.annotation
    if parameter.required or set(alternatives(kind)) <= _SCALARS.keys():  # a container's default beats a guess
        return _small(kind)
    return None


def _small(kind: Any) -> st.SearchStrategy[Any] | None:
    """Return small values of a scalar type, or of a union, list or tuple of such types."""
    if kind in _SCALARS:
        return _SCALARS[kind]
    origin, members = typing.get_origin(kind), typing.get_args(kind)
    if origin is typing.Literal:
        return st.sampled_from(members)
    parts = [part for member in members if (part := _small(member)) is not None]
    if len(alternatives(kind)) > 1:
        return st.one_of(parts) if parts else None
    if origin is tuple and len(parts) == len(members):
        return st.tuples(*parts)
    if parts and (origin in (list, set, frozenset) or (origin is tuple and members[-1] is ...)):
        return st.lists(parts[0], min_size=1, max_size=6).map(origin)
    return None
