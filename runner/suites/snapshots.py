"""`NAME.snapshots.json`: pinned results by case and execution id. The same on every system, and readable in a diff."""

import json
from collections.abc import Collection
from pathlib import Path
from typing import Any

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.files import read_text, write_text

FORMAT = 1

Key = tuple[str, str]
"""A case's name and an execution's id."""


class Snapshots:
    """One suite's snapshots. Nothing is written until `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stored = _read(path) if path.exists() else {}
        self.pinned = dict(self._stored)

    def unused(self, used: Collection[Key]) -> list[Key]:
        """The snapshots that none of the suite's tests has."""
        return [key for key in self.pinned if key not in used]

    def save(self) -> None:
        """Writes the file, if anything changed."""
        if self.pinned == self._stored:
            return
        cases: dict[str, dict[str, Any]] = {}
        for case, execution in sorted(self.pinned):
            cases.setdefault(case, {})[execution] = self.pinned[case, execution]
        write_text(self.path, json.dumps({"format": FORMAT, "cases": cases}, indent=2, ensure_ascii=False) + "\n")
        self._stored = dict(self.pinned)


def _read(path: Path) -> dict[Key, dict[str, Any]]:
    advice = "Restore it from version control, or delete it and run `metricrig test --update`."
    try:
        data = json.loads(read_text(path))
        if data["format"] > FORMAT:
            raise FileError(path, "was written by a newer metricrig. Upgrade to read it.")
        return {(case, one): {**result} for case, results in data["cases"].items() for one, result in results.items()}
    except json.JSONDecodeError as error:
        raise FileError(path, f"isn't valid JSON ({error.msg}); a merge conflict? {advice}", error.lineno) from None
    except (KeyError, TypeError, AttributeError, ValueError, RecursionError):
        raise FileError(path, f"isn't a file of snapshots. {advice}") from None
