"""`histogram`: the solutions, counted by their objective."""

from typing import Any, Unpack

from backtrack.engines.goal import Histogram
from backtrack.problem import Problem
from backtrack.running.options import Keywords, Options
from backtrack.running.run import Run


def histogram(problem: Problem, **options: Unpack[Keywords]) -> dict[Any, int]:
    """Return each value of `objective`, in increasing order, with the weighted number of solutions that have it.

    If the search is cut short, `.partial` is the histogram so far.
    """
    with Run(problem, Histogram(), Options.of("histogram", options)) as run:

        def result() -> dict[Any, int]:
            counts = run.statistics().histogram
            return {value: counts[value] for value in sorted(counts) if counts[value]}

        run.monitor.partial = result
        run.finish()
        return result()
