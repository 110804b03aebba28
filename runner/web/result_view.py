"""A result as the data that common/result.js draws, in the report and in the editor. Figures are sent as text."""

import sys
from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict, cast

from metricrig.parser.common.phrases import clipped

from ..batch.wording import value_text
from ..results.result import Declared, Failure, LogLine, Result, State, lowest_passing, name_and_mark
from ..results.warning import ScriptWarning, Severity
from ..settings.model import IndicatorSettings
from .execution_view import MAX_TEXT, SHORT_TEXT, Cutter, Value

DETAIL_ITEMS = 500
"""The most indicators, warnings or log lines of an open result."""


class Verdict(TypedDict):
    """A result at a glance."""

    state: State
    score: float | None
    scoreText: str


class IndicatorView(TypedDict):
    """One indicator. A result's only one has no name, unless the settings give it one."""

    score: float | None
    text: str
    name: NotRequired[str]
    scoreText: NotRequired[str]
    mark: NotRequired[str]
    isUnder: NotRequired[bool]
    info: NotRequired[Value]


class Problem(TypedDict):
    """A warning; or an error, with its kind as its code."""

    code: str
    severity: Severity
    message: str
    file: str | None
    line: int | None
    column: int | None
    excerpt: tuple[str, str, str] | None


class ResultView(Verdict, total=False):
    """A result with its reasons. `more` indicators and warnings were left out."""

    indicators: list[IndicatorView]
    error: Problem
    warnings: list[Problem]
    more: int
    generated: Value
    log: list[tuple[str, str]]
    logCount: int


class LabelView(TypedDict):
    """Whether an execution should pass, and why."""

    word: Literal["pass", "fail"]
    note: str


def verdict_view(result: Result) -> Verdict:
    """The result's state and its score."""
    return {"state": result.state, "score": result.score, "scoreText": result.score_text(result.score)}


def result_view(
    result: Result, declared: Sequence[IndicatorSettings], length: int, items: int, cutter: Cutter | None = None
) -> ResultView:
    """The result with up to `items` indicators and warnings, each of `length` characters. A cutter adds their data.

    `declared` names the indicators of a result from an older history, which doesn't name its own.
    """
    view = cast(ResultView, verdict_view(result))
    indexes: Sequence[int] = range(len(result.indicators))
    if len(indexes) > items:  # The worst are kept, since they explain the verdict.
        indexes = sorted(sorted(indexes, key=lambda index: result.indicators[index].rank)[:items])
    named = result.declared or [Declared(indicator.name, None) for indicator in declared]
    view["indicators"] = [_indicator(result, index, named, length, cutter) for index in indexes]
    if result.error:
        view["error"] = problem_view(result.error, length)
    if result.warnings:
        view["warnings"] = [problem_view(warning, length) for warning in result.warnings[:items]]
    if more := max(0, len(result.indicators) - items) + max(0, len(result.warnings) - items):
        view["more"] = more
    return view


def detail_view(result: Result, declared: Sequence[IndicatorSettings], *, whole: bool = False) -> ResultView:
    """All that a metric returned and logged. Unless it is wanted `whole`, what is very long is cut, and says so."""
    length, items = (sys.maxsize, sys.maxsize) if whole else (MAX_TEXT, DETAIL_ITEMS)
    view = result_view(result, declared, length, items, cutter := Cutter(whole=whole))
    if result.generated_response is not None:
        view["generated"] = cutter.value(result.generated_response)
    if result.logs:
        view["log"], view["logCount"] = _end_of_log(result.logs[-items:], length), len(result.logs)
    return view


def problem_view(found: Failure | ScriptWarning, length: int = sys.maxsize) -> Problem:
    """An error or a warning, with `length` characters of its message."""
    return {
        "code": found.kind if isinstance(found, Failure) else found.code,
        "severity": "error" if isinstance(found, Failure) else found.severity,
        "message": cut(found.message, length),
        "file": found.file,
        "line": found.line,
        "column": found.column,
        "excerpt": excerpt(found) if isinstance(found, Failure) else None,
    }


def excerpt(error: Failure) -> tuple[str, str, str] | None:
    """The user's line before, at and after the error's column. A long line loses its far ends."""
    if not (line := error.source_line):
        return None
    at = (error.column or 1) - 1
    end = at + bool(error.column)
    return clipped(line[:at].lstrip(), 80, keep="end"), line[at:end], cut(line[end:], 120)


def cut(text: str, length: int) -> str:
    """The start of a text, with a note of how much more there is."""
    return clipped(text, length, rest="more characters")


def _indicator(
    result: Result, index: int, declared: Sequence[Declared], length: int, cutter: Cutter | None
) -> IndicatorView:
    indicator = result.indicators[index]
    score = indicator.counted_score
    view: IndicatorView = {"score": score, "text": cut(indicator.value, length)}
    if declared or len(result.indicators) > 1:
        view["name"], mark = name_and_mark(declared, index)
        view["scoreText"] = "error" if score is None else result.score_text(score)
        if mark is not None:
            view["mark"], view["isUnder"] = value_text(mark), score is not None and score < lowest_passing(mark)
    if cutter and indicator.additional_info:
        view["info"] = cutter.value(indicator.additional_info)
    return view


def _end_of_log(logs: Sequence[LogLine], room: int) -> list[tuple[str, str]]:
    lines = []
    for line in reversed(logs):
        if room <= 0:
            break
        lines.append((line.level, cut(line.message, max(room, SHORT_TEXT))))
        room -= len(line.message)
    return lines[::-1]
