"""An execution as the data that common/execution.js draws.

Users' values travel as JSON text, never as JSON values, because a browser would round a large integer as it read one.
"""

import json
from collections.abc import Sequence
from typing import Any, Literal, NotRequired, TypedDict

import orjson

from metricrig.parser.common import json_text as jsontext
from metricrig.parser.common.phrases import clipped
from metricrig.parser.execution import Execution
from metricrig.parser.parts import member_at, text_at
from metricrig.parser.steps import Step

from ..executions.fields import Fields
from ..executions.steps import is_order_known
from ..results.numbers import seconds_text

MAX_STEPS = 1000
MAX_TEXT = 20_000
"""Characters of any one text or value."""
SHORT_TEXT = 500
EXECUTION_TEXT = 400_000
"""Characters of one execution, after which each further text is cut to SHORT_TEXT."""

_FACTS = {
    "Workflow": ("executionInputs", "agenticWorkflow"),
    "State": ("executionPlanDetails", "state"),
    "Run type": ("executionPlanDetails", "runType"),
}

Path = Sequence[str | int | None]
"""Keys from the payload down. None goes into text that holds JSON."""


class Value(TypedDict):
    """JSON text, of which `more` characters were cut."""

    json: str
    more: int


class StepBase(TypedDict):
    """What every step has. Its `path` is None where a script can't see it."""

    agent: str
    path: Path | None
    started: NotRequired[str | None]
    duration: NotRequired[str]


class MessageStep(StepBase):
    """A message or a thought, of which `more` characters were cut."""

    kind: Literal["user", "agent", "thought"]
    text: str
    more: int
    lostCall: str


class CallStep(StepBase):
    """A call to a tool."""

    kind: Literal["call"]
    name: str
    inputs: Value
    output: Value
    failed: bool


StepView = MessageStep | CallStep


class ExecutionView(TypedDict):
    """An execution. `other` has the name, the path and the value of each part that the steps don't show."""

    facts: list[tuple[str, str]]
    gaps: list[str]
    steps: list[StepView]
    moreSteps: int
    isOrderKnown: bool
    other: list[tuple[str, Path | None, Value]]


def view_data(execution: Execution, *, whole: bool = False) -> ExecutionView:
    """What `executionView` takes, as JSON data. Unless it is wanted `whole`, a long execution is cut, and says so."""
    return fields_view(Fields(execution), whole=whole)


def fields_view(fields: Fields, *, whole: bool = False) -> ExecutionView:
    """The same as `view_data`, for a caller that reads the execution's other fields too."""
    execution, cutter = fields.execution, Cutter(whole=whole)
    steps = [step for step in fields.steps if not step.echo]
    shown = steps if whole else steps[:MAX_STEPS]
    facts = {name: text_at(fields.payload, *path) for name, path in _FACTS.items()} | {"Source": execution.source}
    return {
        "facts": [(name, clipped(text, SHORT_TEXT)) for name, text in facts.items() if text],
        "gaps": list(execution.gaps),
        "steps": [_step(step, cutter) for step in shown],
        "moreSteps": len(steps) - len(shown),
        "isOrderKnown": is_order_known(execution, fields.steps),
        "other": [(name, path, cutter.value(value)) for name, path, value in _other_parts(fields)],
    }


def json_bytes(value: Any) -> bytes:
    """Data or dataclasses as compact JSON. A report writes so much that the quicker library has the first try."""
    try:
        return orjson.dumps(value)
    except orjson.JSONEncodeError:  # It refuses half an emoji, an integer over 64 bits, and deep nesting.
        text = json.dumps(value, ensure_ascii=False, separators=(",", ":"), allow_nan=False, default=vars)
        return jsontext.escape_surrogates(text).encode()


class Cutter:
    """Cuts the texts of one execution, and cuts them harder once it has had its share of a page."""

    def __init__(self, *, whole: bool = False) -> None:
        self._whole = whole
        self._room = EXECUTION_TEXT

    def text(self, text: str) -> tuple[str, int]:
        """As much of the text as there is room for, and the number of characters that were cut."""
        kept = text if self._whole else text[: MAX_TEXT if self._room > 0 else SHORT_TEXT]
        self._room -= len(kept)
        return kept, len(text) - len(kept)

    def value(self, value: Any) -> Value:
        """Any JSON data as value.js takes it."""
        text, more = self.text(json_bytes(value).decode())
        return {"json": text, "more": more}


def _step(step: Step, cutter: Cutter) -> StepView:
    view: StepView
    agent = clipped(step.agent, SHORT_TEXT)
    if step.kind == "call":
        view = {
            "kind": "call",
            "agent": agent,
            "path": step.path,
            "name": clipped(step.name, SHORT_TEXT),
            "inputs": cutter.value(step.inputs),
            "output": cutter.value(step.output),
            "failed": step.failed,
        }
    else:
        text, more = cutter.text(step.text)
        lost = step.lost_call and clipped(step.lost_call, SHORT_TEXT)
        view = {
            "kind": step.kind,
            "agent": agent,
            "path": step.path,
            "text": text,
            "more": more,
            "lostCall": lost or "",
        }
    if step.started or step.seconds:
        view["started"], view["duration"] = step.started, seconds_text(step.seconds) if step.seconds else ""
    return view


def _other_parts(fields: Fields) -> list[tuple[str, list[str] | None, Any]]:
    """Names, paths and values of what the steps don't show. A part in an unknown shape is shown whole."""
    execution, payload = fields.execution, fields.payload
    messages, outputs = member_at(payload, "executionMessages"), member_at(payload, "executionOutputs")
    agents = member_at(outputs, "agents")
    is_wanted = {
        "executionMessages": not _all_have(messages, "message"),
        "executionOutputs": not (
            _all_have(agents, "tools") and all(_all_have(agent["tools"], "name") for agent in agents)
        ),
        "executionPlanDetails": True,
    }
    parts: list[tuple[str, list[str] | None, Any]] = [
        (key, [key], payload[key]) for key in is_wanted if is_wanted[key] and member_at(payload, key) is not None
    ]
    if messages is None and outputs is None:
        parts = [("Output of the parser", None, jsontext.embedded(execution.envelope))]
    return [("Its own inputs", None, dict(execution.inputs)), *parts] if execution.inputs else parts


def _all_have(items: Any, key: str) -> bool:
    return isinstance(items, list) and all(isinstance(item, dict) and key in item for item in items)
