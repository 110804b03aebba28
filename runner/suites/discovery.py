"""Finds the suites that some paths stand for. A suite that would be passed over is refused, or at least named."""

import re
from collections.abc import Iterator, Sequence
from os.path import lexists
from pathlib import Path

from metricrig.parser.common.errors import FileError, MetricrigError, Note
from metricrig.parser.common.files import MEGABYTE, read_text
from metricrig.parser.common.folders import visible_tree

from ..scoring.metric import Metric, metric_of
from ..script.include_uses import computed_uses, includes_reached
from ..script.source import missing_file
from ..settings.file import SUFFIX, read_settings, refuse_misnamed, refuse_misnamed_beside, script_named, settings_path
from ..settings.resolve import Options
from .loading import LoadedSuites, load_suites

_YAML_NAME = re.compile(r"\.ya?ml(\.txt)?$", re.IGNORECASE)
_SIGNS_OF_A_SUITE = (r"(?m)^cases:", r"\bexpect:", r"\b(execution|calls|messages|parser):")


def find_suites(paths: Sequence[Path], options: Options, note: Note, *, root: Path) -> LoadedSuites:
    """The suites that the paths stand for or, with no path, those under `root`.

    A path is a folder, a settings file or a script. A script that has no settings file beside it stands for the
    suites under `root` that run it, as their own script or as a script include.

    Raises:
        MetricrigError: A suite is misnamed, or one of the paths has nothing to run.
    """
    by_path = {path: _files_for(path, options, note, root) for path in paths or [root]}
    files: dict[Path, Path] = {}
    for file in (file for found in by_path.values() for file in found):
        files.setdefault(_identity(file), file)
    loaded = load_suites(list(files.values()), options, note)
    empty = {suite.metric.file.path: suite for suite in loaded.suites if not suite.tests and not suite.broken}
    for path in paths:
        if not by_path[path]:
            raise FileError(path, f"holds no *{SUFFIX} file. To write one: metricrig init NAME")
        if all(files[_identity(file)] in empty for file in by_path[path]):
            raise FileError(path if path.is_dir() else by_path[path][0], "has no `cases` to run.")
    if 0 < len(empty) < len(files):
        note(f"Not tested, as they have no `cases`: {', '.join(suite.file for suite in empty.values())}")
    return loaded


def _identity(file: Path) -> Path:
    """A suite's identity. Two links to one file are two suites, since each is for the script of its own name."""
    return file.parent.resolve() / file.name


def _files_for(path: Path, options: Options, note: Note, root: Path) -> list[Path]:
    if path.is_dir():
        return list(_files_under(path, note))
    if not lexists(path):
        raise missing_file(path)
    refuse_misnamed(path)
    if path.suffix.lower() == ".js":
        refuse_misnamed_beside(path)
    if lexists(file := settings_path(path)):
        _refuse_another_script(path, file)
        return [file]
    if users := [file for file in _files_under(root, note) if _may_run(file, path, options)]:
        return users
    cause = f"has no {file.name} beside it, and no suite here loads it. To write one: metricrig init {path}"
    raise FileError(path, cause)


def _refuse_another_script(path: Path, file: Path) -> None:
    try:
        settings = read_settings(file, keep_invalid_cases=True)
    except MetricrigError:
        return  # Loading the suite reports it.
    settings.script_for(path)


def _files_under(folder: Path, note: Note) -> Iterator[Path]:
    for file in (file for _, files in visible_tree(folder) for file in files):
        refuse_misnamed(file)
        if file.name.endswith(SUFFIX):
            yield file
        elif not file.suffix and not file.exists():
            note(f"{file} is a link to something that isn't there, so any suites in it didn't run.")
        elif _YAML_NAME.search(file.name) and _looks_like_a_suite(file):
            script = script_named(file.parent, re.sub(r"[_-]metric$", "", file.name.partition(".")[0]))
            if script.exists() and not lexists(meant := settings_path(script)):
                raise FileError(file, f"isn't read under this name. Rename it to {meant.name}.")
            note(f"{file} looks like a suite, but didn't run: its name doesn't end in {SUFFIX}.")


def _looks_like_a_suite(file: Path) -> bool:
    try:
        text = read_text(file, MEGABYTE)
    except FileError:
        return False
    return all(re.search(sign, text) for sign in _SIGNS_OF_A_SUITE)


def _may_run(file: Path, script: Path, options: Options) -> bool:
    """Whether a suite can run a script, or an update set's includes. A suite that can't be read might, so counts."""
    try:
        metric = metric_of(read_settings(file, keep_invalid_cases=True), file, options)
        variants = [metric, *(metric.for_case(case) for case in metric.file.cases.values() if case.includes)]
    except MetricrigError:
        return True
    names = {name for variant in variants for name in _files_reached(variant)}
    return any(script.resolve() in (Path(name).resolve(), Path(name.rpartition("#")[0]).resolve()) for name in names)


def _files_reached(metric: Metric) -> set[str]:
    """The metric's script, its stubs, and the includes that it reaches: all of them, if it computes a name."""
    includes = metric.instance.includes
    reached = [metric.script, *metric.instance.stubs.values()]
    reached += [include for script in reached for include in includes_reached(script, metric.settings.scope, includes)]
    if any(next(computed_uses(script), None) for script in reached):
        reached += includes.values()
    return {script.file for script in reached}
