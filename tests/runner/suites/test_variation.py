"""`set`, `add` and `remove`."""

import json

import pytest

from metricrig import Execution
from metricrig.settings.cases import Case
from metricrig.suites.variation import BadPaths, vary

PAYLOAD = {"tools": [{"name": "Get it", "n": 1}, {"name": "Put it", "n": 2}, {"name": "Get it", "n": 3}], "a.b": "text"}
EXECUTION = Execution(id="x", envelope=json.dumps({"status": "success", "payload": PAYLOAD}))


def varied(**changes):
    return vary(EXECUTION, Case(name="case", expect="snapshot", execution="x", **changes)).payload


@pytest.mark.parametrize(
    ("changes", "numbers"),
    [
        ({"set": {"tools.1.n": 9}}, [1, 9, 3]),
        ({"set": {"payload.tools[-1].n": 9}}, [1, 2, 9]),
        ({"set": {"tools.*.n": 9}}, [9, 9, 9]),
        ({"set": {"tools[name=Get it].n": 9}}, [9, 2, 9]),
        ({"set": {"tools[name='Get it'].1.n": 9}}, [1, 2, 9]),
        ({"add": {"tools": {"n": 4}}}, [1, 2, 3, 4]),
        ({"add": {"tools": [{"n": 4}, {"n": 5}]}}, [1, 2, 3, 4, 5]),
        ({"add": {"tools.0": {"n": 0}}}, [0, 1, 2, 3]),
        ({"remove": "tools[n=2]"}, [1, 3]),
        ({"remove": ["tools.0", "tools.1"]}, [3]),
    ],
)
def test_a_path_changes_what_it_names(changes, numbers):
    assert [tool["n"] for tool in varied(**changes)["tools"]] == numbers
    assert EXECUTION.payload == PAYLOAD


def test_keys_can_be_quoted_added_and_removed():
    assert varied(set={'["a.b"]': None}, add={"new": 1}, remove="tools") == {"a.b": None, "new": 1}


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"set": {"tool.0": 1}}, "Did you mean 'tools'?"),
        ({"set": {"tools.0.output": 1}}, "A new key takes `add`."),
        ({"set": {"tools.3": 1}}, "tools is a list of 3, counted from 0"),
        ({"remove": "tools[name=Get It]"}, "Did you mean 'Get it'?"),
        ({"set": {'["a.b"].c': 1}}, "is text, so it has no 'c'"),
        ({"add": {"tools.0.n": 1}}, "Use `set` to change it."),
        ({"set": {"tools[": 1}}, "isn't a path"),
    ],
)
def test_a_path_that_matches_nothing_is_an_error(changes, message):
    with pytest.raises(BadPaths) as raised:
        varied(**changes)
    (reason,) = raised.value.reasons.values()
    assert message in reason
