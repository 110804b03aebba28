"""Lint's warnings as text, as JSON and as GitHub annotations."""

from ..lint.files import LintReport
from ..results.warning import ScriptWarning
from .github import annotation
from .terminal.output import count, paint, safe


def as_text(warning: ScriptWarning) -> str:
    """One line, in the form that editors and terminals turn into a link."""
    place = f"{warning.file}:{warning.line}:{warning.column}:"
    severity = paint(warning.severity, "bad" if warning.severity == "error" else "warn")
    return f"{safe(place)} {severity} {paint(warning.code, 'strong')} {safe(warning.message)}".replace("\n", "\\n")


def as_dict(warning: ScriptWarning) -> dict[str, object]:
    """The warning as `lint --json` lists it."""
    return {key: getattr(warning, key) for key in ("file", "line", "column", "severity", "code", "message")}


def as_annotation(warning: ScriptWarning) -> str:
    """The workflow command that shows the warning on its line of a pull request."""
    file, line, column, title = warning.file, warning.line, warning.column, f"metricrig {warning.code}"
    return annotation(warning.severity, warning.message, file=file, line=line, column=column, title=title)


def tally(report: LintReport) -> str:
    """The closing line, such as `1 error and 2 warnings in 3 scripts.`"""
    severities = [warning.severity for warning in report.warnings]
    counts = [count(severities.count(noun), noun) for noun in ("error", "warning") if noun in severities]
    return f"{' and '.join(counts) or 'Nothing found'} in {count(report.script_count, 'script')}."
