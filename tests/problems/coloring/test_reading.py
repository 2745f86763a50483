import networkx as nx
import pytest

import backtrack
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
    "edges with no e": TEXT.replace("\ne ", "\n"),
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
        (TEXT + "f 5 1\n", "line 5: the vertices are 1 to 4, not 5"),
        (TEXT + "f 1 red\n", "line 5: expected an edge"),
        (TEXT + "f 1 1\nf 1 2\n", "line 6 is a second list"),
        ("", "found no edge"),
        ("source,target\n", "found no edge"),
        ("1,2\n#REF!,3\n3,4\n", "line 2: '#REF!' may name a node, or stand for a missing number"),
        ("1,2\n2,NaN\n3,4\n", "line 2: 'NaN' may name a node"),
        ("1 2\n2\n3 4\n", "line 2: expected an edge"),
        ("1 2 3\n2 3\n3 4\n", "line 1: expected an edge"),
        ("a b c\nb c d\n", "line 1: expected an edge"),
        ("4 2\n1 2\n2 3\n", "line 1 may be an edge, or the numbers of vertices and of edges"),
        ("0 1 1\n1 0 1\n1 1 0\n", "weighted edges, or an adjacency matrix"),
        ("p edge 99999999999 0\n", "line 1: .* limit is 2,000,000 vertices"),
    ],
)
def test_a_bad_file_is_refused_by_its_line(text, message):
    with pytest.raises(ValueError, match=message):
        Coloring.parse(text)


def test_a_file_with_half_of_its_edges_is_read_and_both_readings_are_named():
    with pytest.warns(UserWarning, match="line 2 promises 4 edges, .* half.* each edge twice.* cut short"):
        assert len(Coloring.parse(TEXT.replace("4 2", "4 4"))[0].graph.edges) == 2


@pytest.mark.parametrize(("colors", "expected"), [(None, 7), (2, 2), (3, 6)])
def test_f_lines_give_colors_in_advance(colors, expected):
    [problem] = Coloring.parse("p edge 4 2\ne 1 2\ne 2 3\nf 1 2\nf 2 1 2\n", colors=colors)
    found = [problem.decode(x) for x in backtrack.solutions(problem)]
    assert {(coloring[1], coloring[2]) for coloring in found} == {(2, 1)}
    assert len(found) == expected


EDGES = "1 2\n2 3\n3 1\n3 4\n"
LISTS = {
    "plain": EDGES,
    "full-width digits": EDGES.replace("1", "\uff11", 1),
    "tabs": EDGES.replace(" ", "\t"),
    "csv": EDGES.replace(" ", ","),
    "quoted": '"' + EDGES.replace(" ", '";"').replace("\n", '"\n"')[:-1],
    "comments": f"# Nodes: 4\n% more\nc and more\n{EDGES}// the end",
    "title": f"My graph\n{EDGES}",
    "header": "u,v\n" + EDGES.replace(" ", ","),
    "weights": EDGES.replace("\n", " 0.5\n"),
    "networkx": "\n".join(nx.generate_edgelist(nx.Graph([(1, 2, {"a": 1, "b": 2}), (2, 3), (3, 1), (3, 4)]))),
    "data frame": ",0,1\n0,1,2\n1,2,3\n2,3,1\n3,3,4\n",
    "named columns": "Id,Source,Target,Type\n7,1,2,x\n8,2,3,x\n9,3,1,x\n5,3,4,x\n",
}


@pytest.mark.parametrize("way", LISTS)
def test_every_way_of_saving_a_list_of_edges_gives_the_same_graph(way):
    [problem] = Coloring.parse(LISTS[way])
    assert (list(problem.graph), sorted(problem.graph.edges)) == ([1, 2, 3, 4], [(1, 2), (1, 3), (2, 3), (3, 4)])


@pytest.mark.parametrize(
    ("text", "edges"),
    [
        ("c a\np q\ne f\n", [("c", "a"), ("p", "q"), ("e", "f")]),
        ("cat cow\n", [("cat", "cow")]),
        ("from,to\nNew York,Boston\n", [("New York", "Boston")]),
        ("start a\na end\n", [("start", "a"), ("a", "end")]),
        ("start end\na end\n", [("start", "end"), ("end", "a")]),
        ("node1 node2\nnode2 node3\n", [("node1", "node2"), ("node2", "node3")]),
        ("a b\nb c\n1 2\n", [("a", "b"), ("b", "c"), ("1", "2")]),
        ("hub 1\n1 2\n", [("hub", "1"), ("1", "2")]),
        ("0,0 0,1\n", [("0,0", "0,1")]),
        ("source target\n4 2\n1 2\n2 3\n", [(1, 2), (2, 3), (2, 4)]),
    ],
)
def test_nodes_may_have_any_names(text, edges):
    assert sorted(Coloring.parse(text)[0].graph.edges, key=repr) == sorted(edges, key=repr)
