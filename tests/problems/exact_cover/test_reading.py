import pytest

from problems.exact_cover import ExactCover

TEXT = "| two ways to meet\na b | x\na x:red\nb x:red\na b\n"

WAYS = {
    "plain": TEXT,
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", " \n\n  "),
    "comments between": TEXT.replace("\na b\n", "\n|more\na b\n| the end"),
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
        ("\na 2:3|b\n", "line 2: .* multiplicities are not supported"),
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


def test_the_published_file_with_multiplicities_is_refused_by_naming_them(data):
    with pytest.raises(ValueError, match=r"line 6: '2:3\|C' .* multiplicities"):
        ExactCover.parse((data / "dlx" / "example-mcc.dlx").read_text())
