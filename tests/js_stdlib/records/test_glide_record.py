"""GlideRecord, GlideQueryCondition and GlideFilter."""

import pytest
from support.glide import ANA, BO, ONE, TABLES, TWO, WITH_TYPED_COST, failure, run, value

from metricrig.parser.rows import Row


@pytest.mark.parametrize(
    ("calls", "found"),
    [
        ("r.addQuery('category', 'NETWORK')", "13"),
        ("r.addQuery('priority', '>', 2)", "2"),
        ("r.addQuery('priority<=2')", "13"),
        ("r.addQuery('active', true); r.addQuery('priority', 2)", "3"),
        ("r.addQuery('active', '!=', true)", "24"),
        ("r.addQuery('title', 'CONTAINS', 'VPN')", "13"),
        ("r.addQuery('title', 'DOES NOT CONTAIN', 'vpn')", "2"),
        ("r.addQuery('title', 'DOESNOTCONTAIN', 'vpn')", "2"),
        ("r.addQuery('title', 'ENDSWITH', 'a^b')", "3"),
        ("r.addQuery('title', 'x^NQactive=true')", ""),
        ("r.addQuery('title', 'IN', ['vpn token, a^b', 'printer jam'])", "23"),
        ("r.addQuery('number', ['INC1', 'INC4'])", "14"),
        ("r.addQuery('priority', 'NOT IN', '1,2')", "2"),
        ("r.addQuery('caller', '')", "3"),
        ("r.addQuery('caller', null)", "3"),
        ("r.addQuery('caller', 'NULL')", "3"),
        ("r.addQuery('caller', '!=', '')", "124"),
        ("r.addQuery('caller', inc(2).caller)", "2"),
        ("r.addQuery('caller.manager.name', 'Example User C')", "2"),
        ("r.addQuery('opened_at', '>', 'javascript:gs.daysAgoStart(2)')", "12"),
        ("r.addQuery('opened_at', '<', new GlideDateTime('2026-01-01'))", "4"),
        ("r.addQuery('sys_class_name', 'INSTANCEOF', 'task')", "1234"),
        ("r.addActiveQuery()", "13"),
        ("r.addInactiveQuery()", "2"),
        ("r.addNullQuery('closed_at')", "14"),
        ("r.addNotNullQuery('closed_at')", "23"),
        ("r.addEncodedQuery('')", "1234"),
        ("r.addUserQuery('active', true); r.addSystemEncodedQuery('cost>1'); r.setWorkflow(false)", "1"),
        ("var c = r.addQuery('priority', 1); r.addQuery('cost', '>', 8); c.addOrCondition('priority', 10)", "2"),
        ("r.addQuery('priority', 1).addOrCondition('priority', 2).addCondition('cost', '<', 5)", "3"),
        ("r.addEncodedQuery('priority=1^NQpriority=10'); r.addQuery('cost', 50)", "12"),
        ("r.orderBy('priority')", "4132"),
        ("r.orderBy('category'); r.orderByDesc('number')", "4231"),
        ("r.addSystemOrderByDesc('title')", "3124"),
        ("r.setLimit(2)", "12"),
        ("r.setLimit(1); r.chooseWindow(1, 3)", "23"),
        ("r.chooseWindow(1, 3); r.setLimit(1)", "1"),
    ],
)
def test_query(calls, found):
    assert value(f"var r = inc(); {calls};; numbers(r)", settings=WITH_TYPED_COST) == found


@pytest.mark.parametrize(
    ("calls", "found", "code"),
    [
        ("r.addQuery('nope', 1)", "1234", "unknown-field"),
        ("r.addQuery('caller.nope', 1); r.addQuery('priority', 1)", "1", "unknown-field"),
        ("r.addEncodedQuery('priority = 1')", "1234", "unknown-field"),
        ("r.orderBy('nope')", "1234", "unknown-field"),
        ("r.addQuery('priority', 'in', '1,2')", "13", "unverified"),
        ("r.addQuery('caller', undefined)", "3", "unverified"),
        ("r.setLimit(0)", "1234", "unverified"),
        ("r.addQuery('category', 1)", "", "inferred-type"),
        ("r.addEncodedQuery('titleRELATIVEGT@hour@ago@1')", "", "inferred-type"),
        ("r = new GlideRecord('problem')", "", "missing-table"),
    ],
)
def test_a_query_in_doubt_warns(calls, found, code):
    assert value(f"var r = inc(); {calls};; numbers(r)", warns=code) == found


