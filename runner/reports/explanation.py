"""`--explain` in the terminal."""

import json
from collections.abc import Iterator

from ..diagnosis.explanation import Explanation, Read
from .results import heading
from .terminal import paint, safe, shorten, width


def explanation_lines(explanation: Explanation) -> Iterator[str]:
    """What was read, and what didn't run."""
    yield heading("What the script read")
    for read in explanation.reads:
        start = f"{read.line:>5}  {safe(read.path)} = "
        value = shorten(_value(read), max(24, width() - len(start)))
        yield start + (value if read.found else paint(value, "warn"))
    if not explanation.reads:
        yield "  Nothing from the parser's output or the inputs."
    yield heading("Lines that didn't run")
    for one in explanation.unrun:
        mark = "  (in part)" if one.ran_in_part else ""
        text, room = safe(one.text.strip()), width() - 7 - len(mark)
        text = text if len(text) <= room else f"{text[: room - 3]}..."
        yield f"{one.line:>5}  {text}{paint(mark, 'faint') if mark else ''}"
    if not explanation.unrun:
        yield "  None."


def _value(read: Read) -> str:
    if not read.found:
        return "undefined"
    if read.serialised:
        return str(read.value)
    if isinstance(read.value, dict | list):
        return "[...]" if isinstance(read.value, list) else "{...}"
    return json.dumps(read.value, ensure_ascii=False)
