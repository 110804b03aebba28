"""One execution as the page's script reads it: a short row for the table, and the detail that the row opens to.

data.js has the same shapes as JSDoc types. Users' data travels as JSON text, never as JSON values, because a
browser would round a large integer as it read one.
"""

import json
from collections.abc import Sequence
from pathlib import PurePath
from typing import Any

import orjson

from metricrig.parser.common import json_text as jsontext
from metricrig.parser.execution import Execution

from ...batch.run import ScoredExecution
from ...results.result import Failure, Indicator, LogLine, Result

Data = dict[str, Any]

ROW_TEXT = 500
"""Characters of a justification or a message in a row."""
ROW_REQUEST = 160
ROW_ITEMS = 20
DETAIL_TEXT = 20_000
"""Characters of any one text in the detail, and of one metric's log."""
DETAIL_ITEMS = 500
"""Messages, tool calls, indicators or log lines."""
EXECUTION_TEXT = 400_000
"""Characters of one execution, after which its texts are cut as short as a row's."""


def table_row(scored: ScoredExecution) -> Data:
    """What the table shows and searches of one execution."""
    execution = scored.execution
    return {
        "id": execution.id,
        "request": _label(_request(execution.envelope)) if isinstance(execution, Execution) else "",
        "cells": [_cell(result) for result in scored.results],
    }


def _cell(result: Result) -> Data:
    state = result.outcome if result.passed is None else "passing" if result.passed else "not-passing"
    return {"state": state, "score": result.score, **_findings(result, ROW_TEXT, ROW_ITEMS)}


def bare(cell: Data) -> Data:
    """A row's cell without its texts."""
    return {"state": cell["state"], "score": cell["score"], "bare": True}


def results_detail(results: Sequence[Result]) -> list[Data]:
    """What each metric returned and logged."""
    details = []
    for result in results:
        detail = _findings(result, DETAIL_TEXT, DETAIL_ITEMS) | _log(result.logs)
        for shown, indicator in zip(detail.get("indicators", ()), result.indicators, strict=False):
            if indicator.additional_info:
                shown["info"] = _Cutter().value(indicator.additional_info)
        if result.generated_response is not None:
            detail["generated"] = _Cutter().value(result.generated_response)
        details.append(detail)
    return details


def execution_detail(envelope_text: str, inputs: Data, source: str, gaps: Sequence[str]) -> Data:
    """The conversation and the tool calls. A part that isn't in the platform's shape is shown whole, under `other`."""
    envelope, cutter = json.loads(envelope_text), _Cutter()
    payload = _at(envelope, "payload")
    messages, outputs = _at(payload, "executionMessages"), _at(payload, "executionOutputs")
    agents = _at(outputs, "agents")
    detail: Data = {"facts": _facts(envelope, source, gaps)}
    other: Data = {"Inputs of the record": inputs} if inputs else {}
    if _all_have(messages, "message"):
        detail["messages"] = [
            {"role": _label(turn.get("role")), "text": cutter.value(turn["message"])}
            for turn in messages[:DETAIL_ITEMS]
        ]
        detail["messageCount"] = len(messages)
    elif messages is not None:
        other["executionMessages"] = messages
    if _all_have(agents, "tools") and all(_all_have(agent["tools"], "name") for agent in agents):
        calls = [(agent, call) for agent in agents for call in agent["tools"]]
        detail["calls"] = [_call(agent, call, cutter) for agent, call in calls[:DETAIL_ITEMS]]
        detail["callCount"] = len(calls)
    elif outputs is not None:
        other["executionOutputs"] = outputs
    if messages is None and outputs is None:
        other["Output of the parser"] = envelope
    elif plan := _at(payload, "executionPlanDetails"):
        other["executionPlanDetails"] = plan
    return detail | {"other": [[name, cutter.value(value)] for name, value in other.items()]}


