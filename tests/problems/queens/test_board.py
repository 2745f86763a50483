from hypothesis import given
from hypothesis import strategies as st

from problems.queens import Board, Queens

SQUARES = st.tuples(st.integers(0, 6), st.integers(0, 6))


def test_empty_partial_and_full_positions_are_drawn():
    assert str(Board(2)) == Queens(2).render(()) == "[ ][ ]\n[ ][ ]"
    assert str(Board(3, ["c3"])) == Queens(3).render((2,)) == "[ ][ ][0]\n[ ][ ][ ]\n[ ][ ][ ]"
    assert Queens(4).render((1, 3, 0, 2)) == "[ ][0][ ][ ]\n[ ][ ][ ][0]\n[0][ ][ ][ ]\n[ ][ ][0][ ]"


def test_given_queens_are_drawn_before_the_search_reaches_them():
    assert Queens(3, "a1").render(()) == str(Board(3, ["a1"]))


@given(st.lists(SQUARES, max_size=4), SQUARES)
def test_a_square_collides_if_it_is_in_line_with_a_queen(queens, square):
    row, column = square
    in_line = any(r == row or c == column or abs(r - row) == abs(c - column) for r, c in queens)
    assert Board(7, queens).collides(row, column) == in_line
