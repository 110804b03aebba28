"""Keeps a spreadsheet from taking a user's text for a formula."""


def guarded(text: str) -> str:
    """The text, after an apostrophe if it would begin a formula."""
    return f"'{text}" if text.startswith("\t") or text.lstrip().startswith(("=", "+", "-", "@")) else text
