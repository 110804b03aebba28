"""Finding suites."""

from collections.abc import Sequence
from pathlib import Path

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.folders import visible_tree

from ..script.source import missing_file
from ..settings.file import SUFFIX, refuse_misnamed, settings_path


def find_suites(paths: Sequence[Path]) -> list[Path]:
    """The settings files that are named, that belong to the scripts named, or that lie in the folders named."""
    found: dict[Path, Path] = {}
    for path in paths:
        if path.is_dir():
            files = [file for _, its_files in visible_tree(path) for file in its_files]
        elif not path.exists():
            raise missing_file(path)
        else:
            files = [path, settings_path(path)]
        for file in files:
            refuse_misnamed(file)
        suites = [file for file in files if file.name.endswith(SUFFIX) and file.exists()]
        if not suites and not path.is_dir():
            raise FileError(path, f"has no {settings_path(path).name} beside it. To write one: metricrig init {path}")
        found |= {suite.resolve(): suite for suite in suites if suite.resolve() not in found}
    return list(found.values())
