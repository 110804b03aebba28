"""What the linter reports."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

Severity = Literal["error", "warning"]

SEVERITIES: dict[str, Severity] = {
    "syntax": "error",
    "rhino-syntax": "error",
    "mode-disallowed": "error",
    "scope-disallowed": "error",
    "mode-unsupported": "warning",
    "scope-unsupported": "warning",
    "engine-differs": "warning",
    "field-object": "warning",
    "condition-assigns": "warning",
    "loop-key": "warning",
    "unknown-name": "warning",
    "never-called": "warning",
    "off-template": "warning",
}
"""Every code. An error is what the platform refuses, or what can't run here."""


@dataclass(frozen=True, kw_only=True, slots=True)
class Finding:
    """One thing to mend in a script. Lines and columns count characters from 1."""

    file: str
    line: int
    column: int
    severity: Severity
    code: str
    message: str


class Problem(NamedTuple):
    """A finding as a check makes it, at a byte offset."""

    offset: int
    code: str
    message: str
