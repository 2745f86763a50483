"""The items and options of an exact cover problem, checked and put in one form."""

from collections import Counter
from collections.abc import Collection, Hashable, Iterable, Mapping, Set
from typing import Any, Self, TypeVar

T = TypeVar("T")
Items = tuple[Hashable, ...]
Option = Items | dict[Hashable, Hashable]
"""An option's items or, if any has a colour, each item's colour."""


class Shared(tuple[T, ...]):
    """A tuple that every search shares: a copy would take longer than many a search, and an item may equal no copy."""

    def __deepcopy__(self, memo: object) -> Self:
        return self


Options = Shared[Option]


def as_options(written: Any) -> Options:
    if isinstance(written, Shared):
        return written
    if isinstance(written, str | Mapping) or not isinstance(written, Iterable):
        raise ValueError(f"options must be a list of options, such as [['a', 'b'], ['c']], not {written!r:.60}")
    return Shared(as_option(option, f"option {index}") for index, option in enumerate(written))


def as_option(written: Any, name: str) -> Option:
    if isinstance(written, Mapping) and any(color is not None for color in written.values()):
        if not all(isinstance(color, Hashable) for color in written.values()):
            raise ValueError(f"{name} must have hashable colours, not {written!r:.60}")
        return dict(written)
    return as_items(written, name)


def as_items(written: Any, name: str) -> Items:
    try:
        # The order of a set differs from one process to the next, and the order of the solutions would follow it.
        items = tuple(sorted(written, key=repr) if isinstance(written, Set) else written)
        distinct = len(set(items))
    except TypeError:
        raise ValueError(f"{name} must be a collection of hashable items, not {written!r:.60}") from None
    if distinct < len(items):
        raise ValueError(f"{name} has the item {Counter(items).most_common(1)[0][0]!r} twice")
    return items


def require_known(option: Option, name: str, primary: Collection[Hashable], secondary: Collection[Hashable]) -> None:
    """Refuse an option that has an unknown item, or colours a primary one."""
    for item in option:
        if item not in primary and item not in secondary:
            raise ValueError(f"{name} has the item {item!r}, which is neither primary nor secondary")
    for item, color in option.items() if isinstance(option, dict) else ():
        if color is not None and item in primary:
            raise ValueError(f"{name} colours the item {item!r}, but only a secondary item can have a colour")


def show(option: Option) -> str:
    """Write an option as a line of a DLX file."""
    colors = option if isinstance(option, dict) else dict.fromkeys(option)
    return " ".join(str(item) if color is None else f"{item}:{color}" for item, color in colors.items())
