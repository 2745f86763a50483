import re
from xml.etree import ElementTree

import backtrack
from problems.bishops import Bishops
from problems.knight import KnightsTour
from problems.queens import Board, LargeQueens, Queens


def paths(thing):
    return [path.attrib for path in ElementTree.fromstring(thing._repr_svg_()).findall(".//{*}path")]


def squares(text):
    return [(int(row), int(column)) for column, row in re.findall(r"(\d+)(?:\.5)? (\d+)(?:\.5)?", text)]


def pieces(thing):
    return {squares(path["transform"])[0]: path["fill"] for path in paths(thing) if "transform" in path}


def strokes(thing):
    return [squares(path["d"]) for path in paths(thing) if "stroke" in path]


def solved(problem):
    return problem.decode(backtrack.solve(problem))


def test_pieces_stand_on_their_squares():
    assert set(pieces(Queens(4).decode((1, 3)))) == {(0, 1), (1, 3)}
    assert set(pieces(Board(8, ["a1"]))) == {(7, 0)}
    assert sorted(pieces(solved(Bishops(5)))) == list(solved(Bishops(5)))
    assert pieces(Queens(0).decode(())) == {}


def test_given_queens_have_a_colour_of_their_own():
    colours = pieces(solved(Queens(8, "b4,d5")))
    assert [square for square in sorted(colours) if colours[square] == colours[4, 1]] == [(3, 3), (4, 1)]


def test_a_large_board_has_a_dot_for_each_queen():
    columns = solved(LargeQueens(12_000))
    assert [square for stroke in strokes(columns) for square in stroke] == list(enumerate(columns))


def test_a_tour_is_drawn_as_its_path():
    tour = solved(KnightsTour(5, 6))
    assert strokes(tour) == [list(tour), [tour[-1]], [tour[0]]]
    loop = solved(KnightsTour(5, 6, closed=True))
    assert strokes(loop)[0] == [*loop, loop[0]]
    assert strokes(KnightsTour(5).decode(())) == []


def test_a_long_tour_is_drawn_without_a_gap():
    tour = solved(KnightsTour(110))
    one, other, *_ = strokes(tour)
    assert one + other[1:] == list(tour)
