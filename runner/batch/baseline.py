"""What changed since an earlier run. Outcomes and each indicator's score count; the wording of a reason doesn't."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal

from ..results.result import Result

Scores = dict[str, Any]
"""A result as `Result.pinned` gives it, without justifications."""


@dataclass(frozen=True, kw_only=True)
class Change:
    """One record that one metric scores differently."""

    metric: str
    execution: str
    kind: Literal["changed", "appeared", "missing"]
    before: Scores | None
    after: Scores | None
    is_drop: bool
    """A score or an indicator fell, or is gone."""


class Baseline:
    """The scores of an earlier run, ticked off as the new ones arrive."""

    def __init__(self, results: Iterable[Result]) -> None:
        self._waiting = {(one.metric, one.execution): one.pinned(justifications=False) for one in results}
        self.size = len(self._waiting)
        self.metrics = {metric for metric, _ in self._waiting}

    def compare(self, result: Result) -> Change | None:
        """How a result differs from its earlier self."""
        before, after = self._waiting.pop((result.metric, result.execution), None), result.pinned(justifications=False)
        if before == after:
            return None
        return Change(
            metric=result.metric,
            execution=result.execution,
            kind="changed" if before else "appeared",
            before=before,
            after=after,
            is_drop=bool(before and _fell(before, after)),
        )

    def missing(self, metrics: Iterable[str]) -> list[Change]:
        """The records of these metrics that never arrived."""
        names = set(metrics)
        return [
            Change(metric=metric, execution=execution, kind="missing", before=before, after=None, is_drop=True)
            for (metric, execution), before in self._waiting.items()
            if metric in names
        ]


def _fell(before: Scores, after: Scores) -> bool:
    def scores(result: Scores) -> list[float | None]:
        indicators = result.get("indicators", ())
        return [result.get("score"), *(one["score"] if one["status"] == "completed" else None for one in indicators)]

    return any(
        old is not None and (new is None or new < old) for old, new in zip_longest(scores(before), scores(after))
    )
