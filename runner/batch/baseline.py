"""What changed since an earlier batch. Outcomes and each indicator's score count; the wording of a reason doesn't."""

import json
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from pathlib import Path
from typing import Any, Literal

from metricrig.parser.common.errors import FileError, MetricrigError
from metricrig.parser.common.files import reading
from metricrig.parser.common.stored import StoredFormat

from ..results.result import Result
from ..scoring.metric import Metric

RESULTS = "results.jsonl"
SUMMARY = "summary.json"
SUMMARY_FORMAT = StoredFormat("a summary that metricrig wrote", version=1, advice="Write it again with `eval --out`.")

ChangeKind = Literal["changed", "appeared", "missing"]
Scores = dict[str, Any]
"""A result as `Result.pinned` gives it, without justifications."""


@dataclass(frozen=True)
class Change:
    """One execution that one metric scores differently."""

    metric: str
    execution: str
    kind: ChangeKind
    before: Scores | None
    after: Scores | None
    is_drop: bool
    """A score or an indicator fell, or is gone."""


class Baseline:
    """The scores of an earlier batch, ticked off as the new ones arrive."""

    def __init__(self, scores: dict[tuple[str, str], Scores]) -> None:
        self._waiting = scores
        self._changes: list[Change] = []

    def compare(self, result: Result) -> None:
        """Keeps a change, if the result differs from the earlier one of its metric and execution."""
        key, after = (result.metric, result.execution), result.pinned(justifications=False)
        if (before := self._waiting.pop(key, None)) != after:
            self._changes.append(_change(key, before, after))

    def changes(self, *, complete: bool) -> list[Change]:
        """The changes so far. Once the batch is complete, a result that never arrived is one too."""
        return self._changes + [_change(key, before, None) for key, before in self._waiting.items() if complete]


def read_baseline(folder: Path, metrics: Sequence[Metric], note: Callable[[str], None]) -> Baseline:
    """The results of an earlier, complete batch of at least one of these metrics."""
    if not (folder / SUMMARY).is_file():
        raise FileError(folder, f"has no {SUMMARY}. A baseline is a folder that `metricrig eval --out` wrote.")
    complete, size = SUMMARY_FORMAT.read(folder / SUMMARY, lambda s: (s["complete"], s["records"] * len(s["metrics"])))
    if not complete:
        raise FileError(folder, "holds a batch that was interrupted, so it can't be a baseline.")
    results = _stored_results(folder / RESULTS)
    scores = {(one.metric, one.execution): one.pinned(justifications=False) for one in results}
    names, held = {metric.name for metric in metrics}, {metric for metric, _ in scores}
    if names.isdisjoint(held):
        wanted, found = ", ".join(sorted(names)), ", ".join(sorted(held)) or "none"
        raise MetricrigError(f"The baseline {folder} has no results for {wanted}. Its metrics: {found}.")
    if len(scores) != size:
        raise FileError(folder / RESULTS, f"holds {len(scores):,} results, but its batch had {size:,}.")
    if left_out := held - names:
        note(f"Not in this batch, so not compared with the baseline: {', '.join(sorted(left_out))}.")
    return Baseline({key: before for key, before in scores.items() if key[0] in names})


def _stored_results(path: Path) -> Iterator[Result]:
    with reading(path), path.open("rb") as file:
        for number, line in enumerate(file, 1):
            try:
                if line.strip():
                    yield Result.from_dict(json.loads(line))
            except (ValueError, KeyError, TypeError):
                raise FileError(path, "this line isn't a result that metricrig wrote.", number) from None


def _change(key: tuple[str, str], before: Scores | None, after: Scores | None) -> Change:
    kind: ChangeKind = "changed" if before and after else "missing" if before else "appeared"
    return Change(*key, kind, before, after, is_drop=bool(before and (not after or _fell(before, after))))


def _fell(before: Scores, after: Scores) -> bool:
    def scores(result: Scores) -> list[float | None]:
        indicators = result.get("indicators", ())
        return [result.get("score"), *(one["score"] if one["status"] == "completed" else None for one in indicators)]

    return any(
        old is not None and (new is None or new < old) for old, new in zip_longest(scores(before), scores(after))
    )
