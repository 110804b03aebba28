"""Finding suites."""

from collections.abc import Sequence
from pathlib import Path

from metricrig.parser.errors import FileError
from metricrig.parser.folders import visible_tree

from ..metrics.settings_file import SUFFIX, settings_path


def find_suites(paths: Sequence[Path]) -> list[Path]:
    """The settings files that are named, that belong to the scripts named, or that lie in the folders named."""
    found: dict[Path, Path] = {}
    for path in paths:
        if path.is_dir():
            suites = [f for _, files in visible_tree(path) for f in files if f.name.endswith((SUFFIX, ".metric.yml"))]
        elif not path.exists():
            raise FileError(path, "there is no such file or folder.")
        elif path.name.endswith(".metric.yml") or settings_path(path).exists():
            suites = [path if path.suffix == ".yml" else settings_path(path)]
        else:
            raise FileError(path, f"has no {settings_path(path).name} beside it. To write one: metricrig init {path}")
        for suite in suites:
            if suite.suffix == ".yml":
                raise FileError(suite, f"isn't read under this name. Rename it to {suite.with_suffix('.yaml').name}.")
            found.setdefault(suite.resolve(), suite)
    return list(found.values())
