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
