"""A difference from Rhino that only the data shows is named where the result depends on it, and nowhere else."""

import pytest
from support import codes, record, run, script, write

OUTPUT = {"ticket": "0010023", "late": "736844", "early": "1", "word": "success", "by": {"20": "a", "3": "b"}}
SETUP = "var out = payload.executionOutputs.agents[0].tools[0].output, seen = {};"
SETUP += " seen[out.late] = 1; seen[out.early] = 1;"
TIED = "var rows = []; for (var i = 0; i < 20; i++) rows.push({id: i, order: i % 2});"
BY_ORDER = "rows.sort(function (a, b) { return a.order - b.order; })"


def checked(body, settings="mode: es5", **options):
    write("m.metric.yaml", settings)
    return run(script(f"{SETUP}\n{body}", value="String(shown)"), record(output=OUTPUT), **options)


DIFFERENCES = [
    ("var shown = parseInt(out.ticket);", "parseInt('0010023') is 10023 here, but 4115 on Rhino"),
    ("var shown = Object.keys(out.word).length;", "the keys of the string 'success'"),
    ("var shown = Object.keys(seen)[0];", "The key '1' comes before '736844' here"),
    ("for (var shown in seen) break;", "The key '1' comes before '736844' here"),
    ("var shown = JSON.stringify(seen);", "The key '1' comes before '736844' here"),
    ("var shown = Object.keys(out.by)[0];", "The key '3' comes before '20' here"),
    (f"{TIED} var shown = {BY_ORDER}[0].id;", "Some of these 20 items tie"),
]


@pytest.mark.parametrize(("body", "words"), DIFFERENCES)
def test_a_difference_in_es5_mode(body, words):
    result = checked(body)
    assert codes(result) == [("engine-differs", 5)]
    assert words in result.warnings[0].message
    assert codes(checked(body, "mode: es2021")) == []


def test_the_order_of_keys_is_followed_through_json_text():
    assert codes(checked("var shown = Object.keys(out.by)[0];", form="string")) == [("engine-differs", 5)]


def test_older_releases_refuse_the_keys_of_a_text_in_es2021_mode_too():
    assert codes(checked("var shown = Object.keys(out.word);", "release: yokohama")) == [("engine-differs", 5)]


@pytest.mark.parametrize(
    "body",
    [
        "var shown = [parseInt(out.late), parseInt(out.ticket, 10), parseInt(out.ticket) > 0, parseInt('0' + 7)];",
        "var shown = [Object.keys(seen).length, Object.keys(seen).sort(), Object.keys(out)];",
        "var shown = 0; for (var key in seen) shown += seen[key];",
        "var shown; try { shown = Object.keys(out.word).indexOf('stage'); } catch (e) { shown = -1; }",
        f"{TIED} var shown = {BY_ORDER}[0].order;",
        f"{TIED} rows.length = 10; var shown = {BY_ORDER}[0].id;",
    ],
)
def test_a_difference_that_changes_nothing_is_quiet(body):
    result = checked(body)
    assert (result.score, codes(result)) == (1, [])


@pytest.mark.parametrize(
    ("text", "settings", "cause"),
    [
        ("2024-03-01T10:00:00.123456Z", "release: zurich", "three decimals"),
        ("2024-03-01T10:00:00.12Z", "mode: es5", "three decimals"),
        ("2024-03-01T10:00:00.123456Z", "release: australia", None),
        ("2024-03-01 10:00:00", "release: australia", "a space before the time"),
        ("2024-03-01T10:00:00+01", "mode: es5", "an offset with no minutes"),
        ("2024-3-1", "mode: es5", "hyphens"),
        ("03-01-2024", "mode: es5", "hyphens"),
        ("2024-03-01T10:00:00.123+01:00", "mode: es5", None),
        ("03/01/2024", "mode: es5", None),
    ],
)
def test_a_date_in_the_data(text, settings, cause):
    result = checked("var shown = Date.parse(currentInputs.due);", settings, inputs={"due": text})
    assert [cause in warning.message for warning in result.warnings] == ([True] if cause else [])


def test_the_data_and_not_lint_decides_whether_ties_count():
    sort = f"{TIED} var shown = rows.sort(function (a, b) {{ return a.score - b.score; }})[0].id;"
    sort = sort.replace("order:", "score:")
    assert codes(checked(sort)) == [("engine-differs", 5)]
    assert codes(checked(sort.replace("i < 20", "i < 5"))) == []
