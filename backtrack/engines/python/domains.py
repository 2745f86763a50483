"""A level's candidates: how a domain is read, shuffled, named for the journey and found again."""

import collections
import itertools
from collections.abc import Callable, Iterable, Iterator, Sized
from typing import Any

from backtrack.engines.piece import Span, Untried, ValueRef, is_plain
from backtrack.engines.rng import shuffle
from backtrack.errors import ContractError

LONGEST_LISTED = 10_000
"""The most candidates that are drawn from a generator in order to give them away by value."""

_RANGE_ITERATORS = (type(iter(range(0))), type(iter(range(1 << 64))))


class _Lazy(itertools.compress):  # type: ignore[type-arg]
    """Passes on the candidates of a generator, and counts them at the speed of C."""

    counter: Iterator[int]
    stop: int | None


_AS_THEY_ARE = (*_RANGE_ITERATORS, type(iter(())), _Lazy)


def _lazy(domain: Iterable[Any], start: int = 0, stop: int | None = None) -> _Lazy:
    counter = itertools.count(start + 1)
    if start or stop:
        domain = itertools.islice(domain, stop)
        collections.deque(itertools.islice(domain, start), maxlen=0)  # now, so that it counts as the cost of a load
    lazy = _Lazy(domain, counter)
    lazy.counter, lazy.stop = counter, stop
    return lazy


def read(domain: Any) -> Iterator[Any]:
    """Return the candidates: those of a container as they are now, those of a generator as they come."""
    if type(domain) is range or type(domain) is tuple:
        return iter(domain)
    if isinstance(domain, _AS_THEY_ARE):
        return domain
    if isinstance(domain, Sized):
        return iter(tuple(domain))  # type: ignore[arg-type]
    if not isinstance(domain, Iterable):
        raise ContractError(f"domain must return the candidates, as in `return range(8)`, not {domain!r}")
    return _lazy(domain)


def shuffled(domain: Any, seed: int, salt: int) -> Iterator[Any]:
    """Return the candidates in a random order."""
    if type(domain) is range:
        size = (domain[-1] - domain[0]) // domain.step + 1 if domain else 0  # len() stops at 63 bits
    else:
        domain = tuple(read(domain))
        size = len(domain)
    start, stride = shuffle(size, seed, salt) if size > 1 else (0, 1)
    return (domain[(start + turn * stride) % size] for turn in range(size))


def give(chosen: list[Any], untried: Iterator[Any], again: Callable[[], Any] | None) -> tuple[list[Any], Untried]:
    """Name a level's `chosen` value, if any, and its untried candidates.

    `again` returns the domain afresh. Without it, values stay themselves even if they are not plain.
    """
    rest: Untried
    drawn = None
    if isinstance(untried, _RANGE_ITERATORS):
        reduced: Any = untried.__reduce__()
        _, (whole,), position = reduced
        rest = whole[position:]
    elif isinstance(untried, _Lazy):
        drawn = next(untried.counter) - 1
        rest = tuple(itertools.islice(untried, LONGEST_LISTED))
        rest = Span(drawn, untried.stop) if len(rest) == LONGEST_LISTED else rest
        drawn += LONGEST_LISTED
    else:
        rest = tuple(untried)
    values = [*chosen, *rest] if isinstance(rest, tuple) else chosen
    if again and not all(map(is_plain, values)):
        values = _names(values, itertools.islice(read(again()), drawn))
    return values[: len(chosen)], tuple(values[len(chosen) :]) if isinstance(rest, tuple) else rest


def take(chosen: tuple[Any, ...], rest: Untried, again: Callable[[], Any]) -> tuple[list[Any], Iterator[Any]]:
    """Undo `give`: return the chosen value, if any, and the untried candidates."""
    domain = read(again())
    names = (*chosen, *rest) if isinstance(rest, tuple) else chosen
    values = iter(_values(names, domain) if ValueRef in map(type, names) else names)
    found = list(itertools.islice(values, len(chosen)))
    if isinstance(rest, Span):
        return found, _lazy(again(), rest.start, rest.stop)
    return found, iter(rest) if isinstance(rest, range) else values


def find(value: Any, domain: Any) -> list[Any]:
    """Return the domain's own candidate that is like a value from outside, in a list, or an empty list."""
    if type(domain) is range:
        return [int(value)] if hasattr(value, "__index__") and int(value) in domain else []
    if is_plain(value):
        return list(itertools.islice((it for it in read(domain) if _equal(it, value)), 1))
    [(alias, _)] = _aliases([value])
    return list(itertools.islice((it for name, it in _aliases(read(domain)) if name == alias or _equal(it, value)), 1))


def _equal(a: Any, b: Any) -> bool:
    """Like `==`, but a NaN equals another, and numpy's arrays of answers count for nothing."""
    same = a == b
    return not getattr(same, "ndim", 0) and bool(same or (a != a and b != b))


def _aliases(values: Iterable[Any]) -> Iterator[tuple[ValueRef, Any]]:
    from backtrack.introspect.fingerprint import fingerprint  # most searches never need hashlib

    twins: collections.Counter[str] = collections.Counter()
    for value in values:
        mark = fingerprint(value)
        yield ValueRef(mark, twins[mark]), value
        twins[mark] += 1


def _names(values: list[Any], domain: Iterable[Any]) -> list[Any]:
    listed = list(_aliases(domain))
    known = {id(value): alias for alias, value in listed}
    return [value if is_plain(value) else known.get(id(value), alias) for alias, value in _aliases(values)]


def _values(names: tuple[Any, ...], domain: Iterable[Any]) -> list[Any]:
    wanted = {name for name in names if isinstance(name, ValueRef)}
    found = {}
    for alias, value in _aliases(domain):
        if alias in wanted:
            found[alias] = value
            if len(found) == len(wanted):
                return [found[name] if isinstance(name, ValueRef) else name for name in names]
    raise ContractError("domain gave other candidates when asked again at the same prefix; backtrack check shows where")
