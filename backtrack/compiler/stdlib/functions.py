"""The module `operator`."""

import operator
from collections.abc import Callable
from typing import Any

from backtrack.compiler.stdlib.builtins import each


def itemgetter(key: Any, *others: Any) -> Any:
    return lambda items: each(lambda key: items[key], (key, *others)) if others else items[key]


def attrgetter(name: str, *others: str) -> Any:
    return lambda thing: each(lambda name: getattr(thing, name), (name, *others)) if others else getattr(thing, name)


OPERATORS: dict[object, Callable[..., Any]] = {
    operator.add: lambda a, b: a + b,
    operator.sub: lambda a, b: a - b,
    operator.mul: lambda a, b: a * b,
    operator.truediv: lambda a, b: a / b,
    operator.floordiv: lambda a, b: a // b,
    operator.mod: lambda a, b: a % b,
    operator.pow: lambda a, b: a**b,
    operator.lshift: lambda a, b: a << b,
    operator.rshift: lambda a, b: a >> b,
    operator.and_: lambda a, b: a & b,
    operator.or_: lambda a, b: a | b,
    operator.xor: lambda a, b: a ^ b,
    operator.lt: lambda a, b: a < b,
    operator.le: lambda a, b: a <= b,
    operator.eq: lambda a, b: a == b,
    operator.ne: lambda a, b: a != b,
    operator.ge: lambda a, b: a >= b,
    operator.gt: lambda a, b: a > b,
    operator.getitem: lambda a, b: a[b],
    operator.contains: lambda a, b: b in a,
    operator.neg: lambda a: -a,
    operator.invert: lambda a: ~a,
    operator.not_: lambda a: not a,
    operator.attrgetter: attrgetter,
    operator.itemgetter: itemgetter,
}
