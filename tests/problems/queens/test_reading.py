import pytest

import backtrack
from problems.queens import LargeQueens, Queens
from tests.problems.chess_rules import is_placement

PICTURE = "[ ][0][ ][ ]\n[ ][ ][ ][ ]\n[ ][ ][ ][ ]\n[ ][ ][0][ ]\n"
SHEET = ",Q,,\n,,,\n,,,\n,,Q,\n"
BITS = "0,1,0,0\n0,0,0,0\n0,0,0,0\n0,0,1,0\n"
POSITION = Queens(4, [(0, 1), (3, 2)])


@pytest.mark.parametrize(
    "text",
    [
        PICTURE,
        PICTURE.rstrip(),
        "\ufeff" + PICTURE.replace("\n", "  \r\n"),
        "# a puzzle\n\n" + PICTURE.replace("\n", "\n\n"),
        PICTURE.replace("0", "Q").replace("][", "] ["),
        PICTURE.replace(" ", "\xa0"),
        ". Q . .\n. . . .\n. . . .\n. . Q .",
        ".\tQ\t.\t.\n\t\n.\t.\t.\t.\n.\t.\t.\t.\n.\t.\tQ\t.\t",
        ".Q ..\n\t\n.. ..\n.. ..\n.. Q.",
        "  a b c d\n4 . Q . .\n3 . . . .\n2 . . . .\n1 . . Q .",
        SHEET,
        SHEET.replace(",", ";"),
        SHEET.replace(",", "\t"),
        SHEET.replace("Q", '"x"'),
        SHEET.replace("Q", "1"),
        "My puzzle,,,\n" + SHEET,
        "My puzzle,,,\n,,,\n" + SHEET,
        "a,b,c,d\n" + SHEET,
        "4,,Q,,\n3,,,,\n2,,,,\n1,,,Q,\n",
        BITS,
        BITS.replace(",", " "),
        BITS.replace(",", ""),
        BITS.replace("0", "0.0").replace("1", "1.0"),
        BITS.replace("0", "0.00e+00").replace("1", "1.00e+00").replace(",", " "),
        BITS.replace("0", "False").replace("1", "True"),
        BITS.replace("0", "x").replace("1", "Q"),
        BITS.replace("\n", ",\n") + ",,,,\n",
        "Four queens\n" + BITS.replace(",", ""),
        "0,1,2,3\n" + BITS,
        ",0,1,2,3\n" + "".join(f"{at},{row}\n" for at, row in enumerate(BITS.split())),
        "[0][1][0][0]\n[0][0][0][0]\n[0][0][0][0]\n[0][0][1][0]",
        "[[0, 1, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 1, 0]]",
        "[[0, 1, 0, 0],\n [0, 0, 0, 0],\n [0, 0, 0, 0],\n [0, 0, 1, 0]]",
        "[[0. 1. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 0. 0.]\n [0. 0. 1. 0.]]",
        "[1, None, None, 2]",
        "[1, null,\n null, 2]",
        "language ESSENCE' 1.0\n$ a comment\nletting n be 4\nletting init = [[0,1],\n  [3, 2]]",
    ],
)
def test_a_position_is_read_however_it_was_typed(text):
    assert Queens.parse(text) == [POSITION]


@pytest.mark.parametrize("text", ["0,0,0\n" * 3, ",,\n" * 3, "000\n" * 3, "[ ][ ][ ]\n" * 3])
def test_a_board_may_be_empty(text):
    assert Queens.parse(text) == [Queens(3)]


def test_a_file_may_hold_several_boards():
    assert Queens.parse(f"{PICTURE}\n[0]\n{PICTURE}") == [POSITION, Queens(1, "a1"), POSITION]


@pytest.mark.parametrize("plugin", [Queens, LargeQueens])
@pytest.mark.parametrize("n", [8, 70])
def test_what_render_prints_is_read_back(plugin, n):
    problem = plugin(n, [(5, 2)])
    assert plugin.parse(problem.render(())) == [problem]
    x = backtrack.solve(problem)
    assert plugin.parse(problem.render(x)) == [plugin(n, enumerate(problem.decode(x)))]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "holds no board"),
        ("[ ][ ]\n[ ]", "line 2 has 1 cells"),
        (PICTURE[:26], "2 rows of 4 squares"),
        ("[ ][K]\n[ ][ ]", "line 1 is no row"),
        (SHEET.replace("\n", ",\n"), "4 rows of 5 squares: empty cells may be squares, or margins"),
        ("[ ][K]x\n[ ][ ]", "line 1 is no row"),
        (PICTURE.replace("]\n", "\n", 1), "line 1 is no row"),
        (PICTURE.replace("[ ]\n", "[\n", 2)[11:], "line 1 is no row"),
        (BITS[2:], "line 1 has 3 cells, but line 2 has 4"),
        (BITS.replace("0,0,1", "0,0,2"), "line 4 is no row"),
        (SHEET.replace(",,Q", ",Q,"), "line 4: the queens on b4 and b1 attack"),
        (SHEET.replace(",Q,,", "Q,Q,,"), "line 1: the queens on a4 and b4 attack"),
        ("[0][0]\n[ ][ ]", "a2 and b2 attack each other"),
        ("[1, -3, 0, 2]", "'-3' is no column"),
        ("[1, 3, 0, 4]", r"line 1: .*\(3, 4\) lies off"),
        ("[1, 3,\n0", "line 1 has no closing"),
        ("letting init = []", "needs `letting n"),
        ("letting n = 4\nletting n = 5\nletting init = []", "once each"),
        ("letting n = 4\nletting init = [[0, 1], [3,", "whole list of pairs"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(text, message):
    with pytest.raises(ValueError, match=message):
        Queens.parse(text)


def test_parameters_may_not_contradict_the_file():
    assert Queens.parse(PICTURE, n=4) == [POSITION]
    with pytest.raises(ValueError, match="n=5, but the board in the file is 4×4"):
        Queens.parse(PICTURE, n=5)
    with pytest.raises(ValueError, match="leave out given"):
        Queens.parse(PICTURE, given="a1")


@pytest.mark.parametrize("plugin", [Queens, LargeQueens])
@pytest.mark.parametrize(("name", "completions"), [("d6", 2), ("d10", 0)])
def test_the_completion_instances_get_their_recorded_answers(data, plugin, name, completions):
    [problem] = plugin.parse((data / "queens" / f"completion-10-4-1-{name}.param").read_text())
    found = [problem.decode(x) for x in backtrack.solutions(problem)]
    assert len(found) == backtrack.count(problem) == completions
    assert all(is_placement(columns, problem.n) for columns in found)
    assert all(columns[row] == column for columns in found for row, column in problem.given)
    assert (backtrack.solve(problem) is None) == (completions == 0)
