"""Runs every check on a script."""

from collections.abc import Iterator
from itertools import chain

from ..sandbox.units import syntax_failure
from ..script.scopes import Tree
from ..script.source import Script
from ..script.syntax import Syntax
from ..settings.model import Mode
from .differences import differences
from .fields import field_problems
from .finding import SEVERITIES, Finding, Problem
from .foreign import foreign_problems
from .guards import Guards
from .language import language_uses
from .library import library_uses
from .regexes import regex_uses
from .results import result_problems
from .rhino_syntax import rhino_problems
from .scopes import scope_problems
from .slips import slip_problems
from .support import judge
from .values import Values


def lint_script(script: Script, *, mode: Mode, scope: str, is_include: bool = False) -> list[Finding]:
    """The script's findings, in source order. Silencing is left to the caller.

    A script that doesn't parse gets only its syntax error. An include has no result to check.
    """
    syntax = script.syntax
    if failure := syntax_failure(script, syntax):
        line, column = failure.line or 1, failure.column or 1
        problems = rhino_problems(syntax, line)
        if not problems:
            return [_finding(script, (line, column), "syntax", failure.message)]
    else:
        problems = list(_problems(syntax, mode, scope, is_include))
    return [_finding(script, syntax.position(offset), *rest) for offset, *rest in sorted(set(problems))]


def _problems(syntax: Syntax, mode: Mode, scope: str, is_include: bool) -> Iterator[Problem]:
    tree = Tree(syntax)
    values, guards = Values(tree), Guards(tree)
    for use in chain(language_uses(values), library_uses(values, guards), regex_uses(tree)):
        yield from judge(use, mode)
    yield from differences(values, mode)
    yield from scope_problems(values, guards, scope)
    yield from foreign_problems(tree, guards)
    yield from field_problems(values)
    yield from slip_problems(tree)
    if not is_include:
        yield from result_problems(values)


def _finding(script: Script, position: tuple[int, int], code: str, message: str) -> Finding:
    line, column = position
    return Finding(file=script.file, line=line, column=column, severity=SEVERITIES[code], code=code, message=message)