class _Cutter:
    """Turns values into text, and cuts it harder once an execution has had its share."""

    def __init__(self) -> None:
        self._room = EXECUTION_TEXT

    def value(self, value: Any) -> Data:
        text = value if isinstance(value, str) else jsontext.dumps(value)
        kept = text[: DETAIL_TEXT if self._room > 0 else ROW_TEXT]
        self._room -= len(kept)
        return {"text": kept, "isData": not isinstance(value, str), "more": len(text) - len(kept)}


def _request(envelope_text: str) -> Any:
    """The user's request. It is read for every execution, so the quicker library has the first try."""
    try:
        envelope = orjson.loads(envelope_text)
    except orjson.JSONDecodeError:  # It refuses half an emoji.
        envelope = json.loads(envelope_text)
    return _at(envelope, "payload", "executionInputs", "utterance")


def _findings(result: Result, length: int, items: int) -> Data:
    found = {
        "indicators": [_indicator(one, length) for one in result.indicators[:items]],
        "error": result.error and _error(result.error, length),
        "warnings": [one.to_dict() | {"message": _cut(one.message, length)} for one in result.warnings[:items]],
        "more": max(0, len(result.indicators) - items) + max(0, len(result.warnings) - items),
    }
    return {key: value for key, value in found.items() if value}


def _indicator(indicator: Indicator, length: int) -> Data:
    """An indicator that the script gave up on has no score, whatever number stood beside its status."""
    score = indicator.score if indicator.status == "completed" else None
    return {"score": score, "text": _cut(indicator.value, length)}


def _error(error: Failure, length: int) -> Data:
    return {
        "kind": error.kind,
        "message": _cut(error.message, length),
        "file": error.file,
        "line": error.line,
        "column": error.column,
        "excerpt": excerpt(error),
    }


def excerpt(error: Failure) -> tuple[str, str, str] | None:
    """The user's line before, at and after the error's column. A long line loses its far ends."""
    if not error.source_line:
        return None
    at = (error.column or 1) - 1
    end = at + bool(error.column)
    before = error.source_line[:at].lstrip()
    return "…" * (len(before) > 80) + before[-80:], error.source_line[at:end], _cut(error.source_line[end:], 120)


def _log(logs: Sequence[LogLine]) -> Data:
    """The end of a log, which is nearest to the result."""
    lines, room = [], DETAIL_TEXT
    for line in reversed(logs[-DETAIL_ITEMS:]):
        if room <= 0:
            break
        lines.append([line.level, _cut(line.message, max(room, ROW_TEXT))])
        room -= len(line.message)
    return {"log": lines[::-1], "logCount": len(logs)} if logs else {}


def _facts(envelope: Any, source: str, gaps: Sequence[str]) -> list[list[str]]:
    facts = {
        "Request": _at(envelope, "payload", "executionInputs", "utterance"),
        "Workflow": _at(envelope, "payload", "executionInputs", "agenticWorkflow"),
        "State": _at(envelope, "payload", "executionPlanDetails", "state"),
        "Source": PurePath(source).name,
        "Gaps": ", ".join(gaps),
    }
    return [[name, _label(value, DETAIL_TEXT)] for name, value in facts.items() if value]


def _call(agent: Data, call: Data, cutter: _Cutter) -> Data:
    parts = [[_label(key), cutter.value(value)] for key, value in call.items() if key != "name"]
    hint = _label(call.get("inputs"))
    return {"agent": _label(agent.get("name")), "name": _label(call["name"]), "hint": hint, "parts": parts}


def _label(value: Any, length: int = ROW_REQUEST) -> str:
    return "" if value is None else _cut(value if isinstance(value, str) else jsontext.dumps(value), length)


def _cut(text: str, length: int) -> str:
    return text if len(text) <= length else f"{text[:length]}… [{len(text) - length:,} more characters]"


def _at(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def _all_have(items: Any, key: str) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) and key in item for item in items)
