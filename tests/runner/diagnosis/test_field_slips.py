import pytest
from support import codes, run, script, write

ROWS = [{"sys_id": "1" * 32, "number": "INC1", "vip": "true", "made_by": "ann", "owned_by": "ann", "notes": ""}]
SETUP = "var gr = new GlideRecord('incident'); gr.query(); gr.next(); var holder = {record: gr}, row = holder.record;\n"


def checked(body):
    return run(script(SETUP + body), tables=write("tables.json", {"incident": ROWS}))


@pytest.mark.parametrize(
    ("body", "words"),
    [
        ("row.number === 'INC1';", "The field holds 'INC1', but it is an object"),
        ("gr.number === 'INC1';", "The field holds 'INC1', but it is an object"),
        ("switch (row.number) { case 'INC1': }", "The field holds 'INC1'"),
        ("['INC1'].indexOf(row.number);", "The field holds 'INC1'"),
        ("new Set(['INC1']).has(row.number);", "The field holds 'INC1'"),
        ("var best; while (gr.next()) if (gr.vip) best = gr.number; gs.info(best);", "changes as the record moves on"),
        ("var last; while (gr.next()) { gs.info(last); last = gr.number; }", "changes as the record moves on"),
        ("var all = []; while (gr.next()) all.push(gr);", "every item ends as the last row"),
        ("row.made_by == row.owned_by;", "Both fields hold 'ann'"),
        ("row.getValue('vip') == 'true';", "the true/false field vip, never 'true'"),
        ("function isOn(name) { return row.getValue(name) === true; } isOn('vip');", "never true"),
        ("if (!row.getValue('vip')) ;", "'0' counts as true"),
    ],
)
def test_a_slip_that_only_a_run_shows(body, words):
    result = checked(body)
    assert codes(result) == [("field-object", 5)]
    assert words in result.warnings[0].message


def test_fields_that_are_used_soundly():
    body = """row.number == 'INC1'; String(row.made_by) === String(row.owned_by); row.notes === '' || row.notes.nil();
        row.getValue('vip') == '1'; row.getValue('number') == 'true'; if (row.getValue('number')) ;
        ['vip', 'number'].every(function (name) { return row.getValue(name); }); 'INC1'.indexOf(row.number);"""
    result = checked(body)
    assert (result.score, codes(result)) == (1, [])


@pytest.mark.parametrize(
    "body",
    [
        "var found; while (gr.next()) if (gr.vip) { found = gr.number; break; } gs.info(found);",
        "var last; while (gr.next()) last = gr.number; gs.info(last);",
        "var one; while (gr.next()) { one = gr.number; gs.info(one); }",
        "var all = []; for (var i = 0; i < 2; i++) { var own = new GlideRecord('incident'); own.query(); "
        "if (own.next()) all.push(own, own.number); }",
    ],
)
def test_a_field_that_is_kept_while_its_record_stands_still(body):
    assert codes(checked(body)) == []


def test_a_count_that_is_added_to_as_text():
    count = "var all = new GlideAggregate('incident'); all.addAggregate('COUNT'); all.query(); all.next();"
    (warning,) = checked(f"{count} if (all.getAggregate('COUNT') + 1 > 5) ;").warnings
    assert (warning.code, warning.message[:15]) == ("number-text", "'1' + 1 is '11'")
