import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack.testing import check
from problems.bishops import Bishops
from tests.problems.chess_rules import bishops_at_peace


@pytest.mark.parametrize("engine", ["python", "native"])
def test_fourteen_bishops_fit_on_a_chessboard_in_256_ways(engine):
    assert backtrack.maximize(Bishops(8), engine=engine).value == 14
    assert backtrack.count(Bishops(8, 14), engine=engine) == 256
    assert backtrack.count(Bishops(8, 15), engine=engine) == 0


def test_the_most_bishops_are_found_and_proved_on_every_board():
    for n in range(61):
        problem = Bishops(n)
        best = backtrack.maximize(problem)
        squares = problem.decode(best.solution)
        assert best.value == len(squares) == (n if n < 2 else 2 * n - 2)
        assert bishops_at_peace(squares, n)


def test_n_bishops_have_the_published_counts():
    assert [backtrack.count(Bishops(n, n)) for n in range(1, 6)] == [1, 4, 26, 260, 3368]


@given(st.integers(0, 4), st.integers(0, 7))
def test_the_solutions_are_the_sets_of_k_squares_that_keep_the_rules(n, k):
    problem = Bishops(n, k)
    sets = itertools.combinations(itertools.product(range(n), repeat=2), k)
    assert sorted(map(problem.decode, backtrack.solutions(problem))) == [s for s in sets if bishops_at_peace(s, n)]


def test_without_k_any_number_of_bishops_is_a_solution():
    assert backtrack.count(Bishops(4)) == sum(backtrack.count(Bishops(4, k)) for k in range(7))
    assert backtrack.minimize(Bishops(30)).value == 0


def test_with_k_the_best_is_k_or_none():
    assert backtrack.maximize(Bishops(30, 5)).value == backtrack.minimize(Bishops(30, 5)).value == 5
    assert backtrack.maximize(Bishops(30, 59)) is None


def test_the_board_is_drawn():
    problem = Bishops(2)
    assert problem.render(backtrack.first(problem)) == "[0][ ]\n[0][ ]"
    assert problem.render(()) == "[ ][ ]\n[ ][ ]"


@pytest.mark.parametrize(("name", "value"), [("n", -1), ("n", 10**6), ("k", -1), ("k", "many")])
def test_bad_parameters_are_refused(name, value):
    with pytest.raises(ValueError, match=f"{name} must be a whole number"):
        Bishops(**{name: value})


def test_the_contract_is_kept():
    check(Bishops)
