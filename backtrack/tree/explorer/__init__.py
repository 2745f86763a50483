"""The explorer: one page that holds a tree, and the script and style to look at it with."""

import html
import json
import string
from importlib import resources

from backtrack.tree.explorer.data import describe
from backtrack.tree.subject import Subject

SCRIPTS = ("tree.js", "replay.js", "view.js", "panels.js", "main.js")


def page(subject: Subject) -> bytes:
    """Return the HTML."""
    files = resources.files(__name__)
    template, style, *scripts = ((files / name).read_text("utf-8") for name in ("page.html", "style.css", *SCRIPTS))
    tree = json.dumps(describe(subject), ensure_ascii=False, separators=(",", ":"))
    text = string.Template(template).substitute(
        title=html.escape(subject.title),
        summary=subject.summary,
        cut=subject.cut or "",
        style=style,
        script="\n".join(scripts),
        data=tree.replace("<", r"\u003c"),  # so that no text can end the element that holds it
    )
    return text.encode()
