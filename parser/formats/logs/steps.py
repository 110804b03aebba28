"""An agent's calls in order.

A tool call has its own row. Talk with the user, the action FALLBACK, has none: it shows in up to three places, which
are the `gen_ai` row that chose it, a `communicator` row and the agent's scratchpad. Here they become one step.
"""

from collections import defaultdict, deque
from dataclasses import dataclass, field
from typing import Any

from ...common import json_text as jsontext
from ...payload import Call, as_text, call_inputs
from ...rows import Row
from . import fields

FALLBACK = "FALLBACK"
ASK = "collect_input_from_user"
SHOW = "show_output_to_user"

_BUILT_IN = ("math", "retrieve_and_generate_factual_data", "organize_general_knowledge")
_ANSWER_LEAD = "The user responded with this message:"


@dataclass(kw_only=True, eq=False)
class Step:
    """A tool call, or something said to the user."""

    name: str
    inputs: dict[str, Any]
    output: Any = field(default_factory=dict)
    tool_id: str = ""
    is_bare: bool = False
    """Whether its row has no metadata, so that its inputs aren't known."""
    answer: str = ""
    seen_in: set[str] = field(default_factory=set)
    """The types of the rows that tell of it."""

    @property
    def is_talk(self) -> bool:
        return self.name == FALLBACK

    @property
    def is_built_in(self) -> bool:
        return self.tool_id == self.name or (self.name in _BUILT_IN and len(self.tool_id) != 32)

    @property
    def prompt(self) -> str:
        return as_text(self.inputs.get("prompt"))

    @property
    def key(self) -> tuple[str, str]:
        """What two accounts of one step have in common."""
        return self.name.casefold(), " ".join(self.prompt.split()) if self.is_talk else ""

    def confirm(self, account: "Step", kind: str) -> None:
        """Takes in another row's account of the same talk."""
        self.seen_in.add(kind)
        if not self.answer and self.inputs["mode"] != SHOW:
            self.answer = account.answer

    def call(self) -> Call:
        return Call(name=self.name, inputs=self.inputs, output=self.answer or self.output)


def read_steps(tasks: list[Row], scratchpad: list[dict[str, Any]]) -> tuple[list[Step], bool]:
    """The steps in an agent's tasks and scratchpad, and whether any tool call is missing or lacks its metadata."""
    steps: list[Step] = []
    chosen: list[Step] = []
    for task in tasks:
        kind = task.values["type"]
        step = _READERS[kind](task) if kind in _READERS else None
        if step is None:
            continue
        if kind == "gen_ai" and not step.is_talk:
            chosen.append(step)
        elif step.is_talk and kind != "gen_ai" and steps and steps[-1].is_talk and kind not in steps[-1].seen_in:
            steps[-1].confirm(step, kind)
        else:
            step.seen_in.add(kind)
            steps.append(step)
    noted = [step for step in map(_action, scratchpad) if step]
    named = max(len(chosen), sum(not step.is_talk for step in noted))
    calls = [step for step in steps if not step.is_talk]
    return _with_scratchpad(steps, noted), named > len(calls) or any(call.is_bare for call in calls)


def _with_scratchpad(steps: list[Step], noted: list[Step]) -> list[Step]:
    """The steps with the user's answers, and with any talk that only the scratchpad has, in its place."""
    places: dict[tuple[str, str], deque[int]] = defaultdict(deque)
    for index, step in enumerate(steps):
        places[step.key].append(index)
    inserted: dict[int, list[Step]] = defaultdict(list)
    reached = 0
    for note in noted:
        candidates = places[note.key]
        if not candidates and note.is_talk and reached < len(steps) and steps[reached].seen_in == {"communicator"}:
            candidates.append(reached)  # A communicator row can word the question differently.
        if candidates:
            index = candidates.popleft()
            reached = max(reached, index + 1)
            if note.is_talk:
                steps[index].inputs, steps[index].answer = note.inputs, note.answer or steps[index].answer
        elif note.is_talk:
            inserted[reached].append(note)
    return [step for index in range(len(steps) + 1) for step in inserted.get(index, []) + steps[index : index + 1]]


def _tool_call(task: Row) -> Step:
    metadata = fields.metadata(task)
    name = as_text(metadata.get("name")) or fields.text(task, "description")
    inputs, result = call_inputs(metadata.get("inputs")), _result(task)
    if name == FALLBACK:
        return _talk(inputs, as_text(result or None))
    if isinstance(result, str) and result.lstrip().startswith(("{", "[")):
        result = jsontext.embedded(result)
    if isinstance(result, dict) and result.get("Output Fields") is not None:
        result = result["Output Fields"]
    return Step(name=name, inputs=inputs, output=result, tool_id=as_text(metadata.get("id")), is_bare=not metadata)


def _reasoning(task: Row) -> Step | None:
    return _action(fields.mapping(_result(task)))


def _communication(task: Row) -> Step | None:
    metadata = fields.metadata(task)
    prompt = spoken(metadata.get("message") or metadata.get("task"))
    answer = as_text(_result(task) or None).removeprefix(_ANSWER_LEAD).strip()
    if not prompt and not answer:
        return None
    return Step(name=FALLBACK, inputs={"mode": ASK if answer else SHOW, "prompt": prompt}, answer=answer)


_READERS = {"tool": _tool_call, "gen_ai": _reasoning, "communicator": _communication}


def _result(task: Row) -> Any:
    output = fields.data(task, "output")
    result = output.get("result", output) if isinstance(output, dict) else output
    return {} if result is None else result


def _action(thought: dict[str, Any]) -> Step | None:
    """The step that a piece of reasoning chose, unless it chose to finish."""
    action = thought.get("Action")
    name = as_text(action.get("Name") if isinstance(action, dict) else action).strip()
    if name.upper() == FALLBACK:
        return _talk(fields.mapping(thought.get("Action Inputs")), as_text(thought.get("Observation")))
    return Step(name=name, inputs={}) if name.upper() not in ("", "FINISH") else None


def _talk(inputs: dict[str, Any], observation: str) -> Step:
    bare = {name: _unwrapped(inputs.get(name, "")) for name in ("mode", "prompt")}
    answer = observation.removeprefix(_ANSWER_LEAD).strip() if observation.startswith(_ANSWER_LEAD) else ""
    return Step(name=FALLBACK, inputs=bare, answer=answer)


def _unwrapped(value: Any) -> Any:
    return value["Value"] if isinstance(value, dict) and "Value" in value else value


def spoken(message: Any) -> str:
    """What the user saw of an agent's message, which is text or a list of questions."""
    prompts = [as_text(item["prompt"]) for item in fields.items(message) if item.get("prompt")]
    return "\n".join(prompts) or as_text(message)
