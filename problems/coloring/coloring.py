"""The graph colouring plugin."""

import itertools
from collections.abc import Hashable, Iterable, Sequence
from typing import Any, Self

import attrs

from backtrack import Prefix, Problem
from problems.coloring.reading import MOST_VERTICES, read_dimacs
from problems.coloring.structure import has_odd_cycle, large_clique, peel
from problems.common.parameters import whole
from problems.common.tournament import OUT, adjust, tournament, winner


def _as_graph(written: Any) -> Any:
    from problems.coloring.graph import snapshot  # networkx is slow to import

    return snapshot(written)


def _as_colors(colors: Any) -> int | None:
    return None if colors is None else whole("colors", colors, 0, MOST_VERTICES)


@attrs.define
class Coloring(Problem):
    """Colour a graph's nodes so that no edge joins two of one colour. `minimize` gives the chromatic number.

    First each level puts a vertex in a group, with the value (vertex, group); a vertex is a node's position in the
    graph. The next vertex is the one with neighbours in the most groups (DSATUR). Groups open in order, so no dead end
    is met again under other colours. Then, given `colors`, each level paints a group, with the value (group, colour).
    """

    graph: Any = attrs.field(
        converter=_as_graph,
        metadata={
            "help": "a networkx graph, or a list of edges",
            "examples": [[], [(0, 1)], [(0, 1), (1, 2), (2, 0), (2, 3)], [(i, (i + 1) % 5) for i in range(5)]],
        },
    )
    colors: int | None = attrs.field(
        default=None,
        converter=_as_colors,
        metadata={"help": "how many colours there are; by default, as many as needed", "examples": [None, 0, 2, 3]},
    )
    renamings: bool = attrs.field(
        default=True,
        metadata={"help": "visit colourings that only rename the colours; false counts them faster, unvisited"},
    )

    @property
    def depth(self) -> int:
        return len(self.graph) + (min(len(self.graph), self.colors or 0) if self.renamings else 0)

    def initialize(self) -> None:
        number = {node: vertex for vertex, node in enumerate(self.graph)}
        n = self.n = len(number)
        self.palette = n if self.colors is None else self.colors
        self.paints = self.colors is not None and self.renamings
        self.weighs = self.colors is not None and not self.renamings
        self.neighbours = [sorted(map(number.__getitem__, others)) for _, others in self.graph.adjacency()]
        order, core = peel(self.neighbours)
        clique = set(large_clique(self.neighbours, order, core))
        self.least = 3 if len(clique) == 2 and has_odd_cycle(self.neighbours) else len(clique)
        # Vertices that peel off with fewer than `least` neighbours never force another colour, if they come last and
        # in reverse. Ties among the others go to the densest part of the graph.
        easy = [vertex for vertex in reversed(order) if core[vertex] < self.least]
        hard = set(order).difference(easy)
        self.order = sorted(hard, key=lambda v: (-core[v], v not in clique, -len(self.neighbours[v]), v)) + easy
        self.rank = sorted(range(n), key=self.order.__getitem__)
        self.urgency = tournament([0] * len(hard) + [n * (1 + place) for place in range(len(easy))])
        # A vertex of degree d counts its neighbours only in the groups 0 to d, of which one is always open to it.
        self.start = [0, *itertools.accumulate(len(others) + 1 for others in self.neighbours)]
        self.seen = [0] * self.start[-1]
        self.group = [-1] * n
        self.members = [0] * n
        self.groups = 0

    def domain(self, x: Prefix) -> Iterable[tuple[int, int]]:
        painted = len(x) - self.n
        if painted < 0 and self.least <= self.palette:
            vertex = self.order[winner(self.urgency)]
            return [(vertex, group) for group in range(min(self.groups + 1, self.palette))]
        if 0 <= painted < self.groups:
            return ((painted, color) for color in range(self.palette))  # no list, for there may be millions
        return []

    def holds(self, x: Prefix, value: tuple[int, int]) -> bool:
        if len(x) >= self.n:
            return all(x[level][1] != value[1] for level in range(self.n, len(x)))
        vertex, group = value
        if group <= len(self.neighbours[vertex]):
            return self.seen[self.start[vertex] + group] == 0
        return all(self.group[other] != group for other in self.neighbours[vertex])

    def update(self, x: Prefix, value: tuple[int, int]) -> None:
        if len(x) < self.n:
            self.move(value[0], value[1], 1)

    def downdate(self, x: Prefix, value: tuple[int, int]) -> None:
        if len(x) < self.n:
            self.move(value[0], value[1], -1)

    def move(self, vertex: int, group: int, change: int) -> None:
        """Put a vertex in a group, or take it out."""
        self.group[vertex] = group if change > 0 else -1
        self.members[group] += change
        if self.members[group] == (change > 0):
            self.groups += change
        adjust(self.urgency, self.rank[vertex], change * OUT)
        for other in self.neighbours[vertex]:
            place = self.start[other] + group
            if self.group[other] < 0 and place < self.start[other + 1]:
                self.seen[place] += change
                if self.seen[place] == (change > 0):
                    adjust(self.urgency, self.rank[other], -change)

    def is_solution(self, x: Prefix) -> bool:
        return len(x) == self.n + (self.groups if self.paints else 0)

    def weight(self, x: Prefix) -> int:
        paintings = 1
        for painted in range(self.groups if self.weighs else 0):
            paintings *= self.palette - painted
        return paintings

    def objective(self, x: Prefix) -> int:
        return self.groups

    def lower_bound(self, x: Prefix) -> int:
        return max(self.groups, self.least)

    def decode(self, x: Prefix) -> dict[Hashable, int]:
        """Return each node's colour, from 0 up. Until every group is painted, a group's number stands in."""
        groups, paint = dict(x[: len(self.graph)]), dict(x[len(self.graph) :])
        if len(paint) > max(groups.values(), default=0):
            groups = {vertex: paint[group] for vertex, group in groups.items()}
        return {node: groups[vertex] for vertex, node in enumerate(self.graph) if vertex in groups}

    def render(self, x: Prefix) -> str:
        """List the nodes of each colour."""
        nodes: dict[int, list[str]] = {}
        for node, color in self.decode(x).items():
            nodes.setdefault(color, []).append(repr(node))
        return "\n".join(f"colour {color}: {', '.join(nodes[color])}" for color in sorted(nodes)) or "()"

    def name_choice(self, x: Prefix, value: tuple[int, int]) -> str:
        subject, choice = value
        if len(x) >= len(self.graph):
            return f"group {subject}: colour {choice}"
        return f"node {next(itertools.islice(self.graph, subject, None))!r}: group {choice}"

    @classmethod
    def parse(cls, text: str, **parameters: Any) -> Sequence[Self]:
        """Read a graph in the DIMACS format."""
        from problems.coloring.graph import plain_graph  # networkx is slow to import

        if "graph" in parameters:
            raise ValueError("the file holds the graph: leave out graph=")
        return [cls(plain_graph(*read_dimacs(text)), **parameters)]