def test_a_property_makes_an_invalid_query_match_nothing():
    settings = {"properties": {"glide.invalid_query.returns_no_rows": True}}
    assert value("var r = inc(); r.addQuery('nope', 1);; numbers(r)", settings=settings, warns="unknown-field") == ""


def test_a_warning_has_the_users_line_and_the_nearest_field():
    (warning,) = run("var r = inc();\nr.addQuery('priorty', 1);\nr.query();; 1").warnings
    assert (warning.file, warning.line) == ("metric.js", 3)
    assert "Did you mean 'priority'?" in warning.message


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("var r = inc(); r.query();; [r.hasNext(), r.isValidRecord(), r.getRowCount()]", [True, False, 4]),
        ("var r = inc(1); r.next();; [r.hasNext(), r.next(), r.isValidRecord()]", [False, False, False]),
        ("var r = inc(); r._query('priority', 2);; [r._next(), r.getValue('number')]", [True, "INC3"]),
        ("var r = inc(); r.setLimit(3); r.query();; r.getRowCount()", 3),
        (f"var r = inc();; [r.get('{TWO}'), r.get('inc3'), r.getValue('number')]", [True, True, "INC3"]),
        ("var r = inc(1);; [r.get('nothing'), r.isValidRecord(), r.getUniqueValue()]", [False, False, None]),
        ("var r = inc();; [r.get(''), r.get(null), r.get(undefined)]", [False, False, False]),
        ("var r = inc(); r.get('category', 'network'); r.next();; r.getValue('number')", "INC3"),
        ("[inc(1).getValue('active'), inc(2).getValue('active'), inc(4).getValue('active')]", ["1", "0", None]),
        ("[inc(1).getValue('caller'), inc(3).getValue('caller'), inc(3).getValue('cost')]", [ANA, None, "0"]),
        ("[inc(1).getDisplayValue(), inc(3).getDisplayValue('caller')]", ["INC1", ""]),
        ("inc(1).getDisplayValue('caller.manager')", "Example User B"),
        ("[inc(1).getTableName(), inc(1).getRecordClassName(), inc().isValid()]", ["incident", "incident", True]),
        ("[inc(1).instanceOf('task'), inc(1).instanceOf('problem')]", [True, False]),
        ("[inc(1).getElements().length, inc(1).getFields().size(), inc(1).getFields().length]", [10, 10, None]),
        ("inc(1).getFields().get(1).getName()", "number"),
        ("var all = []; for (var name in inc(1)) all.push(name);; all", list(TABLES["incident"][0])),
        ("[inc(1).canRead(), inc().isValidField('title'), inc().isValidEncodedQuery('a b')]", [True, True, False]),
        ("inc(1).getLink(true)", f"incident.do?sys_id={ONE}"),
        ("inc(1).getLink(false).split('&')[1].split('=')[0]", "sysparm_stack"),
        ("[GlideRecord('incident').get('INC1'), new GlideRecordSecure('incident') instanceof GlideRecord]", [True] * 2),
        (
            "var r = inc(); r.query(); r.find('priority', 2); r.saveLocation(); r.setLocation(0); "
            "r.restoreLocation();; "
            "[r.getLocation(), r.getValue('number')]",
            [2, "INC3"],
        ),
        (
            "var r = inc(); r.orderByDesc('cost'); "
            "r.addQuery('active', true).addOrCondition('title', 'CONTAINS', 'a^b'); "
            "r.addNullQuery('caller');; r.getEncodedQuery()",
            "active=true^ORtitleLIKEa^^b^callerISEMPTY^ORDERBYDESCcost",
        ),
    ],
)
def test_reading(code, expected):
    assert value(code) == expected


