"""The syntax tree of a function, checked against the code that really runs."""

import ast
import bisect
import dis
import functools
import linecache
import warnings
from collections.abc import Iterator
from types import CodeType, FunctionType

Definition = ast.FunctionDef | ast.Lambda


def definition(function: FunctionType) -> Definition | None:
    """Return the function's syntax tree, or None if its source is missing or has changed since it was loaded."""
    code = function.__code__
    found = _definition(code, code.co_filename)
    if found is None:  # the cached lines may be older than a reloaded module
        linecache.checkcache(code.co_filename)
        found = _find(code, "".join(linecache.getlines(code.co_filename, function.__globals__)))
    return found


@functools.lru_cache(maxsize=1024)
def _definition(code: CodeType, filename: str) -> Definition | None:
    return _find(code, "".join(linecache.getlines(filename)))


def _find(code: CodeType, text: str) -> Definition | None:
    nodes, codes = _parse(text)
    if _essence(code) not in map(_essence, codes.get(code.co_firstlineno, ())):
        return None
    candidates = [
        node for node in nodes.get(code.co_firstlineno, ()) if getattr(node, "name", "<lambda>") == code.co_name
    ]
    return candidates[0] if len(candidates) == 1 else None


@functools.lru_cache(maxsize=32)
def _parse(text: str) -> tuple[dict[int, list[Definition]], dict[int, list[CodeType]]]:
    """Return a file's definitions and their code, each by first line."""
    nodes: dict[int, list[Definition]] = {}
    codes: dict[int, list[CodeType]] = {}
    try:
        with warnings.catch_warnings(action="ignore"):  # Python gave them when it loaded the file
            tree = ast.parse(text)
            module = compile(tree, "", "exec", dont_inherit=True)
    except SyntaxError:
        return nodes, codes
    for node in ast.walk(tree):
        if isinstance(node, Definition):
            nodes.setdefault(min(part.lineno for part in (node, *getattr(node, "decorator_list", ()))), []).append(node)
    for code in _nested(module):
        codes.setdefault(code.co_firstlineno, []).append(code)
    return nodes, codes


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


def _essence(code: CodeType) -> object:
    """What the code does, less the way it fetches methods, which depends on the imports compiled along with it."""
    steps = [step for step in dis.get_instructions(code) if step.opname not in ("PUSH_NULL", "EXTENDED_ARG")]
    offsets = [step.offset for step in steps]
    return code.co_varnames, [
        (
            step.opname.replace("LOAD_METHOD", "LOAD_ATTR"),
            bisect.bisect_left(offsets, step.argval) if step.opcode in dis.hasjrel else _argument(step.argval),
        )
        for step in steps
    ]


def _argument(value: object) -> object:
    if isinstance(value, CodeType):
        return _essence(value)
    return value if isinstance(value, frozenset) else repr(value)
