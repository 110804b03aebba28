"""95% confidence intervals: of a pass rate, and of the difference between two batches."""

import math
from collections.abc import Sequence

Interval = tuple[float, float]

_Z_95 = 1.959963984540054
_SIMPSON_STEPS = 200


def wilson_interval(passed: float, total: float) -> Interval:
    """The interval of a pass rate, in percent. Unlike the normal one, it holds for few results and near 0 or 100."""
    share, spread = passed / total, _Z_95**2 / total
    centre = (share + spread / 2) / (1 + spread)
    margin = _Z_95 * math.sqrt(share * (1 - share) / total + spread / (4 * total)) / (1 + spread)
    return 100 * (centre - margin) if passed else 0.0, 100 * (centre + margin) if passed < total else 100.0


def clustered_interval(groups: Sequence[Sequence[bool]]) -> Interval:
    """Wilson's interval where verdicts come in groups, such as the trials of a task, which tend to agree.

    It is taken at the effective sample size: the number of independent verdicts that would have the cluster-robust
    variance of these. Where that variance is 0 and so says nothing, each group counts once.
    """
    passed, total = sum(map(sum, groups)), sum(map(len, groups))
    scatter = sum((sum(group) * total - passed * len(group)) ** 2 for group in groups)
    size = min(total, passed * (total - passed) * total**2 / scatter) if scatter else len(groups)
    return wilson_interval(passed / total * size, size)


def paired_interval(differences: Sequence[float]) -> Interval:
    """Student's interval for the mean of two or more differences."""
    centre, error = _mean_and_error(differences)
    margin = t_quantile(len(differences) - 1) * error
    return centre - margin, centre + margin


def welch_interval(before: Sequence[float], after: Sequence[float]) -> Interval:
    """Welch's interval for the mean of `after` less that of `before`, which needn't be alike in size or spread."""
    (old, old_error), (new, new_error) = _mean_and_error(before), _mean_and_error(after)
    error = math.hypot(old_error, new_error)
    if not error:
        return new - old, new - old
    freedom = 1 / ((old_error / error) ** 4 / (len(before) - 1) + (new_error / error) ** 4 / (len(after) - 1))
    margin = t_quantile(freedom) * error
    return new - old - margin, new - old + margin


def t_quantile(freedom: float) -> float:
    """The value of Student's t that leaves 2.5% above it, by Newton's method on the area under the density."""
    height = math.exp(math.lgamma((freedom + 1) / 2) - math.lgamma(freedom / 2)) / math.sqrt(freedom * math.pi)

    def density(at: float) -> float:
        return height * math.exp(-(freedom + 1) / 2 * math.log1p(at * at / freedom))

    quantile, correction = _Z_95, math.inf
    while abs(correction) > 1e-9:
        step = quantile / _SIMPSON_STEPS
        inside = math.fsum((4 if n % 2 else 2) * density(n * step) for n in range(1, _SIMPSON_STEPS))
        area = (density(0) + inside + density(quantile)) * step / 3
        correction = (0.475 - area) / density(quantile)
        quantile += correction
    return quantile


def _mean_and_error(values: Sequence[float]) -> tuple[float, float]:
    """The mean, and its standard error."""
    size = len(values)
    centre = math.fsum(value / size for value in values)
    return centre, math.hypot(*(value - centre for value in values)) / math.sqrt(size * (size - 1))
