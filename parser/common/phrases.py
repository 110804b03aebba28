"""Keeps the lists and texts in a message short."""

from collections.abc import Iterable


def listed(names: Iterable[str], limit: int) -> str:
    """The first `limit` names with commas between them, and a count of the rest: `a, b and 3 more`."""
    names = list(names)
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def clipped(text: str, limit: int) -> str:
    """The text, or as much of its start as fits in `limit` characters with `...` after it."""
    return text if len(text) <= limit else f"{text[: limit - 3]}..."
