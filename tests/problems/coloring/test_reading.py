import pytest

from problems.coloring import Coloring

TEXT = "c a path and a lone vertex\np edge 4 2\ne 1 2\ne 2 3\n"

WAYS = {
    "plain": TEXT,
    "windows": "\ufeff" + TEXT.replace("\n", "\r\n"),
    "tabs": TEXT.replace(" ", "\t"),
    "blank lines": "\n" + TEXT.replace("\n", " \n\n"),
    "csv": "c,a title,,\np,edge,4,2\ne,1,2,\n,,,\ne,2,3,\n",
    "quoted semicolons": '"p";"edge";4;2\n"e";1;2;\n"e";2;3;',
    "p col": TEXT.replace("edge", "col"),
    "p edges": TEXT.replace("edge", "edges"),
    "each edge twice": TEXT.replace("4 2", "4 4") + "e 2 1\ne 3 2\n",
    "counted twice": TEXT.replace("4 2", "4 4"),
    "loop and weights": TEXT + "e 3 3\nn 1 5\ne 1 2 7\n",
}


@pytest.mark.parametrize("way", WAYS)
def test_every_way_of_saving_gives_the_same_graph(way):
    [problem] = Coloring.parse(WAYS[way], colors=3)
    assert (list(problem.graph), list(problem.graph.edges), problem.colors) == ([1, 2, 3, 4], [(1, 2), (2, 3)], 3)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("c nothing\n", "found no header"),
        ("e 1 2\n", "line 1: expected the header"),
        ("p cnf 3 2\n", "line 1: expected the header"),
        (TEXT + "e 1 5\n", "line 5: the vertices are 1 to 4, not 5"),
        (TEXT + "e 0 1\n", "line 5: the vertices are 1 to 4, not 0"),
        (TEXT + "e 1 " + "9" * 5000, "line 5: the vertices are 1 to 4"),
        (TEXT + "e 1\n", "line 5: expected an edge"),
        (TEXT + "e 1 b\n", "line 5: expected an edge"),
        (TEXT + "p edge 4 2\n", "line 5: expected an edge"),
        (TEXT.replace("4 2", "4 3"), "line 2 promises 3 edges, but the file has 2"),
        ("p edge 99999999999 0\n", "line 1: .* limit is 2,000,000 vertices"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        Coloring.parse(text)
