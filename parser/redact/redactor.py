"""Replaces private values in executions with consistent stand-ins.

JSON is edited as text, a token at a time, so whatever isn't replaced stays exactly as it was: key order, the digits
of numbers, and the spacing of JSON that is held inside a string.
"""

import json
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ..common.errors import MetricrigError
from ..execution import Execution
from .finder import Category, Finder, category_named_by
from .stand_ins import StandIns

_STRING = r'"(?:[^"\\\x00-\x1f]++|\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})*+"'
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]*+)(?:\.[0-9]++)?(?:[eE][+-]?[0-9]++)?")
_JSON_START = re.compile(rf'[{{\[]\s*+(?=")|\A(?={_STRING}\Z)')
_JSON_TOKEN = re.compile(
    rf"[\s,]*+(?:(?P<key>{_STRING})\s*+:|(?P<string>{_STRING})|(?P<number>{_NUMBER.pattern})"
    r"|(?P<open>[{\[])|(?P<close>[}\]])|(?P<word>true|false|null|NaN|-?Infinity))"
)
_MAX_JSON_IN_JSON = 20

# Scripts find their way by these, so not even a user's pattern renames them.
_PLATFORM_KEYS = frozenset({
    "status", "payload", "executionInputs", "executionOutputs", "executionMessages", "executionPlanDetails",
    "agenticWorkflow", "description", "instructions", "utterance", "agents", "name", "tools", "executionMode",
    "inputs", "subTask", "task", "output", "role", "message", "order", "state", "runType", "conversationId",
    "relatedTask", "relatedTaskTable", "context", "builtInTools",
})  # fmt: skip


@dataclass(slots=True)
class _Container:
    """An open object or list."""

    category: Category | None
    """What its own name says that it holds."""
    key: str | None = None

    @property
    def value_category(self) -> Category | None:
        """What the next value's name says that it is. A wrapper such as `{value, display_value}` passes its own on."""
        if self.key is None or self.key.lower() in ("value", "display_value", "displayvalue"):
            return self.category
        return category_named_by(self.key)


class Redactor:
    """Gives each private value one stand-in, the same in every execution that passes through it."""

    def __init__(self, patterns: Sequence[str] = ()) -> None:
        self._finder = Finder([_compile(pattern) for pattern in patterns])
        self._stand_ins = StandIns()

    def execution(self, execution: Execution) -> Execution:
        """A copy with its id, payload and inputs redacted, and without its raw rows."""
        known = self._finder.known
        redacted = self._execution(execution)
        # A value that is recognised late, by its label, may have stood earlier without one.
        return redacted if self._finder.known == known else self._execution(execution)

    def _execution(self, execution: Execution) -> Execution:
        envelope, _ = self._json(execution.envelope, 0, None, 0)
        inputs, _ = self._json(json.dumps(dict(execution.inputs)), 0, None, 0)
        return replace(execution, id=self._prose(execution.id), envelope=envelope, inputs=json.loads(inputs), rows=())

    def _text(self, text: str, category: Category | None, level: int) -> str:
        """Text that may hold JSON, whole or cut short, anywhere in it."""
        pieces, position = [], 0
        while level < _MAX_JSON_IN_JSON and (start := _JSON_START.search(text, position)):
            pieces.append(self._prose(text[position : start.start()], category))
            redacted, position = self._json(text, start.start(), category, level + 1)
            pieces.append(redacted)
        return "".join(pieces) + self._prose(text[position:], category)

    def _json(self, text: str, position: int, category: Category | None, level: int) -> tuple[str, int]:
        """The JSON value that starts at `position`, redacted, and where it ends or stops being JSON."""
        pieces, copied = [], position
        stack = [_Container(category)]
        while token := _JSON_TOKEN.match(text, position):
            position, part = token.end(), token.lastgroup or ""
            if part == "open":
                stack.append(_Container(stack[-1].value_category))
            elif part == "close":
                stack.pop()
            elif part != "word":
                pieces += [text[copied : token.start(part)], self._literal(token[part], part, stack[-1], level)]
                copied = token.end(part)
            if len(stack) <= 1:
                break
        return "".join(pieces) + text[copied:position], position

    def _literal(self, literal: str, part: str, container: _Container, level: int) -> str:
        """A key, a string or a number, as JSON."""
        if part == "number":
            redacted = self._prose(literal, container.value_category)
            return redacted if _NUMBER.fullmatch(redacted) else json.dumps(redacted)
        text: str = json.loads(literal) if "\\" in literal else literal[1:-1]
        if part == "key":
            container.key = text
            redacted = text if text in _PLATFORM_KEYS else self._text(text, None, level)
        else:
            redacted = self._text(text, container.value_category, level)
            if container.key in ("name", "key"):  # As in {"name": "password", "value": "..."}.
                container.category = container.category or category_named_by(text)
        return literal if redacted == text else json.dumps(redacted, ensure_ascii=literal.isascii())

    def _prose(self, text: str, category: Category | None = None) -> str:
        pieces, position = [], 0
        for span in self._finder.find(text, category):
            pieces += [text[position : span.start], self._stand_ins.of(text[span.start : span.end], span.category)]
            position = span.end
        return "".join(pieces) + text[position:]


def _compile(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(pattern)
    except (re.error, OverflowError) as error:
        raise MetricrigError(f"The pattern to redact, '{pattern}', isn't a regular expression: {error}.") from None
