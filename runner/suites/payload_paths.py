"""Paths into a payload, as a case writes them.

A path is dotted. A step is a key, a position from 0 (`0` or `[0]`), `*` for every item, `[key=value]` for the items
that have that value, or `["a.b"]` for a key with a dot. A position right after a selection counts among the selected.
A path goes on into a text that is a JSON object or list.
"""

import json
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from metricrig.parser.common.errors import RecordError, did_you_mean
from metricrig.parser.common.json_text import loads

_STEP = re.compile(r"""\.?(?:\[(["'])(?P<quoted>.*?)\1\]|\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^.\[\]]+))""")

Slot = tuple[Any, Any]
"""A list or an object, and a position or key in it."""


_LAYOUTS: list[dict[str, Any]] = [
    {"ensure_ascii": escapes, **spacing}
    for escapes in (False, True)
    for spacing in ({"separators": (",", ":")}, {}, {"indent": 2}, {"indent": 4}, {"indent": "\t"})
]


class JsonText:
    """Stands in a payload for a text that a path went into, until `to_json` makes it text again."""

    def __init__(self, text: str) -> None:
        self._text = text
        self.data = loads(text)

    def __str__(self) -> str:
        """The text as it was, if nothing in it changed. Otherwise its layout is kept, where that is a usual one."""
        before = loads(self._text)
        if to_json(self.data) == to_json(before):
            return self._text
        layout = next((one for one in _LAYOUTS if json.dumps(before, **one) == self._text.strip()), _LAYOUTS[0])
        return json.dumps(self.data, default=str, **layout)


def to_json(data: Any) -> str:
    """JSON for data that paths have been followed in."""
    return json.dumps(data, default=str)


def data_in(slot: Slot) -> Any:
    """The value in a slot or, for JSON text, the data in it. A change to that data changes the text."""
    holder, key = slot
    if isinstance(holder[key], str) and holder[key].lstrip().startswith(("{", "[")):
        with suppress(RecordError):
            holder[key] = JsonText(holder[key])
    return holder[key].data if isinstance(holder[key], JsonText) else holder[key]


def follow(envelope: Any, path: str, *, may_be_new: bool) -> list[Slot]:
    """The slots that a path names. Raises LookupError, with the reason, where it names none."""
    steps = list(_STEP.finditer(path))
    if not steps or "".join(step[0] for step in steps) != path:
        raise LookupError("it isn't a path. Write one like executionOutputs.agents.0.tools[name=Get incident].output")
    if "payload" not in envelope:
        raise LookupError("the execution has no payload.")
    if steps[0]["plain"] == "payload":
        del steps[0]
    slots: list[Slot] = [(envelope, "payload")]
    selected = False
    for step in steps:
        text = step["quoted"] or step["bracketed"] or step["plain"] or ""
        values = list(map(data_in, slots))
        is_selection = "=" in (step["bracketed"] or "")
        if selected and text.isdecimal():
            found = slots[int(text) : int(text) + 1]
        elif is_selection:
            found = [slot for value in values for slot in _select(value, *map(str.strip, text.split("=", 1)))]
        else:
            found = [slot for value in values for slot in _step(value, text, may_be_new and step is steps[-1])]
        if not found:
            raise LookupError(_why_not(path[: step.start()] or "the payload", values, text, is_selection))
        slots, selected = found, is_selection
    return slots


def _step(value: Any, text: str, may_be_new: bool) -> Iterator[Slot]:
    if isinstance(value, list):
        if text == "*":
            yield from ((value, index) for index in range(len(value)))
        elif re.fullmatch(r"-?\d+", text) and -len(value) <= int(text) < len(value) + may_be_new:
            yield value, int(text) + (len(value) if int(text) < 0 else 0)
    elif isinstance(value, dict) and (text in value or may_be_new):
        yield value, text


def _select(value: Any, key: str, wanted: str) -> Iterator[Slot]:
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if isinstance(item, dict) and key in item and _as_text(item[key]) in (wanted, wanted.strip("'\"")):
            yield value, index


def _as_text(value: Any) -> str:
    return str(value) if isinstance(value, str | JsonText) else to_json(value)


def _why_not(where: str, values: list[Any], text: str, is_selection: bool) -> str:
    value = values[0]
    if is_selection and isinstance(value, list):
        key, wanted = map(str.strip, text.split("=", 1))
        items = [item for one in values if isinstance(one, list) for item in one if isinstance(item, dict)]
        there = list(dict.fromkeys(_as_text(item[key]) for item in items if key in item))
        hint = did_you_mean(wanted, there) or f" It has: {', '.join(there[:20]) or 'none'}."
        return f"{where} has no item whose {key} is '{wanted}'.{hint}"
    if isinstance(value, list):
        return f"{where} is a list of {len(value)}, counted from 0, so it has no '{text}'."
    if isinstance(value, dict) and text.isdecimal():
        return f"{where} has no '{text}'. Positions count from 0."
    if isinstance(value, dict):
        hint = did_you_mean(text, value) or f" It has: {', '.join(list(value)[:20]) or 'none'}. A new key takes `add`."
        return f"{where} has no key '{text}'.{hint}"
    return f"{where} is {'text' if isinstance(value, str) else json.dumps(value)}, so it has no '{text}'."
