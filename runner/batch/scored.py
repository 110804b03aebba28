"""One execution of a batch with all that is known of it, which is what each report is given."""

import re
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from metricrig.parser.common.phrases import clipped
from metricrig.parser.execution import Execution, Unreadable
from metricrig.parser.identity import Identity, content_digest

from ..executions.contrast.traits import Traits
from ..results.result import Failure, Result

Cell = Literal["true_pass", "false_pass", "false_fail", "true_fail"]
ChangeKind = Literal["changed", "appeared", "missing", "flipped"]
Scores = dict[str, Any]
"""A result as `Result.pinned` gives it, without justifications, and with `incomplete` if it is."""

NOT_IN_JSON = {"in_json": False}
"""The metadata of a dataclass's field that reports use, and that `--json` leaves out."""

_WORD_WITH_A_DIGIT = re.compile(r"\b[^\W\d]*\d\w*")


@dataclass(frozen=True, slots=True)
class Label:
    """A person's verdict on whether an execution should pass."""

    should_pass: bool
    note: str = ""

    @property
    def word(self) -> Literal["pass", "fail"]:
        """The label as files hold it."""
        return "pass" if self.should_pass else "fail"


@dataclass(frozen=True, kw_only=True)
class Change:
    """How one metric's result for one execution differs from the baseline's."""

    metric: str
    execution: str
    kind: ChangeKind
    """`flipped` where the scores are the same and only the verdict differs, as when the pass mark has moved."""
    before: Scores | None
    after: Scores | None
    is_drop: bool
    """A score or an indicator fell or is gone, or the score has become incomplete."""
    passed_before: bool | None = None
    passed_after: bool | None = None
    reason_before: str = field(default="", metadata=NOT_IN_JSON)
    """The baseline's justification, or its error."""
    marks: tuple[float | None, ...] = field(default=(), metadata=NOT_IN_JSON)
    """The pass marks of the two sides."""

    @property
    def is_flip(self) -> bool:
        """Whether a pass became a fail, or a fail a pass."""
        return {self.passed_before, self.passed_after} == {True, False}


@dataclass(frozen=True)
class ScoredExecution:
    """One execution. Its results, labels and changes each have an item for each metric, in the metrics' order."""

    execution: Execution | Unreadable
    results: Sequence[Result]
    labels: Sequence[Label | None]
    changes: Sequence[Change | None]
    group: Any = None
    """The execution's value for `--group-by`."""
    by: Sequence[Any] = ()
    """The rows of `--by` that the execution counts in: one for each item of a list, or None if it lacks the field."""
    seconds: float | None = None
    """How long the run took, if its source tells."""
    traits: Traits | None = None
    """None for an execution that can't be read, and in a batch that neither keeps traits nor has a pass mark."""

    @cached_property
    def digest(self) -> str:
        """The digest of what happened in the execution. A plan has none, nor has one that can't be read."""
        return Identity(self.execution).digest if isinstance(self.execution, Execution) else ""

    @cached_property
    def plan_digest(self) -> str:
        """For a plan alone, the digest of what happened. It shows whether the source still holds what was scored."""
        execution = self.execution
        return content_digest(execution.envelope) if isinstance(execution, Execution) and not self.digest else ""

    @property
    def source(self) -> str:
        """The file or folder that the execution was read from."""
        return self.execution.source if isinstance(self.execution, Execution) else self.execution.error.path


def reason_of(result: Result, *, worst_first: bool = False) -> str:
    """A result's error, or its justifications, each on a line."""
    if result.error:
        return f"{result.error.kind}: {result.error.message}"
    indicators = sorted(result.indicators, key=lambda indicator: indicator.rank) if worst_first else result.indicators
    return "\n".join(indicator.value for indicator in indicators)


def brief_reason_of(result: Result, length: int) -> str:
    """The start of `reason_of`, with the indicators that did worst first, since they explain the verdict."""
    return clipped(reason_of(result, worst_first=True), length + len("..."))


def cause_of(error: Failure) -> Hashable:
    """What errors of one cause share: their kind, their place, and their message apart from ids and numbers."""
    # After its first line, an unrecorded call quotes its own prompt.
    message = error.summary if error.kind == "unrecorded-call" else error.message
    return error.kind, error.file, error.line, _WORD_WITH_A_DIGIT.sub("#", message[:500])


def cell_of(passed: bool | None, label: Label | None) -> Cell | None:
    """The cell of the confusion table that a verdict falls in, if there is both a verdict and a label."""
    if passed is None or label is None:
        return None
    if passed:
        return "true_pass" if label.should_pass else "false_pass"
    return "false_fail" if label.should_pass else "true_fail"
