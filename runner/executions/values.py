"""The expression by which a script reads each value of a payload, even one that stands inside JSON text."""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from metricrig.parser.common import json_text as jsontext
from metricrig.parser.common.errors import MetricrigError

_IDENTIFIER = re.compile(r"[A-Za-z_$][A-Za-z0-9_$]*")
_MAX_DEPTH = 40


@dataclass(frozen=True, slots=True)
class Value:
    """A value with whatever it holds."""

    key: str | int
    """Its key or position in the value that holds it; `""` at the top."""
    data: Any
    """For JSON text, the data in that text."""
    expression: str
    """The JavaScript that gives `data`."""
    is_json_text: bool
    members: Sequence["Value"]


def script_path(path: str | Sequence[str | int], root: str = "payload") -> str:
    """A dotted path, or its keys and positions, as JavaScript: `payload.executionOutputs.agents[0]`."""
    if isinstance(path, str):
        path = [int(key) if key.isascii() and key.isdecimal() else key for key in path.split(".")]
    return root + "".join(f".{key}" if _IDENTIFIER.fullmatch(str(key)) else f"[{json.dumps(key)}]" for key in path)


def unfold(data: Any, expression: str, key: str | int = "", depth: int = _MAX_DEPTH) -> Value:
    """The value as a tree, which goes on into any text that is a JSON object or list."""
    inner = _parsed(data)
    is_json_text = inner is not None
    if is_json_text:
        data, expression = inner, f"JSON.parse({expression})"
    pairs = data.items() if isinstance(data, dict) else enumerate(data) if isinstance(data, list) else ()
    members = [unfold(member, script_path([name], expression), name, depth - 1) for name, member in pairs if depth]
    return Value(key, data, expression, is_json_text, members)


def _parsed(data: Any) -> Any:
    if not isinstance(data, str) or not data.lstrip().startswith(("{", "[")):
        return None
    try:
        return jsontext.loads(data)
    except MetricrigError:
        return None
