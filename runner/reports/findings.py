"""Lint findings as text and as GitHub annotations."""

from collections.abc import Sequence

from ..lint import Finding
from .github import annotation
from .terminal import count, paint, safe


def as_text(finding: Finding) -> str:
    """One line, in the form that editors and terminals turn into a link."""
    place = f"{finding.file}:{finding.line}:{finding.column}:"
    severity = paint(finding.severity, "bad" if finding.severity == "error" else "warn")
    return f"{safe(place)} {severity} {paint(finding.code, 'strong')} {safe(finding.message)}".replace("\n", "\\n")


def as_annotation(finding: Finding) -> str:
    """The workflow command that shows the finding on its line of a pull request."""
    return annotation(
        finding.severity,
        finding.message,
        file=finding.file,
        line=finding.line,
        column=finding.column,
        title=f"metricrig {finding.code}",
    )


def tally(findings: Sequence[Finding], scripts: int) -> str:
    """`1 error and 2 warnings in 3 scripts.`"""
    errors = sum(finding.severity == "error" for finding in findings)
    counts = [
        count(number, noun) for number, noun in ((errors, "error"), (len(findings) - errors, "warning")) if number
    ]
    return f"{' and '.join(counts) or 'Nothing found'} in {count(scripts, 'script')}."
