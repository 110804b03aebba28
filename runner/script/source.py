"""A user's JavaScript source."""

from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Literal

from metricrig.parser.common.errors import FileError, did_you_mean
from metricrig.parser.common.files import MEGABYTE, read_text

if TYPE_CHECKING:
    from .syntax import Syntax

MAX_SCRIPT_BYTES = 2 * MEGABYTE

DATA_SUFFIXES = (".json", ".jsonl", ".ndjson", ".xml", ".csv", ".tsv", ".xlsx", ".xls", ".ods")

Mode = Literal["compatibility", "es5", "es2021"]
"""The platform's JavaScript modes, oldest first."""


@dataclass(frozen=True, slots=True)
class Script:
    """A metric script or a script include."""

    file: str
    """The name that errors show."""
    text: str = field(repr=False)
    mode: Mode | None = None
    """An include's own mode. None where the script runs in the metric's mode."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "text", self.text.replace("\r\n", "\n").replace("\r", "\n"))

    @property
    def syntax(self) -> "Syntax":
        """The syntax tree, which every reader of this text shares. A process that needs none loads no parser."""
        from .syntax import parse

        return parse(self.text)

    def with_text(self, text: str) -> "Script":
        """The same file with other text. Raises FileError if the text is too large, as a saved file would."""
        if len(text.encode("utf-8", "replace")) > MAX_SCRIPT_BYTES:
            raise FileError(self.file, f"is larger than the limit of {MAX_SCRIPT_BYTES // MEGABYTE} MB.")
        return replace(self, text=text)

    def under(self, mode: Mode) -> "Script":
        """The script with its own mode or, if it has none, with this mode of the metric."""
        return self if self.mode else replace(self, mode=mode)

    def line(self, number: int) -> str:
        """The text of a line, counting from 1."""
        return self.text.split("\n", number)[number - 1]


def missing_file(path: Path) -> FileError:
    """The error for a script that isn't there, with the nearest name that is."""
    hint = did_you_mean(f"{path.stem}.js", (other.name for other in path.parent.glob("*.[Jj][Ss]")))
    return FileError(path, f"there is no such file or folder.{hint}")


def read_script(path: Path) -> Script:
    """The script in a file."""
    if not path.exists():
        raise missing_file(path)
    if path.suffix.lower() in DATA_SUFFIXES:
        raise FileError(path, "is data, not a script. The metric's .js file comes first in the command.")
    return Script(path.as_posix(), read_text(path, MAX_SCRIPT_BYTES))
