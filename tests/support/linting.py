"""Lints a few lines of JavaScript in-process."""

from metricrig.lint.linter import lint_script
from metricrig.lint.target import Target
from metricrig.script.source import Script


def lint(text, mode="es2021", scope="global", is_include=True, release=None):
    """The warnings. By default the text is a fragment, with no result to check."""
    return lint_script(
        Script("metric.js", text), Target(mode=mode, scope=scope, release=release), is_include=is_include
    )


def codes(text, *arguments, **options):
    """The code of each warning, in order."""
    return [warning.code for warning in lint(text, *arguments, **options)]
