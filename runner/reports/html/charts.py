"""The geometry and the labels of a card's histogram."""

from collections.abc import Sequence
from dataclasses import dataclass

from ...evaluation.statistics import Bin

_LEAST_HEIGHT = 3
_LABEL_ROOM = 44
"""Characters that fit side by side under the narrowest chart."""


@dataclass(frozen=True, kw_only=True)
class Bar:
    """One bin."""

    low: str
    high: str
    count: int
    height: float
    """In percent of the tallest. One record among thousands still shows."""
    is_below_mark: bool


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A histogram."""

    bars: list[Bar]
    has_ranges: bool
    is_crowded: bool
    """The labels have to stand on end."""


def chart(bins: Sequence[Bin], pass_at: float | None) -> Chart:
    """The chart of at least one bin."""
    labels = _labels({edge for one in bins for edge in (one.low, one.high)})
    tallest = max(one.count for one in bins)
    bars = [
        Bar(
            low=labels[one.low],
            high=labels[one.high],
            count=one.count,
            height=round(max(_LEAST_HEIGHT, 100 * one.count / tallest), 1) if one.count else 0,
            is_below_mark=pass_at is not None and _is_below(one, pass_at, is_last=one is bins[-1]),
        )
        for one in bins
    ]
    return Chart(
        bars=bars,
        has_ranges=any(one.low != one.high for one in bins),
        is_crowded=len(labels) * max(map(len, labels.values())) > _LABEL_ROOM,
    )


def _is_below(one: Bin, mark: float, *, is_last: bool) -> bool:
    holds_its_top = is_last or one.low == one.high
    return one.high < mark - abs(mark) * 1e-12 if holds_its_top else one.high <= mark


def _labels(scores: set[float]) -> dict[float, str]:
    """The shortest labels that tell the scores apart."""
    for digits in range(3, 18):
        labels = {score: f"{float(f'{score:.{digits}g}'):.{max(digits, 6)}g}" for score in scores}
        if len(set(labels.values())) == len(scores):
            break
    return labels
