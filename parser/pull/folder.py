"""The folder that `pull` fills: a file for each execution and for each table, in the form `{table: [rows]}`.

An execution's file holds everything that it needs, so it can be moved or used alone, and it is replaced in one step,
so an interrupted pull leaves only whole executions.
"""

import json
from pathlib import Path

from ..common.errors import FileError
from ..common.files import read_text, safe_name, write_text
from ..common.folders import PULL_MARKER, PULLED_TABLE
from .rows import ApiRow, Tables, identity

FORMAT = 1


class Folder:
    """Adds rows to what earlier pulls saved."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._marker = path / PULL_MARKER
        if path.exists() and not path.is_dir():
            raise FileError(path, "is a file. --out needs a folder.")
        if self._marker.exists() and (found := _read(self._marker).get("format")) != FORMAT:
            raise FileError(
                path, f"was pulled in format {found}, and this metricrig knows {FORMAT}. Upgrade metricrig."
            )

    def add_execution(self, plan: str, tables: Tables) -> Path:
        """Saves one execution's rows."""
        return self._add(f"execution-{plan}", {table: rows for table, rows in tables.items() if rows})

    def add_table(self, table: str, rows: list[ApiRow]) -> Path:
        """Saves a table as a fixture."""
        return self._add(PULLED_TABLE + table, {table: rows})

    def _add(self, name: str, tables: Tables) -> Path:
        path = self._path / f"{safe_name(name)}.json"
        saved = _read_tables(path) if path.exists() else {}
        for table, rows in tables.items():
            by_identity = {identity(row): row for row in saved.get(table, [])}
            for row in map(_compact, rows):
                # Field by field, so that a pull by an account that sees less takes nothing away.
                by_identity[identity(row)] = by_identity.get(identity(row), {}) | row
            saved[table] = list(by_identity.values())
        if not self._marker.exists():
            write_text(self._marker, json.dumps({"format": FORMAT}) + "\n")
        write_text(path, json.dumps(saved, indent=2, ensure_ascii=False) + "\n")
        return path


def _compact(row: ApiRow) -> ApiRow:
    """Most fields have no link and display as they are stored. They are saved as plain text, which is easy to edit."""
    return {name: field["value"] if _is_plain(field) else field for name, field in row.items()}


def _is_plain(field: object) -> bool:
    return (
        isinstance(field, dict)
        and field.keys() == {"value", "display_value"}
        and field["value"] == field["display_value"]
    )


def _read(path: Path) -> dict[str, object]:
    try:
        content = json.loads(read_text(path))
    except (ValueError, RecursionError):
        content = None
    if not isinstance(content, dict):
        raise _not_ours(path)
    return content


def _read_tables(path: Path) -> Tables:
    tables: Tables = {}
    for table, rows in _read(path).items():
        if not isinstance(rows, list) or not all(isinstance(row, dict) for row in rows):
            raise _not_ours(path)
        tables[table] = rows
    return tables


def _not_ours(path: Path) -> FileError:
    return FileError(path, "isn't as pull saved it, so it can't be added to. Move it away, or choose another --out.")
