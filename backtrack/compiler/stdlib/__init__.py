"""Python's built-in functions and containers, written in the Python that the compiler accepts."""

import array
import collections
import functools
import itertools
import math
import numbers as tower
import sys
from collections.abc import Callable
from typing import Any

from backtrack.compiler.stdlib import arrays, builtins, numbers, sequences, strings, tables
from backtrack.problem import bits

OVERLOADS: dict[object, Callable[..., Any]] = {
    all: builtins.all_,
    any: builtins.any_,
    bin: strings.bin_,
    bits: sequences.bits_,
    chr: strings.chr_,
    collections.deque: sequences.deque_,
    dict: tables.dict_,
    divmod: numbers.divmod_,
    enumerate: builtins.enumerate_,
    filter: builtins.filter_,
    frozenset: tables.frozenset_,
    functools.reduce: builtins.reduce,
    int.bit_count: numbers.bit_count,
    int.bit_length: numbers.bit_length,
    iter: builtins.iter_,
    itertools.accumulate: builtins.accumulate,
    itertools.chain: builtins.chain,
    itertools.combinations: builtins.combinations,
    itertools.pairwise: builtins.pairwise,
    itertools.product: builtins.product,
    list: builtins.list_,
    map: builtins.map_,
    math.gcd: numbers.gcd,
    math.isqrt: numbers.isqrt,
    math.prod: builtins.prod,
    max: builtins.max_,
    min: builtins.min_,
    next: builtins.next_,
    ord: strings.ord_,
    pow: numbers.pow_,
    range: sequences.range_,
    reversed: builtins.reversed_,
    set: tables.set_,
    sorted: builtins.sorted_,
    sum: builtins.sum_,
    tuple: builtins.tuple_,
    zip: builtins.zip_,
}
"""What is compiled in place of a function that is not written in Python."""

MODELS: dict[type, Any] = {
    range: sequences.Range,
    set: tables.Set,
    frozenset: tables.FrozenSet,
    dict: tables.Dict,
    collections.Counter: tables.Counter,
    collections.defaultdict: tables.Defaults,
}
"""The class that takes the place of a container in compiled code. Its method `of` converts one."""

_ORIGINALS: dict[type, type] = {
    **{ours: cls for cls, ours in MODELS.items()},
    **dict.fromkeys((tables.Counts, tables.ListDefaults, tables.SetDefaults), collections.defaultdict),
    sequences.Bits: tuple,
    sequences.Slice: slice,
    tables.Keys: type({}.keys()),
    tables.Values: type({}.values()),
    tables.Items: type({}.items()),
}


def model(container: object, made: dict[int, tuple[object, object]]) -> object:
    """Return the model of a container, the same one each time."""
    if id(container) not in made:
        made[id(container)] = MODELS[type(container)].of(container), container
    return made[id(container)][0]


def original(cls: type) -> type:
    """Return the class that a value has in Python."""
    if issubclass(cls, arrays.Elements):
        return sys.modules["numpy"].ndarray  # type: ignore[no-any-return]
    return _ORIGINALS.get(cls, cls)


def methods_for(cls: type) -> type:
    """Return the class that has the methods of a built-in class."""
    if issubclass(cls, tuple | bytes):
        return sequences.Sequence
    if cls in (list, bytearray, array.array):
        return sequences.MutableSequence
    if cls is collections.deque:
        return sequences.Deque
    if cls is str:
        return strings.String
    if cls.__name__ == "ndarray":
        return arrays.Array
    return numbers.IntMethods if issubclass(cls, tower.Integral) else object
