"""How the library tells the user something without stopping, and without printing."""

from collections.abc import Callable

Note = Callable[[str], None]
"""Is given each remark for the user, such as that a file was skipped. The command prints it; the editor shows it."""
