"""Why a test failed: the script's error, an error that its own `catch` hid, or a warning. Many tests can share one."""

import os
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import Any, Literal

import quickjs

from ..diagnosis.observations import Caught, observations_of
from ..results.result import Failure, Result
from ..results.warning import ScriptWarning
from ..scoring.evaluation import Evaluated
from ..scoring.metric import Metric

CauseKind = Literal["error", "caught", "warning"]
SLIPS = ("missing-key", "near-miss", "status-word")
"""The codes of the warnings of a misspelt word, which can explain a wrong result."""

_NO_SUCH_NAME = re.compile(r"ReferenceError: .*|Error: (Illegal access to private|\S+ undefined, maybe missing).*")
_NOT_EMULATED = re.compile(r"metricrig doesn't emulate ([^,]+), (?:and won't make up|.* comes with the platform).*")
_NO_SUCH_METHOD = re.compile(r"TypeError: (?:.*?\.)??([\w$]+)(?: or .*)? is not a (?:function|constructor)\.?")
_METHODS_OF_DATA = "[String, Array, Number, Object].flatMap((of) => Object.getOwnPropertyNames(of.prototype)).join()"
_METHODS_OF_VALUES = ("getValue", "getDisplayValue", "getUniqueValue", "nil", "getTime", "toISOString", "toJSON")
"""Methods of a field, a record or a date, which a script may try on a value to learn its type."""


@dataclass(frozen=True, kw_only=True)
class Cause:
    """An error or a warning that explains a test's failure."""

    identity: object
    """What equal causes share: the name that is missing, wherever it is used; or else the place and the `name`."""
    kind: CauseKind = field(compare=False)
    name: str = field(compare=False)
    """The error's type or kind, such as `TypeError` or `timeout`, or the warning's code."""
    message: str = field(compare=False)
    file: str | None = field(compare=False)
    line: int | None = field(compare=False)
    source_line: str | None = field(compare=False)

    @property
    def place(self) -> str:
        """`file:line`, as far as it is known, with no `..` in it: suites in any folder name an include alike."""
        return _place(self.file, self.line)

    @property
    def summary(self) -> str:
        """The place and the message's first line."""
        return ": ".join(filter(None, [self.place, self.message.partition("\n")[0]]))

    def is_at(self, warning: ScriptWarning) -> bool:
        """Whether a warning is about the same line."""
        return bool(self.line) and _place(warning.file, warning.line) == self.place

    def to_dict(self) -> dict[str, Any]:
        """The cause as `test --json` prints it."""
        return {"kind": self.kind, "message": self.message, "file": self.file, "line": self.line}


def missing_code(message: str) -> str | None:
    """What an exception says isn't there, if that is a name, a class or a method: no execution could mend it.

    `output.trim is not a function` doesn't count, since another output may be text.
    """
    summary = message.partition("\n")[0]
    if api := _NOT_EMULATED.fullmatch(summary):
        return api[1]
    if method := _NO_SUCH_METHOD.fullmatch(summary):
        return None if method[1] in _methods_of_data() else method[1]
    return summary.partition(". ")[0].rstrip(".") if _NO_SUCH_NAME.fullmatch(summary) else None


@cache
def _methods_of_data() -> frozenset[str]:
    return frozenset(quickjs.Context().eval(_METHODS_OF_DATA).split(","))


def error_cause(metric: Metric, error: Failure) -> Cause:
    """The cause of a failed evaluation."""
    name = _type_in(error.message) if error.kind == "exception" else error.kind
    return _cause(metric, "error", error, name, error.message)


def warning_cause(metric: Metric, warning: ScriptWarning) -> Cause:
    """A warning, as the cause of a failure."""
    return _cause(metric, "warning", warning, warning.code, f"{warning.code}: {warning.message}")


def caught_causes(evaluated: Evaluated) -> list[Cause]:
    """The errors that the script caught, in order, as its watched evaluation showed them."""
    watched, metric = evaluated.watched, evaluated.evaluation.metric
    if not watched or watched.result.pinned(justifications=False) != evaluated.result.pinned(justifications=False):
        return []
    events = observations_of(event for event in watched.events if event[0] == Caught.__name__)
    errors = [event for event in events if isinstance(event, Caught)]
    return [_cause(metric, "caught", error, _type_in(error.message), error.message) for error in errors]


def hidden_missing_code(metric: Metric, caught: Sequence[Cause]) -> Iterator[Cause]:
    """The caught errors of missing code, except where the author has silenced `unknown-name` to say that it may be."""
    for cause in caught:
        warning = ScriptWarning(code="unknown-name", message="", file=cause.file, line=cause.line)
        if missing_code(cause.message) not in (None, *_METHODS_OF_VALUES) and metric.unsilenced([warning]):
            yield cause


def suspects(result: Result, caught: Sequence[Cause]) -> Iterator[Cause]:
    """The caught errors that may have spoilt a result, the latest first.

    Scripts catch a failed `JSON.parse` as a matter of course. So an error counts only if the script then gave up,
    scored 0, or told of it.
    """
    for cause in reversed(caught):
        if result.is_partial or (result.score == 0 and cause.name != "SyntaxError") or result.tells_of(cause.message):
            yield cause


def breakdown(evaluated: Evaluated) -> Cause | None:
    """The error that kept the script from judging an execution: its failure, or a TypeError at which it gave up."""
    result = evaluated.result
    if result.error:
        return error_cause(evaluated.evaluation.metric, result.error)
    errors = (cause for cause in reversed(caught_causes(evaluated)) if cause.name == "TypeError")
    return next(
        (cause for cause in errors if result.score is None or (not result.score and result.tells_of(cause.message))),
        None,
    )


def _type_in(message: str) -> str:
    found = re.match(r"\w+(?=:)", message)
    return found[0] if found else "exception"


def _place(file: str | None, line: int | None) -> str:
    return ":".join(str(part) for part in (file and os.path.normpath(file).replace(os.sep, "/"), line) if part)


def _cause(metric: Metric, kind: CauseKind, at: Failure | ScriptWarning | Caught, name: str, message: str) -> Cause:
    script = next((script for script in metric.instance.includes.values() if script.file == at.file), metric.script)
    return Cause(
        identity=missing_code(message) or (_place(at.file, at.line), name if at.line else message),
        kind=kind,
        name=name,
        message=message,
        file=at.file,
        line=at.line,
        source_line=script.line(at.line) if at.line and script.file == at.file else None,
    )
