"""Slips in a script or a fixture that would give a wrong answer in silence, and correct scripts that resemble them."""

import pytest
from support import write
from support.glide import ONE, SCOPE, run, value

RECORD = "var r = new GlideRecord('incident'); "
COUNT = "var a = new GlideAggregate('incident'); a.addAggregate('COUNT'); a.groupBy('active'); "
DISPLAYED = "Number,State,Priority,Assigned to\nINC1,Resolved,1 - Critical,Example User\n"


def only_warning(code, **options):
    (warning,) = run(code, **options).warnings
    return f"{warning.code}: {warning.message}"


@pytest.mark.parametrize(
    ("code", "advice"),
    [
        (RECORD + "r.addActiveQuery();; r.next()", "query() wasn't called"),
        (RECORD + ";; r.hasNext()", "query() wasn't called"),
        (RECORD + ";; r.getRowCount()", "query() wasn't called"),
        (COUNT + ";; a.next()", "query() wasn't called"),
        (RECORD + "r.query();; r.priority == 1", "Call next() after query()"),
        (RECORD + "r.query();; r.getValue('number')", "Call next() after query()"),
        (RECORD + "r.query();; r.getDisplayValue()", "Call next() after query()"),
        (RECORD + "r.addActiveQuery();; !r.number", "Call query() and then next()"),
        (COUNT + "a.query();; a.getAggregate('COUNT')", "Call next() after query()"),
        (COUNT + "a.query();; a.getValue('active')", "Call next() after query()"),
    ],
)
def test_a_missing_query_or_next_warns(code, advice):
    warning = only_warning(code)
    assert warning.startswith("missing-record")
    assert advice in warning


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("r.get('none');; r.getValue('number')", None),
        ("r.addQuery('cost', 1); r.query(); r.next();; r.getValue('number')", None),
        ("r.query(); r.cost = 3; r.updateMultiple();; r.getValue('cost')", "3"),
        ("r.query(); r.initialize();; r.getValue('number')", None),
        ("r.number = 'INC5'; r.insert();; r.getValue('title')", None),
        ("r.query();; r.number.getName()", "number"),
        ("r.get('INC1'); r.initialize(); r.query();; r.getRowCount()", 4),
    ],
)
def test_other_uses_of_a_record_with_no_row_do_not_warn(code, expected):
    assert value(RECORD + code) == expected


def test_a_query_after_a_get_is_in_doubt():
    assert value(RECORD + "r.get('INC1'); r.query();; r.getRowCount()", warns="unverified") == 4


@pytest.mark.parametrize(
    ("code", "shown"),
    [
        ("r.get('INC1');; r.getValue('state') == '6'", "'Resolved'"),
        ("r.get('INC1');; r.priority == 1", "'1 - Critical'"),
        ("r.get('INC1');; '' + r.assigned_to", "'Example User'"),
        (";; new GlideQuery('incident').selectOne('state').get()", "'Resolved'"),
        ("var a = new GlideAggregate('incident'); a.groupBy('state'); a.query();; a.next()", "'Resolved'"),
        ("r.addQuery('state', 'IN', '6,7'); r.query();; r.next()", "'Resolved'"),
    ],
)
def test_display_values_in_the_place_of_stored_ones_warn(code, shown):
    write("incident.csv", DISPLAYED)
    warning = only_warning(RECORD + code, settings="tables: incident.csv")
    assert warning.startswith(f"inferred-type: The fixture holds {shown}")


@pytest.mark.parametrize("held", ["soon", "e" * 32])
def test_a_date_compared_with_a_column_of_other_values_warns(held):
    code = RECORD + "r.addQuery('sys_created_on', '>=', '2026-01-08 00:00:00'); r.query();; r.next()"
    warning = only_warning(code, settings={"tables": {"incident": [{"sys_created_on": held}]}})
    assert warning.startswith("inferred-type: The query treats incident.sys_created_on as dates")


def test_labels_are_taken_as_stored_where_they_may_be():
    rows = [{"number": "INC1", "state": "Resolved"}]
    tables = {"incident": {"rows": rows, "columns": {"state": "string"}}, "u_order": rows}
    code = "var o = new GlideRecord('u_order'); o.get('INC1');; [inc(1).getValue('state'), o.getValue('state')]"
    assert value(code, settings={"tables": tables}) == ["Resolved"] * 2


@pytest.mark.parametrize(
    ("code", "is_found"),
    [
        (f"r.get('{ONE}')", False),
        ("r.get('short-id')", False),
        (f"(r.addQuery('sys_id', 'IN', ['{ONE}']), r.query(), r.next())", False),
        ("r.get('INC1')", True),
        ("r.get(inc(1).getUniqueValue())", True),
    ],
)
def test_a_miss_by_sys_id_warns_where_the_fixture_has_none(code, is_found):
    settings = {"tables": {"incident": [{"number": "INC1"}]}}
    assert value(f"{RECORD};; {code}", settings=settings, warns=() if is_found else "unknown-field") is is_found


