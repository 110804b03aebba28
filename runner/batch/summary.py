"""What a batch found, metric by metric. Errors leave the denominator, and are counted beside it."""

import json
from array import array
from collections import Counter, defaultdict
from dataclasses import dataclass, field, fields, is_dataclass
from typing import Any

from ..results.result import Failure, Result, mean
from ..results.warning import ScriptWarning
from ..scoring.metric import Metric
from ..settings.model import Bands
from .baseline import SUMMARY_FORMAT, Change
from .statistics import Bin, histogram, pass_k, quartiles, wilson_interval

MAX_EXAMPLES = 20
MAX_REASON = 200

ADVICE = {"Excellent": "proceed", "Good": "deploy with caution", "Moderate": "investigate", "Poor": "do not deploy"}
"""What the platform says of each band."""


@dataclass(kw_only=True)
class IndicatorSummary:
    """One indicator, over the executions where it was completed."""

    name: str
    completed: int
    mean: float | None


@dataclass(kw_only=True)
class ErrorGroup:
    """Executions that failed in the same way at the same line."""

    count: int
    execution: str
    """The id of the first of them."""
    error: Failure


@dataclass(kw_only=True)
class ReasonGroup:
    """Unscored executions that gave the same reason."""

    count: int
    reason: str


@dataclass(kw_only=True)
class WarningGroup:
    """Executions that drew the same code of warning at the same line."""

    count: int
    warning: ScriptWarning


@dataclass(kw_only=True)
class MetricSummary:
    """One metric's figures over a batch."""

    metric: str
    description: str
    scored: int
    unscored: int
    failed: int
    mean: float | None
    distribution: dict[str, float] | None
    """`min`, `p25`, `median`, `p75` and `max`."""
    histogram: list[Bin]
    pass_at: float | None
    passed: int | None
    pass_rate: float | None
    """The percentage of scored executions that pass."""
    pass_rate_interval: tuple[float, float] | None
    """Its 95% Wilson interval."""
    band: str | None
    pass_k: list[float] | None
    indicators: list[IndicatorSummary]
    unscored_reasons: list[ReasonGroup]
    errors: list[ErrorGroup]
    warnings: list[WarningGroup]
    diagnosis: list[ScriptWarning] | None = None
    """What a closer look found: at the first execution where all scored 0, and the first few under `--strict`."""

    @property
    def only_score(self) -> float | None:
        """The score, where all that were scored have the same."""
        spread = self.distribution
        return spread["min"] if spread and spread["min"] == spread["max"] else None

    @property
    def total(self) -> int:
        """How many executions there were."""
        return self.scored + self.unscored + self.failed


@dataclass(kw_only=True)
class Summary:
    """The figures of a whole batch, as in `summary.json`, whose keys call executions `records`."""

    format: int = SUMMARY_FORMAT.version
    complete: bool
    """False where the batch was interrupted."""
    records: int
    records_with_gaps: int
    gaps: dict[str, int] = field(default_factory=dict)
    """How many executions have each gap."""
    metrics: list[MetricSummary]
    changes: list[Change] | None
    """Against the baseline, if there is one."""
    problems: list[str] = field(default_factory=list)
    """Why `eval` exits 1."""

    def to_dict(self) -> dict[str, Any]:
        """The summary as `--json` prints it."""
        return _plain(self)  # type: ignore[no-any-return]


def _plain(value: Any) -> Any:
    if isinstance(value, ScriptWarning):
        return value.to_dict()
    if is_dataclass(value):
        return {one.name: _plain(getattr(value, one.name)) for one in fields(value)}
    return [_plain(item) for item in value] if isinstance(value, list) else value


class Tally:
    """Gathers one metric's results without keeping them."""

    def __init__(self, metric: Metric) -> None:
        self._metric = metric
        self._outcomes: Counter[str] = Counter()
        self._scores = array("d")
        self._indicators: dict[int, array[float]] = defaultdict(lambda: array("d"))
        self._passed = 0
        self._groups: dict[str, list[bool]] = defaultdict(list)
        self._reasons: Counter[str] = Counter()
        self._errors: dict[object, ErrorGroup] = {}
        self._warnings: dict[object, WarningGroup] = {}

    def add(self, result: Result, group: Any) -> None:
        """Counts one result. `group` is its value for `--group-by`, or None."""
        self._outcomes[result.outcome] += 1
        if (score := result.score) is not None:
            self._scores.append(score)
            self._passed += bool(result.passed)
            if group is not None:
                self._groups[json.dumps(group, sort_keys=True)].append(bool(result.passed))
        elif result.indicators:
            self._reasons[result.indicators[0].value[:MAX_REASON]] += 1
        for index, indicator in enumerate(result.indicators):
            if indicator.status == "completed" and indicator.score is not None:
                self._indicators[index].append(indicator.score)
        if error := result.error:
            first = ErrorGroup(count=0, execution=result.execution, error=error)
            self._errors.setdefault((error.kind, error.file, error.line), first).count += 1
        for key, warning in {(one.code, one.file, one.line): one for one in result.warnings}.items():
            self._warnings.setdefault(key, WarningGroup(count=0, warning=warning)).count += 1

    def summary(self) -> MetricSummary:
        """The figures of the results so far."""
        metric, scores = self._metric, sorted(self._scores)
        has_rate = metric.settings.has_pass_mark and bool(scores)
        rate = 100 * self._passed / len(scores) if has_rate else None
        names = dict(enumerate(indicator.name for indicator in metric.settings.indicators))
        return MetricSummary(
            metric=metric.name,
            description=metric.settings.description,
            scored=len(scores),
            unscored=self._outcomes["unscored"],
            failed=self._outcomes["failed"],
            mean=mean(scores),
            distribution=quartiles(scores) if scores else None,
            histogram=histogram(scores),
            pass_at=metric.settings.pass_at,
            passed=self._passed if metric.settings.has_pass_mark else None,
            pass_rate=rate,
            pass_rate_interval=wilson_interval(self._passed, len(scores)) if has_rate else None,
            band=None if rate is None else band_of(rate, metric.settings.bands),
            pass_k=pass_k(list(self._groups.values())) if has_rate and self._groups else None,
            indicators=[
                IndicatorSummary(name=names.get(index, f"Indicator {index + 1}"), completed=len(its), mean=mean(its))
                for index, its in sorted(self._indicators.items())[:MAX_EXAMPLES]
            ],
            unscored_reasons=[ReasonGroup(count=n, reason=text) for text, n in self._reasons.most_common(MAX_EXAMPLES)],
            errors=sorted(self._errors.values(), key=lambda group: -group.count)[:MAX_EXAMPLES],
            warnings=sorted(self._warnings.values(), key=lambda group: -group.count)[:MAX_EXAMPLES],
        )


def band_of(pass_rate: float, bands: Bands) -> str:
    """The platform's word for a pass rate."""
    starts = {"Excellent": bands.excellent, "Good": bands.good, "Moderate": bands.moderate}
    return next((name for name, start in starts.items() if pass_rate >= start), "Poor")
