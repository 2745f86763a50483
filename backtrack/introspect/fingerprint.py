"""A digest of any object's content that is the same in every process and in every Python."""

import contextlib
import copyreg
import hashlib
import numbers
import os
import sys
from collections.abc import Callable, ItemsView, Iterator, KeysView, ValuesView
from enum import Enum
from types import BuiltinFunctionType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

from backtrack.introspect.objects import ATOMS, Attributes, shallow_copy
from backtrack.introspect.origins import full_name, is_users

Part = tuple[Any, str, int]
"""An object, the name that it is under, and how many subscripts in it lies."""

_FIXED = tuple, frozenset, range, str, bytes, numbers.Number, Enum, os.PathLike
_CODE = type, ModuleType, FunctionType, BuiltinFunctionType, MethodType


def fingerprint(thing: object, stop: object = None) -> str:
    """Return a digest of what `thing` holds, short of `stop`. Classes and functions count by name."""
    return Fingerprinter(stop).digest(thing)


class Fingerprinter:
    """Makes the digests of several variables, which also show what they share.

    `shows_order` tells, of a name and a number of subscripts, whether the order of a set or a dictionary there can be
    seen. Without it, that of a dictionary counts and that of a set does not. `read` returns what stands for a function.
    """

    def __init__(
        self,
        stop: object = None,
        shows_order: Callable[[str, int], bool] | None = None,
        read: Callable[[FunctionType], list[Any]] | None = None,
    ) -> None:
        self._stop, self._shows_order, self._read = stop, shows_order, read
        self._labels: dict[int, tuple[str, object]] = {}
        """Where each object was first met. It is held, so that its id is not used again."""
        self._opened: set[tuple[int, str]] = set()

    def digest(self, thing: object, name: str = "") -> str:
        digest = hashlib.sha256()
        for line in self._lines(thing, name):
            digest.update(line.encode(errors="backslashreplace") + b"\n")
        return digest.hexdigest()

    def _lines(self, root: object, variable: str) -> Iterator[str]:
        pending: list[Part] = [(root, variable, 0)]
        first = len(self._labels)
        while pending:
            thing, name, depth = pending.pop()
            if type(thing) in ATOMS or thing is self._stop:
                yield _literal(thing) if type(thing) in ATOMS else "self"
                continue
            if not isinstance(thing, _FIXED + _CODE):  # of what can change, it matters which objects are one
                yield self._labels.setdefault(id(thing), (f"@{variable}{len(self._labels) - first}", thing))[0]
                key = id(thing), name if self._shows_order else ""  # under another name, more of it may be seen
                if key in self._opened:
                    continue
                self._opened.add(key)
            inside = self._inside(thing, name, depth)
            yield f"{type(thing).__name__}/{len(inside)}"
            if isinstance(inside, Attributes):
                yield " ".join(names := sorted(inside))
                pending += [(inside[it], it, 0) for it in names]
            elif ATOMS.issuperset(map(type, inside)):
                yield " ".join(map(_literal, inside))
            else:
                pending += [(it, name, depth + 1) for it in inside]

    def _inside(self, thing: Any, name: str, depth: int) -> Any:
        """Return what an object holds: its `Attributes`, or a sequence."""
        if isinstance(thing, FunctionType) and self._read:
            return self._read(thing)
        if isinstance(thing, type | ModuleType | FunctionType):
            return [_name(thing)]
        held = shallow_copy(thing)
        if held is None:
            return _unopened(thing)
        if isinstance(held, Attributes):
            return held
        if isinstance(thing, dict):
            keys = held if self._shows(name, depth, otherwise=True) else sorted(held, key=self._outline)
            held = [part for key in keys for part in (key, held[key])]
        elif isinstance(thing, set | frozenset):
            if not (self._shows(name, depth, otherwise=False) and all(map(_is_hashed_alike, held))):
                held = sorted(held, key=self._outline)
        elif not isinstance(held, list | tuple):
            held = [hashlib.sha256(held.tobytes() if hasattr(held, "tobytes") else held).hexdigest()]
        return [*held, *extras] if type(thing) not in (list, tuple) and (extras := _extras(thing)) else held

    def _shows(self, name: str, depth: int, otherwise: bool) -> bool:
        return self._shows_order(name, depth) if self._shows_order else otherwise

    def _outline(self, thing: Any, depth: int = 4) -> str:
        """Return a key that orders a set's members alike in every process, even if they lead back to the set."""
        if type(thing) in ATOMS:
            return _literal(thing)
        is_set = isinstance(thing, set | frozenset)
        inside = () if not depth or thing is self._stop else thing if is_set else self._inside(thing, "", 0)
        if isinstance(inside, Attributes):
            inside = [inside[name] for name in sorted(inside)]
        texts = [self._outline(it, depth - 1) for it in inside]
        return f"{type(thing).__name__}({','.join(sorted(texts) if is_set else texts)})"


def _literal(atom: Any) -> str:
    return hex(atom) if type(atom) is int else repr(atom)  # `repr` refuses a very long int


def _name(code: Any) -> str:
    """Leave out the module: a user's may be run as `__main__`, and a library's may move within its package."""
    if isinstance(code, ModuleType):
        return code.__name__
    return ("" if is_users(code) else full_name(code).partition(".")[0] + ".") + str(code.__qualname__)


def _is_hashed_alike(member: object) -> bool:
    """Tell whether a set of such members has the same order in every process."""
    return type(member) in (int, bool, float) or (isinstance(member, tuple) and all(map(_is_hashed_alike, member)))


def _extras(container: Any) -> list[Any]:
    """Return what a container has besides its items."""
    if callable(container):
        return []
    extras = [
        getattr(container, name) for name in ("default_factory", "maxlen", "typecode") if hasattr(container, name)
    ]
    if hasattr(container, "dtype"):
        extras += [str(container.dtype), container.shape]
    if isinstance(container, list | tuple | dict | set | frozenset) and getattr(container, "__dict__", None):
        extras += sorted(vars(container).items())
    return extras


def _unopened(thing: Any) -> list[Any]:
    """Return the content of an object that `walk` does not look into, such as a number or a table of pandas's."""
    if isinstance(thing, Enum):
        return [thing.name, thing.value]
    if isinstance(thing, numbers.Number | os.PathLike):
        return [str(thing)]
    if isinstance(thing, MappingProxyType):
        return [dict(thing)]
    if isinstance(thing, KeysView | ValuesView | ItemsView | memoryview):
        return list(thing)
    if (logging := sys.modules.get("logging")) and isinstance(thing, logging.Logger | logging.LoggerAdapter):
        return []
    with contextlib.suppress(Exception):  # an open file, say, tells nothing of what it holds
        reduce = copyreg.dispatch_table.get(type(thing))
        recipe = reduce(thing) if reduce else thing.__reduce_ex__(4)
        return [recipe] if isinstance(recipe, str) else [*recipe[1:3], *(list(it or ()) for it in recipe[3:5])]
    return []
