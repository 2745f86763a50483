"""Pieces and tallies as JSON. Reading it builds plain values and nothing else."""

import json
from collections.abc import Callable
from typing import Any

from backtrack.engines.piece import Span, ValueRef

_BUILDERS: dict[str, Callable[..., Any]] = {
    "int": lambda digits: int(digits, 16),
    "float": float.fromhex,
    "bytes": bytes.fromhex,
    "range": range,
    "alias": ValueRef,
    "span": Span,
}


def encode(value: Any) -> str:
    """Return plain values, ranges, aliases and spans, in tuples of any nesting, as text."""
    return json.dumps(_tagged(value), separators=(",", ":"))


def decode(text: str) -> Any:
    """Undo `encode`."""
    return _untagged(json.loads(text))


def _tagged(value: Any) -> Any:
    match value:
        case tuple():
            return [_tagged(part) for part in value]
        case int() if value.bit_length() > 63:
            return {"int": [hex(value)]}
        case float():
            return {"float": [value.hex()]}
        case bytes():
            return {"bytes": [value.hex()]}
        case range():
            return {"range": _tagged((value.start, value.stop, value.step))}
        case ValueRef():
            return {"alias": [value.fingerprint, value.twins]}
        case Span():
            return {"span": [value.start, value.stop]}
        case None | int() | str():
            return value
    return _tagged(value.item())  # a numpy number, from a plugin's `weight`


def _untagged(data: Any) -> Any:
    if isinstance(data, dict):
        [(tag, arguments)] = data.items()
        return _BUILDERS[tag](*_untagged(arguments))
    return tuple(map(_untagged, data)) if isinstance(data, list) else data
