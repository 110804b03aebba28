"""What changed since an earlier batch of the same executions. The wording of a justification is no change."""

from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path
from typing import NamedTuple

from metricrig.parser.common.errors import MetricrigError, Note
from metricrig.parser.common.phrases import clipped

from ..results.result import Result
from .scored import Change, ChangeKind, Scores, reason_of
from .stored import CSV_REPORT, read_complete_batch

MAX_REASON = 2000
"""Characters that are kept of each of the baseline's justifications."""


class _Side(NamedTuple):
    """What a `Change` keeps of the earlier result, or of the later. The defaults stand for no result."""

    scores: Scores | None = None
    passed: bool | None = None
    marks: Sequence[float | None] = ()
    reason: str = ""


class Baseline:
    """The results of an earlier, complete batch, ticked off as the new ones arrive."""

    def __init__(self, folder: Path, metrics: Sequence[str], note: Note) -> None:
        self.batch = read_complete_batch(folder)
        self._metrics = metrics
        if self.batch.marks.keys().isdisjoint(metrics):
            wanted, found = ", ".join(sorted(metrics)), ", ".join(sorted(self.batch.marks))
            raise MetricrigError(f"The baseline {folder} has no results for {wanted}. Its metrics: {found}.")
        if left_out := self.batch.marks.keys() - metrics:
            note(f"Not in this batch, so not compared with the baseline: {', '.join(sorted(left_out))}.")
        self._waiting: dict[tuple[str, str], _Side] = {}
        lacks_verdicts = False
        for result, *_ in self.batch.lines():
            if result.metric in metrics:
                scores, reason = _scores(result), clipped(reason_of(result), MAX_REASON)
                marks = self.batch.marks[result.metric].of_indicators or (result.pass_at,)
                self._waiting[result.metric, result.execution] = _Side(scores, result.passed, marks, reason)
                lacks_verdicts |= self.batch.lacks_verdict(result)
        if lacks_verdicts:
            note(f"The baseline's verdicts can't be read from {folder / CSV_REPORT}, so none is seen to flip.")
        self._found: list[Change] = []
        self.shares_an_id = False
        """Whether any result so far was in the baseline too."""

    def compare(self, result: Result) -> Change | None:
        """How a result differs from the earlier one of its metric and execution, if it does."""
        key = result.metric, result.execution
        before = self._waiting.pop(key, _Side())
        after = _Side(_scores(result), result.passed, result.marks)
        self.shares_an_id |= before.scores is not None
        if _are_alike(before.scores, after.scores) and {before.passed, after.passed} != {True, False}:
            return None
        self._found.append(_change(key, before, after))
        return self._found[-1]

    def leave_out(self, execution: str) -> None:
        """Forgets an execution that is in the data but wasn't chosen, so that it doesn't count as missing."""
        for metric in self._metrics:
            self._waiting.pop((metric, execution), None)

    def changes(self, *, complete: bool) -> list[Change]:
        """The outcomes and scores that have changed. Once the batch is complete, so has a result that never came."""
        missing = [_change(key, before, _Side()) for key, before in self._waiting.items()] if complete else []
        return [change for change in self._found if change.kind != "flipped"] + missing

    def flips(self) -> list[Change]:
        """The results whose verdict is the opposite of the earlier one."""
        return [change for change in self._found if change.is_flip]


def _scores(result: Result) -> Scores:
    return result.pinned(justifications=False) | ({"incomplete": True} if result.incomplete else {})


def _change(key: tuple[str, str], before: _Side, after: _Side) -> Change:
    kind: ChangeKind = "flipped" if _are_alike(before.scores, after.scores) else "changed"
    return Change(
        metric=key[0],
        execution=key[1],
        kind="appeared" if not before.scores else "missing" if not after.scores else kind,
        before=before.scores,
        after=after.scores,
        is_drop=bool(before.scores and (not after.scores or _fell(before.scores, after.scores))),
        passed_before=before.passed,
        passed_after=after.passed,
        reason_before=before.reason,
        marks=(*before.marks, *after.marks),
    )


def _are_alike(before: Scores | None, after: Scores | None) -> bool:
    if before == after or not before or not after:
        return before == after
    same = before.get("error") == after.get("error") and _counted(before) == _counted(after)
    return same and not _became_incomplete(before, after)


def _fell(before: Scores, after: Scores) -> bool:
    pairs = zip_longest(_counted(before), _counted(after))
    fell = any(old is not None and (new is None or new < old) for old, new in pairs)
    return fell or _became_incomplete(before, after)


def _became_incomplete(before: Scores, after: Scores) -> bool:
    """Whether a score that counted now rests on made-up data, and so is in no figure."""
    return before.get("score") is not None and "incomplete" not in before and "incomplete" in after


def _counted(result: Scores) -> list[float | None]:
    """The score, and each indicator's. The number beside the status `error` counts for nothing."""
    if result.get("score") is None:
        return []
    return [
        result["score"],
        *(item["score"] if item["status"] == "completed" else None for item in result["indicators"]),
    ]
