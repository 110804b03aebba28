"""Answers that the vendor's reference shows by example."""

import pytest
from support.glide import value

COUNT = "var a = new GlideAggregate('incident'); a.addAggregate('COUNT'); a.setAggregateWorkflow(false); "
TIMEREFS = "; a.query(); var all = []; while (a.next()) all.push(a.getValue('timeref'));; all"
DAYS = "new GlideDateTime('2025-01-01 00:00:00'), new GlideDateTime('2025-01-03 00:00:00')"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ('var r = inc(1); r.title = "It\'s <b>";; r.title.getEscapedValue()', "It\\'s <b>"),
        (
            "var r = inc(1), was = r.changes(); r.cost = 8; var same = r.changes(); r.cost = 9;; "
            "[was, same, r.changes()]",
            [False, False, True],
        ),
        (
            COUNT + "a.addQuery('active', true); a.groupBy('category');; a.getEncodedQuery()",
            "active=true^ORDERBYcategory^GROUPBYcategory",
        ),
        (COUNT + "a.addTrend('opened_at', 'year')" + TIMEREFS, ["2025", "2026"]),
        (
            COUNT + "a.addTrend('opened_at', 'dayofweek')" + TIMEREFS,
            ["Wednesday/2025", "Sunday/2026", "Monday/2026", "Wednesday/2026"],
        ),
        (
            COUNT + "a.addTrend('opened_at', 'dayofweek'); a.setIntervalYearIncluded(false)" + TIMEREFS,
            ["Sunday", "Monday", "Wednesday"],
        ),
        (
            "var r = inc(); "
            "r.addQuery(`opened_atDATEPARTx@javascript:gs.datePart('dayofweek','monday','LT')`);; numbers(r)",
            "3",
        ),
        (f"[new GlideDateTime.subtract({DAYS}).getDayPart(), new GlideDate.subtract({DAYS}).getDayPart()]", [2, 2]),
        ("new gs.getUser().getName()", "admin"),
        ("new GlideStringUtil().getNumeric('a1')", "1"),
        (
            "var t = new GlideTime(); t.setValue('16:52:24');; "
            "[t.getDisplayValueLang('short', 'en'), t.getDisplayValueEx('MEDIUM')]",
            ["4:52 PM", "4:52:24 PM"],
        ),
        ("var t = new GlideTime(); t.setDisplayValueLang('4:15:00 PM', 'medium', 'en');; t.getValue()", "16:15:00"),
    ],
)
def test_the_references_examples(code, expected):
    assert value(code) == expected
