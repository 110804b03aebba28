"""Reads of tools' inputs and outputs. These are free-form, so a miss alone is never a fault."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..analysis.likeness import nearly_equal
from ..results.result import Notice
from ..sandbox.jobs import Observation
from .evidence import PAYLOAD, Evidence, Path, quoted, warning

_SIDE = 7
"""Where `inputs` or `output` stands in envelope.payload.executionOutputs.agents[i].tools[j].output."""
_GOOD_TO_LACK = re.compile(r"err(or|$)|fail|exception|^length$|^crudInputs$", re.IGNORECASE)
"""Keys whose absence is good news, or is normal: only a record operation has `crudInputs`."""


def text_outputs(evidence: Evidence) -> Iterator[Notice]:
    """`text-output`."""
    parsed = {one.path for one in evidence.of("parse")}
    on_objects = {_site(look) for look in evidence.of("read", "miss") if _side(look.path) == "output"}
    warned = set()
    for read in evidence.of("text"):
        source = evidence.source(read)
        if _side(read.path) != "output" or read.path in parsed or _site(read) in warned:
            continue
        # Where the text doesn't hold the key, a line that also meets objects is probing outputs of every kind.
        is_probe = len(read.path) > _SIDE + 1 or _site(read) in on_objects or source.tests_type(read.key, read.line)
        if source.falls_back(read.key, read.line) or (is_probe and not read.value):
            continue
        warned.add(_site(read))
        what = ".".join(map(str, read.path[_SIDE:]))
        fix = "It is JSON that has that key: JSON.parse it" if read.value else "Search the text instead"
        message = (
            f"The {what} of '{_call_name(evidence, read.path)}' is a string, so .{read.key} is undefined. "
            f"{fix}, where typeof gives 'string'."
        )
        yield warning("text-output", read, message)


def near_input_keys(evidence: Evidence) -> Iterator[Notice]:
    """`near-miss`, for the keys of tools' inputs."""
    misses = [miss for miss in evidence.of("miss") if _side(miss.path, any_part=True) == "inputs"]
    if not misses:
        return
    tools = [*evidence.tools("executionInputs"), *evidence.tools("executionOutputs")]
    real = {key for tool in tools for key in _keys_within(tool.get("inputs"))}
    for miss in misses:
        meant = next((key for key in miss.value if nearly_equal(miss.key, key)), None)
        is_typed = miss.key not in real and evidence.is_spelt(miss.key, miss)
        if meant and is_typed and not evidence.source(miss).falls_back(miss.key, miss.line, [meant]):
            tries_both = any(read[1:3] == (miss.path, meant) and read.line == miss.line for read in evidence.of("read"))
            if not tries_both:
                message = f"No tool has the input '{miss.key}', but one has '{meant}'. Keys must match exactly."
                yield warning("near-miss", miss, message)


def never_found(evidence: Evidence) -> Iterator[Notice]:
    """`never-found`: once for each line."""
    if evidence.result.score != 0:
        return
    reads = [read for read in evidence.of("read") if _side(read.path)]
    found = {read.key for read in reads} | evidence.own_keys
    found_beside = {(read.file, read.line, read.path) for read in reads}
    calls = list(evidence.tools("executionOutputs"))
    has = {side: [key for call in calls for key in _keys_of(call.get(side))] for side in ("inputs", "output")}
    by_line: dict[tuple[str, int], list[Observation]] = defaultdict(list)
    for miss in evidence.of("miss"):
        if (side := _side(miss.path)) and miss.key not in found and miss.key not in has[side]:
            by_line[miss.file, miss.line].append(miss)
    for misses in by_line.values():
        misses = [miss for miss in misses if _was_needed(evidence, miss, found_beside)]
        if misses:
            yield warning("never-found", misses[0], _never_found_message(misses, has, calls))


def _was_needed(evidence: Evidence, miss: Observation, found_beside: set[tuple[str, int, Path]]) -> bool:
    """Whether the lack of a key can be why the score is 0."""
    if _GOOD_TO_LACK.search(miss.key) or not evidence.is_spelt(miss.key, miss):
        return False
    real = evidence.keys_read[miss.path] if (miss.file, miss.line, miss.path) in found_beside else ()
    tried_others = {key for path, keys in evidence.keys_read.items() if _side(path) for key in keys}
    return not evidence.source(miss).falls_back(miss.key, miss.line, {*real, *tried_others})


def _never_found_message(misses: list[Observation], has: dict[str, list[str]], calls: list[dict[str, Any]]) -> str:
    sides = list(dict.fromkeys(str(_side(miss.path)) for miss in misses))
    keys = list(dict.fromkeys(miss.key for miss in misses))
    sentences = [f"The score is 0, and no call had {' or '.join(map(repr, keys[:8]))} in its {' or '.join(sides)}."]
    for key in keys[:8]:
        holder = next((call for call in calls if key in _keys_within([call.get("inputs"), call.get("output")])), None)
        if holder:
            sentences.append(f"'{key}' is at another place in the call of '{holder.get('name')}'.")
    for side in sides:
        nearest_first = sorted(has[side], key=lambda key: not any(nearly_equal(key, sought) for sought in keys))
        sentences.append(f"The keys of the calls' {side}: {quoted(nearest_first, 40) or 'none'}.")
    return " ".join(sentences)


def _side(path: Path, *, any_part: bool = False) -> str | None:
    """`inputs` or `output`, where the path lies within that of a call or, if asked, of a declared tool."""
    is_tool = len(path) > _SIDE and path[:2] == PAYLOAD and (path[3], path[5]) == ("agents", "tools")
    if is_tool and (any_part or path[2] == "executionOutputs") and path[_SIDE] in ("inputs", "output"):
        return str(path[_SIDE])
    return None


def _site(look: Observation) -> tuple[str, int, str]:
    return look.file, look.line, look.key


def _call_name(evidence: Evidence, path: Path) -> str:
    call = evidence.payload
    for step in path[2:_SIDE]:
        call = call[step]
    return str(call.get("name"))


def _unpacked(value: Any) -> Any:
    """The data in a value that may be JSON text."""
    try:
        return json.loads(value) if isinstance(value, str) and value.lstrip()[:1] in ("{", "[") else value
    except (ValueError, RecursionError):
        return value


def _keys_of(value: Any) -> list[str]:
    value = _unpacked(value)
    return list(value) if isinstance(value, dict) else []


def _keys_within(value: Any) -> set[str]:
    keys, pending = set[str](), [value]
    while pending:
        value = _unpacked(pending.pop())
        if isinstance(value, dict):
            keys.update(value)
            pending += value.values()
        elif isinstance(value, list):
            pending += value
    return keys
