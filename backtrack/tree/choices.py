"""The choices of a search in the plugin's own words, which its hook `name_choice` gives."""

import itertools
import re
from collections.abc import Collection, Iterable
from typing import Any, NamedTuple

from backtrack.plugins.contract import blame, defines, prepare
from backtrack.problem import Prefix, Problem
from backtrack.tree.nodes import Nodes

_LEVEL = r"\w[\w '(),.#-]{0,29}: "
_HEADINGS = (re.compile(_LEVEL + r"\w{1,12} (?=-?\d+\Z)"), re.compile(_LEVEL + "(?=.)"))
"""The starts that the words of a level may share, the longer first: "row 3: column " and "row 3: "."""


class More(str):
    """Words such as "969 more", which stand for the rejected candidates that end a long run."""


class Labels(NamedTuple):
    """The words for the nodes of a tree. What a whole level shares is said once, in its heading."""

    headings: list[str]
    choices: list[str]


class Namer:
    """Asks a plugin for its words. One without the hook gets its values as `str` gives them, and no headings."""

    def __init__(self, problem: Problem) -> None:
        self._has_words = defines(problem, "name_choice")
        self._problem = prepare(problem) if self._has_words else problem

    def names(self, x: Prefix, values: Iterable[Any]) -> list[str]:
        """Return the words for each of some candidates after `x`."""
        name = self._problem.name_choice
        try:
            return [value if type(value) is More else str(name(x, value)) for value in values]
        except Exception as error:
            blame(error, self._problem, "name_choice", x)
            raise

    def heading(self, names: Collection[str]) -> str:
        """Return the start that the words for one level share, such as "row 3: column ", if it names the level."""
        for pattern in _HEADINGS if self._has_words else ():
            starts = {found[0] if (found := pattern.match(name)) else "" for name in names if type(name) is not More}
            if len(starts) == 1 and "" not in starts:
                return starts.pop()
        return ""

    def labels(self, nodes: Nodes) -> Labels:
        """Name the choice that leads to each node."""
        names = ["", *self._of_nodes(nodes)]
        by_level: list[set[str]] = [set() for _ in range(max(nodes.level) + 1)]
        for level, name in zip(nodes.level, names):
            by_level[level].add(name)
        headings = list(map(self.heading, by_level))
        return Labels(headings, [name.removeprefix(headings[level]) for level, name in zip(nodes.level, names)])

    def _of_nodes(self, nodes: Nodes) -> Iterable[str]:
        x: list[Any] = []
        for level, value, _ in itertools.islice(nodes.events(), 1, None):
            del x[level - 1 :]
            yield from self.names(x, [value])
            x.append(value)
