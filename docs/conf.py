"""The site. `sphinx-build -W docs build/site` builds it, and fails on a broken link or a page that nothing lists."""

import importlib.metadata
import sys
from pathlib import Path

from backtrack import Problem
from backtrack.plugins.parameters import parameters

sys.path.insert(0, str(Path(__file__).parent / "_site"))

project = html_title = "backtrack"
release = importlib.metadata.version("algorithm-b")

extensions = ["myst_nb", "sphinx.ext.autodoc", "sphinx.ext.napoleon", "sphinx_copybutton", "plain_markdown"]
exclude_patterns = ["_site", "**/.ipynb_checkpoints"]

myst_heading_anchors = 4
myst_update_mathjax = False
smartquotes = False  # it would turn the -- of an option into a dash

nb_execution_mode = "force"
nb_execution_in_temp = True
nb_execution_raise_on_error = True
nb_execution_timeout = 300
nb_merge_streams = True

default_role = "code"
autodoc_default_options = {"members": True, "member-order": "bysource"}
autodoc_typehints = "none"
autodoc_inherit_docstrings = False
napoleon_use_ivar = True
toc_object_entries_show_parents = "hide"

copybutton_exclude = ".linenos, .gp, .go"  # prompts and output

html_theme = "furo"
html_static_path = ["_site/static"]
html_css_files = ["site.css"]
html_copy_source = html_show_copyright = html_show_sphinx = html_use_index = False


def list_parameters(app, what, name, thing, options, lines):
    """Describe a plugin's parameters in the words of its fields, which the command line's help uses too."""
    if what == "class" and issubclass(thing, Problem):
        helped = [it for it in parameters(thing).values() if "help" in it.metadata]
        lines += ["", *(f":param {it.name}: {it.metadata['help']}" for it in helped), ""]


def keep_colons(app, what, name, thing, options, lines):
    """Napoleon takes what precedes a colon in an attribute's first line for its type, so give it an empty one."""
    if what in ("attribute", "data", "property") and lines and lines[0]:
        lines[0] = f": {lines[0]}"


def setup(app):
    app.connect("autodoc-process-docstring", keep_colons, priority=100)
    app.connect("autodoc-process-docstring", list_parameters)
