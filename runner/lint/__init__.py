"""Finds what the platform would refuse, or run differently, in a script that QuickJS accepts."""

from .finding import SEVERITIES, Finding
from .linter import lint_script

__all__ = ["SEVERITIES", "Finding", "lint_script"]
