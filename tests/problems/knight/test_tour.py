import itertools

import pytest
from hypothesis import given
from hypothesis import strategies as st

import backtrack
from backtrack.testing import check
from problems.knight import KnightsTour
from tests.problems.chess_rules import is_jump, is_tour, tour_exists


def squares(rows, columns):
    return list(itertools.product(range(rows), range(columns)))


def assert_solved(rows, columns, start=(0, 0), closed=False, seed=None):
    problem = KnightsTour(rows, columns, start, closed)
    x = backtrack.solve(problem, seed, timeout=30)
    assert (x is not None) == tour_exists(rows, columns, start, closed), problem
    assert x is None or is_tour(problem.decode(x), rows, columns, start, closed), problem


def plain_tours(path, left):
    if not left:
        yield path
    for square in left:
        if is_jump(path[-1], square):
            yield from plain_tours((*path, square), left - {square})


@pytest.mark.parametrize(("rows", "columns"), [(1, 1), (1, 4), (2, 4), (4, 2), (3, 3), (3, 4), (4, 3), (3, 6), (7, 3)])
def test_the_pruning_loses_no_tour_of_a_search_without_any(rows, columns):
    for start in squares(rows, columns):
        problem = KnightsTour(rows, columns, start)
        expected = plain_tours((start,), set(squares(rows, columns)) - {start})
        assert sorted(map(problem.decode, backtrack.solutions(problem))) == sorted(expected)


@pytest.mark.parametrize("engine", ["python", "native"])
@pytest.mark.parametrize(
    "counts",
    [
        [[32, 7, 4, 7, 32], [0] * 5, [0] * 5, [32, 7, 4, 7, 32]],
        [[32, 0, 0, 32], [7, 0, 0, 7], [4, 0, 0, 4], [7, 0, 0, 7], [32, 0, 0, 32]],
        [[304, 0, 56, 0, 304], [0, 56, 0, 56, 0], [56, 0, 64, 0, 56], [0, 56, 0, 56, 0], [304, 0, 56, 0, 304]],
    ],
)
def test_open_tours_have_the_published_counts(counts, engine):
    rows, columns = len(counts), len(counts[0])
    for row, column in squares(rows, columns):
        assert backtrack.count(KnightsTour(rows, columns, (row, column)), engine=engine) == counts[row][column]


def test_tours_from_a_corner_of_six_by_six():
    assert backtrack.count(KnightsTour(6), engine="native") == 524_486


@pytest.mark.parametrize("start", [(0, 0), (1, 0), (2, 3)])
def test_closed_tours_have_the_published_counts_from_any_square(start):
    assert backtrack.count(KnightsTour(3, 10, start, closed=True)) == 32
    assert backtrack.count(KnightsTour(6, 6, start, closed=True), engine="native") == 19_724


@pytest.mark.parametrize("closed", [False, True])
def test_every_small_board_is_settled_from_every_square(closed):
    for rows, columns in itertools.product(range(1, 9), repeat=2):
        for start in squares(rows, columns):
            assert_solved(rows, columns, start, closed)


@given(st.integers(1, 20), st.integers(1, 40), st.booleans(), st.none() | st.integers(0, 99), st.data())
def test_solve_gives_a_tour_exactly_where_there_is_one(rows, columns, closed, seed, data):
    assert_solved(rows, columns, data.draw(st.sampled_from(squares(rows, columns))), closed, seed)


@pytest.mark.parametrize("rows", [3, 5])
def test_a_strip_is_settled_from_every_square(rows):
    for start in squares(rows, 40):
        assert_solved(rows, 40, start)


def test_seeds_give_different_tours_of_a_large_board():
    assert len({backtrack.solve(KnightsTour(40), seed) for seed in range(5)}) >= 4


def test_no_square_board_defeats_the_heuristic():
    for n in range(5, 201):
        assert_solved(n, n)


@pytest.mark.parametrize(
    "problem", [KnightsTour(7, 7, (0, 1)), KnightsTour(4, 40, (1, 7)), KnightsTour(9, closed=True)]
)
def test_a_counting_argument_ends_the_search_at_the_root(problem):
    assert backtrack.profile(problem).nodes == 1


def test_render_numbers_the_squares():
    problem = KnightsTour(3, 4)
    assert problem.render((0, 6)) == " 1  .  .  .\n .  .  2  .\n .  .  .  ."
    assert problem.render(()).split() == ["."] * 12


def test_moves_are_in_chess_notation_while_the_letters_last():
    assert KnightsTour(8).describe((0, 10)) == "a8 c7"
    assert KnightsTour(3, 27).describe((0, 29)) == "(0,0) (1,2)"


def test_the_start_may_be_named():
    assert KnightsTour(5, 6, "B1") == KnightsTour(5, 6, [4, 1])


@pytest.mark.parametrize(
    ("parameters", "message"),
    [
        ({"rows": 0}, "rows must be"),
        ({"columns": "wide"}, "columns must be"),
        ({"rows": 5000}, "5000×5000 board has more than the limit"),
        ({"start": (8, 0)}, r"\(8, 0\) lies off the 8×8 board"),
        ({"start": "k9"}, "k9 lies off"),
        ({"start": 3}, "3 is no square"),
        ({"closed": "no"}, "closed must be True or False"),
    ],
)
def test_bad_parameters_are_refused(parameters, message):
    with pytest.raises(ValueError, match=message):
        KnightsTour(**parameters)


def test_the_contract_is_kept():
    check(KnightsTour)
    check(KnightsTour(3, 10, (1, 4), closed=True))
