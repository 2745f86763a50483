"""Count the paths between two nodes of any networkx graph, and its Hamiltonian cycles, without listing them."""

import attrs
import networkx as nx

import backtrack

FULL = -1
"""The mate of a node that takes no more edges."""


@attrs.define
class Routes(backtrack.Problem):
    """The simple paths between two `ends` of an undirected graph or, without `ends`, its Hamiltonian cycles.

    Each level takes an edge or leaves it out. The edges taken so far form pieces of path, and `mate[v]` is the other
    end of the piece that ends at v. An imaginary edge joins the two `ends`, so that a path is a cycle too.

    After its last edge a node is always FULL. So states differ only on the frontier, and soon repeat.
    """

    graph: nx.Graph
    ends: tuple | None = None

    @property
    def depth(self):
        return len(self.edges)

    def initialize(self):
        order = nx.utils.cuthill_mckee_ordering(self.graph)  # which keeps the frontier narrow
        number = {node: place for place, node in enumerate(order)}
        self.edges = sorted(tuple(sorted((number[u], number[v]))) for u, v in self.graph.edges() if u != v)
        self.last = [-1] * len(number)
        for level, (u, v) in enumerate(self.edges):
            self.last[u] = self.last[v] = level
        self.mate = list(range(len(number)))
        if self.ends:
            start, goal = (number[end] for end in self.ends)
            self.mate[start], self.mate[goal] = goal, start
        self.may_skip = self.ends is not None
        self.closed = False

    def domain(self, x):
        u, v = self.edges[len(x)]
        return range(1 if self.closed or FULL in (self.mate[u], self.mate[v]) else 2)

    def holds(self, x, take):
        return all(self.last[v] > len(x) or self.may_end(v, take) for v in self.edges[len(x)])

    def update(self, x, take):
        (u, v), mate = self.edges[len(x)], self.mate
        if take:
            one, other = mate[u], mate[v]
            mate[u] = mate[v] = FULL
            if one == v:
                self.closed = True
            else:
                mate[one], mate[other] = other, one
        for node in u, v:
            if self.last[node] == len(x):
                mate[node] = FULL

    def is_solution(self, x):
        return len(x) == self.depth and self.closed and all(self.may_end(v, 0) for v in range(len(self.mate)))

    def may_end(self, v, more):
        """Tell whether a node is content with so many more edges."""
        degree = more + (2 if self.mate[v] == FULL else self.mate[v] != v)
        return degree == 2 or (degree == 0 and self.may_skip)


if __name__ == "__main__":
    grid = nx.grid_2d_graph(10, 10)
    print("paths across a 10×10 grid:", backtrack.count(Routes(grid, ((0, 0), (9, 9)))))
    print("its Hamiltonian cycles:", backtrack.count(Routes(grid)))
    print("those of the dodecahedron:", backtrack.count(Routes(nx.dodecahedral_graph())))
