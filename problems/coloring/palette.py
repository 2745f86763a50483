"""The colours of a problem, and the lists that hold some nodes to some of them."""

import itertools
import operator
from collections.abc import Container, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from typing import Any

from problems.common.parameters import SharedDict, whole

MOST_COLORS = 2_000_000

Color = int | str
Colors = int | tuple[Color, ...] | None
Allowed = Mapping[Hashable, tuple[Color, ...]]


def as_colors(written: Any) -> Colors:
    """Return a number of colours, or the colours themselves."""
    if isinstance(written, str) or not isinstance(written, Sequence | Set):
        return None if written is None else whole("colors", written, 0, MOST_COLORS)
    whole("the number of colors", len(written), 0, MOST_COLORS)
    return _as_list(written, "colors")


def as_allowed(written: Any) -> Allowed | None:
    if written is not None and not isinstance(written, Mapping):
        raise ValueError(f"allowed must map nodes to colours, as in {{'a': [0, 2]}}, not {written!r:.60}")
    return SharedDict({node: _as_list(written[node], f"allowed[{node!r}]") for node in written}) if written else None


def _as_list(written: Any, name: str) -> tuple[Color, ...]:
    colors = written if isinstance(written, Iterable) and not isinstance(written, str) else [written]
    try:
        return tuple(in_order(color if isinstance(color, str) else operator.index(color) for color in colors))
    except TypeError:
        raise ValueError(f"{name} must be colours, each a whole number or a name, not {written!r:.60}") from None


def in_order(colors: Iterable[Color]) -> list[Color]:
    """Return each colour once: the numbers, then the names."""
    return sorted(dict.fromkeys(colors), key=lambda color: (isinstance(color, str), color))


def listed(allowed: Allowed | None) -> list[Color]:
    """Return the colours that some list has. All the others are *spare*, and differ only in name."""
    return in_order(itertools.chain.from_iterable(allowed.values())) if allowed else []


def require_known(allowed: Allowed, nodes: Container[Hashable], colors: Colors) -> None:
    """Refuse a list for a node that there is not, or with a colour that there is not."""
    for node in allowed:
        if node not in nodes:
            raise ValueError(f"allowed has {node!r}, which is no node of the graph")
    if allowed and colors is not None:
        known = range(colors) if isinstance(colors, int) else set(colors)
        for color in listed(allowed):
            if color not in known:
                node = next(node for node in allowed if color in allowed[node])
                which = (
                    f"{colors} colours are numbered from 0"
                    if isinstance(colors, int)
                    else f"colours are {colors!r:.60}"
                )
                raise ValueError(f"the node {node!r} is allowed the colour {color!r}, but the {which}")


def numbered(colors: Colors, allowed: Allowed | None) -> Iterator[Color]:
    """Return the colours in the order of the numbers that the search gives them: the listed ones first."""
    first = listed(allowed)
    every = colors if isinstance(colors, tuple) else itertools.count()
    return itertools.chain(first, itertools.filterfalse(set(first).__contains__, every))
