"""A chat transcript as an execution with one agent.

It takes OpenAI's chat messages, and the other common ways to write a call, so that no call is passed over in silence:
`function_call`, the items of the Responses API, and `tool_use` blocks.
"""

from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import Any

from ...common import json_text as jsontext
from ...common.errors import RecordError
from ...common.limits import check_depth
from ...execution import Execution, own_id
from ...payload import (
    Agent,
    AgentRun,
    Call,
    ExecutionInputs,
    ExecutionOutputs,
    ExecutionPlanDetails,
    Payload,
    Role,
    Tool,
    as_text,
    call_inputs,
    numbered,
)

AGENT_NAME = "assistant"

_Item = dict[str, Any]
_SPEAKERS: dict[str, Role] = {"user": "user", "human": "user", "assistant": "agent", "ai": "agent"}


def build_execution(messages: list[Any], fields: dict[str, Any], default_id: str, source: str) -> Execution:
    """The execution that `messages` tell of. `fields` are what stands beside them in their object."""
    check_depth(messages)
    check_depth(fields)
    chat = _Chat()
    for number, message in enumerate(messages, 1):
        try:
            chat.add(message)
        except RecordError as error:
            raise RecordError(f"has a message (number {number}) that {error}") from None
    tools = list(_declared_tools(fields.get("tools") or fields.get("functions")))
    instructions = "\n\n".join(chat.instructions) or _text(fields.get("system"))
    payload = Payload(
        execution_inputs=ExecutionInputs(
            utterance=next((text for role, text in chat.turns if role == "user"), ""),
            agents=[Agent(name=AGENT_NAME, instructions=instructions, tools=tools)],
        ),
        execution_outputs=ExecutionOutputs(agents=[AgentRun(name=AGENT_NAME, tools=chat.calls)]),
        execution_messages=numbered(chat.turns),
        execution_plan_details=ExecutionPlanDetails(state="completed", run_type="Chat"),
    )
    gaps = ("executionInputs.agents.0.tools",) if chat.calls and not tools else ()
    return Execution(
        id=own_id(fields) or default_id, envelope=payload.envelope(), inputs=fields, gaps=gaps, source=source
    )


class _Chat:
    """Gathers a transcript's messages, and pairs each reply with its call."""

    def __init__(self) -> None:
        self.instructions: list[str] = []
        self.turns: list[tuple[Role, str]] = []
        self.calls: list[Call] = []
        self._waiting: dict[str, deque[Call]] = {}
        """Calls without a reply, by id. An id can come again within a run, and even within a turn."""
        self._latest_ids: deque[str] = deque()
        """The ids in the last turn that made calls, for replies that name none."""

    def add(self, message: Any) -> None:
        if not isinstance(message, dict):
            raise RecordError("isn't an object with a role")
        role = as_text(message.get("role") or message.get("type")).strip().lower()
        content = message.get("content")
        if role in ("system", "developer"):
            self.instructions.append(_text(content))
        elif role in ("tool", "function", "function_call_output"):
            self._reply(message, message.get("output", content))
        elif role == "function_call":
            self._call([message])
        elif role in _SPEAKERS:
            self._speak(_SPEAKERS[role], message)
        elif role != "reasoning":
            raise RecordError(f"has the role {role[:40]!r}. The roles are system, developer, user, assistant and tool")

    def _speak(self, role: Role, message: _Item) -> None:
        content = message.get("content")
        for result in _blocks(content, "tool_result"):
            self._reply(result, result.get("content"))
        if (text := _text(content) or _text(message.get("refusal"))).strip():
            self.turns.append((role, text))
        listed = jsontext.embedded(message.get("tool_calls")) or []
        if not isinstance(listed, list):
            raise RecordError("has 'tool_calls' that isn't a list")
        legacy = [message["function_call"]] if message.get("function_call") else []
        self._call(listed or legacy or _blocks(content, "tool_use"))

    def _call(self, requests: list[Any]) -> None:
        waiting: dict[str, deque[Call]] = {}
        for request in requests:
            function = request.get("function", request) if isinstance(request, dict) else None
            if not isinstance(function, dict) or not function.get("name"):
                raise RecordError("has a tool call without a name")
            arguments = next((function[key] for key in ("arguments", "input", "args") if key in function), None)
            call = Call(name=as_text(function["name"]), inputs=call_inputs(arguments))
            self.calls.append(call)
            waiting.setdefault(as_text(request.get("call_id") or request.get("id")), deque()).append(call)
        # A call that an earlier turn left unanswered must not take the reply to a later call with the same id.
        self._waiting.update(waiting)
        self._latest_ids = deque(waiting) or self._latest_ids

    def _reply(self, reply: _Item, content: Any) -> None:
        while self._latest_ids and not self._waiting[self._latest_ids[0]]:
            self._latest_ids.popleft()
        call_id = as_text(reply.get("tool_call_id") or reply.get("call_id") or reply.get("tool_use_id"))
        if not call_id and self._latest_ids:
            call_id = self._latest_ids[0]
        calls = self._waiting.get(call_id) or self._waiting.get("")
        if not calls:
            raise RecordError("is a tool's reply, but no call before it is waiting for one")
        index = next((index for index, call in enumerate(islice(calls, 100)) if call.name == reply.get("name")), 0)
        call = calls[index]
        del calls[index]
        call.output = jsontext.embedded(_text(content) if content is None or _blocks(content, "text") else content)


def _blocks(content: Any, kind: str) -> list[_Item]:
    blocks = content if isinstance(content, list) else []
    return [block for block in blocks if isinstance(block, dict) and block.get("type") == kind]


def _text(content: Any) -> str:
    """A message's words. Images and other blocks without text are left out."""
    if not isinstance(content, list):
        return as_text(content)
    texts = (block.get("text") or block.get("refusal") if isinstance(block, dict) else block for block in content)
    return "\n".join(as_text(text) for text in texts if text)


def _declared_tools(declarations: Any) -> Iterator[Tool]:
    for declaration in declarations if isinstance(declarations, list) else []:
        function = _object(_object(declaration).get("function", declaration))
        if not function.get("name"):
            continue
        schema = _object(function.get("parameters") or function.get("input_schema"))
        required = schema.get("required")
        inputs = {
            name: {
                "description": as_text(_object(facts).get("description")),
                "mandatory": isinstance(required, list) and name in required,
            }
            for name, facts in _object(schema.get("properties")).items()
        }
        description = as_text(function.get("description"))
        yield Tool(name=as_text(function["name"]), description=description, execution_mode="Autonomous", inputs=inputs)


def _object(value: Any) -> _Item:
    return value if isinstance(value, dict) else {}
