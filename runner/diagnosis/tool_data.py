"""Reads of tools' inputs and outputs. These are free-form, so a miss alone is never a fault."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from ..results.warning import ScriptWarning
from ..sandbox.observation import Observation
from ..script.likeness import folded, nearly_equal, words_of
from .evidence import PAYLOAD, Evidence, KeyPath, joined, warning

_SIDE = 7
"""Where `inputs` or `output` stands in envelope.payload.executionOutputs.agents[i].tools[j].output."""
_BAD_NEWS = re.compile(r"err|errors?|fail(ed|ures?)?|exceptions?|faults?|warnings?|denied|rejected|blocked|timeout")
"""A word of a key that it is good for an output to lack."""
_OFTEN_ABSENT = ("length", "crudInputs")


def text_outputs(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`text-output`: a key that is read from an output that is a string."""
    parsed = {one.path for one in evidence.of("parse")}
    on_objects = {_site(look) for look in evidence.of("read", "miss") if _side(look.path) == "output"}
    warned = set()
    for read in evidence.of("text"):
        index = evidence.index(read)
        if _side(read.path) != "output" or read.path in parsed or _site(read) in warned:
            continue
        # Where the text doesn't hold the key, a line that also meets objects is probing outputs of every kind.
        is_probe = len(read.path) > _SIDE + 1 or _site(read) in on_objects or index.tests_type(read.key, read.line)
        is_probe = is_probe or bool(index.other_tries(read.key, read.line))
        if index.falls_back(read.key, read.line) or (is_probe and not read.value):
            continue
        warned.add(_site(read))
        what = ".".join(map(str, read.path[_SIDE:]))
        fix = "It is JSON that has that key: JSON.parse it" if read.value else "Search the text instead"
        message = (
            f"The {what} of '{_call_name(evidence, read.path)}' is a string, so .{read.key} is undefined. "
            f"{fix}, where typeof gives 'string'."
        )
        yield warning("text-output", read, message)


def object_outputs(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`object-output`: one that the script only ever turned into text, where that may be why it gave no score or 0."""
    if evidence.result.score or evidence.result.outcome == "unscored":
        return
    opened = {one.path for one in evidence.of("read", "miss", "serialise")}
    coerced = [one for one in evidence.of("coerce") if one.path[_SIDE:] == ("output",) and one.path not in opened]
    for one in {(one.file, one.line): one for one in reversed(coerced)}.values():
        message = (
            f"The output of '{_call_name(evidence, one.path)}' is an object, so as text it is '[object Object]'. "
            "Read its keys, or JSON.stringify it, where typeof doesn't give 'string'."
        )
        yield warning("object-output", one, message)


def near_output_keys(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`near-miss`, for a slip in the key of an output. A 0 gets `never-found` instead."""
    misses = [miss for miss in evidence.of("miss") if _side(miss.path) == "output" and evidence.result.score != 0]
    real = _keys_within([call.get("output") for call in evidence.tools("executionOutputs")]) if misses else set()
    for miss in misses:
        # `errors` beside `error` is another key, as is `sysId` beside `sys_id`, or any that the script also names.
        stem = folded(miss.key).rstrip("s")
        near = [key for key in miss.value if nearly_equal(miss.key, key) and folded(key).rstrip("s") != stem]
        if near and miss.key not in real and evidence.is_spelt(miss.key, miss) and not evidence.is_spelt(near[0], miss):
            yield warning("near-miss", miss, f"No call's output has '{miss.key}', but one has '{near[0]}'.")


def near_input_keys(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`near-miss`, for the keys of tools' inputs."""
    misses = [miss for miss in evidence.of("miss") if _side(miss.path, any_part=True) == "inputs"]
    if not misses:
        return
    tools = [*evidence.tools("executionInputs"), *evidence.tools("executionOutputs")]
    real = {key for tool in tools for key in _keys_within(tool.get("inputs"))}
    for miss in misses:
        meant = next((key for key in miss.value if nearly_equal(miss.key, key)), None)
        is_typed = miss.key not in real and evidence.is_spelt(miss.key, miss)
        if meant and is_typed and not evidence.index(miss).falls_back(miss.key, miss.line, [meant]):
            tries_both = any(read[1:3] == (miss.path, meant) and read.line == miss.line for read in evidence.of("read"))
            if not tries_both:
                message = f"No tool has the input '{miss.key}', but one has '{meant}'. Keys must match exactly."
                yield warning("near-miss", miss, message)


def never_found(evidence: Evidence) -> Iterator[ScriptWarning]:
    """`never-found`: the score is 0, and no call had a key that the script looked for. Once for each line."""
    if evidence.result.score != 0:
        return
    reads = [read for read in evidence.of("read") if _side(read.path)]
    found = {(_side(read.path), read.key) for read in reads}
    found_beside = {(read.file, read.line, read.path) for read in reads}
    calls = list(evidence.tools("executionOutputs"))
    has = {side: [key for call in calls for key in _keys_of(call.get(side))] for side in ("inputs", "output")}
    sent = {side: {*keys, *evidence.own_keys} for side, keys in has.items()}
    by_line: dict[tuple[str, int], list[Observation]] = defaultdict(list)
    for miss in evidence.of("miss"):
        if (side := _side(miss.path)) and (side, miss.key) not in found and miss.key not in sent[side]:
            by_line[miss.file, miss.line].append(miss)
    for misses in by_line.values():
        misses = [miss for miss in misses if _was_needed(evidence, miss, found_beside)]
        if misses:
            yield warning("never-found", misses[0], _never_found_message(misses, has, calls))


def _was_needed(evidence: Evidence, miss: Observation, found_beside: set[tuple[str, int, KeyPath]]) -> bool:
    """Whether the lack of a key can be why the score is 0."""
    is_good_news = _side(miss.path) == "output" and any(map(_BAD_NEWS.fullmatch, words_of(miss.key)))
    if is_good_news or miss.key in _OFTEN_ABSENT or not evidence.is_spelt(miss.key, miss):
        return False
    real = evidence.keys_read[miss.path] if (miss.file, miss.line, miss.path) in found_beside else ()
    tried_others = {key for path, keys in evidence.keys_read.items() if _side(path) for key in keys}
    return not evidence.index(miss).falls_back(miss.key, miss.line, {*real, *tried_others})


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
        sentences.append(f"The keys of the calls' {side}: {joined(nearest_first, 40) or 'none'}.")
    return " ".join(sentences)


def _side(path: KeyPath, *, any_part: bool = False) -> str | None:
    """`inputs` or `output`, where the path lies within that of a call or, if asked, of a declared tool."""
    is_tool = len(path) > _SIDE and path[:2] == PAYLOAD and (path[3], path[5]) == ("agents", "tools")
    if is_tool and (any_part or path[2] == "executionOutputs") and path[_SIDE] in ("inputs", "output"):
        return str(path[_SIDE])
    return None


def _site(look: Observation) -> tuple[str, int, str]:
    return look.file, look.line, look.key


def _call_name(evidence: Evidence, path: KeyPath) -> str:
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
