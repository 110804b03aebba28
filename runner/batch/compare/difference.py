"""How far one metric moved between two batches, and whether chance could explain it."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

from ...results.numbers import percent, rounded, score_text
from ...results.result import mean
from ..figures.intervals import Interval, paired_interval, welch_interval
from ..scored import NOT_IN_JSON
from .pairing import Match, Overlap, PairedBy, StoredResult, by_task, matches_of, new_results, share_a_run_with_no_id

MIN_PAIRS = 6
"""The fewest pairs for an interval. With fewer, chance moves them all one way more often than 1 time in 20."""
MAX_MOVED = 10

FigureUnit = Literal["points", "mean"]
Direction = Literal["better", "worse", "unclear"]


@dataclass(frozen=True, kw_only=True)
class Pair:
    """A group or an id that has a figure in both batches."""

    key: Any
    before: float
    after: float
    difference: float
    before_results: Sequence[StoredResult] = field(metadata=NOT_IN_JSON)
    after_results: Sequence[StoredResult] = field(metadata=NOT_IN_JSON)


@dataclass(frozen=True, kw_only=True)
class LeftOut:
    """How many of one batch's executions are in neither figure."""

    no_pair: int
    """Executions that have a score, but nothing in the other batch to be compared with."""
    no_score: int
    """Executions that are unscored, failed or incomplete."""


@dataclass(frozen=True, kw_only=True)
class NoScore:
    """The percentage of each batch that is unscored, failed or incomplete."""

    before: float | None
    after: float | None
    rose: bool
    """Whether the percentage rose by more than chance would explain."""


@dataclass(kw_only=True)
class MetricComparison:
    """One metric in two batches. A higher figure is taken to be better."""

    metric: str
    paired_by: PairedBy | None
    unit: FigureUnit
    """Points of pass rate; or the mean, where there is no pass mark."""
    pass_at: float | None
    pairs: int
    before: float | None
    after: float | None
    difference: float | None
    interval: Interval | None
    """The difference's 95% interval. None with too few pairs."""
    verdict: Direction
    left_out: dict[str, LeftOut]
    """The executions in neither figure, under `before` and `after`."""
    moved: list[Pair]
    """The pairs that moved most, with a fall before a rise of the same size."""
    no_score: NoScore
    carried_over: int
    """How many executions of the later batch are left out because they are the earlier batch's own."""
    metric_differences: Sequence[str]
    """The parts of the metric that differ. With any, the verdict is never `better`."""
    data_differences: Sequence[str] = ()
    sentence: str = ""
    pairing_sentence: str = ""
    cautions: list[str] = field(default_factory=list)
    repeats: int = field(metadata=NOT_IN_JSON)
    """How many executions of the later batch are counted, though they may only be carried over."""
    may_hide_a_fall: bool = field(metadata=NOT_IN_JSON)
    """Whether, without those executions, the figure would be worse or the share with no score would have risen."""
    is_by_task: bool = field(metadata=NOT_IN_JSON)
    """Whether each figure is a mean of the tasks' own figures, and not of the executions'."""
    is_sliver: bool = field(metadata=NOT_IN_JSON)
    """Whether there is too little for an interval, and at most a fifth as many scores as before."""
    is_gain: bool = field(metadata=NOT_IN_JSON)
    """Whether the figure rose by more than chance, whatever the cause."""
    gain_rests_on_errors: bool = field(metadata=NOT_IN_JSON)
    """Whether the verdict would be `better`, but for the results that have no score."""
    all_pairs: list[Pair] = field(metadata=NOT_IN_JSON)
    unpaired_before: list[StoredResult] = field(metadata=NOT_IN_JSON)
    unpaired_after: list[StoredResult] = field(metadata=NOT_IN_JSON)

    @property
    def is_chance(self) -> bool:
        """Whether there was enough to tell, and chance would explain the difference."""
        return self.interval is not None and self.interval[0] <= 0 <= self.interval[1]

    def figure(self, value: float | None, *, signed: bool = False, unit: str = " points") -> str:
        """A pass rate or a mean as text; or, with `signed`, a difference, which between rates ends in `unit`."""
        if value is None:
            return "-"
        if self.unit == "mean":
            return "+" * (signed and value > 0) + score_text(value)
        if not signed:
            return percent(value)
        return "+" * (value > 0) + rounded(max(-100, min(value, 100)), 1, [0]) + unit


