"""A batch's summary in the terminal."""

from collections.abc import Iterator

from ..batch.baseline import Change, Scores
from ..batch.gates import DEFAULT_MAX_UNSCORED
from ..batch.statistics import Bin
from ..batch.summary import ADVICE, MetricSummary, Summary
from .results import error_lines, heading, number, warning_lines
from .terminal import Tone, count, paint, safe, wrap

BAR_WIDTH = 30
MAX_GROUPS = 5
MIN_ALIKE = 5
"""How many executions must have one score for that to be remarked on."""

BAND_TONES: dict[str, Tone] = {"Excellent": "good", "Good": "good", "Moderate": "warn", "Poor": "bad"}


def summary_lines(summary: Summary) -> Iterator[str]:
    """Each metric's figures, the changes from the baseline, and why the batch did not pass."""
    yield paint(count(summary.records, "execution") + ("" if summary.complete else ", until interrupted"), "strong")
    if summary.records_with_gaps:
        gaps = ", ".join(list(summary.gaps)[:3]) + " and more" * (len(summary.gaps) > 3)
        yield wrap(f"{summary.records_with_gaps:,} with gaps, in {gaps}. `run` says if a metric reads one.")
    for metric in summary.metrics:
        yield from _metric_lines(metric)
    if summary.changes is not None:
        yield heading("Changes from the baseline")
        yield from map(_change_line, summary.changes) if summary.changes else ["  None."]
    if summary.problems:
        yield ""
        yield from (paint(problem, "bad") for problem in summary.problems)


def _metric_lines(metric: MetricSummary) -> Iterator[str]:
    yield heading(metric.metric)
    yield f"  Outcomes   {metric.scored:,} scored, {metric.unscored:,} unscored, {metric.failed:,} failed"
    if spread := metric.distribution:
        low, median, high = (number(spread[key]) for key in ("min", "median", "max"))
        yield f"  Mean       {number(metric.mean)} (median {median}, from {low} to {high})"
    if len(metric.indicators) > 1:
        for indicator in metric.indicators:
            yield f"             {safe(indicator.name)}: {number(indicator.mean)} over {indicator.completed:,}"
    if metric.pass_rate is not None and metric.pass_rate_interval and metric.band:
        interval = "95% interval {:.1f}% to {:.1f}%".format(*metric.pass_rate_interval)
        yield f"  Pass rate  {metric.pass_rate:.1f}% ({metric.passed:,} of {metric.scored:,}; {interval})"
        yield f"  Band       {paint(metric.band, BAND_TONES[metric.band])}: {ADVICE[metric.band]}"
        if 100 * (left_out := metric.total - metric.scored) > DEFAULT_MAX_UNSCORED * metric.total:
            yield "             " + paint(f"But {left_out:,} of the {metric.total:,} executions have no score.", "warn")
    if metric.pass_k:
        yield "  pass^k     " + "  ".join(f"{k}: {chance:.3f}" for k, chance in enumerate(metric.pass_k[:6], 1))
    yield from _histogram_lines(metric.histogram)
    if metric.unscored_reasons:
        yield "\n  Unscored:"
    for reasons in metric.unscored_reasons[:MAX_GROUPS]:
        yield wrap(f"{count(reasons.count, 'execution')}: {reasons.reason}", "    ")
    for errors in metric.errors[:MAX_GROUPS]:
        yield f"\n  {count(errors.count, 'execution')} failed like {safe(errors.execution)}:"
        yield from error_lines(errors.error, "  ")
    for group in metric.warnings[:MAX_GROUPS]:
        yield ""
        yield from warning_lines(group.warning, "  ", f" ({count(group.count, 'execution')})")
    yield from _diagnosis_lines(metric)


def _diagnosis_lines(metric: MetricSummary) -> Iterator[str]:
    is_odd = metric.only_score == 0 or (metric.only_score is not None and metric.scored >= MIN_ALIKE)
    opening = f"Every execution scored {metric.only_score:g}. " if is_odd else ""
    if metric.diagnosis:
        yield "\n" + wrap(f"{opening}A closer look found:", "  ")
        yield from (line for warning in metric.diagnosis for line in warning_lines(warning, "  "))
    elif metric.only_score == 0:
        yield "\n" + wrap(f"{opening}`metricrig run --explain` shows what the script read.", "  ")
    elif is_odd and metric.diagnosis is None:
        yield "\n" + wrap(f"{opening}If that is a surprise, --strict looks for a mistake in the script.", "  ")


def _histogram_lines(bins: list[Bin]) -> Iterator[str]:
    labels = [f"{one.low:.4g}" if one.low == one.high else f"{one.low:.4g} to {one.high:.4g}" for one in bins]
    for index, (label, one) in enumerate(zip(labels, bins, strict=True)):
        bar = "\u2588" * -(-one.count * BAR_WIDTH // max(other.count for other in bins))
        title = "Scores" if index == 0 else ""
        yield f"  {title:<9}  {label:<{max(map(len, labels))}}  {paint(bar, 'faint')}{' ' * bool(bar)}{one.count:,}"


def _change_line(change: Change) -> str:
    what = {
        "changed": f"{_scores(change.before)} -> {_scores(change.after)}",
        "appeared": f"appeared: {_scores(change.after)}",
        "missing": f"went missing: was {_scores(change.before)}",
    }[change.kind]
    return f"  {safe(change.execution)}  {safe(change.metric)}  {paint(what, 'bad' if change.is_drop else 'warn')}"


def _scores(result: Scores | None) -> str:
    if not result or result.get("score") is None:
        return " ".join(str(result[key]) for key in ("outcome", "error") if key in result) if result else ""
    each = [number(one["score"]) if one["status"] == "completed" else "error" for one in result["indicators"]]
    return f"{result['score']:.10g}" + (f" [{', '.join(each)}]" if len(each) > 1 else "")
