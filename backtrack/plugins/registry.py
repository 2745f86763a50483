"""Finds a plugin by name: an entry point, `path.py:Class` or `module:Class`."""

import contextlib
import importlib
import inspect
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from backtrack.errors import OptionError
from backtrack.plugins.spelling import unknown
from backtrack.problem import Problem

if TYPE_CHECKING:
    from importlib.metadata import EntryPoints

GROUP = "backtrack.problems"
"""The entry-point group through which a package adds problems."""


def names() -> list[str]:
    """Return the names of the installed problems. This imports none of them, so a broken one harms no other."""
    return sorted(_installed().names)


def load(name: str) -> type[Problem]:
    """Return the plugin with this name. A file that defines only one may go without `:Class`."""
    if name.endswith(".py"):
        return _plugin_in(_run(name), name, "")
    place, _, member = name.rpartition(":")
    if place:
        return _plugin_in(_run(place) if place.endswith(".py") else _import(place), place, member)
    points = _installed()
    if name not in points.names:
        raise unknown("problem", name, names())
    with _loading(name):
        return _checked(points[name].load(), name)


def _installed() -> "EntryPoints":
    from importlib.metadata import entry_points  # a quarter of a short run, which a user's own file can be spared

    return entry_points(group=GROUP)


def _run(file: str) -> ModuleType:
    """Run a file as a new module, so that neither a module of the same name nor stale bytecode can get in the way."""
    path = Path(file).expanduser().absolute()
    if not path.is_file():
        raise unknown("file", file, [str(Path(file).with_name(near.name)) for near in path.parent.glob("*.py")])
    module = ModuleType(f"_backtrack_{path.stem.replace('.', '_')}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    _search_in(str(path.parent))
    source = path.read_bytes()
    with _loading(file):
        exec(compile(source, path, "exec", dont_inherit=True), vars(module))
    return module


def _import(name: str) -> ModuleType:
    if not all(part.isidentifier() for part in name.split(".")):
        raise OptionError(f"{name!r} is neither a module nor a file whose name ends in .py")
    _search_in(os.getcwd())
    try:
        with _loading(name):
            return importlib.import_module(name)
    except ModuleNotFoundError as error:
        if f"{name}.".startswith(f"{error.name}."):
            raise unknown("module", name, ()) from None
        raise


def _search_in(folder: str) -> None:
    """Let a plugin import the files beside it. They come last, so that a user's queue.py hides nothing."""
    if folder not in sys.path:
        sys.path.append(folder)


def _plugin_in(module: ModuleType, place: str, member: str) -> type[Problem]:
    plugins = {name: thing for name, thing in vars(module).items() if _is_plugin(thing)}
    if member:
        if not hasattr(module, member):
            raise unknown("class", member, plugins, f" in {place}")
        return _checked(getattr(module, member), f"{place}:{member}")
    own = [name for name, plugin in plugins.items() if plugin.__module__ == module.__name__]
    if not own:
        raise OptionError(f"{place} defines no subclass of backtrack.Problem")
    if len(own) > 1:
        raise OptionError(f"{place} defines {', '.join(own)}: name one, as in {place}:{own[-1]}")
    return _checked(plugins[own[0]], place)


def _is_plugin(thing: object) -> bool:
    return inspect.isclass(thing) and issubclass(thing, Problem) and thing is not Problem


def _checked(thing: type[Problem], name: str) -> type[Problem]:
    if not _is_plugin(thing):
        raise OptionError(f"{name} is no subclass of backtrack.Problem")
    return thing


@contextlib.contextmanager
def _loading(name: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        if not isinstance(error, OptionError):
            error.add_note(f"while loading {name}")
        raise
