"""Valid code that can't do what was meant."""

import pytest
from support.linting import codes

DECLARED = "var a, b, list = [], re = /x/g;\n"


@pytest.mark.parametrize(
    ("text", "code"),
    [
        ("if (a = 'x');", "condition-assigns"),
        ("if (b && !(a.ok = true));", "condition-assigns"),
        ("b = (a = 0) ? 1 : 0;", "condition-assigns"),
        ("while (a = null);", "condition-assigns"),
        ("for (var call in list) b = call.name;", "loop-key"),
        ("for (const call in list) b = call['name'];", "loop-key"),
        ("for (a in list) if (a.tools.length);", "loop-key"),
        ("for (var i = 0; i < 1; i++); for (var i in list) b = i.name;", "loop-key"),
    ],
)
def test_a_slip_is_found(text, code):
    assert codes(DECLARED + text) == [code]


@pytest.mark.parametrize(
    "text",
    [
        "while (a = re.exec(b)); while ((a = list.pop()) != null);",
        "if (list.some(function () { return b = true; }));",
        "for (a = 0; a < 1; a = 1);",
        "for (var key in list) b = list[key].name + key.length + key[0] + key[a] + key.toLowerCase();",
        "for (var key in list) b = key.startsWith && key.startsWith('u_');",
        "for (var call in list) { call = list[call]; b = call.name; }",
        "for (var call in list) list.forEach(function (call) { b = call.name; });",
        "for (var call of list) b = call.name;",
        "for (a in list); a = list[0]; b = a.name;",
        "function load() { a = list[a]; } for (a in list) { load(); b = a.name; }",
        "for (var [first] in list); for (b.key in list);",
    ],
)
def test_what_is_meant_is_quiet(text):
    assert codes(DECLARED + text) == []
