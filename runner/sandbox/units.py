"""Scripts made ready for the engine, and the way back from its stack frames to the user's lines."""

import json
import re
from dataclasses import dataclass, replace
from functools import lru_cache

import quickjs

from metricrig import js_stdlib

from ..results.result import ErrorKind, Failure
from ..script.handover import capture_result, enclose, handover_of, is_strict
from ..script.rewrites.coverage import count_runs
from ..script.rewrites.truthiness import follow_field_values
from ..script.rewrites.watching import watch_comparisons
from ..script.source import Script
from ..script.syntax import ENDING, HOOKS, Edits, Rewritten, Syntax, children, part, text_of
from .jobs import Probe

FIRST_LINE = 1000
"""The engine calls every file `<input>`, so each of the user's is given its own range of lines, from here on.
Frames above it belong to `js_stdlib` or to `eval`."""

_FRAME = re.compile(r"\(<input>:(\d+):(\d+)\)$", re.MULTILINE)
_LOOKS_INTO_ERRORS = re.compile(r"\b(stack|lineNumber|fileName|SyntaxError|TypeError)\b")
_CHECK = "(code) => { try { (0, eval)(JSON.parse(code)); } catch (e) { return JSON.stringify([e.message, e.stack]); } }"


@dataclass(frozen=True, kw_only=True, eq=False)
class Unit:
    """A script or an include, rewritten."""

    script: Script
    rewritten: Rewritten
    code: str
    """It has one line before the user's first."""
    modules: list[str]
    """What to load before it runs."""
    line_count: int
    invalid: Failure | None
    displaced: bool = False
    """As in `EnvelopeForm`."""

    def padded(self, blank_lines: int) -> dict[str, object]:
        """The code, on its own range of lines, and its modules."""
        return {"code": "\n" * blank_lines + self.code, "modules": self.modules}

    def failure(self, kind: ErrorKind, message: str, line: int, column: int) -> Failure:
        """A failure at a position in the rewritten text."""
        return _failure(self.script, self.rewritten, kind, message, line, column)


@lru_cache(maxsize=1024)
def prepare_script(script: Script, probes: frozenset[Probe], includes: frozenset[str]) -> Unit:
    """The metric's own script."""
    syntax = script.syntax
    modules = js_stdlib.modules_for(syntax.names, script.text, includes)
    edits = _instrumented(syntax, script, probes, reaches_records=js_stdlib.PLATFORM in modules)
    return replace(_unit(script, edits, modules, *enclose(syntax)), displaced=handover_of(syntax).displaced)


@lru_cache(maxsize=1024)
def prepare_include(script: Script, probes: frozenset[Probe], name: str) -> Unit:
    """A script include. Its code completes as the class or function of its name."""
    syntax = script.syntax
    edits = _instrumented(syntax, script, probes, reaches_records=True, is_include=True)
    modules = js_stdlib.modules_for(syntax.names, script.text, frozenset())
    return _unit(script, edits, modules, "", f";typeof {name} === 'undefined' ? undefined : {name};")


def syntax_failure(script: Script, syntax: Syntax) -> Failure | None:
    """The script's first syntax error, as the engine finds it without running anything."""
    returns = handover_of(syntax).returns
    opening = ("'use strict';" if is_strict(syntax) else "") + "throw 0;" + ("[function () {" if returns else "")
    code = f"{opening}\n{_without_hash_bang(script.text)}\n{'}]' if returns else ''}"
    message, stack = json.loads(quickjs.Context().eval(_CHECK)(json.dumps(code)))
    if message is None:
        return None
    place = re.search(r"<input>:(\d+):(\d+)", stack or "")
    line, column = (int(place[1]) - 1, int(place[2])) if place else (1, 1)
    return _failure(script, Edits(syntax).apply(), "syntax", f"SyntaxError: {message}", max(line, 1), column)


class Layout:
    """The units of one evaluation, and the lines that each occupies."""

    def __init__(self) -> None:
        self._units: list[tuple[int, Unit]] = []
        self._next_line = FIRST_LINE

    def place(self, unit: Unit) -> int:
        """Gives the unit its lines, and returns how many blank ones must come before its code."""
        padding = self._next_line
        self._units.append((padding + 1, unit))
        self._next_line += unit.line_count + 2
        return padding

    def frames(self, stack: str) -> list[tuple[Unit, int, int]]:
        """The user's frames in a stack trace, innermost first, each with its line and column in the rewritten text."""
        return [
            (unit, int(line) - start, int(column))
            for line, column in _FRAME.findall(stack)
            for start, unit in self._units
            if 0 < int(line) - start <= unit.line_count
        ]


def _instrumented(
    syntax: Syntax, script: Script, probes: frozenset[Probe], *, reaches_records: bool, is_include: bool = False
) -> Edits:
    # Earlier edits end up outermost: a counter must stand before its statement, and see a condition's final value.
    edits = Edits(syntax)
    if "coverage" in probes:
        count_runs(edits, script.file)
    if not is_include:
        capture_result(edits)
    _watch_exceptions(edits, all_kinds=reaches_records or bool(_LOOKS_INTO_ERRORS.search(script.text)))
    if reaches_records:
        follow_field_values(edits)
    if "watch" in probes:
        watch_comparisons(edits)
    return edits


def _watch_exceptions(edits: Edits, *, all_kinds: bool) -> None:
    """A thrown string has no line of its own, and a `catch` could hide that memory ran out.

    Scripts often catch a failed `JSON.parse` as a matter of course. Unless one may ask where such an error arose, the
    sandbox needn't hear of it.
    """
    for node in edits.syntax.find("throw_statement"):
        for value in children(node)[:1]:
            edits.hook(value, f"{ENDING}.thrown")
    for node in edits.syntax.find("catch_clause"):
        parameter, body = node.child_by_field_name("parameter"), part(node, "body")
        if parameter is None:
            edits.insert(body.start_byte, f"({HOOKS}Error)")
        if parameter is None or parameter.type == "identifier":
            error = text_of(parameter) or f"{HOOKS}Error"
            unless = "" if all_kinds else f"{error} instanceof SyntaxError || {error} instanceof TypeError || "
            edits.insert(body.start_byte + 1, f"{unless}{HOOKS}.{ENDING}.caught({error});")


def _unit(script: Script, edits: Edits, modules: list[str], before: str, after: str) -> Unit:
    rewritten = edits.apply()
    code = f"{before}\n{_without_hash_bang(rewritten.text)}\n{after}"
    return Unit(
        script=script,
        rewritten=rewritten,
        code=code,
        modules=modules,
        line_count=len(edits.syntax.line_starts),
        invalid=syntax_failure(script, edits.syntax),
    )


def _without_hash_bang(text: str) -> str:
    return "//" + text[2:] if text.startswith("#!") else text


def _failure(script: Script, rewritten: Rewritten, kind: ErrorKind, message: str, line: int, column: int) -> Failure:
    line, column = rewritten.original_position(line, column)
    return Failure(
        kind=kind, message=message, file=script.file, line=line, column=column, source_line=script.line(line)[:2000]
    )
