"""A plugin's text and times, made fit to show."""

import re

_UNITS = {"years": 365.25 * 86400, "days": 86400, "h": 3600, "min": 60}
_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def shown(value: object) -> str:
    """Return a value as text. Characters that have no shape, and that XML forbids, become escapes such as `\\x00`."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], str(value).replace("\r\n", "\n"))


def duration(seconds: float) -> str:
    """Return a time in the largest unit that it fills twice."""
    for unit, length in _UNITS.items():
        if seconds >= 2 * length:
            return f"{seconds / length:.3g} {unit}"
    return f"{seconds:.0f} s"
