"""A level's candidates: how a domain is read and shuffled, and how its values are found again."""

import collections
import itertools
import operator
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from typing import Any

from backtrack.engines.piece import Span, Untried, ValueRef, size
from backtrack.engines.rng import shuffle
from backtrack.errors import ContractError
from backtrack.introspect.objects import is_plain

_SECOND = operator.itemgetter(1)


class Paced(map):  # type: ignore[type-arg]
    """Passes on the candidates of a long or lazy domain, and lets the engine count them and look at the clock."""

    source: Iterator[Any]
    positions: Iterator[int] | None
    """For a lazy domain, a count that keeps step with it."""


def paced(source: Iterator[Any], clock: Iterator[Any], tests: Iterator[int]) -> Paced:
    """`clock` is asked before each candidate and `tests` after it, so the one may raise and no candidate is lost."""
    candidates = Paced(_SECOND, zip(clock, source, tests))
    candidates.source, candidates.positions = source, None
    return candidates


def lazily(source: Iterator[Any], clock: Iterator[Any], tests: Iterator[int], start: int, width: int | None) -> Paced:
    """The same for a lazy domain, of which `start` candidates have been drawn and at most `width` more are to be."""
    positions = itertools.count(start)
    candidates = Paced(
        _SECOND, zip(clock, itertools.islice(source, width) if width is not None else source, tests, positions)
    )
    candidates.source, candidates.positions = source, positions
    return candidates


def listed(domain: Any) -> Sequence[Any] | None:
    """Return the candidates of a container as they are now, or None if the domain is lazy."""
    if type(domain) is range or type(domain) is tuple:
        return domain
    if type(domain) is list or isinstance(domain, Sized):
        return tuple(domain)  # type: ignore[arg-type]
    if not isinstance(domain, Iterable):
        raise ContractError(f"domain must return the candidates, as in `return range(8)`, not {domain!r}")
    return None


def read(domain: Any) -> Iterator[Any]:
    """Return the candidates: those of a container as they are now, those of a generator as they come."""
    candidates = listed(domain)
    return iter(domain if candidates is None else candidates)


def shuffled(domain: Any, seed: int, salt: int) -> Iterator[Any]:
    """Return the candidates in a random order."""
    if type(domain) is not range:
        domain = tuple(read(domain))
    count = size(domain)
    start, stride = shuffle(count, seed, salt) if count > 1 else (0, 1)
    return (domain[(start + turn * stride) % count] for turn in range(count))


def untried_of(candidates: Iterator[Any]) -> Untried:
    """Return what is still to come, without drawing any of it."""
    if isinstance(candidates, Paced):
        if candidates.positions is not None:
            return Span(peek(candidates.positions))
        candidates = candidates.source
    reduced: Any = candidates.__reduce__()
    [whole], position = reduced[1], reduced[2] if len(reduced) > 2 else None
    return whole[position:]  # type: ignore[no-any-return]


def peek(counter: Iterator[int]) -> int:
    """Return the next number of an `itertools.count`, without drawing it."""
    return int(repr(counter)[len("count(") : -1])


def exhaust(candidates: Iterator[Any]) -> None:
    collections.deque(candidates, maxlen=0)


def find(value: Any, domain: Any) -> tuple[list[Any], Any]:
    """Return the domain's own candidate that is like a value, in a list if there is one, and as it can travel."""
    if type(domain) is range:
        found = [int(value)] if hasattr(value, "__index__") and int(value) in domain else []
        return found, found and found[0]
    earlier = []
    mark = None if is_plain(value) or isinstance(value, ValueRef) else next(_named([value]))[0]
    for ref, candidate in ((None, it) for it in read(domain)) if is_plain(value) else _named(read(domain)):
        earlier.append(candidate)
        if (ref is not None and ref in (mark, value if isinstance(value, ValueRef) else None)) or _equal(
            candidate, value
        ):
            return [candidate], match([candidate], lambda: earlier)[0][0]
    return [], None


def match(values: Sequence[Any], domain: Callable[[], Iterable[Any]]) -> tuple[Sequence[Any], Sequence[Any]]:
    """Return values as they can travel, and as the domain's own. They may be given in either form, or as copies."""
    if type(values) is range or all(map(is_plain, values)):
        return values, values
    own = dict(_named(domain()))
    refs = {id(value): ref for ref, value in own.items()}
    travelling = [
        value if is_plain(value) or isinstance(value, ValueRef) else refs.get(id(value), ref)
        for ref, value in _named(values)
    ]
    try:
        return travelling, [own[it] if isinstance(it, ValueRef) else it for it in travelling]
    except KeyError:
        raise ContractError("domain gave other candidates when asked again at the same prefix") from None


def _equal(a: Any, b: Any) -> bool:
    """Like `==`, but a NaN equals another, and numpy's arrays of answers count for nothing."""
    same = a == b
    return not getattr(same, "ndim", 0) and bool(same or (a != a and b != b))


def _named(values: Iterable[Any]) -> Iterator[tuple[ValueRef, Any]]:
    from backtrack.introspect.fingerprint import fingerprint  # most searches never need hashlib

    twins: collections.Counter[str] = collections.Counter()
    for value in values:
        mark = fingerprint(value)
        yield ValueRef(mark, twins[mark]), value
        twins[mark] += 1
