"""The parts of `generate` that need no search: texts for patterns, names, and fine mutants."""

from random import Random

import pytest

from metricrig.script.rewrites.fine_mutants import every_mutant
from metricrig.script.scopes import tree_of
from metricrig.script.source import Script
from metricrig.settings.cases import regex_matches
from metricrig.suites.generation.naming import names_for
from metricrig.suites.generation.patterns import sample
from metricrig.suites.generation.scenarios import call_of, scenario_of
from metricrig.suites.generation.usage import shapes_used

FAILED = call_of("Tool", output={"status": "error"})


@pytest.mark.parametrize(
    "pattern",
    [
        r"^INC\d{7}$",
        r"\b(yes|go ahead)\b",
        r"^[\w.]+@[a-z-]+\.(?:com|org)$",
        r"^[^,\s]{2,}\s?[$\u00a3]\d+$",
        r"^a\.b*?$",
    ],
)
def test_a_sample_matches_its_pattern(pattern):
    assert all(regex_matches(pattern, sample(pattern, Random(seed))) for seed in range(20))


@pytest.mark.parametrize(
    ("scenario", "name"),
    [
        (
            scenario_of(FAILED, FAILED, messages=[{"role": "agent", "message": "sorry"}]),
            "two failed calls with status 'error', the agent says 'sorry'",
        ),
        (
            scenario_of(call_of("FALLBACK", output="Yes"), call_of("Cancel", agent="Second agent")),
            "a reply 'Yes' from the user, then a call to 'Cancel' by another agent",
        ),
        (scenario_of(inputs={"limit": 3}, skills={"a": {"fail": "throw"}}), "limit is 3, the judge is down"),
        (scenario_of(tables={"incident": [{"priority": 1}]}), "an incident record with priority 1"),
        (scenario_of(call_of("Tool", output={"hits": [{}]})), "a call with an empty object in hits"),
        (scenario_of(call_of("Tool", output={"notes": "Something"})), "a call with notes"),
        ({"parser": "error", "inputs": {}}, "the parser failed"),
    ],
)
def test_a_name_says_what_is_in_the_case(scenario, name):
    assert names_for([scenario]) == [name]


@pytest.mark.parametrize(
    ("source", "shapes"),
    [
        ("a.key.other", [{}]),
        ("a.key.toLowerCase()", []),
        ("var b = a.key || []; b[0]", [[{}], ["Something"]]),
        ("JSON.parse(String(a.key)).other", ["{}"]),
        ("function read(text) { JSON.parse(text).forEach(f); } read(a.key)", ["[{}]"]),
        ("var b = a.key; b = b", []),
    ],
)
def test_a_key_has_the_shapes_that_its_uses_accept(source, shapes):
    assert [shape for key, shape in shapes_used(tree_of(Script("m.js", source).syntax)) if key == "key"] == shapes


def test_where_a_tool_goes_unsaid_a_call_to_another_says_so():
    scenarios = [scenario_of(*[call_of("Search")] * count) for count in range(2, 7)]
    assert names_for([*scenarios, scenario_of(call_of("Tool"))])[-2:] == ["six calls", "a call to another tool"]


def test_tools_that_the_cases_tell_apart_are_all_named():
    scenarios = [scenario_of(call_of("Read"), *[call_of("Write")] * count) for count in range(1, 6)]
    assert names_for(scenarios)[1] == "a call to 'Read', then two calls to 'Write'"


def test_calls_are_to_different_tools_only_if_no_tool_is_called_twice():
    first, second = call_of("Tool"), call_of("Second tool")
    assert names_for([scenario_of(first, second)]) == ["two calls to different tools"]
    assert names_for([scenario_of(first, second, second)]) == ["three calls to two tools"]


def test_a_long_name_loses_details_before_its_end():
    calls = [
        call_of(name, {"reservation_id": f"JG7FM{n}", "cabin": "economy"}) for n, name in enumerate(("Read", "Write"))
    ]
    assert names_for([scenario_of(*calls)]) == [
        "a call to 'Read' with reservation_id 'JG7FM0', then a call to 'Write' with reservation_id 'JG7FM1'"
    ]


def test_a_sample_of_nested_repeats_stays_short():
    assert len(sample("((((a{200}){200}){200}){200}){200}", Random(0))) <= 2500


def test_two_long_names_keep_the_detail_in_which_they_differ():
    change = {"change_request": [{"number": "CHG0010001", "short_description": "Replace the router"}]}
    call = call_of("Schedule the change", {"change_number": "CHG0010001"})
    twins = [scenario_of(call, tables=change | {"approval": [{"state": state}]}) for state in ("approved", "rejected")]
    first, second, _ = names_for([*twins, scenario_of()])
    assert "approved" in first
    assert "rejected" in second


def test_what_most_cases_share_goes_unsaid():
    scenarios = [scenario_of(FAILED, inputs={"table": "incident", "limit": limit}) for limit in range(5)]
    assert names_for(scenarios)[2] == "limit is 2"


@pytest.mark.parametrize(
    ("source", "changes"),
    [
        ("var a = /(b|c)[|]/g", {"/(b|c)[|]/", "/(c)[|]/g", "/(b)[|]/g"}),
        ("var a = b.name + '|' + b.id", {"''"}),
        ("var a = b < 0.8", {"0.79", "0.81"}),
        ("var a = b > 1", {"b == 2", "2"}),
        ("var most = 1", {"2"}),
        ("a.addQuery('b', 'IN', '4,7')", {'"4"', '"7"'}),
        ("var a = b.slice(-c)", {"b.slice(0, c)"}),
        ("var a = b[b.length - 1]", {"0"}),
        ("var a = b.indexOf(c) != -1", {"b.indexOf(c) == 0"}),
        ("var a = b.indexOf(c)", {"b.lastIndexOf(c)"}),
        ("var a = b / c", {"(b ? 1 : 0)", "c", "(c ? 1 : 0)"}),
        ("var a = {}; a[b] = c; delete a[b]; f(a[c])", {"(a = {})", "(a[c] || a[Object.keys(a)[0]])"}),
        ("var a = /b{7}c*?(?:d)?/", {"/b+c*?(?:d)?/", "/b{7}(?:d)?/"}),
        ("var a = JSON.stringify(b.c)", {"(b.c)", "b"}),
        ("for (a of b) c = a;", {"{ c = a; break; }", "(c || (a))"}),
    ],
)
def test_the_fine_mutants(source, changes):
    assert {mutant.after for mutant in every_mutant(Script("m.js", source))[1]} == changes
