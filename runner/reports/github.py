"""Annotations and job summaries for GitHub Actions."""

import os
import re
from pathlib import Path
from typing import Literal

from metricrig.parser.common.errors import FileError

from .terminal.output import safe

_IN_MESSAGE = str.maketrans({"%": "%25", "\n": "%0A"})
_IN_PROPERTY = _IN_MESSAGE | str.maketrans({":": "%3A", ",": "%2C"})
# What can begin markup or a table cell, and the `:` and `.` that would make an emoji or a link of plain text.
_MARKDOWN = re.compile(r"[\\`*_\[\]<>|~&$!#@]|:(?=\S)|(?<=www)\.", re.IGNORECASE)


def annotation(
    level: Literal["error", "warning"],
    message: str,
    *,
    file: str | None = None,
    line: int | None = None,
    column: int | None = None,
    title: str | None = None,
) -> str:
    """The line that, printed in a job, pins a message to a place in the repository."""
    properties = {"file": file and _in_workspace(file), "line": line, "col": column, "title": title}
    listed = ",".join(f"{name}={safe(value).translate(_IN_PROPERTY)}" for name, value in properties.items() if value)
    return f"::{level}{' ' if listed else ''}{listed}::{safe(message).translate(_IN_MESSAGE)}"


def append_summary(markdown: str) -> None:
    """Adds to the job's summary page, where there is one."""
    if not (path := os.environ.get("GITHUB_STEP_SUMMARY")):
        return
    try:
        with Path(path).open("a", encoding="utf-8", errors="backslashreplace", newline="\n") as summary:
            summary.write(markdown.rstrip("\n") + "\n\n")
    except OSError as error:
        raise FileError(path, f"can't be written: {error.strerror}. GITHUB_STEP_SUMMARY names it.") from None


def markdown_text(text: object) -> str:
    """Users' text, on one line, that shows as written in a Markdown table cell."""
    return _MARKDOWN.sub(r"\\\g<0>", safe(text)).replace("\n", "<br>")


def _in_workspace(file: str) -> str:
    """The path from the repository's root, where GitHub looks for a file wherever the step ran."""
    if workspace := os.environ.get("GITHUB_WORKSPACE"):
        path, root = Path(file).resolve(), Path(workspace).resolve()
        if path.is_relative_to(root):
            return path.relative_to(root).as_posix()
    return Path(file).as_posix()
