"""Places nodes from left to right, in time linear in their number. Graphviz takes minutes over a large tree."""

from collections.abc import Sequence


def spread(parents: Sequence[int], widths: Sequence[float]) -> tuple[list[float], float]:
    """Return the middle of each node, and the width of the tree.

    Each subtree gets a strip of its own, so that nothing overlaps, no edges cross and children keep their order.
    A parent stands midway between its first and last child, as far as its strip allows.
    """
    count = len(parents)
    strip, below = list(widths), [0.0] * count
    for node in reversed(range(count)):
        strip[node] = max(widths[node], below[node])
        if node:
            below[parents[node]] += strip[node]

    left, free = [0.0] * count, [0.0] * count
    for node, parent in enumerate(parents):
        if node:
            left[node] = free[parent]
            free[parent] += strip[node]
        free[node] = left[node] + (strip[node] - below[node]) / 2

    middle = [0.0] * count
    last_child: dict[int, int] = {}
    for node in reversed(range(count)):
        if node in last_child:
            wish, half = (middle[node + 1] + middle[last_child.pop(node)]) / 2, widths[node] / 2
            middle[node] = min(max(wish, left[node] + half), left[node] + strip[node] - half)
        else:
            middle[node] = left[node] + strip[node] / 2
        last_child.setdefault(parents[node], node)
    return middle, strip[0]
