import pytest

from metricrig.parser.common.phrases import clipped, listed


@pytest.mark.parametrize(
    ("names", "expected"), [("", ""), ("ab", "a, b"), ("abc", "a, b and 1 more"), (["a"] * 1002, "a, a and 1,000 more")]
)
def test_names_past_the_limit_are_counted(names, expected):
    assert listed(iter(names), 2) == expected


@pytest.mark.parametrize(("text", "expected"), [("abcde", "abcde"), ("abcdef", "ab...")])
def test_the_dots_count_towards_the_limit(text, expected):
    assert clipped(text, 5) == expected
