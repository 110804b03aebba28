"""Lints files and folders, each script with its own settings."""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path

from metricrig.parser.common.errors import FileError, MetricrigError
from metricrig.parser.common.folders import visible_tree

from ..results.warning import ScriptWarning
from ..script.handover import handover_of
from ..script.silencing import is_silenced
from ..script.source import Script, read_script
from ..script.syntax import children, part, text_of
from ..settings.file import SUFFIX, read_settings
from ..settings.resolve import Options, resolve
from .linter import lint_script

_METRIC_WORDS = re.compile(r"AgenticExecutionParserTool|indicatorResponse|currentInputs")


@dataclass
class LintReport:
    """What lint found in some scripts."""

    scripts: list[Path]
    warnings: list[ScriptWarning] = field(default_factory=list)
    unreadable: list[MetricrigError] = field(default_factory=list)
    """Why a script or its settings couldn't be read. The other scripts are still linted."""


def lint_paths(paths: Iterable[Path], options: Options) -> LintReport:
    """Lints scripts, and the `.js` files in folders. The options win over each script's settings."""
    report = LintReport(_scripts_in(paths))
    for script in report.scripts:
        try:
            report.warnings += _lint_file(script, options)
        except MetricrigError as error:
            report.unreadable.append(error)
    return report


def _scripts_in(paths: Iterable[Path]) -> list[Path]:
    """Each file once. A folder stands for the `.js` files below it, outside hidden folders and `node_modules`."""
    found: list[Path] = []
    for path in paths:
        if path.name.endswith(SUFFIX):  # As from `metrics/*`.
            found.append(read_settings(path).script_path)
        elif not path.is_dir():
            found.append(path)
        elif scripts := [file for _, files in visible_tree(path) for file in files if file.suffix == ".js"]:
            found += scripts
        else:
            raise FileError(path, "holds no .js file")
    return list(dict.fromkeys(found))


def _lint_file(path: Path, options: Options) -> list[ScriptWarning]:
    """The warnings that neither a comment nor the settings' `allow` silences."""
    script, settings = read_script(path), resolve(read_settings(path), options)
    found = lint_script(script, mode=settings.mode, scope=settings.scope, is_include=_is_include(script, path.stem))
    return [one for one in found if one.code not in settings.allow and not is_silenced(script, one.code, one.line)]


def _is_include(script: Script, name: str) -> bool:
    """Whether a script is plainly the script include of that name, and no metric."""
    if name not in script.text:
        return False
    syntax = script.syntax
    declared = [
        declaration
        for statement in children(syntax.root)
        for declaration in (statement, *children(statement))
        if text_of(declaration.child_by_field_name("name")) == name
    ]
    handover = handover_of(syntax)
    if not declared or handover.returns:
        return False
    # A class may well read the parser's output, or build a result, for the metrics that use it.
    is_class = declared[0].type == "class_declaration" or text_of(part(declared[0], "value")) == "Class.create()"
    only_defines = handover.last is None or text_of(part(handover.last, "left")).startswith(f"{name}.")
    return (is_class and only_defines) or not _METRIC_WORDS.search(script.text)