@pytest.mark.parametrize(
    ("code", "expected", "warning"),
    [
        (
            "[inc(1).getValue('nope'), inc(1).getElement('nope'), typeof inc(1).nope]",
            [None, None, "undefined"],
            "unknown-field",
        ),
        ("[inc().isValidField('nope'), inc().isValidEncodedQuery('nope=1')]", [False, False], "unknown-field"),
        ("inc(1).getValue('caller.name')", None, "unverified"),
        ("var r = inc(); r.addActiveQuery();; r.get('INC2')", False, "unverified"),
        ("[new GlideRecord('nope').isValid(), new GlideRecord('nope').get('x')]", [False, False], "missing-table"),
        ("inc(1).hasAttachments()", False, "missing-table"),
        ("inc(1).getClassDisplayValue()", "Incident", "missing-label"),
        ("inc(1).getDisplayValue('priority')", "1", "missing-label"),
    ],
)
def test_what_the_fixture_cannot_tell_warns(code, expected, warning):
    assert value(code, warns=warning) == expected


def test_access_rules_are_in_doubt_for_anyone_but_an_administrator():
    settings = {"user": {"roles": ["itil"]}}
    assert value("new GlideRecordSecure('incident').get('INC1')", settings=settings, warns="unverified") is True


@pytest.mark.parametrize(
    ("join", "names"),
    [
        ("'incident')", "ABC"),
        ("'incident').addCondition('active', true)", "A"),
        ("'sys_user', 'sys_id', 'manager')", "BC"),
    ],
)
def test_a_join_keeps_the_rows_that_have_a_related_one(join, names):
    code = f"var r = new GlideRecord('sys_user'), all = ''; r.addJoinQuery({join}; r.query();"
    assert value(f"{code} while (r.next()) all += r.getValue('name').slice(-1);; all") == names


@pytest.mark.parametrize(
    ("columns", "shown"),
    [
        ({"name": "n", "u_name": "u", "number": "1"}, "n"),
        ({"u_name": "u", "number": "1"}, "u"),
        ({"u_number": "7", "sys_created_on": "2026-01-01 00:00:00"}, "7"),
        ({"other": "o", "sys_created_on": "2026-01-01 00:00:00"}, "2026-01-01 00:00:00"),
    ],
)
def test_the_display_field(columns, shown):
    code = "var r = new GlideRecord('t'); r.query(); r.next();; r.getDisplayValue()"
    assert value(code, settings={"tables": {"t": [columns]}}) == shown


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        (
            "var r = inc(); r.initialize(); r.number = 'INC5'; var was = r.isNewRecord(), id = r.insert();; "
            "[was, r.isNewRecord(), id == inc(5).getUniqueValue(), numbers(inc())]",
            [False, False, True, "12345"],
        ),
        ("var r = inc(); r.newRecord(); var id = r.getUniqueValue(); r.number = 'INC5';; r.update() == id", True),
        (f"var r = inc(); r.newRecord(); r.setNewGuidValue('{ONE}');; r.insert()", None),
        ("var r = inc(1); r.priority = 7;; [r.getValue('priority'), inc(1).getValue('priority')]", ["7", "1"]),
        ("var r = inc(1); r.setValue('caller', 'NULL');; [r.update(), inc(1).getValue('caller')]", [ONE, None]),
        ("var r = inc(1); r.active = false; r.update(); r = inc(); r.addActiveQuery();; numbers(r)", "3"),
        (f"var r = inc(1); r.caller = '{BO}';; String(r.caller.name)", "Example User B"),
        ("var r = inc(1); r.setDisplayValue('caller', 'Example User B');; r.getValue('caller')", BO),
        ("var r = inc(2);; [r.deleteRecord(), r.deleteRecord(), numbers(inc())]", [True, False, "134"]),
        ("var r = inc(); r.addActiveQuery(); r.setLimit(1); r.deleteMultiple();; numbers(inc())", "24"),
        (
            "var r = inc(); r.addActiveQuery(); r.setValue('cost', 99); r.updateMultiple(); r = inc(); "
            "r.addQuery('cost', 99);; numbers(r)",
            "13",
        ),
    ],
)
def test_writing(code, expected):
    assert value(code) == expected


def test_a_write_sets_the_system_fields_and_the_defaults():
    settings = {"tables": {"t": {"columns": {"sys_updated_on": "date_time", "state": {"default": 1}}}}}
    code = (
        "var r = new GlideRecord('t'); r.autoSysFields({}); r.insert();; [r.getValue('state'), '' + r.sys_updated_on]"
    )
    assert value(code.format("true"), settings=settings) == ["1", "2026-03-18 14:30:45"]
    assert value(code.format("false"), settings=settings) == ["1", ""]


