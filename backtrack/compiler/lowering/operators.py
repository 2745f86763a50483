"""Python's operators. Numbers, lists and short tuples have rules here; all else is a method in the library."""

import enum
import inspect
from collections.abc import Mapping, Sequence
from types import FunctionType
from typing import Any

import attrs

from backtrack.compiler.codegen.builder import Unreachable, Unsupported, constant_text
from backtrack.compiler.codegen.fields import Singleton
from backtrack.compiler.lowering import arithmetic, vectors
from backtrack.compiler.lowering.frames import Callback, Generator, Method, Super
from backtrack.compiler.lowering.scope import Scope
from backtrack.compiler.stdlib import methods_for, numbers, original, sequences
from backtrack.compiler.stdlib.sequences import Slice
from backtrack.compiler.types.typeof import is_written_in_python, require_tuple_manners
from backtrack.compiler.types.types import (
    BOOL,
    NONE,
    Float,
    Int,
    Lanes,
    List,
    Static,
    Struct,
    Text,
    Type,
    Union,
    Unset,
    Value,
    View,
    bundle,
    integer,
    is_boolean,
    known,
    static,
    unbundle,
)

_OPERATIONS = {"iter": "a loop", "getitem": "indexing", "setitem": "an assignment", "delitem": "del", "contains": "in"}


def class_of(kind: Type) -> type:
    """Return the class that a value has in compiled code."""
    match kind:
        case Int():
            return next(iter(kind.classes)) if len(kind.classes) == 1 else int
        case Float() | Struct() | List():
            return kind.cls
        case Lanes():
            return class_of(kind.each)
        case View():
            return list
        case Static(thing=Singleton(sample=thing)) | Static(thing=thing):
            return type(thing)
    return str


def is_tuple(value: Value) -> bool:
    """Tell whether a value is a tuple whose length is known."""
    return isinstance(value.type, Struct) and issubclass(value.type.cls, tuple)


def _is_member(value: Value) -> bool:
    return isinstance(value.type, Struct) and issubclass(value.type.cls, enum.Enum)


def text_of(value: Value) -> str | None:
    """Return the string that a value is sure to be, if there is one."""
    return constant_text(value.parts[0]) if isinstance(value.type, Text) else None


def method(value: Value, name: str) -> Any:
    """Return a value's method or property that can be compiled, or None."""
    cls = class_of(value.type)
    for base in (*filter(is_written_in_python, cls.__mro__), *methods_for(cls).__mro__[:-1]):
        if name in vars(base):
            return vars(base)[name] if isinstance(vars(base)[name], FunctionType | property) else None
    return None


def special(t: Scope, name: str, value: Value, *arguments: Value) -> Value:
    """Call a value's method `__name__`."""

    def call(member: Value) -> Value:
        if function := method(member, f"__{name}__"):
            return t.run(function, member, *arguments)
        if name == "contains" and isinstance(getattr(member.type, "thing", None), Generator):
            return t.run(sequences.Sequence.__contains__, member, *arguments)
        raise _unfit(_OPERATIONS.get(name, name), f"__{name}__", member)

    return t.split(value, call)


def truth(t: Scope, value: Value) -> Value:
    match value.type:
        case Union():
            return t.split(value, lambda member: truth(t, member))
        case Int() if value.type.classes == {bool}:
            return value
        case Int() | Float():
            [bit] = (result := arithmetic.compare(t, "ne", value, integer(0))).parts
            return Value(BOOL, (bit,)) if known(result) is None else integer(bool(known(result)))
        case Lanes():
            return vectors.compare(t, "ne", value, integer(0))
    if method(value, "__bool__"):
        return truth(t, special(t, "bool", value))
    if isinstance(value.type, List | View | Text) or is_tuple(value) or method(value, "__len__"):
        return truth(t, length(t, value))
    if isinstance(getattr(value.type, "thing", None), Generator):  # which may stand for a view of a dictionary
        raise Unsupported("the truth of an iterator")
    return integer(value != NONE)


def negation(t: Scope, boolean: Value) -> Value:
    return binary(t, "xor", boolean, integer(True))


def length(t: Scope, value: Value) -> Value:
    if isinstance(value.type, Union):
        return t.split(value, lambda member: length(t, member))
    if isinstance(value.type, List | View | Text):
        return t.length(value)
    return integer(len(value.type.inner)) if is_tuple(value) else special(t, "len", value)


def unary(t: Scope, name: str, value: Value) -> Value:
    if vectors.is_vector(value):
        return vectors.unary(t, name, value)
    return t.split(value, lambda v: arithmetic.unary(t, name, v) if arithmetic.is_number(v) else special(t, name, v))


