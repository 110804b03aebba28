"""Lints files and folders, each script with its own settings."""

import re
from collections.abc import Iterable
from pathlib import Path

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.folders import visible_tree

from ..script.handover import handover_of
from ..script.silencing import is_silenced
from ..script.source import Script, read_script
from ..script.syntax import children, part, text_of
from ..settings.file import SUFFIX, read_settings
from ..settings.resolve import Options, resolve
from .finding import Finding
from .linter import lint_script

_METRIC_WORDS = re.compile(r"AgenticExecutionParserTool|indicatorResponse|currentInputs")


def scripts_in(paths: Iterable[Path]) -> list[Path]:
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


def lint_file(path: Path, options: Options) -> list[Finding]:
    """The findings that neither a comment nor the settings' `allow` silences. The options win over the settings."""
    script, settings = read_script(path), resolve(read_settings(path), options)
    findings = lint_script(script, mode=settings.mode, scope=settings.scope, is_include=is_include(script, path.stem))
    return [f for f in findings if f.code not in settings.allow and not is_silenced(script, f.code, f.line)]


def is_include(script: Script, name: str) -> bool:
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
    form = handover_of(syntax)
    if not declared or form.returns:
        return False
    # A class may well read the parser's output, or build a result, for the metrics that use it.
    is_class = declared[0].type == "class_declaration" or text_of(part(declared[0], "value")) == "Class.create()"
    only_defines = form.last is None or text_of(part(form.last, "left")).startswith(f"{name}.")
    return (is_class and only_defines) or not _METRIC_WORDS.search(script.text)
