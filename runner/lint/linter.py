"""Runs every check on a script."""

from ..analysis.script import Script
from ..analysis.syntax import Syntax
from ..sandbox.units import syntax_failure
from .finding import Finding, Mode


def lint_script(script: Script, *, mode: Mode, scope: str, is_include: bool = False) -> list[Finding]:
    """The script's findings, in source order. Silencing is left to the caller."""
    failure = syntax_failure(script, Syntax(script.text))
    if failure is None:
        return []
    line, column = failure.line or 1, failure.column or 1
    return [
        Finding(file=script.file, line=line, column=column, severity="error", code="syntax", message=failure.message)
    ]
