"""GlideDateTime and its kin, and the date helpers of `gs`. The clock stands on Wednesday 2026-03-18, 14:30:45 UTC."""

import json
import os
import subprocess

import pytest
from support import write
from support.glide import failure, value

NEW_YORK = {"user": {"time_zone": "America/New_York", "date_format": "dd/MM/yyyy", "time_format": "hh:mm a"}}
D = "var d = new GlideDateTime('2024-01-31 10:20:30'), at = text => new GlideDateTime(text);"


@pytest.mark.parametrize(
    ("text", "stored"),
    [
        ("03/04/2021 05:06:07", "2021-03-04 05:06:07"),
        ("13/04/2021", "2021-04-13 00:00:00"),
        ("03-04-2021 05:06", "2021-03-04 05:06:00"),
        ("13-04-2021 05.06", "2021-04-13 05:06:00"),
        ("03-04-21 05.06.07", "2021-04-03 05:06:07"),
        ("03.04.2021 05:06:07 PM", "2021-04-03 17:06:07"),
        ("03.04.2021", "2021-04-03 00:00:00"),
    ],
)
def test_the_formats_that_are_read(text, stored):
    assert value(f"new GlideDateTime('{text}').getValue()") == stored


@pytest.mark.parametrize(
    ("change", "stored"),
    [
        ("d.addMonthsUTC(1)", "2024-02-29 10:20:30"),
        ("d.addMonthsUTC(1); d.addYearsLocalTime(1)", "2025-02-28 10:20:30"),
        ("d.addWeeks(-1); d.addDays('2')", "2024-01-26 10:20:30"),
        ("d.addSeconds(-31); d.add(1000); d.subtract(60000)", "2024-01-31 10:19:00"),
        ("d.add(new GlideDuration('1 01:00:00')); d.subtract(new GlideTime(1000))", "2024-02-01 11:20:29"),
        ("d.setMonthUTC(4)", "2024-04-30 10:20:30"),
        ("d.setMonth(2); d.setDayOfMonthUTC(40)", "2024-02-29 10:20:30"),
        ("d.setValue(86400000)", "1970-01-02 00:00:00"),
        ("d.setValueUTC('5-1-2011 08', 'dd-MM-yy HH')", "2011-01-05 08:00:00"),
        ("d.setDisplayValueLang('January 5, 2011 08:00:00', 'LONG', 'en')", "2011-01-05 08:00:00"),
        ("new GlideDateTime(d).addDaysUTC(1)", "2024-01-31 10:20:30"),
        ("d = GlideDateTime()", "2026-03-18 14:30:45"),
        ("d = new GlideDateTime(inc(1).opened_at)", "2026-03-18 09:00:00"),
        ("d = d.getUTCMidnight(1)", "2024-01-29 00:00:00"),
    ],
)
def test_changing(change, stored):
    assert value(f"{D} {change};; d.getValue()") == stored


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[typeof d.addSeconds(1), typeof d.add(1), typeof d.setValue(d)]", ["undefined"] * 3),
        ("[d.getYearUTC(), d.getMonthUTC(), d.getDayOfWeekUTC(), d.getDaysInMonthUTC()]", [2024, 1, 3, 31]),
        ("['2023-12-30', '2023-12-31', '2024-01-07'].map(day => at(day).getWeekOfYearUTC())", [52, 1, 2]),
        (
            "[d.before(d), d.onOrBefore(d), d.after(at('2020-01-01')), d.onOrAfter(at('2030-01-01'))]",
            [False, True, True, False],
        ),
        (
            "[d.compareTo(at('2030-01-01')), d.equals('2024-01-31 10:20:30'), d.equals(at('2020-01-01'))]",
            [-1, True, False],
        ),
        ("[d > at('2020-01-01'), d.before(inc(1).opened_at)]", [True, True]),
        ("[d.getTZOffset(), d.getDSTOffset(), d.isDST(), d.isValid(), d.getErrorMsg()]", [0, 0, False, True, None]),
        (
            "[d.getDate() instanceof GlideDate, d.getTime() instanceof GlideTime, d.getTime().getValue()]",
            [True, True, "10:20:30"],
        ),
        ("GlideDateTime.subtract(d, at('2024-02-01 10:21:30')).getDisplayValue()", "1 Day 1 Minute"),
        ("GlideDateTime.subtract(at('2024-01-31 10:20:31'), d).getNumericValue()", -1000),
        ("d.getDisplayValueLang('unknown')", "Jan 31, 2024 10:20:30"),
        (
            "[at('nonsense').isValid(), at('2023-02-30').isValid(), at('').hasDate(), at(new Date(0)).isValid()]",
            [False] * 4,
        ),
        ("thrown(() => d.setDisplayValue('x', 'yyyy'))", "Could not parse DateTime: x"),
        ("thrown(() => d.before('2020-01-01'))", "Expected a GlideDateTime, not 2020-01-01"),
        ("thrown(() => d.addDaysUTC('x'))", "Cannot convert x to a whole number"),
        ("d.getDate().getByFormat(\"EEE, MMMM d ''yy 'day' D u w\")", "Wed, January 31 '24 day 31 3 5"),
        (
            "[d.getDate().getDisplayValueEx('Full'), '' + new GlideDate()]",
            ["Wednesday, January 31, 2024", "2026-03-18"],
        ),
        ("new GlideTime(47109123).getByFormat('h:mm:ss.SSS a z X')", "1:05:09.123 PM UTC Z"),
        (
            "[new GlideTime().getHourOfDayUTC(), new GlideTime().getHourUTC(), new GlideTime().getSeconds()]",
            [14, 2, 45],
        ),
        ("GlideTime.subtract(new GlideTime(1000), new GlideTime(60000)).getDisplayValue()", "59 Seconds"),
        (
            "[new GlideDuration().getDisplayValue(), new GlideDuration(61000).getDisplayValue()]",
            ["0 Seconds", "1 Minute"],
        ),
        (
            "[new GlideDuration('3:00:00').getDurationValue(), new GlideDuration('49:00:00').getDurationValue()]",
            ["03:00:00", "2 01:00:00"],
        ),
        ("['1 12:00:00', '1 12:00:01'].map(text => new GlideDuration(text).getRoundedDayPart())", [1, 2]),
        ("(u => [u.add(u).getNumericValue(), u.getNumericValue()])(new GlideDuration(5))", [10, 5]),
        ("(u => (u.setValue(d.getSpanTime(1)), u.getDurationValue()))(new GlideDuration())", "2 10:20:30"),
        ("(u => (u.setValue('1970-01-02 00:00:00'), u.getDayPart()))(new GlideDuration())", 1),
    ],
)
def test_reading(code, expected):
    assert value(f"{D}; {code}") == expected


