"""The verbs that run one search on each problem."""

import argparse
import contextlib
import functools
import itertools
import sys
from collections.abc import Callable, Iterator
from typing import Any, TypeVar

import backtrack
from backtrack.cli import words
from backtrack.cli.output import Status
from backtrack.cli.reports import Reporter
from backtrack.errors import OptionError, Timeout, check_count
from backtrack.output.files import format_of
from backtrack.problem import Problem
from backtrack.tree import FORMATS

T = TypeVar("T")


def solve(given: argparse.Namespace) -> Status:
    check_count("--limit", given.limit)
    listing = given.all or given.limit
    if listing and (given.seed is not None or given.output):
        raise OptionError("--all and --limit list solutions in order, so they go with neither --seed nor -o")
    if listing and sys.stdout.isatty():
        given.progress = False  # the live line would cut into the listing
    _check_output(given, ["svg"])
    report, status = Reporter(given), Status.DONE
    for problem in _problems(given):
        with _options(given) as options:
            if listing:
                solved = report.listing(problem, itertools.islice(backtrack.solutions(problem, **options), given.limit))
            else:
                solved = report.solution(problem, backtrack.solve(problem, **options))
        status = status if solved else Status.NO
    return status


def count(given: argparse.Namespace) -> Status:
    return _each(given, backtrack.count, Reporter.count)


def maximize(given: argparse.Namespace) -> Status:
    _check_output(given, ["svg"])
    return _each(given, backtrack.maximize, Reporter.best)


def minimize(given: argparse.Namespace) -> Status:
    _check_output(given, ["svg"])
    return _each(given, backtrack.minimize, Reporter.best)


def profile(given: argparse.Namespace) -> Status:
    if given.output:
        from backtrack import charts

        charts.check(given.output)
    return _each(given, functools.partial(backtrack.profile, mems=given.mems), Reporter.profile)


def estimate(given: argparse.Namespace) -> Status:
    return _each(given, functools.partial(backtrack.estimate, mems=given.mems), Reporter.estimate)


def tree(given: argparse.Namespace) -> Status:
    if not given.output:
        raise OptionError(f"tree needs a file to write, as in -o tree.svg; the formats are .{', .'.join(FORMATS)}")
    _check_output(given, FORMATS)
    return _each(given, backtrack.trace, Reporter.tree)


def _each(given: argparse.Namespace, verb: Callable[..., T], show: Callable[[Reporter, Problem, T], object]) -> Status:
    """Run a verb on each problem. A search that is cut short shows what it had found, and ends the command."""
    problems, report = _problems(given), Reporter(given)
    with _options(given) as options:
        for problem in problems:
            try:
                result = verb(problem, **options)
            except (Timeout, KeyboardInterrupt) as stop:
                if (partial := getattr(stop, "partial", None)) is not None:
                    report.partial = True
                    show(report, problem, partial)
                raise
            show(report, problem, result)
    return Status.DONE


def _problems(given: argparse.Namespace) -> list[Problem]:
    problems = words.request(given.words).problems()
    if len(problems) > 1 and words.options(given, "output checkpoint"):
        raise OptionError(f"-o and --checkpoint are for one problem, and the file holds {len(problems)}")
    return problems


def _check_output(given: argparse.Namespace, formats: list[str] | tuple[str, ...]) -> None:
    if given.output:
        format_of(given.output, formats)


@contextlib.contextmanager
def _options(given: argparse.Namespace) -> Iterator[dict[str, Any]]:
    """Yield the flags as the library's options."""
    options = words.options(given, "prefix engine workers timeout checkpoint seed probes max_nodes max_depth")
    options["progress"] = sys.stderr.isatty() if given.progress is None else given.progress
    if getattr(given, "scheduler", None) is None:
        yield options
        return
    try:
        import distributed
    except ImportError:
        raise OptionError("--scheduler needs Dask, the extra 'dask': pip install 'dask[distributed]'") from None
    try:
        client = distributed.Client(given.scheduler, timeout=10)  # type: ignore[no-untyped-call]
    except (OSError, ValueError) as error:
        raise OptionError(f"cannot reach a scheduler at {given.scheduler!r}: {error}") from None
    with client:
        yield {**options, "executor": client.get_executor()}  # type: ignore[no-untyped-call]
