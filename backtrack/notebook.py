"""How results display themselves in Jupyter. It is plain HTML, so no widget or plotting package is needed."""

import html
from collections.abc import Iterable

import attrs

from backtrack.charts import level_rows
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
    """Return the nodes on each level as bars, under the totals."""
    totals = {"nodes": profile.nodes, "solutions": profile.solutions, "tests": profile.tests, "mems": profile.mems}
    caption = ", ".join(f"{number:,} {name}" for name, number in totals.items() if number is not None)
    return _bars(caption + ("" if profile.complete else " so far"), ("level", "nodes"), level_rows(profile.levels))


def estimate_html(estimate: Estimate) -> str:
    """Return the estimated nodes on each level as bars, under the totals."""
    lines = [
        f"Estimated from {estimate.probes:,} probes",
        f"nodes: {estimate.nodes}",
        f"solutions: {estimate.solutions}",
        *([f"mems: {estimate.mems}"] if estimate.mems else []),
        f"seconds on one core: {estimate.seconds}",
    ]
    rows = level_rows([level.value for level in estimate.levels], [level.error for level in estimate.levels])
    return _bars("\n".join(lines), ("level", "nodes"), rows)


def _bars(caption: str, headings: tuple[str, str], rows: Iterable[tuple[str, str, float]]) -> str:
    def line(tag: str, texts: Iterable[str], bar: str = "") -> str:
        cells = (f'<{tag} style="text-align: right; padding: 0 .6em">{html.escape(text)}</{tag}>' for text in texts)
        return f"<tr>{''.join(cells)}<{tag}>{bar}</{tag}></tr>"

    lines = [line("th", headings)]
    for name, amount, share in rows:
        bar = f'<div style="width: {BAR_WIDTH * share:.1f}px; height: 1em; background: {BLUE}"></div>'
        lines.append(line("td", (name, amount), bar))
    return f'<p style="white-space: pre-line">{html.escape(caption)}</p><table>{"".join(lines)}</table>'
