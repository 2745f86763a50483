"""Attributes and methods. Each is found while compiling, where Python would find it, or else declined."""

import enum
from collections.abc import Mapping, Sequence
from types import FunctionType, ModuleType
from typing import Any

import attrs

from backtrack.compiler.lowering.frames import Super
from backtrack.compiler.lowering.kinds import INLINED, class_of, classes_of, is_member, python_class, thing_of
from backtrack.compiler.lowering.translator import Translator
from backtrack.compiler.signals import WRONG_TYPE, Unreachable, Unsupported
from backtrack.compiler.stdlib import methods_for, original
from backtrack.compiler.types.classes import (
    definer,
    is_descriptor,
    is_ours,
    is_written_in_python,
    lookup,
    only_stores,
    overrides,
    require_plain,
)
from backtrack.compiler.types.environment import METHODS, Field, Singleton
from backtrack.compiler.types.types import (
    NONE,
    SHARED,
    Callback,
    Method,
    Static,
    Struct,
    Union,
    Unset,
    Value,
    bundle,
    static,
    unbundle,
)


def method(t: Translator, value: Value, name: str) -> Any:
    """Return the function or property that a value's class has under a name, or None if it has none to compile."""
    cls = class_of(value.type)
    if is_written_in_python(cls):
        t.environment.depend_on(cls, name)
    if overrides(cls, name):
        if type(found := lookup(cls, name)) not in (FunctionType, property):
            raise Unsupported(f"{name}, which is no plain method,")
        return found
    found = lookup(methods_for(cls), name)
    exists = all(hasattr(each, name) for each in classes_of(value.type))
    return found if exists and type(found) in (FunctionType, property) else None


def attribute(t: Translator, owner: Value, name: str) -> Value:
    match owner.type:
        case Union():
            return t.flow.split(owner, lambda member: attribute(t, member, name))
        case Static(thing=Singleton() as singleton):
            value = t.present(t.fields.fetch(t.environment.member(singleton, name)), name)
            if isinstance(thing := thing_of(value), property):
                return _bound(t, thing, owner)
            is_callback = (isinstance(thing, Method) or callable(thing)) and singleton.owner and not t.effects.callback
            return static(Callback(name, thing)) if is_callback else value
        case Static(thing=Super(cls=cls, receiver=receiver)):
            return _inherited(t, cls, receiver, name)
        case Static(thing=thing) if thing is not None and not isinstance(thing, INLINED):
            if not _is_stored(thing, name):
                raise Unsupported(f"{name}, which is computed when it is read,")
            return t.outside((id(thing), name), name, lambda _: getattr(thing, name, Unset))
    cls = class_of(owner.type)
    if not t.frame.ours and original(cls) is not cls and not hasattr(original(cls), name):
        raise missing(f".{name}", name, owner)
    if isinstance(owner.type, Struct) and name in owner.type.names:
        return t.present(unbundle(owner)[owner.type.names.index(name)], name)
    found, is_whole = lookup(cls, name), isinstance(owner.type, Struct) and not is_member(owner)
    if is_whole and found is not Unset and not is_descriptor(found):  # no attribute of its own can hide this one
        return t.outside((cls, name), name, lambda _: lookup(cls, name))
    if function := method(t, owner, name):
        return _bound(t, function, owner)
    raise missing(f".{name}", name, owner)


def set_attribute(t: Translator, owner: Value, name: str, value: Value) -> None:
    if not isinstance(singleton := thing_of(owner), Singleton):
        raise Unsupported("a change to an object that lies in a container")
    if singleton.owner == SHARED:
        raise Unsupported("a change to an object that belongs to a module or class")
    field = t.environment.member(singleton, name)
    if not isinstance(field, Field) or not only_stores(singleton.cls, name):
        raise Unsupported(f"an assignment to {name}, which is no plain attribute,")
    t.environment.depend_on(singleton.cls, "__setattr__")
    t.fields.assign(field, value)


def construct(t: Translator, cls: type, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    """Return a named tuple, or an object of one of the classes in `stdlib`."""
    names: tuple[str, ...] = ()
    if issubclass(cls, tuple) and type(cls) is type and _is_generated(vars(cls).get("__new__")):
        require_plain(cls)
        names = cls._fields  # type: ignore[attr-defined]
        for name in ("__new__", *names):
            t.environment.depend_on(cls, name)
    elif cls.__module__.startswith("backtrack.compiler"):
        names = tuple(attrs.fields_dict(cls))
    values = {**dict(zip(names, arguments)), **keywords}
    if not names or len(arguments) + len(keywords) != len(names) or values.keys() != set(names):
        raise Unsupported(f"making a {cls.__name__}")
    names = names if issubclass(cls, tuple) else tuple(sorted(names))
    return bundle([values[name] for name in names], cls, names)


def missing(operation: str, name: str, *values: Value) -> Exception:
    """Tell an error, which Python is to raise if the code gets here, from a rule that the compiler lacks."""
    classes = list(map(python_class, values))
    is_inlined = any(isinstance(thing_of(value), INLINED) for value in values)
    if NONE in values or (not is_inlined and all(c.__module__ == "builtins" and not hasattr(c, name) for c in classes)):
        return Unreachable(WRONG_TYPE)
    return Unsupported(f"{operation} on {' and '.join(cls.__name__ for cls in classes)}")


def _inherited(t: Translator, cls: type, receiver: Value, name: str) -> Value:
    bases = class_of(receiver.type).__mro__
    later = bases[bases.index(cls) + 1 :] if cls in bases else ()
    found = vars(definer(later, name) or object).get(name)
    if type(found) not in (FunctionType, property):
        raise Unsupported("super() for anything but a method or a property")
    for base in filter(is_written_in_python, later):
        t.environment.depend_on(base, name)
    return _bound(t, found, receiver)


def _bound(t: Translator, function: Any, receiver: Value) -> Value:
    return t.run(function.fget, receiver) if isinstance(function, property) else static(Method(function, receiver))  # type: ignore[arg-type]


def _is_stored(thing: object, name: str) -> bool:
    """Tell whether reading an attribute of a module, class or function runs none of the user's code."""
    cls = type(thing)
    if is_ours(cls) or (isinstance(thing, enum.EnumType) and name in thing.__members__):
        return True
    if overrides(cls, "__getattribute__") or overrides(cls, name):
        return False
    found = lookup(thing, name) if isinstance(thing, type) else getattr(thing, "__dict__", {}).get(name, Unset)
    if found is Unset:
        return not hasattr(cls, "__getattr__") and not (isinstance(thing, ModuleType) and "__getattr__" in vars(thing))
    return not isinstance(thing, type) or type(found) in METHODS or not is_descriptor(found)


def _is_generated(new: object) -> bool:
    """Tell whether a `__new__` is the one that `namedtuple` writes."""
    return "_tuple_new" in getattr(getattr(new, "__func__", None), "__globals__", ())
