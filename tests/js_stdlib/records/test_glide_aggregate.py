"""GlideAggregate."""

import pytest
from support.glide import WITH_TYPED_COST, failure, value


def groups(calls, shown, **options):
    code = f"var a = new GlideAggregate('incident'), all = []; {calls}; a.query(); while (a.next()) all.push({shown})"
    return value(f"{code};; all", **options)


@pytest.mark.parametrize(
    ("kind", "field", "total"),
    [
        ("count", "cost", "3"),
        ("SUM", "cost", "58"),
        ("MIN", "priority", "1"),
        ("MAX", "priority", "10"),
        ("MAX", "opened_at", "2026-03-18 09:00:00"),
        ("AVG", "cost", "19.3333"),
        ("STDDEV", "cost", "26.8576"),
        ("GROUP_CONCAT", "priority", "1,2,10"),
        ("GROUP_CONCAT_DISTINCT", "active", "false,true"),
        ("COUNT(DISTINCT", "category", "2"),
    ],
)
def test_one_total(kind, field, total):
    measure = f"'{kind}', '{field}'"
    assert groups(f"a.addAggregate({measure}); a.setGroup(false)", f"a.getAggregate({measure})") == [total]


COUNT = "a.addAggregate('COUNT')"
CATEGORY = "a.getValue('category') + ':' + a.getAggregate('COUNT')"


@pytest.mark.parametrize(
    ("calls", "shown", "expected"),
    [
        (COUNT, "a.getAggregate('COUNT') + 1", ["41"]),
        (f"{COUNT}; a.addQuery('number', 'none')", "a.getAggregate('COUNT')", ["0"]),
        (f"{COUNT}; a.groupBy('category')", CATEGORY, [":1", "hardware:1", "network:2"]),
        (f"{COUNT}; a.orderByDesc('category')", CATEGORY, ["network:2", "hardware:1", ":1"]),
        (f"{COUNT}; a.addEncodedQuery('active=true^GROUPBYcategory')", CATEGORY, ["network:2"]),
        (f"{COUNT}; a.groupBy('category'); a.orderByAggregate('COUNT'); a.setLimit(1)", CATEGORY, ["network:2"]),
        (f"{COUNT}; a.groupBy('category'); a.addHaving('COUNT', '>', 1)", CATEGORY, ["network:2"]),
        (f"{COUNT}; a.groupBy('category')", "a.getTotal('COUNT') + a.getRowCount()", [7, 7, 7]),
        ("a.addAggregate('SUM', 'cost')", "a.getAggregate('SUM', 'cost')", ["", "0", "8", "50"]),
        ("a.addAggregate('SUM', 'cost'); a.groupBy('active')", "a.getAggregate('SUM', 'cost')", ["", "50", "8"]),
        ("a.addAggregate('COUNT', 'category')", "a.getAggregate('COUNT', 'category')", ["1", "1", "2"]),
        (
            "a.groupBy('active'); a.groupBy('priority')",
            "a.getValue('active') + '/' + a.priority",
            ["/", "false/10", "true/1", "true/2"],
        ),
        (
            "a.groupBy('caller'); a.addActiveQuery()",
            "[a.getDisplayValue('caller'), '' + a.caller.name]",
            [["", ""], ["Example User A"] * 2],
        ),
        ("a.addAggregate('SUM', 'cost'); a.groupBy('active'); a.addHaving('SUM', '>', 8)", "'' + a.active", ["false"]),
        (
            "a.groupBy('caller.manager.name')",
            "a.getValue('caller.manager.name')",
            ["", "Example User B", "Example User C"],
        ),
        ("a.groupBy('active')", "a.getValue('title')", [None] * 3),
        (
            "a.groupBy('category'); a.addQuery('cost', '>', 8)",
            "a.getAggregateEncodedQuery()",
            ["cost>8^category=hardware"],
        ),
        (
            f"{COUNT}; a.addTrend('opened_at', 'quarter')",
            "a.getValue('timeref') + ' ' + a.getAggregate('COUNT')",
            ["4/2025 1", "1/2026 3"],
        ),
        ("a.addTrend('opened_at', 'Month')", "a.getValue('timeref')", ["12/2025", "2/2026", "3/2026"]),
    ],
)
def test_groups(calls, shown, expected):
    assert groups(calls, shown, settings=WITH_TYPED_COST) == expected


def test_an_aggregate_that_was_not_asked_for_is_null():
    assert groups(COUNT, "a.getAggregate('SUM', 'cost')", warns="unverified") == [None]


def test_a_missing_table_counts_nothing_and_warns():
    assert groups(f"a = new GlideAggregate('nope'); {COUNT}", "a.getAggregate('COUNT')", warns="missing-table") == ["0"]


@pytest.mark.parametrize(
    ("measure", "words"), [("'MEDIAN', 'cost'", "not an aggregate"), ("'SUM', 'title'", "numbers")]
)
def test_an_aggregate_with_no_known_answer_fails(measure, words):
    assert words in failure(f"var a = new GlideAggregate('incident'); a.addAggregate({measure}); a.query();").message


def test_a_sum_of_no_field_warns():
    assert groups("a.addAggregate('SUM')", "a.getAggregate('SUM')", warns="unverified") == [""]
