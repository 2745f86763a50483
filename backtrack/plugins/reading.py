"""Reads the problems that a file holds."""

import io
import os
import sys
from typing import Any

from backtrack.errors import OptionError
from backtrack.plugins.parameters import parses, refusals
from backtrack.problem import Problem

LARGEST = 256 << 20
"""The most bytes that a file may have. A plugin's `parse` may set a lower limit of its own."""


def read(plugin: type[Problem], file: str | os.PathLike[str], /, **parameters: Any) -> list[Problem]:
    """Return the problems in a file, or in standard input for "-". Raise `OptionError` if the plugin refuses it."""
    if not parses(plugin):
        raise OptionError(f"{plugin.__name__} reads no files, so {str(file)!r} must be a parameter: write name=value")
    name = "standard input" if file == "-" else str(file)
    if file == "-":
        data = sys.stdin.buffer.read(LARGEST + 1)
    elif not os.path.exists(file):
        raise OptionError(f"there is no file {name!r}; if it is meant for a parameter, write name=value")
    else:
        with open(file, "rb") as stream:
            data = stream.read(LARGEST + 1)
    with refusals(f"{name}: "):
        problems = plugin.parse(_text(data), **parameters)
        if isinstance(problems, Problem):
            raise TypeError(f"{plugin.__name__}.parse must return a list of problems: write return [problem]")
        if not (found := list(problems)):
            raise ValueError("it holds no problem")
    return list[Problem](found)


def _text(data: bytes) -> str:
    """Decode by the byte order mark, else as UTF-8, else as Windows-1252, and end every line with a newline."""
    from bs4 import UnicodeDammit

    if len(data) > LARGEST:
        raise ValueError(f"it is larger than the limit of {LARGEST >> 20} MB")
    text = UnicodeDammit(data, user_encodings=["utf-8", "windows-1252"]).unicode_markup if data else ""
    if text is None or "\0" in text:
        raise ValueError("it is not plain text: save it as text or CSV, in UTF-8")
    return io.StringIO(text, newline=None).read()
