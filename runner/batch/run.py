"""An evaluation run: every metric on every record, in input order, holding only a few records at a time."""

import re
import signal
import threading
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from metricrig.parser.common.errors import MetricrigError, did_you_mean
from metricrig.parser.common.files import MEGABYTE
from metricrig.parser.execution import Execution, Unreadable

from ..results.result import Result
from ..results.warning import ScriptWarning
from ..scoring.evaluation import Evaluated, Evaluation
from ..scoring.metric import Metric
from ..scoring.scorer import Scorer
from ..settings.inputs import value_at
from .baseline import Baseline, Change
from .summary import MAX_EXAMPLES, MetricSummary, Summary, Tally

SAMPLE_RECORDS = 100
"""How many records `--strict` diagnoses, unless they pass SAMPLE_BYTES."""
SAMPLE_BYTES = 16 * MEGABYTE
_ABOUT_ONE_EXECUTION = ("missing-source", "unknown-shape", "never-found", "object-output")


@dataclass(frozen=True, slots=True)
class ScoredExecution:
    """One execution, with what each metric made of it."""

    execution: Execution | Unreadable
    results: Sequence[Result]


class Batch:
    """Scores records, and keeps the figures."""

    def __init__(
        self,
        metrics: Sequence[Metric],
        *,
        mapping: Mapping[str, str],
        group_by: str | None,
        baseline: Baseline | None,
        strict: bool,
    ) -> None:
        self._metrics = metrics
        self._mapping = mapping
        self._group_by = group_by
        self._baseline = baseline
        self._tallies = [Tally(metric) for metric in metrics]
        self._changes: list[Change] = []
        self._sample: dict[str, list[Evaluated]] = {metric.name: [] for metric in metrics}
        self._sample_room = SAMPLE_BYTES if strict else 0
        self._gaps: Counter[str] = Counter()
        self._first_scored: dict[str, Evaluation] = {}
        self._records = self._readable = self._with_gaps = 0
        self._absences = dict.fromkeys([*mapping.values(), *filter(None, [group_by])], 0)
        self._input_names: set[str] = set()

    def score(
        self, scorer: Scorer, records: Iterable[Execution | Unreadable], keep: Callable[[ScoredExecution], None]
    ) -> Summary:
        """Scores the records and hands each to `keep`. After Ctrl-C, the summary is of those that were kept."""
        replies = scorer.score(evaluation for record in records for evaluation in self._trials(record))
        try:
            with _whole_steps() as step:
                for batch in zip(*[replies] * len(self._metrics), strict=True):
                    with step:
                        keep(self._count([one.evaluation for one in batch], [one.result for one in batch]))
        except KeyboardInterrupt:
            if not self._records:
                raise
            return self._summary(complete=False)
        if not self._records:
            raise MetricrigError("The data holds no execution. `metricrig parse SOURCE` shows what a source gives.")
        summary = self._summary(complete=True)
        self._check_inputs()
        for metric in summary.metrics:
            if metric.only_score == 0 or self._sample[metric.metric]:
                metric.diagnosis = self._diagnosis(scorer, metric)
        return summary

    def _diagnosis(self, scorer: Scorer, metric: MetricSummary) -> list[ScriptWarning]:
        first_at: dict[object, ScriptWarning] = {}
        for done in scorer.check([one for one in self._sample[metric.metric] if one.result.ran_to_an_end]):
            for warning in done.result.warnings:
                if warning.code not in _ABOUT_ONE_EXECUTION:
                    first_at.setdefault((warning.code, warning.file, warning.line), warning)
        found = list(first_at.values())
        if metric.only_score == 0:
            found += scorer.score_one(replace(self._first_scored[metric.metric], depth="run-test")).result.warnings
        shown = {group.warning.code for group in metric.warnings}
        return [warning for warning in dict.fromkeys(found) if warning.code not in shown]

    def notes(self) -> Iterator[str]:
        """What the user should know about inputs that didn't line up with the records."""
        for path, absences in self._absences.items():
            if 0 < absences < self._readable:
                yield f"{absences:,} of {self._readable:,} records have no '{path}' among their own inputs."
        for metric, tally in zip(self._metrics, self._tallies, strict=True):
            if "pass_at" in metric.settings.flags and any(
                one.pass_at is not None for one in metric.settings.indicators
            ):
                yield f"{metric.name}: --pass-at applies to the mean, in place of each indicator's own mark."
            given = self._first_scored[metric.name].inputs() if tally.is_all_zero else metric.settings.declared_inputs
            if unset := [name for name in metric.settings.declared_inputs if name not in given]:
                yield f"{metric.name}: the first record had no value for these inputs: {', '.join(unset)}."
        files = [metric.inputs_file for metric in self._metrics if metric.inputs_file]
        yield from dict.fromkeys(text for file in files if (text := file.unmatched()))

    def _check_inputs(self) -> None:
        """Refuses an inputs file, `--map` or `--group-by` that fitted no record: it is a slip, and voids the scores."""
        for file in (metric.inputs_file for metric in self._metrics if "inputs_file" in metric.settings.flags):
            if file and file.is_unused and self._readable:
                raise MetricrigError(f"{file.unmatched()} `metricrig parse` prints the executions' ids.")
        for path, absences in self._absences.items():
            if absences and absences == self._readable:
                names = ", ".join(sorted(self._input_names)[:20])
                hint = did_you_mean(path, self._input_names) or (
                    f" They have: {names}." if names else " They have none."
                )
                hint += " The form is --map INPUT=PATH." if path in self._mapping.values() else ""
                raise MetricrigError(f"No record has '{path}' among its own inputs.{hint}")

    def _trials(self, record: Execution | Unreadable) -> Iterator[Evaluation]:
        own = record.inputs if isinstance(record, Execution) else {}
        mapped = {name: value_at(own, path) for name, path in self._mapping.items()}
        for metric in self._metrics:
            yield Evaluation(metric, record, mapped_inputs=mapped)

    def _count(self, evaluations: Sequence[Evaluation], results: Sequence[Result]) -> ScoredExecution:
        execution, group = evaluations[0].execution, None
        self._records += 1
        if isinstance(execution, Execution):
            self._readable += 1
            if execution.gaps:
                self._with_gaps += 1
                self._gaps.update({re.sub(r"\.\d+", ".*", gap) for gap in execution.gaps})
            if self._sample_room > 0 and self._readable <= SAMPLE_RECORDS:
                self._sample_room -= len(execution.envelope)
                for evaluation, result in zip(evaluations, results, strict=True):
                    self._sample[result.metric].append(
                        Evaluated(replace(evaluation, depth="diagnose"), replace(result, logs=()))
                    )
            group = self._group_by and value_at(execution.inputs, self._group_by)
            for path in self._absences:
                if value_at(execution.inputs, path) is None:
                    self._absences[path] += 1
                    self._input_names.update(execution.inputs)
        for evaluation, result, tally in zip(evaluations, results, self._tallies, strict=True):
            tally.add(result, group)
            if result.metric not in self._first_scored and result.outcome == "scored":
                self._first_scored[result.metric] = evaluation
            if self._baseline and (change := self._baseline.compare(result)):
                self._changes.append(change)
        return ScoredExecution(execution, results)

    def _summary(self, *, complete: bool) -> Summary:
        missing = self._baseline.missing(one.name for one in self._metrics) if self._baseline and complete else []
        return Summary(
            complete=complete,
            records=self._records,
            records_with_gaps=self._with_gaps,
            gaps=dict(sorted(self._gaps.items(), key=lambda gap: (-gap[1], gap[0]))[:MAX_EXAMPLES]),
            metrics=[tally.summary() for tally in self._tallies],
            changes=self._changes + missing if self._baseline else None,
        )


class _Step:
    """Holds Ctrl-C back until the block has ended, so that every report has the same records."""

    def __init__(self) -> None:
        self._inside = self._interrupted = False

    def __enter__(self) -> None:
        self._inside = True

    def __exit__(self, *_: object) -> None:
        self._inside = False
        if self._interrupted:
            raise KeyboardInterrupt

    def interrupt(self, *_: Any) -> None:
        self._interrupted = True
        if not self._inside:
            raise KeyboardInterrupt


@contextmanager
def _whole_steps() -> Iterator[_Step]:
    step = _Step()
    if threading.current_thread() is not threading.main_thread():
        yield step
        return
    previous = signal.signal(signal.SIGINT, step.interrupt)
    try:
        yield step
    finally:
        signal.signal(signal.SIGINT, previous)
