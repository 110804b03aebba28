"""Whether a batch passes. A gate must not pass a broken metric."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from metricrig.parser.common.errors import MetricrigError

from ..scoring.metric import Metric
from .summary import MetricSummary, Summary

DEFAULT_MAX_UNSCORED = 5


@dataclass(frozen=True, kw_only=True)
class Gates:
    """What the user asked a batch to meet."""

    fail_under: float | None = None
    max_unscored: float | None = None
    fail_on: Literal["change", "drop"] = "change"
    strict: bool = False

    def problems(self, summary: Summary) -> list[str]:
        """A sentence for each reason to exit 1."""
        problems = [f"{one.metric}: {problem}" for one in summary.metrics for problem in self._of_metric(one)]
        changes = [change for change in summary.changes or () if self.fail_on == "change" or change.is_drop]
        if changes:
            what = "differ from" if self.fail_on == "change" else "dropped below"
            problems.append(f"{len(changes):,} of the results {what} the baseline.")
        return problems

    def _of_metric(self, metric: MetricSummary) -> Iterator[str]:
        if metric.failed:
            yield f"{metric.failed:,} of {metric.total:,} executions failed."
        elif not metric.scored:
            yield "no execution was scored."
        if self.fail_under is not None and metric.pass_rate is not None and metric.pass_rate < self.fail_under:
            yield f"the pass rate, {metric.pass_rate:.4g}%, is under {self.fail_under:g}%."
        most = DEFAULT_MAX_UNSCORED if self.max_unscored is None and self.fail_under is not None else self.max_unscored
        if most is not None and metric.scored and 100 * metric.unscored > most * metric.total:
            share = 100 * metric.unscored / metric.total
            yield f"{share:.4g}% of the executions are unscored; --max-unscored is {most:g}%."
        codes = [warning.code for warning in (*(group.warning for group in metric.warnings), *(metric.diagnosis or ()))]
        if self.strict and codes:
            yield f"--strict allows no warning, and it drew {', '.join(dict.fromkeys(codes))}."


def require_pass_marks(metrics: Sequence[Metric], option: str) -> None:
    """Refuses an option that means nothing without a pass mark."""
    for metric in metrics:
        if not metric.settings.has_pass_mark:
            raise MetricrigError(
                f"{option} needs a pass mark, and {metric.name} has none. "
                f"Give --pass-at, or put `pass_at` in {metric.file.path.name}."
            )
