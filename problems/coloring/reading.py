"""Graphs from files: the DIMACS format, and how to tell it from a list of edges."""

import warnings
from array import array
from collections.abc import Hashable, Iterable, Sequence

from problems.coloring.edge_list import read_edge_list
from problems.common.lines import numbered_lines

MOST_CHARACTERS = 100_000_000
MOST_VERTICES = 2_000_000

_SEPARATORS = str.maketrans(',;"', "   ")

Written = tuple[Sequence[Hashable], Iterable[tuple[Hashable, Hashable]], dict[Hashable, tuple[int, ...]]]
"""The nodes, the edges, and the colours that some nodes are allowed."""


def read_graph(text: str) -> Written:
    return (
        _dimacs(text)
        if _is_dimacs(text)
        else (*read_edge_list(numbered_lines(text, MOST_CHARACTERS), MOST_VERTICES), {})
    )


def _words(line: str) -> list[str]:
    return line.translate(_SEPARATORS).lower().split()


def _is_dimacs(text: str) -> bool:
    """Tell by the first line that is no comment. In a list of edges, p and e may be nodes."""
    has_comments = False
    for _, line in numbered_lines(text, MOST_CHARACTERS):
        match _words(line):
            case ["c", *_] | ["n", _, _]:
                has_comments = True
            case ["p", _, _, *_] as words if "{" not in line:
                return len(words) > 3 or words[1] in ("edge", "edges", "col")
            case ["e" | "f", one, other, *_]:
                return (one + other).isdecimal()
            case [word, *_] if word[0] not in "c#%":
                return False
    return has_comments


def _dimacs(text: str) -> Written:
    """The vertices are numbered from 1."""
    header: tuple[int, int, int] | None = None
    ends = array("i")
    allowed: dict[Hashable, tuple[int, ...]] = {}
    for number, line in numbered_lines(text, MOST_CHARACTERS):
        match _words(line):
            case ["e", one, other, *_] | [one, other] if header and one.isdecimal() and other.isdecimal():
                ends.extend((_vertex(one, header[1], number), _vertex(other, header[1], number)))
            case ["f", one, *colors] if header and all(word.isdecimal() and len(word) < 19 for word in (one, *colors)):
                vertex = _vertex(one, header[1], number)
                if vertex in allowed:
                    raise ValueError(f"line {number} is a second list of colours for the vertex {vertex}")
                allowed[vertex] = tuple(map(int, colors))
            case ["p", "edge" | "edges" | "col", vertices, edges] if not header and (vertices + edges).isdecimal():
                if len(vertices + edges) > 36 or int(vertices) > MOST_VERTICES:
                    raise ValueError(f"line {number}: the graph is too large; the limit is {MOST_VERTICES:,} vertices")
                header = number, int(vertices), int(edges)
            case [] | ["n", _, _]:  # a vertex's weight has no bearing on its colour
                pass
            case [word, *_] if word[0] not in "c#%":
                wanted = "an edge, such as 'e 1 2'" if header else "the header, such as 'p edge 10 25'"
                raise ValueError(f"line {number}: expected {wanted}, or a comment after 'c', but found {line!r:.40}")
    if not header:
        raise ValueError(
            "found no header, such as 'p edge 10 25', but only comments: "
            "if c is a node, put the line 'source target' on top"
        )
    number, order, promised = header
    listed = len(ends) // 2
    if listed < promised:
        shortfall = f"line {number} promises {promised} edges, but the file has {listed}"
        if 2 * listed != promised:
            raise ValueError(f"{shortfall}: is it cut short?")
        warnings.warn(  # some of the standard graphs have such a header
            f"{shortfall}, exactly half. It is read as a whole graph whose header counts each edge twice, "
            "but it may have been cut short",
            stacklevel=4,
        )
    labels = list(range(order + 1))  # the edges then share their ints
    return labels[1:], ((labels[one], labels[other]) for one, other in zip(ends[::2], ends[1::2])), allowed


def _vertex(word: str, order: int, number: int) -> int:
    if len(word) > 18 or not 1 <= (vertex := int(word)) <= order:
        raise ValueError(f"line {number}: the vertices are 1 to {order}, not {word:.20}")
    return vertex
