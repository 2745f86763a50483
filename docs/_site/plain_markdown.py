"""A Sphinx extension that lets the pages stay plain Markdown, which reads as well in a checkout as on the site.

- The navigation comes from the tables of `index.md`: each heading is a group, and each row's first link a page.
- A code block with `title="name"` gets that caption, and one marked `output` looks like output.
- A link to a file of the project outside `docs/` leads to a page that shows the file.
"""

import html
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from docutils import nodes
from sphinx import addnodes
from sphinx.application import Sphinx
from sphinx.util.osutil import relative_uri

ROOT = Path(__file__).parents[2]


def setup(app: Sphinx) -> None:
    app.connect("source-read", add_navigation)
    app.connect("source-read", mark_blocks)
    app.connect("doctree-read", link_to_files, priority=100)  # before Sphinx collects the files as downloads
    app.connect("html-collect-pages", show_files)


def add_navigation(app: Sphinx, page: str, source: list[str]) -> None:
    if page == app.config.root_doc:
        for heading, section in re.findall(r"(?ms)^## (.*?)\n(.*?)(?=^## |\Z)", source[0]):
            rows = re.findall(r"(?m)^\| \[(.*?)\]\((?!\.\.)(.*?)\)", section)
            entries = "".join(f"{title} <{path}>\n" for title, path in rows)
            source[0] += f"\n```{{toctree}}\n:hidden:\n:caption: {heading}\n\n{entries}```\n" * bool(rows)


def mark_blocks(app: Sphinx, page: str, source: list[str]) -> None:
    source[0] = re.sub(r'(?m)^( *)```(\w+) title="(.*?)".*', r"\1```{code-block} \2\n\1:caption: \3\n", source[0])
    source[0] = re.sub(r"(?m)^( *)```text output$", r"\1```{code-block} text\n\1:class: printed\n", source[0])


def link_to_files(app: Sphinx, tree: nodes.document) -> None:
    page = app.env.docname
    linked = vars(app.env).setdefault("linked_files", set())
    for link in list(tree.findall(lambda it: isinstance(it, addnodes.download_reference | addnodes.pending_xref))):
        file = (app.env.doc2path(page).parent / link["reftarget"].partition("#")[0]).resolve()
        if file.is_file() and not file.is_relative_to(app.srcdir):
            linked.add(name := file.relative_to(ROOT).as_posix())
            address = relative_uri(f"{page}.html", f"source/{name}.html")
            link.replace_self(nodes.reference("", "", *link[0].children, refuri=address, internal=True))


def show_files(app: Sphinx) -> Iterator[tuple[str, dict[str, Any], str]]:
    for name in sorted(getattr(app.env, "linked_files", ())):
        language = {".py": "python", ".c": "c", ".md": "markdown"}.get(Path(name).suffix, "text")
        code = app.builder.highlighter.highlight_block((ROOT / name).read_text(encoding="utf-8"), language)
        yield f"source/{name}", {"title": name, "body": f"<h1>{html.escape(name)}</h1>{code}"}, "page.html"
