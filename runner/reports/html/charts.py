"""The geometry and the labels of a card's histogram."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from ...batch.statistics import Bin

LabelFit = Literal["all", "alternate", "upright"]

_LEAST_HEIGHT = 3
_LABEL_ROOM = 44
"""Characters that fit side by side under the narrowest chart."""


@dataclass(frozen=True, kw_only=True)
class Bar:
    """One bar of a histogram: the executions whose scores lie from `low` to `high`."""

    low: str
    high: str
    count: int
    height: float
    """In percent of the tallest. One execution among thousands still shows."""
    below: int
    """How many of its executions are under the pass mark."""


@dataclass(frozen=True, kw_only=True)
class Chart:
    """A histogram."""

    bars: list[Bar]
    has_ranges: bool
    labels: LabelFit
    """How the labels are made to fit."""


def chart(bins: Sequence[Bin], below: int) -> Chart:
    """The chart of at least one bin, in which the lowest `below` executions are under the pass mark."""
    labels = _labels({edge for one in bins for edge in (one.low, one.high)})
    tallest = max(one.count for one in bins)
    bars = []
    for one in bins:
        height = round(max(_LEAST_HEIGHT, 100 * one.count / tallest), 1) if one.count else 0
        its_below = min(below, one.count)
        bars.append(Bar(low=labels[one.low], high=labels[one.high], count=one.count, height=height, below=its_below))
        below -= its_below
    has_ranges = any(one.low != one.high for one in bins)
    crowding = len(labels) * max(map(len, labels.values())) / _LABEL_ROOM
    fit: LabelFit = "all" if crowding <= 1 else "alternate" if has_ranges and crowding <= 2 else "upright"
    return Chart(bars=bars, has_ranges=has_ranges, labels=fit)


def _labels(scores: set[float]) -> dict[float, str]:
    """The shortest labels that tell the scores apart."""
    for digits in range(3, 18):
        labels = {score: f"{float(f'{score:.{digits}g}'):.{max(digits, 6)}g}" for score in scores}
        if len(set(labels.values())) == len(scores):
            break
    return labels
