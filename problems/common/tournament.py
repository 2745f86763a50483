"""A knockout tournament that knows which of many changing keys is least: the most constrained choice.

It is a flat list, so that it compiles. The keys fill the second half, and place p holds the lesser of places 2p and
2p + 1. The winner depends on the keys alone, so every worker that reaches a node chooses alike.
"""

from collections.abc import Sequence

OUT = 1 << 50
"""Adding this to a key takes its player out of the running."""


def tournament(keys: Sequence[int]) -> list[int]:
    players = 1 << max(len(keys) - 1, 0).bit_length()
    tree = [0] * players + list(keys) + [2 * OUT] * (players - len(keys))
    for place in reversed(range(1, players)):
        tree[place] = min(tree[2 * place], tree[2 * place + 1])
    return tree


def adjust(tree: list[int], player: int, change: int) -> None:
    """Add `change` to a player's key. Most changes stop mattering after a round or two."""
    place = (len(tree) >> 1) + player
    key = tree[place] + change
    while place and tree[place] != key:
        tree[place] = key
        key = min(key, tree[place ^ 1])
        place >>= 1


def winner(tree: list[int]) -> int:
    """Return the first player with the least key."""
    players = len(tree) >> 1
    place = 1
    while place < players:
        place = 2 * place + (tree[2 * place] != least(tree))
    return place - players


def least(tree: list[int]) -> int:
    return tree[1]
