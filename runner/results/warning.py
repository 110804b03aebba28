"""The one type of warning, whether lint, the sandbox or a diagnosis raises it, and the list of its codes."""

from dataclasses import dataclass
from typing import Any, Literal

CODES = frozenset(
    """
    missing-key near-miss status-word wrong-type text-output object-output never-found missing-source
    json-text number-text changed-shape delivery-differs unknown-shape not-diagnosed
    off-template partial-score indicator-count indicator-name missing-inputs unknown-name console
    missing-table unknown-field missing-record missing-label missing-property missing-user inferred-type iso-date
    invalid-date unverified doubtful-rows unused-evidence
    syntax rhino-syntax mode-disallowed scope-disallowed mode-unsupported scope-unsupported engine-differs
    field-object condition-assigns loop-key never-called
    """.split()  # noqa: SIM905
)
"""Every code. docs/warnings.md explains each."""

_REFUSED_BY_THE_PLATFORM = ("syntax", "rhino-syntax", "mode-disallowed", "scope-disallowed")


@dataclass(frozen=True, kw_only=True)
class ScriptWarning:
    """Something that may make the score, here or on the platform, other than the script's author expects."""

    code: str
    message: str
    line: int | None = None
    file: str | None = None
    column: int | None = None
    """In characters from 1. Only lint knows it."""

    @property
    def severity(self) -> Literal["error", "warning"]:
        """`error` where the platform would refuse the script, or it can't run here."""
        return "error" if self.code in _REFUSED_BY_THE_PLATFORM else "warning"

    def to_dict(self) -> dict[str, Any]:
        """The warning as a result's JSON holds it."""
        return {"code": self.code, "message": self.message, "line": self.line, "file": self.file}
