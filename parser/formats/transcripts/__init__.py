"""Recognises chat transcripts. Reading one needs the payload's models, which are slow to import."""

from typing import Any

from ...common.errors import RecordError
from ...common.json_text import Node
from ...common.limits import check_size
from ...execution import Execution


def from_transcript(node: Node, default_id: str, source: str) -> Execution | None:
    """The execution in a list of messages, or in an object that holds one; None if `node` is something else."""
    fields = dict(node.value) if isinstance(node.value, dict) else {"messages": node.value}
    keys = [key for key, value in fields.items() if is_chat(value)]
    if not keys:
        return None
    if len(keys) > 1 and "messages" not in keys:
        raise RecordError(f"has several lists of messages ({', '.join(keys)}). Name the one to score 'messages'")
    from .chat import build_execution

    check_size(node.text)
    messages = fields.pop(keys[0] if len(keys) == 1 else "messages")
    for message in messages:
        if isinstance(message, RecordError):
            raise message
    return build_execution(messages, fields, default_id, source)


def is_chat(value: Any) -> bool:
    """Whether the value is a transcript's list of messages."""
    return isinstance(value, list) and any(map(_is_message, value[:5]))


def _is_message(value: Any) -> bool:
    keys = value.keys() if isinstance(value, dict) else ()
    return "role" in keys and ("content" in keys or "tool_calls" in keys) and "execution_plan" not in keys
