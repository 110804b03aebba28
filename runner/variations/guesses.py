"""Guesses: what docs/fidelity.md only infers about the platform, each made the other way."""

import re
from collections.abc import Callable
from typing import Any, NamedTuple

from metricrig.parser.common import json_text
from metricrig.parser.execution import Execution
from metricrig.parser.parts import list_at, text_at

from ..executions.steps import FALLBACK
from ..settings.envelope import EnvelopeForm
from .draft import Draft, is_talk


class Guess(NamedTuple):
    """One thing that the platform may do otherwise: in the payload, in the envelope's form or in the script's mode."""

    description: str
    advice: str
    """What to write so that the guess doesn't matter."""
    spellings: tuple[str, ...] = ()
    """Patterns for the code that may depend on the guess, the likeliest first."""
    make: Callable[[Draft], None] | None = None
    """Changes the payload, if the guess is about that."""
    form: EnvelopeForm | None = None
    is_compatibility_mode: bool = False


def guessed(execution: Execution, name: str) -> Execution | None:
    """The same run, in the payload that the platform gives if a guess is wrong. None if that is the same payload."""
    draft = Draft(execution)
    if make := GUESSES[name].make:
        make(draft)
    return draft.finished()


def _order_as_text(draft: Draft) -> None:
    for message in draft.messages:
        if whole := re.fullmatch(r"(-?\d+)(\.0+)?", json_text.dumps(message.get("order"))):
            message["order"] = whole[1]


def _output_as_text(draft: Draft) -> None:
    for call in (call for call in draft.calls if isinstance(call.get("output"), dict | list)):
        call["output"] = json_text.dumps(call["output"])


def _subtask_as_text(draft: Draft) -> None:
    for turn in (turn for turn in draft.turns if isinstance(turn.get("subTask"), dict)):
        turn["subTask"] = text_at(turn["subTask"], "task") or (text_at(turn, "subTask") if turn["subTask"] else "")


def _reorder_keys(draft: Draft) -> None:
    draft.payload = _reversed_keys(draft.payload)


def _reversed_keys(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _reversed_keys(value[key]) for key in reversed(value)}
    return list(map(_reversed_keys, value)) if isinstance(value, list) else value


def _split_agents(draft: Draft) -> None:
    list_at(draft.payload, "executionOutputs", "agents")[:] = [
        part for turn in draft.turns for part in [turn | {"tools": [call]} for call in list_at(turn, "tools")] or [turn]
    ]
    draft.gaps = tuple(dict.fromkeys(re.sub(r"^(executionOutputs\.agents)\.\d+", r"\1.*", gap) for gap in draft.gaps))


def _swap_fallback_calls(draft: Draft) -> None:
    if draft.talk:
        for calls in (list_at(turn, "tools") for turn in draft.turns):
            calls[:] = [call for call in calls if not (isinstance(call, dict) and is_talk(call))]
    elif draft.turns and draft.answer:
        inputs = {"mode": "show_output_to_user", "prompt": text_at(draft.answer, "message")}
        list_at(draft.turns[-1], "tools").append({"name": FALLBACK, "inputs": inputs, "output": {}})


def _form(form: EnvelopeForm, description: str) -> Guess:
    advice = (
        "After reading the parser's output, add:\n"
        "  if (typeof out == 'string') out = JSON.parse(out);\n  if (out && out.output) out = out.output;"
    )
    return Guess(f"The parser's output is {description}", advice, (r"AgenticExecutionParserTool",), form=form)


GUESSES: dict[str, Guess] = {
    "order-as-text": Guess(
        "A message's order is text", "Compare Number(message.order).", (r"\.order\b",), _order_as_text
    ),
    "output-as-text": Guess(
        "A tool's output is JSON text",
        "Parse the output before you read it:\n"
        "  if (typeof output == 'string') try { output = JSON.parse(output); } catch (e) {}",
        (r"(?<!Tool)(?<!out)\.output\b",),
        _output_as_text,
    ),
    "subtask-as-text": Guess(
        "An agent's subTask is text",
        "Take either form:\n  var task = typeof agent.subTask == 'string' ? agent.subTask : agent.subTask.task;",
        (r"\bsubTask\b",),
        _subtask_as_text,
    ),
    "keys-reordered": Guess(
        "Objects' keys are in another order",
        "Read keys by name, or sort Object.keys(value). Don't compare or cut JSON text.",
        (r"JSON\.stringify\([^{]|Object\.(keys|values|entries)", r"\bfor\s*\([^;]*\bin\b", r"JSON\.stringify"),
        _reorder_keys,
    ),
    "agent-split": Guess(
        "An agent has an entry for each call",
        "Gather the calls of all of executionOutputs.agents, and tell agents apart by name, not by position.",
        (r"\bagents\s*\[[^a-z]|\bagents\.length\s*[-=!<>]", r"\.tools\b"),
        _split_agents,
    ),
    "fallback-calls": Guess(
        "FALLBACK calls are absent, or the answer is one",
        "Leave the calls named FALLBACK out of the tools, and read the conversation from executionMessages.",
        ("FALLBACK", r"\.tools\b"),
        _swap_fallback_calls,
    ),
    "as-object": _form("object", "an object"),
    "as-string": _form("string", "JSON text"),
    "as-wrapped-object": _form("wrapped-object", "wrapped in `output`"),
    "as-wrapped-string": _form("wrapped-string", "JSON text, wrapped in `output`"),
    "compatibility-mode": Guess(
        "The script runs in Compatibility mode",
        "There an empty list is false, reading from undefined doesn't throw, and only ES5 runs. Test `list.length` or "
        "`value == null`; or name your instance's `mode` in the settings.",
        is_compatibility_mode=True,
    ),
}
"""Every guess, by name."""
