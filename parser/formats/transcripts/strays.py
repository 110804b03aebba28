"""Looks for calls in data that isn't understood, so that it can be refused instead of passed over."""

import re
from collections.abc import Iterable, Iterator
from typing import Any

from ...common import json_text as jsontext
from ...payload import call_inputs
from ...steps import Step

_CALLS_KEY = re.compile(
    r"(tool|function|mcp)[_-]?(call|use|invocation|request)s?$|^(calls?|invocations?|intermediate_?steps)$",
    re.IGNORECASE,
)
_NAME_KEYS = ("name", "tool", "tool_name", "toolName", "function_name", "functionName", "function", "action")
_INPUT_KEYS = ("arguments", "args", "input", "inputs", "tool_input", "toolInput", "action_input", "kwargs", "params")
_CALL_IN_TEXT = re.compile(
    r"<(?:tool_call|tool_use|function_calls)>|<function=|\[TOOL_CALLS\]|<\|python_tag\|>"
    r'|\A\s*[\[{].{0,2000}?"(?:type"\s*:\s*"tool_use"|(?:tool_calls|toolUse|functionCall)"\s*:\s*[\[{]\s*[{"])',
    re.DOTALL,
)


def has_unread_call(key: str, value: Any, read: Iterable[Step]) -> bool:
    """Whether the value under a key may hold a call other than those that were read. Loggers often keep a copy."""
    found = list(_calls_under(key, value))
    known = [(call.name, call.inputs) for call in read] if found else []
    return any(not known if call is None else call not in known for call in found)


def call_in_text(text: str) -> str:
    """The mark with which a model's raw text begins a call; `""` if it has none."""
    match = _CALL_IN_TEXT.search(text) if "<" in text or "[" in text or "{" in text else None
    return match[0][-30:] if match else ""


def _calls_under(key: str, value: Any) -> Iterator[tuple[str, Any] | None]:
    """The name and inputs of each call; None for what only its key says is a call."""
    if isinstance(value, str) and value.startswith(("{", "[")):
        value = jsontext.embedded(value)
    if not value or not isinstance(value, dict | list):
        return
    inside = list(_calls_in(value))
    yield from inside or ([None] if _CALLS_KEY.search(key) else [])


def _calls_in(value: dict[str, Any] | list[Any]) -> Iterator[tuple[str, Any] | None]:
    if isinstance(value, dict):
        name = next((value[key] for key in _NAME_KEYS if isinstance(value.get(key), str)), None)
        inputs = next((key for key in (*_INPUT_KEYS, "parameters") if key in value), None)
        if name and inputs and not (inputs == "parameters" and "description" in value):
            yield name, call_inputs(value[inputs])
            return
    for key, member in value.items() if isinstance(value, dict) else (("", item) for item in value):
        yield from _calls_under(key, member)
