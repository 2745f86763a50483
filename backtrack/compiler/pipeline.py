"""From a kernel to machine code, by way of the programs that have been compiled before."""

import threading
from collections.abc import Callable, Set
from typing import Any

from backtrack.compiler.codegen.builder import PROVEN, REFUTED, Unsupported
from backtrack.compiler.codegen.fields import Environment, Field
from backtrack.compiler.lowering.vectorize import VectorTranslator
from backtrack.compiler.runtime import jit
from backtrack.compiler.runtime.instance import Instance, Program
from backtrack.compiler.runtime.marshal import SignatureMismatch
from backtrack.compiler.types.inference import TypeInference
from backtrack.compiler.types.typeof import is_written_in_python
from backtrack.compiler.types.types import CHANGED, STATE, Struct, within
from backtrack.errors import NotCompilable

MOST_PASSES = 60
VARIANTS = 8
"""The programs that are remembered under one key, each for other types of state."""
KEYS = 256

_programs: dict[object, list[Program]] = {}
_compiling = threading.RLock()


def instantiate(kernel: object, name: str, key: object, flags: Set[str], may_compile: bool = True) -> Instance | None:
    """Return an instance for the kernel, of a program that fits it. Unless it `may_compile`, there may be none.

    Programs are remembered by the `key` and by the `flags` that they start from. `name` starts each message.
    """
    key = type(kernel), key, frozenset(flags)
    with _compiling:
        programs = _programs[key] = _programs.pop(key, [])
        for program in programs:
            try:
                return Instance(program, kernel)
            except SignatureMismatch:
                continue
        if not may_compile:
            return None
        try:
            programs.append(_compile(kernel, flags))
            instance = Instance(programs[-1], kernel)
        except Unsupported as refusal:
            where = f".{refusal.place}" if refusal.place else ""
            raise NotCompilable(f"{name}{where}: {refusal} cannot be compiled") from None
        except SignatureMismatch:
            programs.pop()
            why = "a state whose arrays overlap or are read-only, or that has one object in two roles,"
            raise NotCompilable(f"{name}: {why} cannot be compiled") from None
        except (ArithmeticError, AttributeError, LookupError, OSError, RuntimeError, TypeError, ValueError) as error:
            raise NotCompilable(f"{name}: the compiler failed with {error!r}") from error
        del programs[:-VARIANTS]
        if len(_programs) > KEYS:
            del _programs[next(iter(_programs))]
        return instance


def _compile(kernel: object, flags: Set[str]) -> Program:
    inference = TypeInference()
    inference.flags |= flags
    environment = Environment(kernel, inference)
    layout = None
    while layout != _layout(environment):  # a proof counts only if it has widened no type
        text, size = _translate(environment, "run")
        layout = _layout(environment)
        proven = "watches" in inference.flags and "side effects" not in inference.flags and _prove(environment)
    if proven:
        inference.flags.add("proven")
    fields = environment.fields
    held = [kind.cls for field in fields for kind in within(field.cell.type) if isinstance(kind, Struct)]
    bases = {base for cls in held if not cls.__module__.startswith("backtrack.") for base in cls.__mro__}
    environment.guards += map(_unchanged, filter(is_written_in_python, bases))
    singletons = [
        (singleton.get, any(isinstance(field, Field) and field.assigned for field in singleton.members.values()))
        for singleton in environment.instances.values()
    ]
    return Program(
        function=jit.function_of(_completed(text, proven)),
        flags=inference.flags,
        fields=fields,
        own={field.path[-1]: field for field in fields if not field.mark},
        changing={field.path: field for field in fields if field.mark == STATE and field.has(CHANGED)},
        size=size,
        guards=environment.guards,
        singletons=singletons,
    )


def _prove(environment: Environment) -> bool:
    """Tell whether the kernel's method `claim` never gets to `refute`."""
    inference = environment.inference
    watched, inference.flags = inference.flags, inference.flags | {"watch all"}
    try:
        return jit.never_calls(_completed(_translate(environment, "claim")[0], False), REFUTED)
    except Unsupported:
        return False
    finally:
        inference.flags = watched


def _completed(text: str, proven: bool) -> str:
    return f"{text}\n{PROVEN} = private constant i1 {int(proven)}"


def _layout(environment: Environment) -> object:
    return [
        [(kind, set(getattr(kind, "flags", ()))) for kind in within(field.cell.type)] for field in environment.fields
    ]


def _translate(environment: Environment, method: str) -> tuple[str, int]:
    """Return the code and the size of its root record, once a pass changes no type."""
    inference = environment.inference
    for _ in range(MOST_PASSES):
        inference.changed = False
        translator = VectorTranslator(environment)
        try:
            translator.translate(method)
        except RecursionError:
            raise Unsupported("code or data that is nested so deeply") from None
        except Unsupported:
            if not inference.changed:  # else the types were not yet right
                raise
        size = environment.settle()
        if not inference.changed:
            return str(translator), size
    raise Unsupported("a value whose type grows without end")


def _unchanged(cls: type) -> Callable[[Any], bool]:
    """Return a guard on a class whose methods may have been compiled."""
    members = dict(vars(cls))
    return lambda _: all(vars(cls).get(name) is member for name, member in members.items())
