"""`check`: chooses the cases, puts each through every test, and reports the smallest that fails."""

import contextlib
import functools
import inspect
import itertools
import random
from collections.abc import Callable, Mapping
from typing import Any

import attrs
import hypothesis
from hypothesis import strategies as st

from backtrack.errors import OptionError, check_count
from backtrack.introspect.fingerprint import fingerprint
from backtrack.plugins.contract import validate
from backtrack.plugins.parameters import build, parameters
from backtrack.problem import Problem
from backtrack.running.monitor import Monitor
from backtrack.running.options import Options
from backtrack.testing import strategies
from backtrack.testing.engines import Engines, Outcome
from backtrack.testing.mistake import Mistake
from backtrack.testing.oracle import Oracle, compare_with_oracle
from backtrack.testing.walk import Walk

MAX_NODES = 5000
"""The budget for one problem. Each drawn case gets a share of it."""
DRAWN, SHARE = 20, 10
"""How many cases are drawn, and by how much their budget is divided."""

Subject = Problem | type[Problem] | st.SearchStrategy[Problem]

_SETTINGS = hypothesis.settings(
    max_examples=DRAWN,
    database=None,
    deadline=None,
    suppress_health_check=list(hypothesis.HealthCheck),
    phases=[hypothesis.Phase.generate, hypothesis.Phase.shrink],
    verbosity=hypothesis.Verbosity.quiet,
)


@attrs.frozen
class Report:
    """What was looked at, in a plugin that passed."""

    name: str
    cases: int
    nodes: int
    sampled: int
    """How many of the cases had trees too large to walk whole."""
    leftovers: tuple[str, ...]
    """The attributes that `downdate` leaves changed, though no hook's answer was seen to depend on that."""
    reason: str | None
    """Why the plugin is interpreted, or None if it compiles."""
    stepped_aside: bool
    """Whether the compiled code handed some of the work back to Python."""

    def __str__(self) -> str:
        extent = f"{self.nodes:,} nodes of {self.cases} {'tree' if self.cases == 1 else 'trees'}"
        lines = [
            f"{self.name} passes: no mistake in {extent}{f', {self.sampled} of them sampled' * bool(self.sampled)}."
        ]
        if self.leftovers:
            lines.append(f"downdate leaves changes in {', '.join(self.leftovers)}, but no answer depended on them.")
        lines.append(f"It runs interpreted: {self.reason}" if self.reason else "It compiles, and the engines agree.")
        if self.stepped_aside and not self.reason:
            lines.append("But part of the search fell back to Python, which is slow: explain says where.")
        return "\n".join(lines)


def check(
    subject: Subject,
    /,
    *,
    oracle: Oracle | None = None,
    max_nodes: int = MAX_NODES,
    timeout: float | None = None,
    **given: Any,
) -> None:
    """Raise `AssertionError` with the smallest case that breaks the contract, or print whether the plugin compiles.

    `subject` is a problem, a strategy for problems, or a plugin, whose parameters are drawn as by `problems`, with
    the strategies or values that are `given`. `oracle(x)` or `oracle(problem, x)` tests a complete solution.
    """
    __tracebackhide__ = True
    try:
        print(examine(subject, given, oracle=oracle, max_nodes=max_nodes, timeout=timeout))
    except Mistake as mistake:
        raise mistake.with_traceback(None) from mistake.__cause__  # the checker's own frames tell the user nothing