def test_the_rows_of_the_execution_can_be_queried():
    rows = [
        Row(table="sn_aia_execution_task", values={"sys_id": digit * 32, "order": digit * int(digit)}) for digit in "12"
    ]
    code = "var r = new GlideRecord('sn_aia_execution_task'); r.addQuery('order', '>', 3); r.query();; r.getRowCount()"
    assert value(code, rows=rows) == 1


def test_a_parent_table_has_each_row_of_its_children_once():
    tables = {"task": [{"sys_id": ONE, "number": "INC1"}, {"number": "TSK9"}], "incident": TABLES["incident"]}
    assert value("numbers(new GlideRecord('task'))", settings={"tables": tables}) == "91234"


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("GlideFilter.checkRecord(inc(1), 'category=network^active=true')", True),
        ("GlideFilter.checkRecord(inc(3), 'category=network')", False),
        ("GlideFilter.checkRecord(inc(1), 'closed_at<2020-01-01 00:00:00')", True),
        ("GlideFilter.checkRecord(inc(1), 'priority=2^active=true')", False),
        ("GlideFilter.checkRecord(inc(1), 'priority=2^active=true', false)", True),
        ("var r = inc(1); r.priority = 5;; GlideFilter.checkRecord(r, 'priority=5^caller.nameENDSWITHA')", True),
        (
            "var f = new GlideFilter('category=network', 'title'); f.setCaseSensitive(false);; f.match(inc(3), true)",
            True,
        ),
    ],
)
def test_filter(code, expected):
    assert value(code) is expected


@pytest.mark.parametrize(
    ("code", "words"),
    [
        ("inc(1).getRelatedLists()", "doesn't emulate GlideRecord.getRelatedLists"),
        ("inc(1).caller.name = 'x'", "setting a field through a reference"),
        ("var r = inc(); r.addQuery('priority', '==', 1); r.query()", "not a documented query operator"),
        ("var r = inc(); r.addQuery('caller', 'javascript:getMyGroups()'); r.query()", "getMyGroups"),
    ],
)
def test_no_catch_hides_what_cannot_be_answered(code, words):
    assert words in failure(code).message


@pytest.mark.parametrize(
    ("field", "shown", "stored"),
    [
        ("opened_at", "01/03/2026 10:00:00", "2026-03-01 09:00:00"),
        ("due", "01/03/2026", "2026-03-01"),
        ("watchers", "Example User B, Example User A", f"{BO},{ANA}"),
        ("opened_at", "", None),
    ],
)
def test_a_display_value_is_stored_as_the_field_stores_it(field, shown, stored):
    columns = {"due": "date", "watchers": {"type": "list", "reference": "sys_user"}}
    tables = TABLES | {"incident": {"rows": TABLES["incident"], "columns": columns}}
    settings = {"tables": tables, "user": {"time_zone": "Europe/Paris", "date_format": "dd/MM/yyyy"}}
    code = f"var r = inc(1); r.setDisplayValue('{field}', '{shown}');; r.getValue('{field}')"
    assert value(code, settings=settings) == stored


def test_a_display_value_that_is_no_date_fails_the_evaluation():
    assert "Use setValue" in failure("inc(1).opened_at.setDisplayValue('soon')").message


@pytest.mark.parametrize(
    ("calls", "expected"),
    [
        ("r.chooseWindow(1, 2)", ["2", 4]),
        ("r.setLimit(2)", ["12", 2]),
        ("r.chooseWindow(1, 2); r.setLimit(1)", ["1", 1]),
    ],
)
def test_a_window_counts_every_match_and_a_limit_does_not(calls, expected):
    assert value(f"var r = inc(); {calls};; [numbers(r), r.getRowCount()]") == expected


@pytest.mark.parametrize(("last", "warns"), [(1, "unverified"), (9, ())])
def test_counting_groups_warns_if_a_window_leaves_some_out(last, warns):
    code = f"var a = new GlideAggregate('incident'); a.groupBy('number'); a.chooseWindow(0, {last}); a.query()"
    assert value(f"{code};; a.getRowCount()", warns=warns) == 4
