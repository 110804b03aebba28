"""Lints a few lines of JavaScript in-process."""

from metricrig.lint import lint_script
from metricrig.script.source import Script


def lint(text, mode="es2021", scope="global", is_include=True):
    """The findings. By default the text is a fragment, with no result to check."""
    return lint_script(Script("metric.js", text), mode=mode, scope=scope, is_include=is_include)


def codes(text, *arguments, **options):
    """The code of each finding, in order."""
    return [finding.code for finding in lint(text, *arguments, **options)]