@pytest.mark.parametrize(
    ("code", "expected", "warning"),
    [
        ("at('2024-03-01T10:00:00.000Z').getValue()", "2024-03-01 00:00:00", "iso-date"),
        ("at('nonsense').getNumericValue()", 0, "invalid-date"),
        ("at(null).getValue()", "", "invalid-date"),
        ("typeof d.addHours", "undefined", "unknown-name"),
        ("new GlideDuration(-60000).getDurationValue()", "-00:01:00", "unverified"),
    ],
)
def test_what_is_in_doubt_warns(code, expected, warning):
    assert value(f"{D}; {code}", warns=warning) == expected


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("d.getInternalMidnight(1)", "GlideDateTime.getInternalMidnight"),
        ("d.getDisplayValueLang('long', 'fr')", "'fr'"),
        ("d.addYearsUTC(9000)", "9999"),
    ],
)
def test_what_is_not_emulated_fails(code, words):
    assert words in failure(f"{D} {code}").message


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("[s.getDisplayValue(), s.getDisplayValueInternal()]", ["30/06/2024 10:00 PM", "2024-06-30 22:00:00"]),
        ("[s.getTZOffset(), s.getDSTOffset(), s.isDST(), d.getTZOffset()]", [-14400000, 3600000, True, -18000000]),
        (
            "['' + s.getDate(), '' + s.getLocalDate(), s.getMonthUTC(), s.getMonthLocalTime()]",
            ["2024-07-01", "2024-06-30", 7, 6],
        ),
        (
            "[s.getLocalTime().getByFormat('HH'), s.getUserFormattedLocalTime(), s.getTime().getValue()]",
            ["22", "10:00 PM", "02:00:00"],
        ),
        ("(d.addMonthsLocalTime(2), d.getValue())", "2024-03-31 09:20:30"),
        ("(d.setDisplayValue('01/02/2024 01:00 AM'), d.getValue())", "2024-02-01 06:00:00"),
        (
            "(t => (t.setDisplayValue('01:00 PM'), [t.getValue(), t.getHourOfDayLocalTime()]))(new GlideTime())",
            ["18:00:00", 13],
        ),
        (
            "(t => (t.addMonthsLocalTime(8), [t.getDisplayValue(), t.getNumericValue() % 864e5]))(new GlideDate())",
            ["18/11/2026", 0],
        ),
        (
            "[gs.beginningOfToday(), gs.dateGenerate('2026-01-01', 'end')]",
            ["2026-03-18 04:00:00", "2026-01-02 04:59:59"],
        ),
        ("[gs.now(), gs.nowDateTime(), gs.nowNoTZ()]", ["18/03/2026", "18/03/2026 10:30 AM", "2026-03-18 14:30:45"]),
        ("[gs.daysAgo(30), gs.getDateTimeFormat()]", ["2026-02-16 15:30:45", "dd/MM/yyyy hh:mm a"]),
    ],
)
def test_the_users_zone_and_formats(code, expected):
    assert value(f"{D} var s = at('2024-07-01 02:00:00');; {code}", settings=NEW_YORK) == expected


