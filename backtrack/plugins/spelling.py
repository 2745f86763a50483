"""The error for a name that is not known."""

import difflib
from collections.abc import Collection

from backtrack.errors import OptionError


def unknown(kind: str, name: str, known: Collection[str], where: str = "") -> OptionError:
    """Return an error of one line that gives the nearest known name or, if none is near, all of them."""
    spellings = {other.lower(): other for other in known}
    if near := difflib.get_close_matches(name.lower(), spellings, n=1):
        advice = f"; did you mean {spellings[near[0]]!r}?"
    else:
        advice = f"; choose from {', '.join(known)}" if known else ""
    return OptionError(f"there is no {kind} {name!r}{where}{advice}")
