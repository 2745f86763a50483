import re

import pytest

import backtrack
from problems.bishops import Bishops
from problems.coloring import Coloring
from problems.exact_cover import ExactCover
from problems.knight import KnightsTour
from problems.langford import Langford
from problems.model import Model
from problems.queens import BitmaskQueens, LargeQueens, Queens, SymmetricQueens
from problems.sudoku import Sudoku


def words(problem):
    """The words for each choice on the way to the first solution."""
    x = backtrack.first(problem)
    return [problem.name_choice(x[:level], value) for level, value in enumerate(x)]


@pytest.mark.parametrize(
    "problem", [Queens(6), BitmaskQueens(6), SymmetricQueens(7), LargeQueens(8), Bishops(4, 5)], ids=repr
)
def test_the_words_name_the_squares_of_the_pieces(problem):
    named = {tuple(map(int, pair)) for pair in re.findall(r"row (\d+)[:,] column (\d+)", " ".join(words(problem)))}
    rows = problem.render(backtrack.first(problem)).split("\n")
    assert named == {(row, found.start() // 3) for row, line in enumerate(rows) for found in re.finditer("0", line)}


@pytest.mark.parametrize(
    ("problem", "expected"),
    [
        (KnightsTour(3, 4), ["visit 1: row 0, column 0", "visit 2: row 1, column 2"]),
        (Langford(3), ["pair 1: number 3", "pair 2: number 1", "pair 3: number 2"]),
        (Sudoku("1...........2..."), ["clue: 1 in r1c1", "clue: 2 in r4c1", "3 in r2c1"]),
        (ExactCover(["ab", "c"]), ["option 0 (a b)", "option 1 (c)"]),
        (Coloring([("a", "b")], 2), ["node 'b': group 0", "node 'a': group 1", "group 0: colour 0"]),
    ],
)
def test_each_puzzle_names_its_choices(problem, expected):
    assert words(problem)[: len(expected)] == expected


def test_a_model_names_its_variables_halves_and_orders():
    model = Model()
    model.variables("shirt", (1, 2), ["red", "blue"])
    model.variable("n", range(1000))
    assert words(model)[:3] == ["shirt[0][0] = red", "shirt[0][1] = red", "n = 0..499"]
    assert model.name_choice(backtrack.first(model)[:2], 500) == "n = 500..999"

    model = Model()
    model.no_overlap(model.variables("start", 2, range(5)), [2, 2])
    assert words(model)[:2] == ["pair 0 of tasks: in the order given", "start[0] = 0"]