def binary(t: Scope, name: str, a: Value, b: Value, in_place: bool = False) -> Value:
    if isinstance(a.type, Union) or isinstance(b.type, Union):
        return t.split(a, lambda i: t.split(b, lambda j: binary(t, name, i, j, in_place)))
    if vectors.is_vector(a, b):
        return vectors.binary(t, name, a, b)
    if name == "pow" and isinstance(a.type, Int) and isinstance(b.type, Int):
        return binary(t, "mul", a, a) if known(b) == 2 else t.run(numbers.power, a, b)
    if arithmetic.is_number(a) and arithmetic.is_number(b):
        return arithmetic.binary(t, name, a, b)
    if name == "add" and is_tuple(a) and is_tuple(b) and method(a, "__add__") is sequences.Sequence.__add__:
        return bundle(unbundle(a) + unbundle(b))
    if name not in ("mul", "mod") and _clash(a, b):
        raise Unreachable
    for prefix, left, right in [("i", a, b)] * in_place + [("", a, b), ("r", b, a)]:
        if function := method(left, f"__{prefix}{name}__"):
            return t.run(function, left, right)
    raise _unfit(f"the operator {name}", f"__{name}__", a, b)


def compare(t: Scope, name: str, a: Value, b: Value) -> Value:
    if isinstance(a.type, Union) or isinstance(b.type, Union):
        return t.split(a, lambda i: t.split(b, lambda j: compare(t, name, i, j)))
    if vectors.is_vector(a, b):
        return vectors.compare(t, name, a, b)
    if arithmetic.is_number(a) and arithmetic.is_number(b):
        return arithmetic.compare(t, name, a, b)
    if name == "ne":
        return negation(t, truth(t, compare(t, "eq", a, b)))
    if is_tuple(a) and is_tuple(b):
        return _compare_items(t, name, unbundle(a), unbundle(b))
    if name != "eq" and _clash(a, b):
        raise Unreachable
    mirror = {"lt": "gt", "gt": "lt", "le": "ge", "ge": "le", "eq": "eq"}[name]
    for operator, left, right in ((name, a, b), (mirror, b, a)):
        if function := method(left, f"__{operator}__"):
            return t.run(function, left, right)
    if name == "eq" and (NONE in (a, b) or _is_member(a) or _is_member(b)):
        return identical(t, a, b)
    raise _unfit("a comparison", f"__{name}__", a, b)


def _compare_items(t: Scope, name: str, a: list[Value], b: list[Value]) -> Value:
    if not (a and b):
        return arithmetic.compare(t, name, integer(len(a)), integer(len(b)))
    site = t.site = t.site, len(a)
    same = truth(t, t.run(numbers.same, a[0], b[0]))
    t.site = site
    differ = (lambda: integer(False)) if name == "eq" else (lambda: compare(t, name, a[0], b[0]))
    return t.branch(same, lambda: _compare_items(t, name, a[1:], b[1:]), differ)


def identical(t: Scope, a: Value, b: Value) -> Value:
    if isinstance(a.type, Union) or isinstance(b.type, Union):
        return t.split(a, lambda i: t.split(b, lambda j: identical(t, i, j)))
    if _is_member(a) and _is_member(b) and class_of(a.type) is class_of(b.type):
        return compare(t, "eq", unbundle(a)[0], unbundle(b)[0])
    statics = [side.type.thing for side in (a, b) if isinstance(side.type, Static)]
    if len(statics) == 2 or (statics and not isinstance(statics[0], Singleton)) or _is_member(a) or _is_member(b):
        return integer(a.type == b.type)
    if vectors.is_vector(a, b):
        raise Unsupported("`is` on a vector")
    sure = [getattr(side.type, "classes", None) == {bool} for side in (a, b)]
    if all(sure):
        return arithmetic.compare(t, "eq", a, b)
    if any(sure) and not all(bool in getattr(side.type, "classes", ()) for side in (a, b)):
        return integer(False)
    raise Unsupported("`is` on anything but None, True, False or a member of an Enum")


def item(t: Scope, container: Value, index: Value) -> Value:
    if isinstance(container.type, Union) or isinstance(index.type, Union):
        return t.split(container, lambda c: t.split(index, lambda i: item(t, c, i)))
    if vectors.is_vector(index):
        return vectors.load(t, container, index, t.lanes)
    if isinstance(container.type, List | View) and isinstance(index.type, Int):
        return t.get(container, _index(container, index))
    if is_tuple(container) and isinstance(index.type, Int):
        items = unbundle(container)
        index = arithmetic.check_range(t, _index(container, index), -len(items), len(items) - 1)
        if arithmetic.interval_of(index).low < 0:
            index = arithmetic.binary(t, "mod", index, integer(len(items) or 1))
        return _select(t, items, index, 0)
    if is_tuple(container) and class_of(index.type) is Slice:
        ends = [None if part == NONE else known(part) for part in unbundle(index)]
        if all(end is not None or part == NONE for end, part in zip(ends, unbundle(index))) and ends[2] != 0:
            return bundle(unbundle(container)[slice(*ends)])
    return special(t, "getitem", container, index)


