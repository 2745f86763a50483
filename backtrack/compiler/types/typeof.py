"""Finds the type of the state as Python holds it. It works on whole columns of values, at the speed of C."""

import array
import collections
import enum
import itertools
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

from backtrack.compiler.codegen.builder import Unsupported
from backtrack.compiler.stdlib import STAND_INS, stand_in
from backtrack.compiler.types.inference import TypeInference, rounded
from backtrack.compiler.types.types import (
    Cell,
    Float,
    Int,
    List,
    Nothing,
    Static,
    Struct,
    Text,
    Type,
    Unset,
    limits,
    numpy_limits,
)
from backtrack.introspect.objects import attributes

SHORT = 4
"""Tuples up to this length are held by value, and so are longer ones whose items differ in kind."""
DEEPEST = 12
MEMBER = ("_sort_order_", "name", "value")
"""What is kept of a member of an Enum."""


class Reserve(NamedTuple):
    """One of the kernel's arrays: zeros that take no memory until they are written."""

    size: int
    holds: Type = Nothing()


def is_written_in_python(cls: type) -> bool:
    return cls.__flags__ & (1 << 9 | 1 << 8) == 1 << 9  # a heap type that is not immutable


def require_tuple_manners(cls: type) -> None:
    """Refuse a subclass of `tuple` that is read, compared or hashed in a way of its own."""
    for name in ("getitem", "iter", "len", "hash", "eq", "ne", "lt", "le", "gt", "ge", "radd"):
        if getattr(cls, f"__{name}__", None) is not getattr(tuple, f"__{name}__", None):
            raise Unsupported(f"a tuple with its own __{name}__")


def is_record(thing: object) -> bool:
    """Tell whether a thing is an object of a plain Python class, which is known by its attributes."""
    python_classes = all(map(is_written_in_python, type(thing).__mro__[:-1])) and not isinstance(thing, enum.Enum)
    return python_classes and type(thing) is not object and type(thing).__module__ not in sys.stdlib_module_names


def is_numpy(cls: type, *names: str) -> bool:
    return cls.__module__ == "numpy" and issubclass(cls, tuple(getattr(sys.modules["numpy"], name) for name in names))


def element_type(buffer: Any) -> Type:
    """Return the type of the elements of `bytes`, a `bytearray`, an `array.array` or a numpy array."""
    if is_numpy(type(buffer), "ndarray"):
        cls = buffer.dtype.type
        if buffer.dtype.kind in "iub" and buffer.dtype.isnative and str(buffer.dtype) != "uint64":
            return Int(*numpy_limits(cls), frozenset({cls}))
        if str(buffer.dtype) == "float64":
            return Float(cls)
        raise Unsupported(f"an array of {buffer.dtype}")
    code = getattr(buffer, "typecode", "B")
    if code not in "bBhHiIlqd":
        raise Unsupported(f"an array of type code {code!r}")
    return Float() if code == "d" else Int(*limits(code))


class Observer:
    def __init__(self, inference: TypeInference) -> None:
        self._facts = inference
        self._lists: dict[int, tuple[List, object]] = {}
        self._stand_ins: dict[int, tuple[object, object]] = {}
        self._depth = 0

    def observe(self, values: Sequence[Any]) -> Type:
        """Return a type that holds all the values."""
        if self._depth > DEEPEST:
            raise Unsupported("data that contains itself")
        classes = sorted(set(map(type, values)), key=str)
        kind: Type = Nothing()
        self._depth += 1
        try:
            for cls in classes:
                alike = values if len(classes) == 1 else [value for value in values if type(value) is cls]
                kind = self._facts.join(kind, self._alike(cls, alike), object())
        finally:
            self._depth -= 1
        return kind

    def _alike(self, cls: type, values: Sequence[Any]) -> Type:
        first = values[0]
        if cls in (int, bool):
            return rounded(min(values), max(values), frozenset({cls}))
        if is_numpy(cls, "integer", "bool_") and cls.__name__ != "uint64":
            return Int(*numpy_limits(cls), frozenset({cls}))
        if cls is float or is_numpy(cls, "float64"):
            return Float(cls)
        if cls is str:
            return Text()
        if first is None or first is Unset:
            return Static(first)
        if cls is Reserve:
            return List(list, Cell(first.holds))
        if issubclass(cls, tuple):
            require_tuple_manners(cls)
        if issubclass(cls, enum.Enum) and _is_bare_enum(cls):
            return Struct(tuple(self.observe([getattr(v, name) for v in cls]) for name in MEMBER), cls, MEMBER)
        if cls is collections.deque and all(value.maxlen is None for value in values):
            return self._shared(List(cls, Cell(self.observe([item for value in values for item in value]))), values)
        if cls is tuple and len(set(map(len, values))) == 1 and (len(first) <= SHORT or _is_mixed(first)):
            return Struct(tuple(map(self.observe, zip(*values))))
        if cls in (tuple, list) or (issubclass(cls, tuple) and not hasattr(cls, "_fields")):
            elements = list(itertools.chain.from_iterable(values))
            return self._shared(List(cls, Cell(self.observe(elements))), values)
        if cls in (bytes, bytearray, array.array) or (cls.__name__ == "ndarray" and is_numpy(cls, "ndarray")):
            return self._buffers(cls, values)
        if cls in STAND_INS:
            return self.observe([stand_in(value, self._stand_ins) for value in values])
        if issubclass(cls, tuple) and hasattr(cls, "_fields"):
            return Struct(tuple(map(self.observe, zip(*values))), cls, cls._fields)
        if is_record(first):
            names = tuple(sorted({name for value in values for name in attributes(value)}))
            columns = ([getattr(value, name, Unset) for value in values] for name in names)
            return Struct(tuple(map(self.observe, columns)), cls, names)
        raise Unsupported(f"an object of the class {cls.__name__}")

    def _buffers(self, cls: type, values: Sequence[Any]) -> Type:
        kinds = []
        for value in {(element_type(value), getattr(value, "ndim", 1)): value for value in values}.values():
            kinds.append(element_type(value))
            for _ in range(getattr(value, "ndim", 1)):
                kinds[-1] = List(cls, Cell(kinds[-1], fixed=True))
        if len(kinds) > 1 or not isinstance(kinds[0], List):
            raise Unsupported("arrays of different types")
        return self._shared(kinds[0], values)

    def _shared(self, kind: List, values: Sequence[Any]) -> List:
        """Give one type to lists that are one object."""
        for value in values if not issubclass(kind.cls, tuple) else ():
            self._facts.merge(kind, self._lists.setdefault(id(value), (kind, value))[0])
        return kind


def _is_bare_enum(cls: type) -> bool:
    """Tell whether the members are nothing but themselves: no numbers, strings or flags."""
    return cls.__mro__[1:] == (enum.Enum, object)


def _is_mixed(items: tuple[Any, ...]) -> bool:
    return len(items) <= 4 * SHORT and len(set(map(type, items))) > 1