@dataclass(frozen=True)
class _Measure:
    """Turns results into a figure."""

    unit: FigureUnit | Literal["no-score"]
    stand_in: float | None = None
    """The value of a result that has none. Without it, such a result is left out."""

    def value(self, result: StoredResult) -> float | None:
        if result.score is None or result.state == "incomplete":
            return 100 if self.unit == "no-score" else self.stand_in
        if self.unit == "no-score":
            return 0
        return result.score if self.unit == "mean" else 100 * (result.state == "passing")

    def figure(self, results: Sequence[StoredResult]) -> float | None:
        return mean([value for result in results if (value := self.value(result)) is not None])

    def figures(self, tasks: Sequence[Sequence[StoredResult]]) -> list[float]:
        return [figure for task in tasks if (figure := self.figure(task)) is not None]

    def pairs(self, matches: Sequence[Match]) -> list[Pair]:
        pairs = []
        for match in matches:
            old, new = self.figure(match.before), self.figure(match.after)
            if old is not None and new is not None:
                results = {"before_results": match.before, "after_results": match.after}
                pairs.append(Pair(key=match.key, before=old, after=new, difference=_less(new, old), **results))
        return pairs


@dataclass(frozen=True)
class _Estimate:
    """The two figures, and the interval of their difference."""

    before: float | None
    after: float | None
    interval: Interval | None

    @property
    def direction(self) -> Direction:
        if self.interval is None or self.before is None or self.after is None or not _less(self.after, self.before):
            return "unclear"
        return "better" if self.interval[0] > 0 else "worse" if self.interval[1] < 0 else "unclear"


class _Sides:
    """The results of two batches, in pairs if they have any, and by task."""

    def __init__(self, before: Sequence[StoredResult], after: Sequence[StoredResult], *, use_groups: bool) -> None:
        self.paired_by, self.matches = matches_of(before, after, use_groups=use_groups)
        self.is_grouped = all(any(result.group is not None for result in side) for side in (before, after))
        self.tasks = [by_task(side) if self.is_grouped else [[result] for result in side] for side in (before, after)]

    def estimate(self, measure: _Measure) -> _Estimate:
        return _paired(measure.pairs(self.matches)) if self.paired_by else _unpaired(*map(measure.figures, self.tasks))


