"""What the watch probe reports."""

from typing import Any, NamedTuple


class Observation(NamedTuple):
    """Something that the watch probe saw a script do.

    | kind | path | key | value |
    |---|---|---|---|
    | `read`, `write` | The object | The key | What a read gave; `{}` or `[]` for a container |
    | `miss` | The object | The key that it lacks | The keys that it has |
    | `text` | A string | The property that was read from it | Whether it is JSON that has that key |
    | `parse`, `serialise` | What went through `JSON` | | The start of the text that it became |
    | `coerce` | An object that was turned into text | | |
    | `compare`, `within` | | An agent's or tool's name | The text that it was compared with, or searched for |
    | `pattern` | | An agent's or tool's name | The regular expression that was tried on it, as `/source/flags` |
    | `word` | A status, a role or the like | Its text | The text that it was compared with |
    | `earlier-word` | The same, where that text has since been read elsewhere too | | |
    | `mistyped`, `typed` | | A value that was compared with itself in another type; then in its own | |
    """

    kind: str
    path: tuple[str | int, ...]
    """It starts at `context`, `inputs` or `envelope`."""
    key: str
    value: Any
    file: str
    line: int
