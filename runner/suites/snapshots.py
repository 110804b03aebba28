"""`NAME.snapshots.json`: pinned results by case and execution id. The same on every system, and readable in a diff."""

from pathlib import Path
from typing import Any

from metricrig.parser.common.stored import StoredFormat

_FORMAT = StoredFormat(
    "a file of snapshots", 1, "Restore it from version control, or delete it and run `metricrig test --update`."
)

Key = tuple[str, str]
"""A case's name and an execution's id."""


class Snapshots:
    """One suite's snapshots. Nothing is written until `save`."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._stored = _FORMAT.read(path, _by_key) if path.exists() else {}
        self.pinned = dict(self._stored)

    def save(self) -> None:
        """Writes the file, if anything changed."""
        if self.pinned == self._stored:
            return
        cases: dict[str, dict[str, Any]] = {}
        for case, execution in sorted(self.pinned):
            cases.setdefault(case, {})[execution] = self.pinned[case, execution]
        _FORMAT.write(self.path, {"cases": cases})
        self._stored = dict(self.pinned)


def _by_key(content: dict[str, Any]) -> dict[Key, dict[str, Any]]:
    cases = content["cases"].items()
    return {(case, execution): {**pinned} for case, results in cases for execution, pinned in results.items()}
