"""Knuth's DLX text format."""

import re
import sys
from collections.abc import Hashable, Iterator

from problems.common.lines import numbered_lines
from problems.exact_cover.options import Items, Option, Options, Shared, as_items, require_known

MOST_CHARACTERS = 100_000_000


def read_dlx(text: str) -> tuple[Options, Items, Items]:
    """Return the options, the primary items and the secondary items."""
    lines = _lines(text)
    for name, words in lines:
        primary, secondary = _items(words, name)
        known = set(primary), set(secondary)
        return Shared(_option(words, name, *known) for name, words in lines), primary, secondary
    raise ValueError("found no line of items: the file is empty, or has only comments")


def _lines(text: str) -> Iterator[tuple[str, list[str]]]:
    """Yield the name and the words of each line that is no comment."""
    delimiter = None
    for number, line in numbered_lines(text, MOST_CHARACTERS):
        if line.lstrip().startswith(("|", '"|')) or not line.strip().strip(',;"'):
            continue
        if delimiter is None:
            # A name may have a comma, as in 0,1. So this is a spreadsheet only if no space alone parts two items.
            spaced = re.search(r"[^\s,;]\s+[^\s,;]", line)
            delimiter = next((mark for mark in ";," if mark in line and not spaced), "")
        yield f"line {number}", (line.replace(delimiter, " ").replace('"', " ") if delimiter else line).split()


def _items(words: list[str], name: str) -> tuple[Items, Items]:
    for word in words:
        if re.fullmatch(r"\d+(:\d+)?\|.+", word):
            raise ValueError(f"{name}: {word!r} gives an item a multiplicity, and multiplicities are not supported")
        if ":" in word:
            raise ValueError(f"{name} must name the items, and a name such as {word!r} cannot have a colon")
    primary, _, secondary = " ".join(words).partition("|")
    if "|" in secondary:
        raise ValueError(f"{name} has a second |, but one is enough to part primary from secondary items")
    as_items(primary.split() + secondary.split(), name)
    return tuple(primary.split()), tuple(secondary.split())


def _option(words: list[str], name: str, primary: set[Hashable], secondary: set[Hashable]) -> Option:
    parts = [word.partition(":") for word in words]
    option: Option = as_items([sys.intern(item) for item, _, _ in parts], name)
    if any(colon for _, colon, _ in parts):
        if any(colon and not color for _, colon, color in parts):
            raise ValueError(f"{name} has a colon with no colour after it")
        option = {item: color or None for item, (_, _, color) in zip(option, parts)}
    require_known(option, name, primary, secondary)
    return option