def test_a_missing_table_names_those_that_were_loaded():
    write("rows.csv", DISPLAYED)
    warning = only_warning(RECORD + ";; r.get('INC1')", settings="tables: rows.csv")
    assert "loaded: rows. A CSV" in warning
    assert "incident.csv" in warning


def test_a_filter_from_the_condition_builder_is_fit_for_a_scope():
    today = "opened_atONToday@javascript:gs.beginningOfToday()@javascript:gs.endOfToday()"
    code = f"{RECORD}r.addEncodedQuery('{today}'); var found = numbers(r);; "
    assert value(code + "found", scope=SCOPE) == "1"
    assert value(code + "gs.endOfToday()", scope=SCOPE, warns="scope-unsupported") == "2026-03-18 23:59:59"


def test_the_same_day_of_another_month_is_in_doubt():
    settings = {"tables": {"incident": [{"number": "INC1", "opened_at": "2026-01-05", "closed_at": "2026-02-05"}]}}
    code = RECORD + "r.addEncodedQuery('opened_atSAMEASclosed_at@day');; numbers(r)"
    assert value(code, settings=settings, warns="unverified") == ""


def test_a_field_that_json_loses_is_named_once_with_its_value():
    result = run("var r = inc(1);; [r.number, {c: r.caller}]")
    assert result.indicators[0].value == '[[{},{"c":{}}]]'
    assert [(warning.code, warning.line) for warning in result.warnings] == [("field-object", 1)]
    assert 'incident.number as {}, not as "INC1"' in result.warnings[0].message


@pytest.mark.parametrize(
    "code",
    [
        "JSON.stringify({n: r.number}, (key, one) => (key ? String(one) : one))",
        "JSON.stringify({n: r.number}, (key, one) => (key ? undefined : one))",
        "Object.keys(r.number)",
        "inc(4).title.length > 0 || inc(4).title.toString().trim()",
    ],
)
def test_a_field_that_is_handled_is_no_slip(code):
    result = run(f"var r = inc(1);; {code}")
    assert (result.error, result.warnings) == (None, [])


def test_a_string_method_on_an_empty_field_names_the_field():
    assert value("try { inc(4).title.trim(); } catch (e) {};; 1", warns="field-object") == 1
    assert [warning.code for warning in run("inc(4).title\n.trim()").warnings] == ["field-object"]
    (warning,) = run("thrown(() => inc(4).title.toLowerCase())").warnings
    assert warning.message.startswith("incident.title is empty in this row, and an empty field has no toLowerCase()")


@pytest.mark.parametrize(
    "guarded",
    ["r.title.trim ? r.title.trim() : ''", "typeof r.title.trim == 'function' ? 'x' : ''", "r.title.trim?.() ?? ''"],
)
def test_a_guard_for_an_empty_field_is_quiet(guarded):
    assert value(f"var r = inc(4);; {guarded}") == ""


def test_an_empty_field_is_not_blamed_for_another_call():
    assert value("if (inc(4).title.trim) ;\ntry { ({}).trim(); } catch (e) {};; 1") == 1


@pytest.mark.parametrize("name", ["GlideDateTime", "GlideDate", "GlideDuration"])
def test_a_date_that_json_loses_is_named(name):
    result = run(f"JSON.stringify({{at: new {name}()}})")
    assert result.indicators[0].value == '["{\\"at\\":{}}"]'
    assert [warning.message.partition(",")[0] for warning in result.warnings] == [
        f"JSON.stringify wrote a {name} as {{}}"
    ]
    assert "{}" not in value(f"JSON.stringify({{at: new {name}()}}, (key, one) => (key ? one.getValue() : one))")


def test_restoring_a_location_that_was_never_saved():
    assert value("var r = inc(1); r.restoreLocation();; r.getLocation()", warns="unverified") == -1


@pytest.mark.parametrize(
    ("codes", "code", "expected"),
    [
        (["12345", "99"], "r.addQuery('zip', 'STARTSWITH', '12'); r.query();; r.getRowCount()", 1),
        (["12345", "99"], ";; new GlideQuery('site').where('zip', 'ENDSWITH', '45').count()", 1),
        (["12345", "99", "SW1"], "r.get('zip', '99');; r.getValue('zip')", "99"),
        (["1.10", "2.0"], "r.query(); r.next();; 'v' + r.zip", "v1.10"),
    ],
)
def test_digits_that_the_settings_quote_may_be_read_as_text(codes, code, expected):
    rows, code = [{"zip": text} for text in codes], f"var r = new GlideRecord('site'); {code}"
    assert value(code, settings={"tables": {"site": rows}}) == expected
    write("site.json", rows)
    assert {warning.code for warning in run(code, settings={"tables": "site.json"}).warnings} == {"inferred-type"}