def _index(container: Value, index: Value) -> Value:
    """Refuse the booleans that numpy takes for a mask, and that it does not let index a list."""
    booleans = set(filter(is_boolean, arithmetic.interval_of(index).classes))
    if booleans - {bool} or (booleans and class_of(container.type).__name__ == "ndarray"):
        raise Unsupported("indexing by a boolean with numpy")
    return index


def _select(t: Scope, items: list[Value], index: Value, position: int) -> Value:
    if position >= len(items):
        raise Unreachable
    t.site = t.site, position
    here = integer(True) if position == len(items) - 1 else arithmetic.compare(t, "le", index, integer(position))
    return t.branch(here, lambda: items[position], lambda: _select(t, items, index, position + 1))


def set_item(t: Scope, container: Value, index: Value, value: Value) -> None:
    if isinstance(container.type, Union) or isinstance(index.type, Union):
        t.split(container, lambda c: t.split(index, lambda i: set_item(t, c, i, value)))
    elif isinstance(container.type, List | View) and isinstance(index.type, Int):
        t.put(container, _index(container, index), value)
    else:
        special(t, "setitem", container, index, value)


def attribute(t: Scope, owner: Value, name: str) -> Value:
    match owner.type:
        case Union():
            return t.split(owner, lambda member: attribute(t, member, name))
        case Static(thing=Singleton() as instance):
            value = t.present(t.fetch(t.environment.member(instance, name)))
            thing = getattr(value.type, "thing", None)
            if isinstance(thing, property):
                return t.run(thing.fget, owner)  # type: ignore[arg-type]
            is_callback = isinstance(thing, Method) or callable(thing)
            return static(Callback(name, thing)) if is_callback and instance.mark and not t.callback else value
        case Static(thing=Super(cls=cls, receiver=receiver)):
            bases = class_of(receiver.type).__mro__
            later = bases[bases.index(cls) + 1 :] if cls in bases else ()
            base = next((base for base in later if name in vars(base)), object)
            if not isinstance(vars(base).get(name), FunctionType | property):
                raise Unsupported("super() for anything but a method or a property")
            return _bound(t, t.outside((base, name), name, lambda _: getattr(base, name, None)), receiver)
        case Static(thing=thing) if thing is not None and not isinstance(thing, Generator):
            return t.present(t.outside((id(thing), name), name, lambda _: getattr(thing, name, Unset)))
        case Struct(names=names) if name in names:
            return t.present(unbundle(owner)[names.index(name)])
    if function := method(owner, name):
        return _bound(t, static(function), owner)
    cls = class_of(owner.type)
    whole = isinstance(owner.type, Struct) and cls is not tuple and not _is_member(owner)  # none of its own is left out
    if whole and not hasattr(inspect.getattr_static(cls, name, attribute), "__get__"):
        return t.outside((cls, name), name, lambda _: getattr(cls, name, Unset))
    raise _unfit(f".{name}", name, owner)


def _bound(t: Scope, function: Value, receiver: Value) -> Value:
    thing = getattr(function.type, "thing", None)
    return (
        t.run(thing.fget, receiver)
        if isinstance(thing, property) and thing.fget
        else static(Method(function, receiver))
    )


def set_attribute(t: Scope, owner: Value, name: str, value: Value) -> None:
    if not (isinstance(owner.type, Static) and isinstance(owner.type.thing, Singleton)):
        raise Unsupported("a change to an object that lies in a container")
    t.assign(owner.type.thing, name, value)


def construct(t: Scope, cls: type, arguments: Sequence[Value], keywords: Mapping[str, Value]) -> Value:
    """Return a named tuple, or one of the library's stand-ins."""
    names: tuple[str, ...] = getattr(cls, "_fields", ()) if issubclass(cls, tuple) else ()
    if names:
        require_tuple_manners(cls)
        names *= "_fields" in vars(cls)  # a subclass may have a `__new__` of its own
    if cls.__module__.startswith("backtrack.compiler"):
        names = tuple(attrs.fields_dict(cls))
    values = {**dict(zip(names, arguments)), **keywords}
    if not names or len(arguments) + len(keywords) != len(names) or values.keys() != set(names):
        raise Unsupported(f"making a {cls.__name__}")
    names = names if issubclass(cls, tuple) else tuple(sorted(names))
    return bundle([values[name] for name in names], cls, names)


def _clash(a: Value, b: Value) -> bool:
    """Tell whether one is a number and the other a sequence, which Python neither adds nor orders."""
    classes = {class_of(a.type), class_of(b.type)}
    return bool(classes & {int, bool, float} and classes & {str, tuple, list})


def _unfit(operation: str, name: str, *values: Value) -> Exception:
    """Tell an error, which Python is to raise if the search gets here, from a rule that the compiler lacks."""
    classes = [original(class_of(value.type)) for value in values]
    if NONE in values or all(cls.__module__ == "builtins" and not hasattr(cls, name) for cls in classes):
        return Unreachable()
    return Unsupported(f"{operation} on {' and '.join(cls.__name__ for cls in classes)}")
