"""Whole files give their known results: the small ones in `inputs`, and other people's."""

from pathlib import Path

import pytest

import backtrack
from backtrack.plugins.reading import read
from problems.coloring import Coloring
from problems.exact_cover import ExactCover
from problems.queens import Queens
from problems.sudoku import Sudoku

INPUTS = Path(__file__).with_name("inputs")
PUZZLE = "003020600900305001001806400008102900700000008006708200002609500800203009005010300"


@pytest.mark.parametrize("name", ["x.csv", "dash.csv", "minus-one.csv", "pandas-header.csv", "count-first.txt"])
def test_each_small_sudoku_is_the_same_puzzle(name):
    assert read(Sudoku, INPUTS / f"sudoku-{name}") == [Sudoku(PUZZLE)]
    assert backtrack.count(Sudoku(PUZZLE)) == 1


@pytest.mark.parametrize(
    ("plugin", "name", "expected"),
    [(Queens, "queens-board.csv", 1), (ExactCover, "cover-matrix.csv", 2), (ExactCover, "cover-hash-comment.dlx", 2)],
)
def test_a_small_file_gets_its_count(plugin, name, expected):
    assert [backtrack.count(problem) for problem in read(plugin, INPUTS / name)] == [expected]


def test_the_list_of_edges_needs_three_colors():
    assert [backtrack.minimize(problem).value for problem in read(Coloring, INPUTS / "graph-edge-list.txt")] == [3]


def test_the_graph_that_was_cut_in_half_says_so():
    with pytest.warns(UserWarning, match="promises 6 edges, but the file has 3, exactly half"):
        read(Coloring, INPUTS / "graph-cut-in-half.col")


@pytest.mark.parametrize(
    ("name", "expected"),
    {
        "example-xc.dlx": 1,
        "example-xcc.dlx": 1,
        "example-mcc.dlx": 1,
        "langford8-xcover.txt": 150,
        "matrix-con4.csv": 1,
        "pentominoes-3x20.dlx": 8,
        "pentominoes-6x10.dlx": 9356,
        "redrect-4-4.dlx": 55_137,
        "queendom-8-5.dlx": 4860,
    }.items(),
)
def test_a_published_cover_gets_its_count(data, name, expected):
    [problem] = read(ExactCover, data / "dlx" / name)
    assert backtrack.count(problem, engine="native") == expected


def test_the_published_latin_square_has_one_completion(data):
    [problem] = read(Coloring, data / "dimacs" / "qwhdec.order5.holes10.1.col")
    [colors] = map(problem.decode, backtrack.solutions(problem))
    assert [colors[vertex] for vertex in range(1, 6)] == [1, 2, 5, 4, 3]
    assert backtrack.count(problem) == 1
