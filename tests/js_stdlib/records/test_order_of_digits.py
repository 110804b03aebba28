"""A column of digits may be text on the instance, where "10" comes before "9"."""

import pytest
from support import write
from support.glide import run, value

ROWS = [("INC1", 9, 9, "a"), ("INC2", 10, 10, "a"), ("INC3", 95, 9, "b")]
PARTS = [dict(zip(("number", "size", "spare", "kind"), row, strict=True)) for row in ROWS]
RECORD = "var r = new GlideRecord('part');"
GROUPS = (
    "function all(read) { var found = []; g.query(); while (g.next()) found.push(read()); return found.join(' '); } "
    "var g = new GlideAggregate('part');"
)
MAXIMA = f"{GROUPS} g.groupBy('kind'); g.addAggregate('MAX', 'spare');"


def query(text, more=""):
    return f"{RECORD} r.addEncodedQuery('{text}'); {more};; numbers(r)"


def total(kind, name):
    measure = f"'{kind}', '{name}'"
    return f"{GROUPS} g.setGroup(false); g.addAggregate({measure});; all(() => g.getAggregate({measure}))"


def typed(**columns):
    return {"tables": {"part": {"rows": PARTS, "columns": columns}}}


@pytest.mark.parametrize(
    ("code", "as_numbers", "as_text"),
    [
        (query("size>9"), "23", "3"),
        (query("size<=10"), "12", "2"),
        (query("sizeBETWEEN9@10"), "12", ""),
        (query("ORDERBYsize"), "123", "213"),
        (query("ORDERBYDESCsize", "r.setLimit(2)"), "32", "31"),
        (query("size>9^ORspare>9"), "23", "3"),
        (f"{RECORD} r.addJoinQuery('part', 'number', 'number').addCondition('size', '>', 9);; numbers(r)", "23", "3"),
        (f"{RECORD} r.get('number', 'INC2');; GlideFilter.checkRecord(r, 'size>9')", True, False),
        (f"{GROUPS} g.groupBy('size');; all(() => g.getValue('size'))", "9 10 95", "10 9 95"),
        (total("MIN", "size"), "9", "10"),
        (total("MAX", "spare"), "10", "9"),
        (f"{MAXIMA} g.addHaving('MAX', 'spare', '<', '10');; all(() => g.getValue('kind'))", "b", ""),
        # Both readings give the same answer.
        (query("size>90"), "3", "3"),
        (query("size>9^kind=b"), "3", "3"),
        (query("size>99^size<5"), "", ""),
        (query("size!=10^ORDERBYDESCsize"), "31", "31"),
        (query("ORDERBYDESCsize", "r.setLimit(1)"), "3", "3"),
        (query("ORDERBYnumber^ORDERBYsize"), "123", "123"),
        (total("MAX", "size"), "95", "95"),
        (total("SUM", "size"), "114", "114"),
    ],
)
def test_the_order_of_digits_warns_just_where_it_changes_the_answer(code, as_numbers, as_text):
    assert value(code, settings=typed(size="integer", spare="integer")) == as_numbers
    assert value(code, settings=typed(size="string", spare="string")) == as_text
    assert value(code, settings=typed(), warns="inferred-type" if as_numbers != as_text else ()) == as_numbers


@pytest.mark.parametrize(
    ("code", "expected"),
    [
        ("where('size', '>', 9).count()", 2),
        ("orderBy('size').selectOne('number').get().number", "INC1"),
        ("min('size').get()", 9),
    ],
)
def test_glide_query_warns_too(code, expected):
    assert value(f"new GlideQuery('part').{code}", settings=typed(), warns="inferred-type") == expected


def test_two_columns_that_are_compared():
    write("part.csv", "number,size,spare\nINC1,10,9\n")
    assert value(query("sizeGT_FIELDspare"), settings={"tables": "part.csv"}, warns="inferred-type") == "1"


def test_the_warning_names_only_the_column_that_matters_even_through_a_reference():
    tables = {"part": [{"number": "INC1", "spare": 5, "box": "b" * 32}], "box": [{"sys_id": "b" * 32, "size": 10}]}
    (warning,) = run(query("spare>4^box.size>9"), settings={"tables": tables}).warnings
    assert "box.size" in warning.message
    assert "spare" not in warning.message


def test_a_column_that_is_a_number_on_every_instance_is_quiet():
    rows = [{"number": "INC1", "reopen_count": "10"}, {"number": "INC2", "reopen_count": "9"}]
    assert value(query("ORDERBYreopen_count"), settings={"tables": {"part": rows}}) == "21"


def test_the_reading_as_text_leaves_no_trace():
    rows = [{"number": "INC1", "size": 9, "box": "b" * 32}]  # Only as text does 9 pass, and lead to the missing box.
    code = f"{RECORD} r.addEncodedQuery('size>10^box.name=x'); numbers(r);; new GlideQuery('part').max('size').get()"
    assert value(code, settings={"tables": {"part": rows}}) == 9
