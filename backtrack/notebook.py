"""How results display themselves in Jupyter. It is plain HTML, so no widget or plotting package is needed."""

import html
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

import attrs

from backtrack.charts import bar_groups, level_rows
from backtrack.output.palette import BLUE, FAINT
from backtrack.results import Estimate, Profile

BAR_WIDTH = 240
"""The pixels of the longest bar."""


@attrs.frozen
class Frame:
    """A whole page, which a notebook shows in a frame of its own so that their styles and keys stay apart."""

    page: str = attrs.field(repr=False)
    title: str
    height: int

    def _repr_html_(self) -> str:
        style = f"width: 100%; height: {self.height}px; border: 1px solid {FAINT}"
        title, page = html.escape(self.title), html.escape(self.page)
        return f'<iframe title="{title}" sandbox="allow-scripts" style="{style}" srcdoc="{page}"></iframe>'


def profile_html(profile: Profile) -> str:
    """Return the nodes on each level as bars, under the totals. A merged search has its states beside them."""
    totals = {"nodes": profile.nodes, "solutions": profile.solutions, "tests": profile.tests, "mems": profile.mems}
    caption = ", ".join(f"{number:,} {name}" for name, number in totals.items() if number is not None)
    headings, rows = ["level", "nodes"], [list(row) for row in level_rows(profile.levels)]
    if profile.states:
        headings.insert(1, "states")
        for row, (_, states, _) in zip(rows, level_rows(profile.states)):
            row.insert(1, states)
    return _bars(caption + ("" if profile.complete else " so far"), headings, rows)


def estimate_html(estimate: Estimate) -> str:
    """Return the estimated nodes on each level as bars, under the totals."""
    rows = level_rows([level.value for level in estimate.levels], [level.error for level in estimate.levels])
    return _bars(str(estimate), ["level", "nodes"], rows)


def histogram_html(counts: Mapping[Any, int]) -> str:
    """Return the solutions for each value as bars. Of very many values, neighbours share a bar."""
    values, numbers = list(counts), list(counts.values())
    names = (" to ".join(str(values[at]) for at in sorted({group[0], group[-1]})) for group in bar_groups(numbers))
    rows = ((name, *row[1:]) for name, row in zip(names, level_rows(numbers)))
    return _bars(f"{sum(numbers):,} solutions", ["value", "solutions"], rows)


def _bars(caption: str, headings: Sequence[str], rows: Iterable[Sequence[Any]]) -> str:
    """Each row has a text for each heading, and then the length of its bar as a share of the longest."""

    def line(tag: str, texts: Iterable[str], bar: str = "") -> str:
        cells = (f'<{tag} style="text-align: right; padding: 0 .6em">{html.escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}<{tag}>{bar}</{tag}></tr>"

    lines = [line("th", headings)]
    for *texts, share in rows:
        bar = f'<div style="width: {BAR_WIDTH * share:.1f}px; height: 1em; background: {BLUE}"></div>'
        lines.append(line("td", texts, bar))
    return f"<pre>{html.escape(caption)}</pre><table>{''.join(lines)}</table>"
