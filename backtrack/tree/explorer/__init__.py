"""The explorer: one page that holds a tree, and the script and style to look at it with."""

import html
import json
import string
from importlib import resources

from backtrack.tree.explorer.data import describe
from backtrack.tree.request import ExportRequest

SCRIPTS = ("tree.js", "replay.js", "view.js", "gestures.js", "panels.js", "board.js", "main.js")


def page(request: ExportRequest) -> bytes:
    """Return the HTML."""
    files = resources.files(__name__)
    template, style, *scripts = ((files / name).read_text("utf-8") for name in ("page.html", "style.css", *SCRIPTS))
    tree = json.dumps(describe(request), ensure_ascii=False, separators=(",", ":"))
    text = string.Template(template).substitute(
        title=html.escape(request.title),
        summary=request.summary,
        cut=request.cut or "",
        style=style,
        script="\n".join(scripts),
        data=tree.replace("<", r"\u003c"),  # so that no text can end the element that holds it
    )
    return text.encode()
