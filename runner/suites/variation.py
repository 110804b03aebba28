"""`set`, `add` and `remove`: a case's changes to an execution's payload.

A path is dotted. A step is a key, a position from 0 (`0` or `[0]`), `*` for every item, `[key=value]` for the items
that have that value, or `["a.b"]` for a key with a dot. A position right after a selection counts among the selected.
"""

import copy
import json
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from metricrig.parser.common.errors import did_you_mean
from metricrig.parser.execution import Execution

from ..settings.cases import Case
from ..settings.model import listed

_STEP = re.compile(r"""\.?(?:\[(["'])(?P<quoted>.*?)\1\]|\[(?P<bracketed>[^\]]+)\]|(?P<plain>[^.\[\]]+))""")

_Slot = tuple[Any, Any]
"""A list or an object, and a position or key in it."""


@dataclass
class BadPaths(Exception):
    """A case's paths that can't be followed."""

    reasons: dict[tuple[str, str | int], str]
    """By where each stands in the case, such as `("remove", 0)`."""


def vary(execution: Execution, case: Case) -> Execution:
    """The execution with the case's changes: `set`, then `add`, then `remove`. Raises BadPaths."""
    if not (case.set or case.add or case.remove):
        return execution
    envelope = json.loads(execution.envelope)
    changes: list[tuple[tuple[str, str | int], str, Any]] = [
        *((("set", path), path, value) for path, value in case.set.items()),
        *((("add", path), path, value) for path, value in case.add.items()),
        *((("remove", place), path, None) for place, path in enumerate(listed(case.remove))),
    ]
    problems, removals = {}, {}
    for location, path, value in changes:
        verb = location[0]
        try:
            for holder, key in _follow(envelope, path, may_be_new=verb == "add"):
                if verb == "set":
                    holder[key] = copy.deepcopy(value)
                elif verb == "add":
                    _add(holder, key, copy.deepcopy(value))
                else:
                    removals[id(holder), key] = holder
        except LookupError as error:
            problems[location] = f"`{verb}` can't follow {path}: {error.args[0]}"
    if problems:
        raise BadPaths(problems)
    # From the end of each list, so that every path means what it did before any removal.
    for (_, key), holder in sorted(removals.items(), key=lambda item: -item[0][1] if isinstance(item[1], list) else 0):
        del holder[key]
    return replace(execution, envelope=json.dumps(envelope))


def _add(holder: Any, key: Any, value: Any) -> None:
    if isinstance(holder, list):
        holder.insert(key, value)
    elif key not in holder:
        holder[key] = value
    elif isinstance(holder[key], list):
        holder[key] += value if isinstance(value, list) else [value]
    else:
        raise LookupError(f"'{key}' is already there, and isn't a list. Use `set` to change it.")


def _follow(envelope: Any, path: str, *, may_be_new: bool) -> list[_Slot]:
    steps = list(_STEP.finditer(path))
    if not steps or "".join(step[0] for step in steps) != path:
        raise LookupError("it isn't a path. Write one like executionOutputs.agents.0.tools[name=Get incident].output")
    if "payload" not in envelope:
        raise LookupError("the execution has no payload.")
    if steps[0]["plain"] == "payload":
        del steps[0]
    slots: list[_Slot] = [(envelope, "payload")]
    selected = False
    for step in steps:
        text = step["quoted"] or step["bracketed"] or step["plain"] or ""
        values = [holder[key] for holder, key in slots]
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


def _step(value: Any, text: str, may_be_new: bool) -> Iterator[_Slot]:
    if isinstance(value, list):
        if text == "*":
            yield from ((value, index) for index in range(len(value)))
        elif re.fullmatch(r"-?\d+", text) and -len(value) <= int(text) < len(value) + may_be_new:
            yield value, int(text) + (len(value) if int(text) < 0 else 0)
    elif isinstance(value, dict) and (text in value or may_be_new):
        yield value, text


def _select(value: Any, key: str, wanted: str) -> Iterator[_Slot]:
    for index, item in enumerate(value if isinstance(value, list) else ()):
        if isinstance(item, dict) and key in item and _as_text(item[key]) in (wanted, wanted.strip("'\"")):
            yield value, index


def _as_text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value)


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
