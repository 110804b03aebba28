"""An evaluation run: every metric on every record, in input order, holding only a few records at a time."""

import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from metricrig.parser.errors import MetricrigError, did_you_mean
from metricrig.parser.execution import Execution, Unreadable

from ..metrics.inputs import value_at
from ..metrics.metric import Metric
from ..metrics.scorer import Scorer
from ..metrics.trial import Trial
from ..results.result import Result
from .baseline import Baseline, Change
from .summary import Summary, Tally


@dataclass(frozen=True, slots=True)
class Record:
    """One execution, with what each metric made of it."""

    execution: Execution | Unreadable
    results: Sequence[Result]
    passed: Sequence[bool | None]


class EvaluationRun:
    """Scores records, and keeps the figures."""

    def __init__(
        self,
        metrics: Sequence[Metric],
        *,
        mapping: Mapping[str, str],
        group_by: str | None,
        baseline: Baseline | None,
    ) -> None:
        self._metrics = metrics
        self._mapping = mapping
        self._group_by = group_by
        self._baseline = baseline
        self._tallies = [Tally(metric) for metric in metrics]
        self._changes: list[Change] = []
        self._first_scored: dict[str, Trial] = {}
        self._records = self._readable = self._with_gaps = 0
        self._absences = dict.fromkeys([*mapping.values(), *filter(None, [group_by])], 0)
        self._input_names: set[str] = set()

    def score(
        self, scorer: Scorer, records: Iterable[Execution | Unreadable], keep: Callable[[Record], None]
    ) -> Summary:
        """Scores the records and hands each to `keep`. After Ctrl-C, the summary is of those that were kept."""
        replies = scorer.run(trial for record in records for trial in self._trials(record))
        try:
            with _whole_steps() as step:
                for batch in zip(*[replies] * len(self._metrics), strict=True):
                    with step:
                        keep(self._count([trial for trial, _ in batch], [reply.result for _, reply in batch]))
        except KeyboardInterrupt:
            if not self._records:
                raise
            return self._summary(complete=False)
        if not self._records:
            raise MetricrigError("The data holds no execution. `metricrig parse SOURCE` shows what a source gives.")
        summary = self._summary(complete=True)
        for metric in summary.metrics:
            if metric.distribution and metric.distribution["min"] == metric.distribution["max"] == 0:
                from ..diagnosis.review import run_test

                shown = {group.warning.code for group in metric.warnings}
                found = run_test(scorer, self._first_scored[metric.metric]).result.warnings
                metric.diagnosis = [warning for warning in found if warning.code not in shown]
        return summary

    def notes(self) -> Iterator[str]:
        """What the user should know about inputs that didn't line up with the records."""
        for path, absences in self._absences.items():
            if 0 < absences < self._readable:
                yield f"{absences:,} of {self._readable:,} records have no '{path}' among their own inputs."
        files = [metric.inputs_file for metric in self._metrics if metric.inputs_file]
        yield from dict.fromkeys(text for file in files if (text := file.unmatched()))

    def check_paths(self) -> None:
        """Refuses a path of `--map` or `--group-by` that no record had: it is a slip, and must not pass a gate."""
        for path, absences in self._absences.items():
            if absences and absences == self._readable:
                names = ", ".join(sorted(self._input_names)[:20])
                hint = did_you_mean(path, self._input_names) or (
                    f" They have: {names}." if names else " They have none."
                )
                raise MetricrigError(f"No record has '{path}' among its own inputs.{hint}")

    def _trials(self, record: Execution | Unreadable) -> Iterator[Trial]:
        own = record.inputs if isinstance(record, Execution) else {}
        mapped = {name: value_at(own, path) for name, path in self._mapping.items()}
        for metric in self._metrics:
            yield Trial(metric, record, metric.form, mapped_inputs=mapped)

    def _count(self, trials: Sequence[Trial], results: Sequence[Result]) -> Record:
        execution, group = trials[0].execution, None
        self._records += 1
        if isinstance(execution, Execution):
            self._readable += 1
            self._with_gaps += bool(execution.gaps)
            group = self._group_by and value_at(execution.inputs, self._group_by)
            for path in self._absences:
                if value_at(execution.inputs, path) is None:
                    self._absences[path] += 1
                    self._input_names.update(execution.inputs)
        passed = [trial.metric.passes(result) for trial, result in zip(trials, results, strict=True)]
        for trial, result, passes, tally in zip(trials, results, passed, self._tallies, strict=True):
            tally.add(result, passes, group)
            if result.metric not in self._first_scored and result.outcome == "scored":
                self._first_scored[result.metric] = trial
            if self._baseline and (change := self._baseline.compare(result)):
                self._changes.append(change)
        return Record(execution, results, passed)

    def _summary(self, *, complete: bool) -> Summary:
        missing = self._baseline.missing(one.name for one in self._metrics) if self._baseline and complete else []
        return Summary(
            complete=complete,
            records=self._records,
            records_with_gaps=self._with_gaps,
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