def examine(
    subject: Subject,
    given: Mapping[str, Any] | None = None,
    *,
    oracle: Oracle | None = None,
    max_nodes: int = MAX_NODES,
    timeout: float | None = None,
) -> Report:
    """Do as `check` does, but return the report."""
    check_count("max_nodes", max_nodes)
    case = functools.partial(_case, oracle=oracle, monitor=Monitor(Options(timeout=timeout)))
    given, share = given or {}, max(max_nodes // SHARE, 1)
    if inspect.isclass(subject) and issubclass(subject, Problem):
        usual = _usual(subject, given)
        reports = _drawn(strategies.problems(subject, **given), functools.partial(case, budget=share))
        if usual is not None:
            reports[fingerprint(usual)] = case(usual, max_nodes)
        return _summed(list(reports.values()))
    if given:
        raise OptionError(f"{', '.join(given)} can be given only with a class, whose parameters are still open")
    if isinstance(subject, st.SearchStrategy):
        return _summed(list(_drawn(subject, functools.partial(case, budget=share)).values()))
    if not isinstance(subject, Problem):
        validate(subject)
    return case(subject, max_nodes)


def _usual(plugin: type[Problem], given: Mapping[str, Any]) -> Problem | None:
    """Return the problem that the defaults and the given values make, if they make one."""
    if any(isinstance(value, st.SearchStrategy) for value in given.values()):
        return None
    if any(it.required and name not in given for name, it in parameters(plugin).items()):
        return None
    return build(plugin, given)


def _drawn(problems: st.SearchStrategy[Problem], case: Callable[[Problem], Report]) -> dict[str, Report]:
    """Try drawn cases. Each is tried only once, or a plugin that is not repeatable would derail the shrinking."""
    reports: dict[str, Report] = {}
    failures: dict[str, BaseException] = {}

    def fails(problem: Problem) -> bool:
        mark = fingerprint(problem)
        if mark not in reports and mark not in failures:
            try:
                reports[mark] = case(problem)
            except Exception as failure:
                failures[mark] = failure
        return mark in failures

    with contextlib.suppress(hypothesis.errors.NoSuchExample, hypothesis.errors.Unsatisfiable):
        raise failures[fingerprint(hypothesis.find(problems, fails, settings=_SETTINGS, random=random.Random(0)))]
    return reports


def _summed(reports: list[Report]) -> Report:
    if not reports:
        advice = 'give their values, or put metadata={"examples": [...]} on the fields'
        raise OptionError(f"the plugin refused all the parameters that were drawn: {advice}")
    largest = max(reports, key=lambda report: report.nodes)
    return Report(
        largest.name,
        len(reports),
        sum(report.nodes for report in reports),
        sum(report.sampled for report in reports),
        tuple(sorted({name for report in reports for name in report.leftovers})),
        largest.reason,
        largest.stepped_aside,
    )


def _case(problem: Problem, budget: int, *, oracle: Oracle | None, monitor: Monitor) -> Report:
    try:
        return _tests(problem, budget, oracle, monitor)
    except Mistake as mistake:
        found = mistake
    for level in range(min(len(found.prefix) + 1, 8)):  # the same mistake may show nearer the root
        Walk(problem, monitor).in_order(budget // 10, max_depth=level)
    raise found


def _tests(problem: Problem, budget: int, oracle: Oracle | None, monitor: Monitor) -> Report:
    walk = Walk(problem, monitor)
    whole = walk.in_order(budget // 2)
    while not whole and walk.spent < budget * 4 // 5:
        walk.probe(budget)
    walk.repeat()
    engines = Engines(problem, budget, monitor)
    samples = list(engines.samples())
    if whole:
        _expect_same_tree(walk, samples[0])
    else:  # random paths seldom reach a solution, and a mistake may show only there
        for path in [x for sample in samples for x in sample.solutions[:2]]:
            walk.follow(path, budget)
    solutions = walk.solutions if whole else [x for sample in samples for x in sample.solutions] + walk.solutions
    if oracle:
        compare_with_oracle(oracle, walk, solutions, budget, monitor)
    engines.compare(itertools.chain(samples, engines.totals(solutions[0] if solutions else walk.deepest)))
    leftovers = tuple(f"self.{name}" for name in walk.leftovers)
    return Report(
        type(problem).__name__, 1, len(walk.visits), int(not whole), leftovers, engines.reason, engines.stepped_aside
    )


def _expect_same_tree(walk: Walk, searched: Outcome) -> None:
    """The walk lists each domain on entering its level, whereas a search draws from a generator as it goes."""
    nodes = sum(searched.tally.levels)
    if nodes != len(walk.visits):
        finding = f"a search visits {nodes} nodes and not {len(walk.visits)}, because domain is a generator that"
        raise walk.checked.mistake(
            "domain", f"{finding} reads state which update or downdate rearranges: return a list"
        )
