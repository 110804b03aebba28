"""The intervals, against SciPy and by simulation."""

from random import Random

import pytest
from scipy import stats

from metricrig.batch.figures.intervals import (
    clustered_interval,
    paired_interval,
    t_quantile,
    welch_interval,
    wilson_interval,
)


@pytest.mark.parametrize("freedom", [5, 5.37, 6, 11, 49, 1000, 19_999])
def test_students_t_is_scipys(freedom):
    assert t_quantile(freedom) == pytest.approx(stats.t.ppf(0.975, freedom), rel=1e-8)


@pytest.mark.parametrize(("passed", "total"), [(0, 10), (10, 10), (1, 1), (2, 3), (84, 200), (2499, 2500)])
def test_wilsons_interval_is_scipys(passed, total):
    expected = stats.binomtest(passed, total).proportion_ci(method="wilson")
    assert wilson_interval(passed, total) == pytest.approx([100 * end for end in expected])


@pytest.mark.parametrize(("old_size", "new_size"), [(6, 6), (7, 40), (200, 31)])
def test_the_intervals_of_a_difference_are_scipys(old_size, new_size):
    random = Random(old_size)
    old, new = [random.gauss(0, 1) for _ in range(old_size)], [random.gauss(1, 5) for _ in range(new_size)]
    assert paired_interval(old) == pytest.approx(stats.ttest_1samp(old, 0).confidence_interval())
    assert welch_interval(old, new) == pytest.approx(stats.ttest_ind(new, old, equal_var=False).confidence_interval())


def test_values_that_dont_vary_give_a_point():
    assert paired_interval([2] * 8) == welch_interval([1] * 8, [3] * 16) == (2, 2)


@pytest.mark.parametrize(
    ("groups", "passed", "size"),
    [
        pytest.param([[True]] * 3 + [[False]] * 7, 3, 10, id="groups of one are no groups"),
        pytest.param([[True] * 4] * 3 + [[False] * 4] * 7, 3, 10, id="trials that always agree count once"),
        pytest.param([[True] * 4] * 5, 5, 5, id="where all pass, each group counts once"),
        pytest.param([[True, False]] * 6, 3, 6, id="and so where all groups are alike"),
        pytest.param([[True, False]] * 9 + [[True, True]], 11, 20, id="never more than the executions"),
    ],
)
def test_the_effective_sample_size(groups, passed, size):
    assert clustered_interval(groups) == pytest.approx(wilson_interval(passed, size))


def test_with_repeated_tasks_only_the_clustered_interval_holds_the_true_rate():
    random, clustered, plain = Random(1), 0, 0
    for _ in range(1000):
        chances = [random.betavariate(0.4, 0.6) for _ in range(40)]
        groups = [[random.random() < chance for _ in range(5)] for chance in chances]
        low, high = clustered_interval(groups)
        clustered += low <= 40 <= high
        low, high = wilson_interval(sum(map(sum, groups)), 200)
        plain += low <= 40 <= high
    assert 930 <= clustered <= 970
    assert plain < 800
