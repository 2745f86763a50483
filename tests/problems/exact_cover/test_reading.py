import pytest

from problems.exact_cover import ExactCover

TEXT = "| two ways to meet\na b | x\na x:red\nb x:red\na b\n"

WAYS = {
    "plain": TEXT,
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", " \n\n  "),
    "comments between": TEXT.replace("\na b\n", "\n|more\na b\n| the end"),
    "hashes": "#---\n#---\n# a b\n" + TEXT.replace("x\n", "x # the items\n").replace("d\n", "d #one\n"),
    "slashes": "// a comment\n" + TEXT.replace("d\n", "d // an option\n"),
    "tight bar": TEXT.replace("b | x", "b|x"),
    "csv": '"| two ways, to meet",,,\na,b,|,x\na,x:red,,\n,,,\nb,x:red,,\na,b,,\n',
    "semicolons": TEXT.replace(" ", ";"),
    "quoted": '"a","b","|","x"\n"a","x:red"\n"b","x:red"\n"a","b"',
    "spaces after commas": "a, b, |, x\na, x:red\nb, x:red\na, b",
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_problem(way):
    expected = ExactCover([{"a": None, "x": "red"}, {"b": None, "x": "red"}, "ab"], "ab", "x")
    assert ExactCover.parse(WAYS[way]) == [expected]


def test_names_may_have_commas():
    assert ExactCover.parse("0,0 0,1\n0,0\n0,1 0,0") == [ExactCover([["0,0"], ["0,1", "0,0"]])]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("| only this\n", "found no line of items"),
        ("a b a\n", "line 1 has the item 'a' twice"),
        ("a | x | y\n", "line 1 has a second |"),
        ("\na 3:2|b\n", "the most multiplicity of 'b' on line 2 must be a whole number from 3"),
        ("a | 2|x\n", "line 1 .* only a primary item"),
        ("1,0\n0,1\n", "line 1 may be a row of a 0/1 matrix, or name the items of a DLX file"),
        ("1,0,1\n0,1\n1,1,0\n", "line 2 has 2 cells, but line 1 has 3"),
        ("1,0\n0,1,0\n1,1,0\n", "line 1 has 2 cells, but line 2 has 3"),
        ("1,2,0\n0,1,0\n1,1,0\n", "line 1 has '2', but a matrix holds only 0 and 1"),
        ("1,0,1\n0,1,0\n2,1,0\n", "line 3 has '2'"),
        ("a,b,c\n#REF!,0,1\n0,1,0\n", "line 2 has '#REF!'"),
        ("1,0,1\n,1,0\n", "line 2 has ''"),
        ("a,b,c,d\n1,0,1\n", "line 1 names 4 columns, but the rows have 3"),
        ("a,,c\n1,1,1\n", "line 1 has no name for column 1"),
        ("1,,1,\n,1,,\n", "may be a margin, or an item that is in no option"),
        ("a x:red\n", "line 1 must name the items"),
        (TEXT + "a c\n", "line 6 has the item 'c', which is neither"),
        (TEXT + "a a\n", "line 6 has the item 'a' twice"),
        (TEXT + "a:red\n", "line 6 colours the item 'a'"),
        (TEXT + "a x:\n", "line 6 has a colon with no colour"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        ExactCover.parse(text)


def test_an_item_may_have_a_multiplicity():
    expected = ExactCover(["ab", "cx"], "abc", "x", {"a": (2, 2), "b": (0, 3)})
    assert ExactCover.parse("2|a 0:3|b c | x\na b\nc x") == ExactCover.parse("2|a,0:3|b,c,|,x\na,b\nc,x") == [expected]
    with pytest.raises(ValueError, match="leave out multiplicities="):
        ExactCover.parse("2|a\na", multiplicities={"a": 1})


@pytest.mark.parametrize("name", ["#1", "#", "//a"])
def test_a_name_that_looks_like_a_comment_is_a_name(name):
    assert ExactCover.parse(f"a {name} b\n{name} b\na") == [ExactCover([[name, "b"], "a"], ["a", name, "b"])]


def test_the_line_of_items_may_start_with_such_a_name():
    assert ExactCover.parse("#two items\n#1 #2\n#1\n#2 # a comment") == [ExactCover([["#1"], ["#2"]])]


@pytest.mark.parametrize("items", ["0 1 2", "1 2", "0 1 a", "10 11"])
def test_numbers_may_name_the_items_of_a_dlx_file(items):
    names = items.split()
    assert ExactCover.parse("\n".join([items, *names, items])) == [ExactCover([*zip(names), names])]


MATRIX = "1,0,1\n0,1,0\n0,0,0\n1,1,0\n"
LINES = MATRIX.split()
MATRICES = {
    "csv": MATRIX,
    "semicolons": MATRIX.replace(",", ";"),
    "tabs": MATRIX.replace(",", "\t"),
    "spaces": MATRIX.replace(",", " "),
    "packed": MATRIX.replace(",", ""),
    "floats": MATRIX.replace("0", "0.000e+00").replace("1", "1.000e+00"),
    "booleans": MATRIX.replace("0", "False").replace("1", "True"),
    "printed": "[[1 0 1]\n [0 1 0]\n [0 0 0]\n [1 1 0]]",
    "comments": f"# options\n{MATRIX}// the end",
    "title": f"My matrix,,\n,,\n{MATRIX}",
    "margins": "".join(f",{line},\n" for line in LINES),
    "names": f"a,b,c\n{MATRIX}",
    "numbers": f"0,1,2\n{MATRIX}",
    "index": "".join(f"{at},{line}\n" for at, line in enumerate(LINES)),
    "data frame": ",0,1,2\n" + "".join(f"{at},{line}\n" for at, line in enumerate(LINES)),
    "labels": "option,a,b,c\n" + "".join(f"{at},{line}\n" for at, line in zip("wxyz", LINES)),
}


@pytest.mark.parametrize("way", MATRICES)
def test_every_way_of_saving_a_matrix_gives_the_same_options(way):
    [problem] = ExactCover.parse(MATRICES[way])
    assert len(problem.primary) == 3
    assert [[*map(problem.primary.index, option)] for option in problem.options] == [[0, 2], [1], [], [0, 1]]


def test_a_data_frame_of_two_columns_is_no_matrix_of_three():
    assert ExactCover.parse(",0,1\n0,1.0,0.0\n1,0.0,1.0\n") == [ExactCover(["0", "1"])]


def test_an_empty_cell_is_a_zero_and_a_column_of_zeros_is_an_item():
    assert ExactCover.parse("a,b,c\n1,1,\n,1,\n") == [ExactCover(["ab", "b"], "abc")]
    assert ExactCover.parse("1,1,0\n0,1,0\n") == [ExactCover([[0, 1], [1]], [0, 1, 2])]


def test_the_names_above_a_matrix_are_a_line_of_items():
    assert ExactCover.parse("2|a b | x\n1 0 1\n") == [ExactCover(["ax"], "ab", "x", {"a": 2})]


def test_the_way_out_of_an_ambiguity_works():
    assert ExactCover.parse("a b\n1 0\n0 1") == [ExactCover(["a", "b"])]
    assert ExactCover.parse("1 0 |\n0 1") == [ExactCover(["01"], "10")]
