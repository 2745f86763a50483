"""A solution that is known out of turn, and how it prunes the search in order without changing its result."""

import numbers
from typing import Any, Self

import attrs

from backtrack.engines.goal import Optimize
from backtrack.results import Best

ROUNDING = 1e-9
"""The part of a float by which a bound may be wrong, through adding up the same terms in another order."""


@attrs.frozen
class Hint(Best):
    """An incumbent whose `value` is a little worse than its own.

    So it prunes only what is strictly worse, and the search in order replaces it: by an earlier solution that is as
    good, or at the latest by this very one.
    """

    own: Best = attrs.field(kw_only=True)
    margin: float = attrs.field(kw_only=True)

    @classmethod
    def of(cls, own: Best, margin: float) -> Self:
        return cls(worsened(own.value, margin), own.solution, own=own, margin=margin)


def margin_for(goal: Optimize, value: Any) -> float:
    """Return what to add to make a value a little worse, or 0 if there is no such thing, as for a string."""
    size: float
    if isinstance(value, numbers.Integral) or (type(value) is tuple and set(map(type, value)) == {int}):
        size = 1
    elif isinstance(value, numbers.Real):
        size = ROUNDING * max(abs(float(value)), 1)
    else:
        return 0
    margin = size if goal.improves(0, 1) else -size
    return margin if goal.improves(value, worsened(value, margin)) else 0  # an infinity, for one, stays as it is


def worsened(value: Any, margin: float) -> Any:
    return (*value[:-1], value[-1] + margin) if type(value) is tuple else value + margin
