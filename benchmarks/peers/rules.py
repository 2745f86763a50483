"""The puzzles' rules, as the peers' models and the checks of every answer need them."""

import collections
import math


def units(n):
    """Return the cells of each row, column and box of an n×n sudoku."""
    side = math.isqrt(n)
    rows = [[(row, column) for column in range(n)] for row in range(n)]
    corners = [(top, left) for top in range(0, n, side) for left in range(0, n, side)]
    boxes = [[(top + i // side, left + i % side) for i in range(n)] for top, left in corners]
    return rows + [list(column) for column in zip(*rows)] + boxes


def knight_moves(n):
    """Return the squares that a knight reaches from each square of an n×n board."""
    leaps = [(down, right) for down in range(-2, 3) for right in range(-2, 3) if abs(down * right) == 2]
    return [
        [(row + down) * n + column + right for down, right in leaps if 0 <= row + down < n and 0 <= column + right < n]
        for row in range(n)
        for column in range(n)
    ]


def follow(successor):
    """Return the circuit from square 0."""
    tour = [0]
    while successor[tour[-1]]:
        tour.append(successor[tour[-1]])
    return tour


def holders(options):
    """Return the indices of the options that have each item."""
    indices = collections.defaultdict(list)
    for index, option in enumerate(options):
        for item in option:
            indices[item].append(index)
    return indices


def langford_cover(n):
    """Return Langford's problem as exact cover: options, primary and secondary items."""
    options = [[f"n{k}", f"s{i}", f"s{i + k + 1}"] for k in range(1, n + 1) for i in range(2 * n - k - 1)]
    return options, [f"n{k}" for k in range(1, n + 1)] + [f"s{i}" for i in range(2 * n)], []


def is_filled(solved, rows):
    n = len(rows)
    keeps_clues = all(rows[r][c] in (0, solved[r][c]) for r in range(n) for c in range(n))
    return keeps_clues and all({solved[r][c] for r, c in unit} == set(range(1, n + 1)) for unit in units(n))


def is_cover(chosen, options, primary, secondary):
    covered = [item for index in chosen for item in options[index]]
    return len(covered) == len(set(covered)) and set(covered) - set(secondary) == set(primary)


def is_closed_tour(tour, n):
    moves = knight_moves(n)
    return sorted(tour) == list(range(n * n)) and all(tour[i] in moves[tour[i - 1]] for i in range(n * n))


def colors_used(colors, graph):
    """Return the number of colours, or None if the colouring is not proper."""
    if all(colors[one] != colors[other] for one, other in graph.edges):
        return len({colors[node] for node in graph})
    return None


def color_ranges(graph):
    """Return each node's least and greatest colour: no more than a greedy colouring needs, and one clique fixed."""
    import networkx

    most = max(networkx.greedy_color(graph, "smallest_last").values())
    nodes, clique = sorted(graph, key=graph.degree, reverse=True), []
    for start in nodes[:100]:
        found = [start]
        for node in sorted(graph[start], key=graph.degree, reverse=True):
            found += [node] * all(other in graph[node] for other in found)
        clique = max(clique, found, key=len)
    return dict.fromkeys(nodes, (0, most)) | {node: (color, color) for color, node in enumerate(clique)}
