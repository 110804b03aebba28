"""Finding suites."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path

from metricrig.parser.errors import FileError

from ..metrics.settings_file import SUFFIX, settings_path

_NOT_THE_USERS = ("node_modules", "__pycache__", "site-packages")


def visible_tree(root: Path) -> Iterator[tuple[Path, list[Path]]]:
    """Each folder under `root` with its files, sorted, without hidden ones or installed packages."""
    for folder, subfolders, files in os.walk(root):
        subfolders[:] = sorted(name for name in subfolders if not name.startswith(".") and name not in _NOT_THE_USERS)
        yield Path(folder), [Path(folder, name) for name in sorted(files) if not name.startswith(".")]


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
