"""Branch and bound: `maximize` and `minimize`."""

from typing import Unpack

import attrs

from backtrack.engines.goal import Maximize, Minimize, Optimize
from backtrack.problem import Problem
from backtrack.results import Best
from backtrack.running.options import Keywords, Options
from backtrack.running.run import Run


def maximize(problem: Problem, **options: Unpack[Keywords]) -> Best | None:
    """Return the earliest solution with the greatest objective, or None. `.partial` is the best so far."""
    return _optimize(problem, Maximize(), options)


def minimize(problem: Problem, **options: Unpack[Keywords]) -> Best | None:
    """Return the earliest solution with the least objective, or None. `.partial` is the best so far."""
    return _optimize(problem, Minimize(), options)


def _optimize(problem: Problem, goal: Optimize, options: Keywords) -> Best | None:
    with Run(problem, goal, Options.of(goal.name, options)) as run:
        run.monitor.partial = lambda: (best := run.statistics().best) and attrs.evolve(best, proven=False)
        run.finish()
        return run.statistics().best