def compare_metric(
    name: str,
    before: Sequence[StoredResult],
    after: Sequence[StoredResult],
    *,
    unit: FigureUnit,
    pass_at: float | None = None,
    use_groups: bool = True,
    metric_differences: Sequence[str] = (),
) -> MetricComparison:
    """One metric's figures in two batches, and the verdict. `compare_folders` adds the sentences.

    A result with no score is left out, which can flatter a batch that broke on its hard executions. So `better` must
    also hold with every such result, in both batches, taken as the worst there is.
    """
    scores = [sum(_Measure(unit).value(result) is not None for result in results) for results in (before, after)]
    later_count, after = len(after), new_results(before, after, use_groups=use_groups)
    sides = _Sides(before, after, use_groups=use_groups)
    paired_by, matches, estimate = sides.paired_by, sides.matches, sides.estimate
    measure = _Measure(unit)
    found, pairs = estimate(measure), measure.pairs(matches)
    rests_on_errors = False
    if found.direction == "better":
        lowest = min(value for result in (*before, *after) if (value := measure.value(result)) is not None)
        rests_on_errors = estimate(_Measure(unit, stand_in=lowest if unit == "mean" else 0)).direction != "better"
    lost = estimate(no_score := _Measure("no-score"))  # Here `better` only means that the share rose.
    if lost.direction != "better" and sum(len(match.after) for match in matches) < len(after):
        # A new task is in no pair, but may have lost its score too.
        whole = _unpaired(*map(no_score.figures, sides.tasks))
        lost = whole if whole.direction == "better" else lost
    repeats, may_hide_a_fall = 0, False
    if len(after) == later_count and share_a_run_with_no_id(before, after):
        overlap = Overlap(before, after)
        repeats, as_log = overlap.doubtful, _Sides(before, overlap.added, use_groups=use_groups)
        may_hide_a_fall = repeats > 0 and (
            (as_log.estimate(measure).direction == "worse" and overlap.shift(measure.value) < 0)
            or (as_log.estimate(no_score).direction == "better" and overlap.shift(no_score.value) > 0)
        )
    is_in_doubt = rests_on_errors or (found.direction == "better" and metric_differences)
    unpaired_before = _others(before, [pair.before_results for pair in pairs])
    unpaired_after = _others(after, [pair.after_results for pair in pairs])
    moved = sorted((pair for pair in pairs if pair.difference), key=_largest_first)
    return MetricComparison(
        metric=name,
        paired_by=paired_by,
        unit=unit,
        pass_at=pass_at,
        pairs=len(pairs),
        before=found.before,
        after=found.after,
        difference=None if found.before is None or found.after is None else _less(found.after, found.before),
        interval=found.interval,
        verdict="unclear" if is_in_doubt else found.direction,
        left_out={
            "before": _left_out(before, unpaired_before if paired_by else (), measure),
            "after": _left_out(after, unpaired_after if paired_by else (), measure),
        },
        moved=moved[:MAX_MOVED],
        no_score=NoScore(before=lost.before, after=lost.after, rose=lost.direction == "better"),
        carried_over=later_count - len(after),
        metric_differences=metric_differences,
        repeats=repeats,
        may_hide_a_fall=may_hide_a_fall,
        is_by_task=paired_by == "group" or (sides.is_grouped and not paired_by),
        is_sliver=found.interval is None and 5 * scores[1] <= scores[0],
        is_gain=found.direction == "better",
        gain_rests_on_errors=rests_on_errors,
        all_pairs=pairs,
        unpaired_before=unpaired_before,
        unpaired_after=unpaired_after,
    )


def _paired(pairs: Sequence[Pair]) -> _Estimate:
    interval = paired_interval([pair.difference for pair in pairs]) if len(pairs) >= MIN_PAIRS else None
    return _Estimate(mean([pair.before for pair in pairs]), mean([pair.after for pair in pairs]), interval)


def _unpaired(before: Sequence[float], after: Sequence[float]) -> _Estimate:
    interval = welch_interval(before, after) if min(len(before), len(after)) >= MIN_PAIRS else None
    return _Estimate(mean(before), mean(after), interval)


def _less(new: float, old: float) -> float:
    """`new` minus `old`, or 0 where they differ only by floating-point error, as 0.1 + 0.2 and 0.3 do."""
    return 0 if math.isclose(new, old, rel_tol=1e-12) else new - old


def _largest_first(pair: Pair) -> tuple[float, bool]:
    """A key that sorts the largest move first. It is rounded, so that 1 - 1/3 and 2/3 tie, and keep their order."""
    return -float(f"{abs(pair.difference):.12g}"), pair.difference > 0


def _others(results: Sequence[StoredResult], paired: Sequence[Sequence[StoredResult]]) -> list[StoredResult]:
    ids = {result.execution for side in paired for result in side}
    return [result for result in results if result.execution not in ids]


def _left_out(results: Sequence[StoredResult], unpaired: Sequence[StoredResult], measure: _Measure) -> LeftOut:
    return LeftOut(
        no_pair=sum(measure.value(result) is not None for result in unpaired),
        no_score=sum(measure.value(result) is None for result in results),
    )
