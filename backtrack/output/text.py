"""A plugin's text, made fit to show."""

import re

_UNSHOWABLE = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def shown(value: object) -> str:
    """Return a value as text. Characters that have no shape, and that XML forbids, become escapes such as `\\x00`."""
    return _UNSHOWABLE.sub(lambda found: ascii(found[0])[1:-1], str(value).replace("\r\n", "\n"))
