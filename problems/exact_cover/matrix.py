"""An exact cover problem in numbers."""

from collections.abc import Hashable, Iterable, Mapping, Sequence
from typing import NamedTuple

from problems.exact_cover.options import ONCE, Bounds, Option


class Matrix(NamedTuple):
    """A *claim* is an item, or an item in one colour. The items come first, and the primary ones first of all."""

    claims: list[list[int]]
    """Each option's claims."""
    item_of: list[int]
    """Each claim's item."""
    holders: list[list[int]]
    """The options that have each item."""
    primaries: int
    bounds: list[Bounds]
    """Each item's bounds, if the problem has multiplicities. Those of a secondary item are 0 and 1."""

    def usable(self) -> list[int]:
        """Return the options that have a primary item, and no item whose most is 0."""
        return [
            option
            for option, claims in enumerate(self.claims)
            if min((self.bounds[claim][1] for claim in claims if claim < self.primaries), default=0) > 0
        ]


def matrix(
    options: Iterable[Option],
    primary: Sequence[Hashable],
    secondary: Sequence[Hashable],
    multiplicities: Mapping[Hashable, Bounds] | None = None,
) -> Matrix:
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
    bounds = [multiplicities.get(item, ONCE) for item in primary] + [(0, 1)] * len(secondary) if multiplicities else []
    return Matrix(claims, [*number.values(), *(item for item, _ in colored)], holders, len(primary), bounds)
