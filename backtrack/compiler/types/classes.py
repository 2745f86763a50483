"""How Python finds the attributes of an object, and which classes keep to that way."""

import collections
import dataclasses
import enum
import functools
import inspect
import sys
from collections.abc import Callable, Iterable
from types import BuiltinFunctionType, FunctionType, MemberDescriptorType, MethodDescriptorType, ModuleType
from typing import Any

import attrs

from backtrack.compiler.signals import Unsupported
from backtrack.compiler.types.types import Unset

_TUPLE_METHODS = {f"__{name}__" for name in "getattribute getitem iter len hash eq ne lt le gt ge".split()}  # noqa: SIM905
_FIELD = type(vars(collections.namedtuple("Sample", "field"))["field"])
CACHED = type(functools.cache(len))
CODE = (FunctionType, BuiltinFunctionType, MethodDescriptorType, ModuleType, type, CACHED)


def is_written_in_python(cls: type) -> bool:
    return cls.__flags__ & (1 << 9 | 1 << 8) == 1 << 9  # a heap type that is not immutable


def is_ours(thing: Any) -> bool:
    """Tell whether a class or function is the library's own, which never changes."""
    module = thing.__globals__.get("__name__") if type(thing) is FunctionType else thing.__module__
    return str(module).startswith("backtrack.")


def is_graph(cls: type) -> bool:
    return cls.__module__.startswith("networkx.classes.") and cls.__name__ in ("Graph", "DiGraph")


def is_record_class(cls: type) -> bool:
    """Tell whether a class is written in Python, so that its objects are known by their attributes."""
    python_classes = all(map(is_written_in_python, cls.__mro__[:-1])) and not issubclass(cls, enum.Enum)
    return python_classes and not is_graph(cls) and cls is not object and cls.__module__ not in sys.stdlib_module_names


def is_record(thing: object) -> bool:
    return is_record_class(type(thing))


def is_users_class(cls: type) -> bool:
    return is_record_class(cls) and not is_ours(cls)


def is_code(thing: object) -> bool:
    """Tell whether a thing is a function, a class or a module, which is built into the code."""
    return issubclass(type(thing), CODE) or (type(thing).__module__ == "numpy" and callable(thing))


def is_generated(function: object) -> bool:
    """Tell whether `dataclasses` or `attrs` has written a method."""
    if type(function) is not FunctionType:
        return False
    code = function.__code__
    by_attrs = code.co_filename.startswith("<attrs generated") or function.__globals__.get("__name__") == "attr._make"
    return by_attrs or code.co_qualname.startswith("__create_fn__.")


def compared_fields(cls: type, method: str) -> list[str]:
    """Return the attributes that a generated `__eq__`, `__lt__` or the like compares."""
    owner: Any = definer(cls.__mro__, method)
    if "__dataclass_fields__" in vars(owner):
        return [field.name for field in dataclasses.fields(owner) if field.compare]
    fields = attrs.fields(owner)
    if any(field.eq_key or field.order_key for field in fields):
        raise Unsupported("a field that is compared by a key")
    return [field.name for field in fields if (field.eq if method in ("__eq__", "__ne__") else field.order)]


def hashed_by(cls: type) -> str:
    """Tell by what an object is found in a set: "fields", "identity", or "" if it has its own way or none."""
    equal, hashed = lookup(cls, "__eq__"), lookup(cls, "__hash__")
    if issubclass(cls, CODE) or (is_users_class(cls) and equal is object.__eq__ and hashed is object.__hash__):
        return "identity"
    if not (is_generated(equal) and is_generated(hashed)):
        return ""
    owner: Any = definer(cls.__mro__, "__eq__")
    fields: Any = attrs.fields(owner) if attrs.has(owner) else dataclasses.fields(owner)
    return "fields" if owner is definer(cls.__mro__, "__hash__") and all(it.hash is None for it in fields) else ""


def is_numpy(cls: type, *names: str) -> bool:
    return cls.__module__ == "numpy" and issubclass(cls, tuple(getattr(sys.modules["numpy"], name) for name in names))


def definer(bases: Iterable[type], name: str) -> type | None:
    """Return the first of some classes that has an attribute of its own."""
    return next((base for base in bases if name in vars(base)), None)


def lookup(cls: type, name: str) -> Any:
    """Return what a class or its bases hold under a name, without running a descriptor, or else `Unset`."""
    base = definer(cls.__mro__, name)
    return vars(base)[name] if base else Unset


def overrides(cls: type, name: str) -> bool:
    """Tell whether a class has an attribute from Python code, in place of any from a built-in base."""
    base = definer(cls.__mro__, name)
    return base is not None and is_written_in_python(base)


def is_descriptor(thing: object) -> bool:
    return hasattr(type(thing), "__get__") or hasattr(type(thing), "__set__")


def require_plain(cls: type) -> None:
    """Decline a class that has its own way to find attributes, or if it is a tuple, to read, compare or hash itself."""
    for base in filter(is_written_in_python, cls.__mro__):
        if own := vars(base).keys() & (_TUPLE_METHODS if issubclass(cls, tuple) else {"__getattribute__"}):
            raise Unsupported(f"an object with its own {min(own)}")
    if issubclass(cls, tuple) and any(type(lookup(cls, name)) is not _FIELD for name in getattr(cls, "_fields", ())):
        raise Unsupported("a named tuple that hides one of its fields")


def reader(cls: type, name: str) -> Callable[[Any], Any]:
    """Return a function that gives an attribute of an instance as it is stored, or `Unset`. It runs no user's code."""
    found = lookup(cls, name)
    if type(found) is functools.cached_property:  # until Python has filled it in, reading it bails out
        return lambda thing: vars(thing).get(name, Unset)
    if is_descriptor(found) and type(found) is not MemberDescriptorType:
        raise Unsupported(f"the descriptor {name}")
    return functools.partial(stored, name)


def stored(name: str, thing: object) -> Any:
    """Return an attribute, without falling back on `__getattr__`, or else `Unset`."""
    try:
        return object.__getattribute__(thing, name)
    except AttributeError:
        return Unset


def only_stores(cls: type, name: str) -> bool:
    """Tell whether assigning an attribute of an instance stores the value, and does nothing else."""
    if not cls.__dictoffset__ and type(lookup(cls, name)) is not MemberDescriptorType:
        return False
    if not overrides(cls, "__setattr__"):
        return True
    # attrs writes a `__setattr__` as soon as one field has a validator. That of a frozen class has another name.
    setter = lookup(cls, "__setattr__")
    if not attrs.has(cls) or getattr(setter, "__globals__", {}).get("__name__") != "attr._make":
        return False
    if (field := attrs.fields_dict(cls).get(name)) is None:
        return bool(setter.__name__ == "__setattr__")
    actions = inspect.getclosurevars(setter).nonlocals.get("sa_attrs", {}).get(name, ())  # the class may have its own
    is_usual = any(action is setter.__globals__.get("_DEFAULT_ON_SETATTR") for action in actions)
    return is_usual and not field.validator and not field.converter
