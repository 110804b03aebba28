"""A table row, whatever format it was exported in."""

from dataclasses import dataclass, field

from .common.errors import FileError


@dataclass(kw_only=True, slots=True)
class Row:
    """One live row of one table."""

    table: str
    """Empty where neither the file nor the columns tell the table."""
    values: dict[str, str]
    """Stored values by field name. An empty value is `""`."""
    display: dict[str, str] = field(default_factory=dict)
    """Display values, for the fields whose export had one."""
    references: dict[str, str] = field(default_factory=dict)
    """The table that each reference field points to, where the export says."""
    file: str = ""
    position: int = 0
    """Where it stands in its file, from 1: the row of a sheet or a CSV, else its number among the rows."""
    cut: tuple[str, ...] = ()
    """The fields whose values the export cut at its length limit."""

    def error(self, cause: str) -> FileError:
        """An error that names this row and its file."""
        return FileError(self.file, f"row {self.position}: {cause}")
