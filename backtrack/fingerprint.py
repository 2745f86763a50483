"""A digest of any object's content that is the same in every process."""

import hashlib
from collections.abc import Mapping, Set
from types import BuiltinFunctionType, FunctionType, ModuleType

from backtrack.contract import attributes
from backtrack.piece import is_plain


def fingerprint(thing: object) -> str:
    """Return a digest of what `thing` holds. Classes and functions count by name."""
    digest = hashlib.sha256()
    numbers: dict[int, tuple[int, object]] = {}  # holds each object, so that its id is not used again
    pending = [thing]
    while pending:
        item = pending.pop()
        if is_plain(item):
            text = repr(item)
        elif id(item) in numbers:
            text = f"@{numbers[id(item)][0]}"
        elif isinstance(item, type | FunctionType | BuiltinFunctionType | ModuleType):
            text = getattr(item, "__qualname__", item.__name__)
        else:
            numbers[id(item)] = len(numbers), item
            parts = _parts(item)
            text = f"{type(item).__qualname__}/{len(parts)}"
            pending += parts
        digest.update(text.encode(errors="backslashreplace") + b"\n")
    return digest.hexdigest()


def _parts(item: object) -> list[object]:
    if isinstance(item, Mapping):
        return list(item.items())
    if isinstance(item, Set):
        return list(sorted(map(fingerprint, item)))  # noqa: C413 - the outer list widens the type
    if isinstance(item, list | tuple):
        return list(item)
    try:
        _, *parts = item.__reduce_ex__(4)
    except TypeError:
        return list(attributes(item).items())
    return [list(part) if hasattr(part, "__next__") else part for part in parts]
