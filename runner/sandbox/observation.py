"""What the watch probe and the values probe report."""

from typing import Any, NamedTuple

KeyPath = tuple[str | int, ...]
"""The keys and indexes that lead to a value, from `context`, `inputs` or `envelope`."""

PAYLOAD: KeyPath = ("envelope", "payload")


class Observation(NamedTuple):
    """Something that a probe saw a script do. Code is named by the byte offset of its end.

    | kind | path | key | value |
    |---|---|---|---|
    | `read`, `write` | The object | The key | What a read gave; `{}` or `[]` for a container |
    | `miss` | The object | The key that it lacks | The keys that it has |
    | `text` | A string | What was read from it | `key`, `item` or `method` if its JSON has one so named; its start |
    | `text-length` | A JSON list's text | The end of `x.length` | Its characters, its items and its start |
    | `text-list` | A JSON list's text | The end of the `Array.isArray` that it failed | Its start |
    | `parse`, `serialise` | What went through `JSON` | | The start of the text |
    | `coerce` | An object that was turned into text | | |
    | `compare`, `within` | | An agent's or tool's name | The text that it was compared with, or searched for |
    | `pattern` | | An agent's or tool's name | The regular expression that was tried on it, as `/source/flags` |
    | `word` | A status, a role or the like | Its text | The text that it was compared with |
    | `earlier-word` | The same, where that text has since been read elsewhere too | | |
    | `mistyped`, `typed` | | A value that was compared with itself in another type; then in its own | |
    | `text-order` | | `<` or its kin | Both operands as code, and the answer, which isn't their numbers' |
    | `text-sum` | | The end of the left of a `+` that joined them | Both operands as code, and the result |
    | `suspicion` | | Its name in `diagnosis/suspicions.py` | The values for its message |
    | `field` | | `value` or `fields`: what a field's object was compared with | The text that both have |
    | `flag` | | A true/false field that `getValue` read | |
    | `query` | Its number | The table | The encoded query, and the count of rows |
    | `values` | | A spot of the values probe, as `NUMBER:FILE` | How often it ran, and its last values |
    """

    kind: str
    path: KeyPath
    key: str
    value: Any
    file: str
    line: int
