"""A private copy of a problem, whose hooks are questioned one node at a time."""

import contextlib
import itertools
import numbers
from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import Any

from backtrack.engines.python import domains
from backtrack.engines.python.undo import Undo
from backtrack.errors import ContractError
from backtrack.introspect.copying import clone
from backtrack.introspect.fingerprint import fingerprint
from backtrack.introspect.objects import is_plain
from backtrack.plugins.contract import defines, depth_of, validate
from backtrack.problem import Problem
from backtrack.testing.mistake import Mistake, raising, short
from backtrack.testing.state import alike

WIDEST = 400
"""The most candidates of one domain that are looked at."""

Answers = dict[str, Any]
"""What the hooks say of a node. Under "domain" are the keys of its candidates, under "holds" those that pass."""


def key(value: Any) -> Hashable:
    """Return what stands for a value in every copy of the problem."""
    return value if is_plain(value) else f"<{type(value).__name__} {fingerprint(value)[:8]}>"


class CheckedProblem:
    """A prepared copy at the node `x`. Whatever a hook does wrong on being called becomes a `Mistake`."""

    def __init__(self, original: Problem, *, restoring: bool = False) -> None:
        """With `restoring`, the engine's own way to undo an update stands in for the plugin's `downdate`."""
        self.original = original
        self.x: list[Any] = []
        self.calls = 0
        self.narrowed = False
        """Whether some domain was too wide to look at whole."""
        with self._blaming("domain"):
            validate(original)
        with self._blaming("initialize"):
            self.problem = problem = clone(original)
            problem.initialize()
        with self._blaming("depth"):
            self.depth = depth_of(problem)
        self.undoes = defines(problem, "downdate") and not restoring
        self._mover = problem if self.undoes else Undo(problem)
        self._bounds = [hook for hook in ("upper_bound", "lower_bound") if defines(problem, hook)]
        self._values = [hook for hook in ("weight", "objective") if defines(problem, hook)]

    def mistake(self, hook: str, finding: str) -> Mistake:
        return Mistake(self.original, hook, self.x, finding)

    def candidates(self) -> list[Any]:
        """Return the domain or, if it is very wide, a part of it."""
        if len(self.x) >= self.depth:
            return []
        domain = self.ask("domain")
        if type(domain) is range and domain[WIDEST:]:  # both ends, and a spread between them
            self.narrowed, part = True, WIDEST // 4
            stride = (domain[-1] - domain[0]) // domain.step // (2 * part)
            return [*domain[:part], *domain[part:-part:stride], *domain[-part:]]
        with self._blaming("domain"):
            found = list(itertools.islice(domains.read(domain), WIDEST + 1))
        self.narrowed |= len(found) > WIDEST
        return found

    def look(self, after: Callable[[str], None] = lambda hook: None) -> tuple[list[Any], Answers]:
        """Return this node's children, and the hooks' answers. `after` is called as each hook has had its turn."""
        candidates = self.candidates()
        after("domain")
        keys = list(map(key, candidates))
        verdicts = [bool(self.ask("holds", value)) for value in candidates]
        after("holds")
        answers: Answers = {"domain": keys, "holds": list(itertools.compress(keys, verdicts))}
        answers["is_solution"] = solved = bool(self.ask("is_solution"))
        after("is_solution")
        for hook in self._bounds + self._values * solved:
            answers[hook] = self.ask(hook)
            after(hook)
        if not isinstance(weight := answers.get("weight", 1), numbers.Integral) or int(weight) < 0:
            raise self.mistake("weight", f"weight must return a whole number from 0 up, not {weight!r}")
        return list(itertools.compress(candidates, verdicts)), answers

    def descend(self, value: Any) -> None:
        self._call("update", self._mover.update, value)
        self.x.append(value)

    def ascend(self) -> Any:
        """Undo the last choice, and return it."""
        value = self.x.pop()
        self._call("downdate", self._mover.downdate, value)
        return value

    def ask(self, hook: str, *value: Any) -> Any:
        answer = self._call(hook, getattr(self.problem, hook), *value)
        if answer is None:
            about = f" for the candidate {short(value[0])}" if value else ""
            raise self.mistake(hook, f"{hook} returns None{about}: every path through it must end in a return")
        return answer

    def present(self, hook: str) -> None:
        """Call `render` or `decode` as a user would: on the problem itself, which has no state."""
        self._call(hook, getattr(self.original, hook), advice="; it must work with no search running, so with no state")

    def _call(self, hook: str, function: Callable[..., Any], *value: Any, advice: str = "") -> Any:
        self.calls += 1 + len(self.x) // 50
        x = self.x.copy()
        try:
            answer = function(x, *value)
        except Exception as error:
            raise self.mistake(hook, raising(hook, error) + advice * isinstance(error, AttributeError)) from error
        if x != self.x:
            raise self.mistake(hook, f"{hook} changes x to {short(x)}: only the search may change x")
        return answer

    @contextlib.contextmanager
    def _blaming(self, hook: str) -> Iterator[None]:
        try:
            yield
        except ContractError as error:
            raise self.mistake(hook, str(error)) from None
        except Exception as error:
            raise self.mistake(hook, raising(hook, error)) from error


def disagreement(then: Answers, now: Answers, *, ordered: bool) -> tuple[str, str] | None:
    """Return the first hook that has changed its answer, and how, in words."""
    for hook, old in then.items():
        new = now[hook]
        if hook in ("domain", "holds"):
            same = old == new or (not ordered and _sorted(old) == _sorted(new))
        else:
            same = alike(old, new)
        if not same:
            return hook, f"{hook} {'passed' if hook == 'holds' else 'gave'} {short(old)} and then {short(new)}"
    return None


def _sorted(keys: Iterable[Hashable]) -> list[str]:
    return sorted(map(repr, keys))
