"""A user's JavaScript source."""

from dataclasses import dataclass, field
from pathlib import Path

from metricrig.parser.errors import FileError
from metricrig.parser.files import MEGABYTE, read_text

MAX_SCRIPT_BYTES = 2 * MEGABYTE

_DATA_SUFFIXES = (".json", ".jsonl", ".xml", ".csv", ".xlsx")


@dataclass(frozen=True, slots=True)
class Script:
    """A metric script or a script include."""

    file: str
    """The name that errors show."""
    text: str = field(repr=False)

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.text.replace("\r\n", "\n").replace("\r", "\n"))

    def line(self, number: int) -> str:
        """The text of a line, counting from 1."""
        return self.text.split("\n", number)[number - 1]


def read_script(path: Path) -> Script:
    """The script in a file."""
    if path.suffix.lower() in _DATA_SUFFIXES:
        raise FileError(path, "is data, not a script. The metric's .js file comes first in the command.")
    return Script(path.as_posix(), read_text(path, MAX_SCRIPT_BYTES))
