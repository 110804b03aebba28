"""Lets the watch probe see what a script compares."""

from .syntax import Edits


def watch_comparisons(edits: Edits) -> None:
    """Hooks the comparisons."""
