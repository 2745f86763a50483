"""An exact cover problem in numbers."""

from collections.abc import Hashable, Iterable, Sequence
from typing import NamedTuple

from problems.exact_cover.options import Option


class Matrix(NamedTuple):
    """A *claim* is an item, or an item in one colour. The items come first, and the primary ones first of all."""

    claims: list[list[int]]
    """Each option's claims."""
    item_of: list[int]
    """Each claim's item."""
    holders: list[list[int]]
    """The options that have each item."""
    primaries: int


def matrix(options: Iterable[Option], primary: Sequence[Hashable], secondary: Sequence[Hashable]) -> Matrix:
    number = {item: index for index, item in enumerate((*primary, *secondary))}
    colored: dict[tuple[int, Hashable], int] = {}
    claims = []
    holders: list[list[int]] = [[] for _ in number]
    for index, option in enumerate(options):
        items = [number[item] for item in option]
        for item in items:
            holders[item].append(index)
        if isinstance(option, dict):
            items = [
                item if color is None else colored.setdefault((item, color), len(number) + len(colored))
                for item, color in zip(items, option.values())
            ]
        claims.append(items)
    return Matrix(claims, [*number.values(), *(item for item, _ in colored)], holders, len(primary))
