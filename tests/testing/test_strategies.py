from typing import Literal

import attrs
import pytest
from hypothesis import find, given
from hypothesis import strategies as st

import backtrack
from backtrack.testing import nodes, problems
from problems.queens import Queens


@attrs.define
class Many(backtrack.Problem):
    pairs: list[tuple[int, float]]
    mode: Literal["a", "b"]
    even: int = attrs.field(validator=attrs.validators.in_(range(0, 100, 2)))
    word: str = attrs.field(metadata={"examples": ["x", "y"]})
    limit: int | None = None
    start: tuple[int, int] = (0, 0)


@given(problems(Many))
def test_parameters_come_from_types_examples_and_defaults(problem):
    assert all(type(whole) is int and type(real) is float for whole, real in problem.pairs)
    assert problem.mode in "ab"
    assert problem.word in "xy"
    assert problem.start == (0, 0)


@given(problems(Many, even=st.integers(20, 30), word="z"))
def test_given_strategies_and_values_come_first(problem):
    assert (problem.even >= 20, problem.word) == (True, "z")


def test_a_parameter_that_cannot_be_guessed_is_asked_for():
    class Plain(backtrack.Problem):
        def __init__(self, graph): ...

    with pytest.raises(backtrack.OptionError, match="give graph="):
        problems(Plain)
    with pytest.raises(backtrack.OptionError, match="did you mean 'graph'"):
        problems(Plain, grahp=1)


@given(nodes(Queens(6)))
def test_a_drawn_node_is_a_valid_prefix(x):
    assert backtrack.profile(Queens(6), prefix=x).levels[len(x)] == 1


def test_drawn_nodes_reach_the_bottom():
    assert find(nodes(Queens(5)), lambda x: len(x) == 5) == (0, 2, 4, 1, 3)
