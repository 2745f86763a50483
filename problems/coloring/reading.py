"""The DIMACS format for graphs."""

from array import array
from collections.abc import Iterable

from problems.common.lines import numbered_lines

MOST_CHARACTERS = 100_000_000
MOST_VERTICES = 2_000_000

_SEPARATORS = str.maketrans(',;"', "   ")


def read_dimacs(text: str) -> tuple[list[int], Iterable[tuple[int, int]]]:
    """Return the vertices, numbered from 1, and the edges."""
    header: tuple[int, int, int] | None = None
    ends = array("i")
    for number, line in numbered_lines(text, MOST_CHARACTERS):
        match line.translate(_SEPARATORS).lower().split():
            case ["e", one, other, *_] if header and one.isdecimal() and other.isdecimal():
                for vertex in one, other:
                    if len(vertex) > 18 or not 1 <= int(vertex) <= header[1]:
                        raise ValueError(f"line {number}: the vertices are 1 to {header[1]}, not {vertex:.20}")
                    ends.append(int(vertex))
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
        raise ValueError("found no header, such as 'p edge 10 25': the file is empty, or has only comments")
    number, order, promised = header
    listed = len(ends) // 2
    if listed < promised and 2 * listed != promised:  # some files count each edge twice, and list it once
        raise ValueError(f"line {number} promises {promised} edges, but the file has {listed}: is it cut short?")
    labels = list(range(order + 1))  # the edges then share their ints
    return labels[1:], ((labels[one], labels[other]) for one, other in zip(ends[::2], ends[1::2]))
