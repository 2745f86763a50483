"""How wide a program's integers may grow.

A program starts with 63 bits, or with as many as its data has. Where a run overflows, it names the flags under which
the next program gets further. So only a search that needs wide integers pays for them, and only where it needs them.
"""

from collections.abc import Set

from backtrack.compiler.signals import Place, Unsupported

NARROW = 63
PRECISIONS = (NARROW, 64, 128, 256, 512, 1024, 2048, 4096)
"""The bits that a stored integer may have, besides its sign."""
SPARE = 63
"""The bits by which a product or a shift may pass the precision before it is stored, as in `mask << 8 & full`."""

OVERFLOW, SHIFT_OVERFLOW = "an integer passes 63 bits", "a shift passes 63 bits"
TOO_WIDE = "an integer passes {} bits"
EVERYWHERE = "wide everywhere"


def precision_for(bits: int) -> int:
    if bits > PRECISIONS[-1]:
        raise Unsupported(f"an integer of more than {PRECISIONS[-1]} bits")
    return next(precision for precision in PRECISIONS if precision >= bits)


def flag_for(bits: int) -> str:
    return f"{precision_for(bits)} bits"


_FLAGS = {flag_for(bits): bits for bits in PRECISIONS}


def precision_of(flags: Set[str]) -> int:
    return max(map(_FLAGS.__getitem__, _FLAGS.keys() & flags), default=NARROW)


def widens(flags: Set[str], place: Place | None) -> bool:
    """Tell whether a sum or a product of two words may take more than one. Any shift may, once the program is wide."""
    return EVERYWHERE in flags or _flag_at(place) in flags


def remedy(flags: Set[str], reason: str, place: Place | None) -> set[str]:
    """Return the flags that would have spared a program a bailout, if there are any."""
    precision = precision_of(flags)
    if reason == TOO_WIDE.format(precision) and NARROW < precision < PRECISIONS[-1]:
        return {flag_for(precision + 1)}
    return {OVERFLOW: {flag_for(64), _flag_at(place)}, SHIFT_OVERFLOW: {flag_for(64)}}.get(reason, set()) - flags


def remedy_for_value(flags: Set[str], bits: int) -> set[str]:
    """Return the flags under which a program may come to hold an integer that Python has computed."""
    if bits > PRECISIONS[-1]:
        return set()
    return {flag_for(bits) if bits > precision_of(flags) else EVERYWHERE} - flags


def _flag_at(place: Place | None) -> str:
    return f"wide at {place and (place.file, place.node.lineno)}"