@pytest.mark.parametrize(
    ("call", "expected"),
    [
        ("minutesAgo(31)", "2026-03-18 13:59:45"),
        ("hoursAgo(-10)", "2026-03-19 00:30:45"),
        ("daysAgo(18)", "2026-02-28 14:30:45"),
        ("monthsAgo(3)", "2025-12-18 14:30:45"),
        ("quartersAgo(1)", "2025-12-18 14:30:45"),
        ("yearsAgo(2)", "2024-03-18 14:30:45"),
        ("yesterday()", "2026-03-17 14:30:45"),
        ("lastWeek()", "2026-03-11 14:30:45"),
        ("hoursAgoStart(1)", "2026-03-18 13:00:00"),
        ("monthsAgoEnd(1)", "2026-02-28 23:59:59"),
        ("quartersAgoStart(1)", "2025-10-01 00:00:00"),
        ("beginningOfThisWeek()", "2026-03-16 00:00:00"),
        ("endOfLastWeek()", "2026-03-15 23:59:59"),
        ("endOfThisQuarter()", "2026-03-31 23:59:59"),
        ("beginningOfNextMonth()", "2026-04-01 00:00:00"),
        ("endOfLastYear()", "2025-12-31 23:59:59"),
        ("beginningOfLast7Days()", "2026-03-11 00:00:00"),
        ("beginningOfOneYearAgo()", "2025-03-18 14:30:45"),
        ("endOfOneYearAgo()", "2026-03-31 23:59:59"),
        ("endOfLast7Days()", "2026-03-18 23:59:59"),
        ("beginningOfLast3Months()", "2025-12-01 00:00:00"),
        ("endOfLastHour()", "2026-03-18 13:59:59"),
        ("nowGlideDateTime().getValue()", "2026-03-18 14:30:45"),
        ("dateDiff('2026-01-01 00:00:00', '2026-01-03 01:00:00', false)", "2 01:00:00"),
        ("dateDiff('2026-01-01 00:01:00', '2026-01-01 00:00:00', true)", "-60"),
        ("isLastDayOfMonth(new GlideDateTime('2024-02-29'))", True),
        ("isLastDayOfWeek(new GlideDateTime('2026-03-22'))", True),
        ("isFirstDayOfMonth(new GlideDate())", False),
    ],
)
def test_date_helpers(call, expected):
    assert value(f"gs.{call}") == expected


@pytest.mark.parametrize("date", ["inc(1).opened_at", "new GlideDateTime('2026-03-18 09:00:00')"])
def test_date_reads_a_field_or_a_glide_date_time_as_its_text_which_rhino_refuses(date):
    assert value(f"new Date({date}).toISOString()", warns="engine-differs") == "2026-03-18T09:00:00.000Z"


def test_date_takes_a_number_from_any_other_object():
    assert value("[+new Date(new Date(5)), +new Date(inc(1).cost), +new Date({valueOf: () => 7})]") == [5, 8, 7]


def test_a_value_given_to_new_glide_date_is_not_lost_in_silence():
    assert value("new GlideDate('2020-01-01').getValue()", warns="unverified") == "2026-03-18"


READ_ALIKE = [
    "March 5, 2026 10:00 PM",
    "Thu, 05 Mar 2026 10:00:00 GMT",
    "2026/03/05",
    "3/5/2026 1:02 EST",
    "2026",
    "soon",
    "",
    "May",
    "24/7",
    "March 5th, 2026",
    "March 5, 2026 at 10:00",
    "3/5/2026 13:00 PM",
    "2026-13-45",
    "Thursday, March 5, 2026 10:00:00 GMT+0530 (India Standard Time)",
    "+012026-03-05T10:00:00.000Z",
]
READ_OTHERWISE = ["Route 66", "12", "March 2026", "5-Mar-2026", "03/05/26", "25/03/2026", " 2026-03-05", "05.03.2026"]
READ_OTHERWISE += [" 25/03/2026", "Tues, 25/03/2026", "5 Ma 2026", "Mar 5 24:30 2026", "(due) 3/25 2026 9:60", "T10:00"]
READ_OTHERWISE += ["Today March 5, 2026", "March 5, 2026 10:00 +0015", "+002026-02-30", "2026-03T10:00:00.123456"]


@pytest.mark.parametrize("text", READ_ALIKE + READ_OTHERWISE)
def test_date_warns_of_text_that_is_in_no_usual_form(text):
    value(f"Date.parse('{text}')", warns=() if text in READ_ALIKE else "engine-differs")


@pytest.mark.needs("rhino")
@pytest.mark.slow
def test_rhino_agrees_on_just_the_usual_forms():
    code = f"{json.dumps(READ_ALIKE + READ_OTHERWISE)}.map(function (text) {{ return Date.parse(text); }})"
    main = write("main.js", f"print(JSON.stringify({code}));")
    done = subprocess.run(["rhino", main], capture_output=True, check=True, env=os.environ | {"TZ": "UTC"})
    agreements = [
        ours == theirs
        for ours, theirs in zip(value(code, warns="engine-differs"), json.loads(done.stdout), strict=True)
    ]
    assert agreements == [True] * len(READ_ALIKE) + [False] * len(READ_OTHERWISE)
