"""What a graph's shape says about its colouring, found in time linear in its size."""

from collections.abc import Sequence

Neighbours = Sequence[Sequence[int]]


def peel(neighbours: Neighbours) -> tuple[list[int], list[int]]:
    """Take away vertices of least degree until none is left. Return their order, and each one's core number.

    A vertex with core number k has at most k neighbours later in the order.
    """
    degree = [len(others) for others in neighbours]
    core = [-1] * len(neighbours)
    order: list[int] = []
    left = list(range(len(neighbours)))
    while left:
        least = min(degree[vertex] for vertex in left)
        layer = [vertex for vertex in left if degree[vertex] == least]
        for vertex in layer:
            core[vertex] = least
            for other in neighbours[vertex]:
                degree[other] -= 1
                if degree[other] == least:
                    layer.append(other)
        order += layer
        left = [vertex for vertex in left if core[vertex] < 0]
    return order, core


def large_clique(neighbours: Neighbours, order: Sequence[int], core: Sequence[int]) -> list[int]:
    """Grow a clique greedily from each vertex, the innermost first, and return the largest."""
    rank = {vertex: place for place, vertex in enumerate(order)}
    best: list[int] = []
    patience = 500_000 + 4 * sum(map(len, neighbours))
    for start in reversed(order):
        if core[start] < len(best) or patience < 0:
            break
        clique, common = [start], {other for other in neighbours[start] if core[other] >= len(best)}
        while common and len(clique) + len(common) > len(best):
            clique.append(max(common, key=rank.__getitem__))
            common = common.intersection(neighbours[clique[-1]])
            patience -= len(neighbours[clique[-1]])
        best = max(best, clique, key=len)
    return best


def has_odd_cycle(neighbours: Neighbours) -> bool:
    """Tell whether two colours are too few."""
    side: dict[int, bool] = {}
    for start in range(len(neighbours)):
        reached = [] if start in side else [start]
        side.setdefault(start, False)
        for vertex in reached:
            for other in neighbours[vertex]:
                if other not in side:
                    side[other] = not side[vertex]
                    reached.append(other)
                elif side[other] == side[vertex]:
                    return True
    return False


def collapses(neighbours: Neighbours, vertices: Sequence[int], colors: int) -> bool:
    """Tell whether so many colours, three or more, can quickly be shown to be too few for these vertices.

    A clique with one vertex fewer leaves one colour to all its common neighbours, so they can be fused into one vertex.
    That makes new cliques, and so on. The colours are too few if it comes to fusing the two ends of an edge.
    """
    if (patience := 100_000 - sum(len(neighbours[vertex]) for vertex in vertices)) < 0:
        return False
    inside = set(vertices)
    around = {vertex: inside.intersection(neighbours[vertex]) for vertex in vertices}
    pending = list(vertices)
    for vertex in pending:
        for other in sorted(around[vertex]):
            if (patience := patience - len(around[vertex])) < 0:
                return False
            common = around[vertex] & around[other] if other in around[vertex] else set()
            for _ in range(min(colors - 3, len(common))):
                common &= around[min(common, default=vertex)]
            kept, *fused = sorted(common) or [vertex]
            for twin in fused:
                if twin in around[kept]:
                    return True
                for third in around[twin]:
                    around[third] = around[third] - {twin} | {kept}
                around[kept], around[twin] = around[kept] | around[twin], set()
            pending += [kept, *sorted(around[kept])] if fused else []
    return False


def components(neighbours: Neighbours, vertices: Sequence[int]) -> list[list[int]]:
    """Return the connected parts of the graph that these vertices make up."""
    left, parts = set(vertices), []
    for start in vertices:
        if start in left:
            left.remove(start)
            parts.append(part := [start])
            for vertex in part:
                part += (reached := [other for other in neighbours[vertex] if other in left])
                left.difference_update(reached)
    return parts
