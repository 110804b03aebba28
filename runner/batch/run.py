"""A batch: every metric on every execution, in input order, holding only a few executions at a time."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from metricrig.parser.common.errors import MetricrigError
from metricrig.parser.execution import Execution, Unreadable

from ..results.result import Result
from ..scoring.evaluation import Evaluated
from ..scoring.metric import Metric
from ..scoring.scorer import Scorer
from .baseline import read_baseline
from .gates import Gates, require_pass_marks
from .inputs import BatchInputs
from .interrupts import InterruptGuard
from .sample import Sample
from .summary import MAX_EXAMPLES, Summary, Tally


@dataclass(frozen=True, kw_only=True)
class BatchOptions:
    """What `eval` is asked for, apart from the metrics and the executions."""

    mapping: Mapping[str, str] = field(default_factory=dict)
    """For an input's name, the dotted path of its value among each execution's own inputs."""
    group_by: str | None = None
    baseline: Path | None = None
    gates: Gates = field(default_factory=Gates)


@dataclass(frozen=True, slots=True)
class ScoredExecution:
    """One execution, with each metric's result, in the order of the metrics."""

    execution: Execution | Unreadable
    results: Sequence[Result]


class Batch:
    """Scores executions once, and sums up their results. `note` is told what the user should know."""

    def __init__(self, metrics: Sequence[Metric], options: BatchOptions, note: Callable[[str], None]) -> None:
        if options.gates.fail_under is not None or options.group_by:
            require_pass_marks(metrics, "--group-by" if options.gates.fail_under is None else "--fail-under")
        self._metrics, self._gates, self._note = metrics, options.gates, note
        self._inputs = BatchInputs(metrics, options.mapping, options.group_by)
        self._baseline = read_baseline(options.baseline, metrics, note) if options.baseline else None
        self._tallies = [Tally(metric) for metric in metrics]
        self._samples = [Sample(metric, strict=options.gates.strict) for metric in metrics]
        self._gaps: Counter[str] = Counter()
        self._count = self._with_gaps = 0

    def score(
        self, scorer: Scorer, executions: Iterable[Execution | Unreadable], keep: Callable[[ScoredExecution], None]
    ) -> Summary:
        """Scores the executions and hands each to `keep`. After Ctrl-C, the summary is of those that were kept."""
        finished = scorer.score(one for execution in executions for one in self._inputs.evaluations(execution))
        try:
            with InterruptGuard() as guard:
                for of_one_execution in zip(*[finished] * len(self._metrics), strict=True):
                    with guard.uninterrupted():
                        keep(self._add(of_one_execution))
        except KeyboardInterrupt:
            if not self._count:
                raise
            return self._summary(None)
        if not self._count:
            raise MetricrigError("The data holds no execution. `metricrig parse SOURCE` shows what a source gives.")
        self._inputs.check(self._note)
        return self._summary(scorer)

    def _add(self, finished: Sequence[Evaluated]) -> ScoredExecution:
        execution, group = finished[0].evaluation.execution, None
        self._count += 1
        if isinstance(execution, Execution):
            group = self._inputs.add(execution)
            self._with_gaps += bool(execution.gaps)
            self._gaps.update({re.sub(r"\.\d+", ".*", gap) for gap in execution.gaps})
        for done, tally, sample in zip(finished, self._tallies, self._samples, strict=True):
            tally.add(done.result, group)
            sample.add(done)
            if self._baseline:
                self._baseline.compare(done.result)
        return ScoredExecution(execution, [done.result for done in finished])

    def _summary(self, scorer: Scorer | None) -> Summary:
        """The figures so far. A complete batch passes its scorer, with which odd results are diagnosed."""
        summary = Summary(
            complete=scorer is not None,
            records=self._count,
            records_with_gaps=self._with_gaps,
            gaps=dict(sorted(self._gaps.items(), key=lambda gap: (-gap[1], gap[0]))[:MAX_EXAMPLES]),
            metrics=[tally.summary() for tally in self._tallies],
            changes=self._baseline.changes(complete=scorer is not None) if self._baseline else None,
        )
        if scorer:
            for metric, sample in zip(summary.metrics, self._samples, strict=True):
                metric.diagnosis = sample.diagnose(scorer, metric, self._note)
        summary.problems = self._gates.problems(summary)
        return summary
