"""The one description of each shared option, which goes into the docstring of every verb that takes it."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Verb = TypeVar("Verb", bound=Callable[..., Any])

OPTIONS = {
    "prefix": """The first choices. Only the nodes below them are searched.""",
    "engine": """With "auto", the default, the plugin is compiled once the search has lasted. "python" never
        compiles it. "native" compiles it at once, or raises `NotCompilable`.""",
    "workers": """The most cores to use. By default that is all of them, once the search has lasted long enough
        to gain.""",
    "timeout": """The seconds after which `Timeout` is raised. That exception has what was found as `.partial`,
        and so does the `KeyboardInterrupt` of Ctrl-C.""",
    "progress": """True for a live line in the terminal or the notebook, or a function to call with a `Progress`
        several times a second.""",
    "checkpoint": """A file in which the search is saved as it goes. The same call resumes from it.""",
    "executor": """A `concurrent.futures.Executor` to do the work, such as that of a Dask cluster.""",
    "merge": """Whether to search only once below the nodes of a level that are in the same state. By default
        that is done where it is safe and pays. True insists, and False visits every node.""",
    "memory": """The most bytes for merged states. By default that is half of what the process may use.""",
}
MERGING = "merge", "memory"


def describes_options(*, without: tuple[str, ...] = ()) -> Callable[[Verb], Verb]:
    """Return a decorator that adds the options to a verb's docstring, less those that the verb refuses or ignores."""
    entries = "".join(f"\n    {name}: {text}" for name, text in OPTIONS.items() if name not in without)

    def describe(verb: Verb) -> Verb:
        verb.__doc__ = f"{inspect.cleandoc(verb.__doc__ or '')}\n\nKeyword Args:{entries}"
        return verb

    return describe
