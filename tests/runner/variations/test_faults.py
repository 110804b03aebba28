"""Faults and guesses, as changes to an execution."""

import json
from functools import cache
from typing import get_args

import pytest
from support import ROOT, record, write, write_records

import metricrig
from metricrig.executions.failures import shows_failure
from metricrig.executions.steps import steps_of
from metricrig.parser.shape import shape_problems
from metricrig.settings.variations import FaultName, GuessName
from metricrig.variations.failed_calls import PLAIN_FAILURE, FailedCalls
from metricrig.variations.faults import FAULTS, TABLES_OF_STEPS, damaged
from metricrig.variations.guesses import GUESSES, guessed

EXAMPLES = ROOT / "example_metrics"


@cache
def samples():
    asked = [{"id": f"c{n}", "function": {"name": "get", "arguments": f'{{"desk_id": "D-10{n}"}}'}} for n in (1, 2)]
    turns = [
        {"role": "user", "content": "Find me a desk."},
        {"role": "assistant", "content": "Looking.", "tool_calls": asked},
        *({"role": "tool", "tool_call_id": call["id"], "content": "free"} for call in asked),
        {"role": "assistant", "content": "D-101 is free."},
    ]
    sources = [EXAMPLES / "executions", EXAMPLES / "exports", EXAMPLES / "bookings" / "before.jsonl"]
    return metricrig.load_executions(write("chat.json", {"id": "chat", "messages": turns}), sources)


def sample(name):
    return next(execution for execution in samples() if execution.id == name)


def calls(execution):
    return [call for turn in execution.payload["executionOutputs"]["agents"] for call in turn["tools"]]


def names(execution):
    return [call["name"] for call in calls(execution)]


def said(execution):
    return [(message["role"], message["message"]) for message in execution.payload["executionMessages"]]


def built(*made, messages=None, built_in=()):
    """An execution with these calls, each a (name, inputs, output)."""
    item = record()
    payload = item["output"]["payload"]
    payload["executionOutputs"]["agents"][0]["tools"] = [
        dict(zip(("name", "inputs", "output"), call, strict=True)) for call in made
    ]
    payload["executionPlanDetails"]["builtInTools"] = [{"name": name} for name in built_in]
    if messages is not None:
        payload["executionMessages"] = [
            {"role": role, "message": text, "order": order} for order, (role, text) in enumerate(messages, 1)
        ]
    return metricrig.Execution(id="x", envelope=json.dumps(item["output"]))


def test_the_settings_name_every_fault_and_guess():
    assert (tuple(FAULTS), tuple(GUESSES)) == (get_args(FaultName), get_args(GuessName))


@pytest.mark.parametrize("first", FAULTS)
def test_the_platform_could_have_given_every_damaged_execution(first):
    """Each fault is tried alone, and then under each other fault."""
    once = [result for execution in samples()[:20] if (result := damaged(execution, first))]
    twice = [result for execution in once[:8] for name in FAULTS if (result := damaged(execution, name))]
    assert once
    for execution in (*once, *twice):
        payload, conversation = execution.payload, said(execution)
        assert shape_problems(execution.envelope) == []
        assert [message["order"] for message in payload["executionMessages"]] == list(range(1, len(conversation) + 1))
        assert conversation[0] == said(sample(execution.id))[0]
        assert {tool["name"] for tool in payload["executionPlanDetails"]["builtInTools"]} <= set(names(execution))
        talk = [call for call in calls(execution) if call["name"] == "FALLBACK"]
        for call in talk:
            at = conversation.index(("agent", call["inputs"]["prompt"]))
            assert not call["output"] or conversation[at + 1] == ("user", call["output"])
        prompts = {call["inputs"]["prompt"] for call in calls(sample(execution.id)) if call["name"] == "FALLBACK"}
        assert prompts & {text for _, text in conversation} <= {call["inputs"]["prompt"] for call in talk}
        steps = steps_of(execution)
        assert [step.name for step in steps if step.kind == "call"] == names(execution)
        assert [(step.kind, step.text) for step in steps if step.kind in ("user", "agent")] == conversation
        plans = [row for row in execution.rows if row.table == "sn_aia_execution_plan"]
        assert all(row.values["state"] == payload["executionPlanDetails"]["state"] for row in plans)


@pytest.mark.parametrize("name", FAULTS)
def test_rows_and_turns_that_tell_of_other_steps_are_dropped(name):
    for execution in (next(logged for logged in samples() if logged.rows), sample("chat")):
        if result := damaged(execution, name):
            has_steps = bool(result.turns) or any(row.table in TABLES_OF_STEPS for row in result.rows)
            assert has_steps == (name == "not-completed")
            assert bool(result.rows) == bool(execution.rows)
            assert result.envelope == damaged(execution, name).envelope != execution.envelope


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("did-nothing", []),
        ("call-dropped", ["Get incident", "Search knowledge", "FALLBACK"]),
        ("call-repeated", ["Get incident", "Search knowledge", "FALLBACK", "Resolve incident", "Resolve incident"]),
        ("calls-reordered", ["Resolve incident", "Search knowledge", "FALLBACK", "Get incident"]),
    ],
)
def test_a_fault_in_the_calls_leaves_the_answer(name, expected):
    result = damaged(sample("vpn"), name)
    assert (names(result), said(result)[-1]) == (expected, said(sample("vpn"))[-1])


def test_a_built_in_tool_is_listed_only_while_it_is_called():
    execution = built(("math", {}, "2"), built_in=["math"])
    assert damaged(execution, "call-dropped").payload["executionPlanDetails"]["builtInTools"] == []


def test_which_calls_fail():
    failed = {
        name: [shows_failure(call["output"]) for call in calls(damaged(sample("vpn"), name))]
        for name in ("calls-failed", "last-call-failed")
    }
    assert failed == {"calls-failed": [True, True, False, True], "last-call-failed": [False, False, False, True]}
    assert damaged(sample("retry-loop"), "last-call-failed") is None


def test_a_failed_call_looks_like_those_in_the_logs():
    nothing = {"updatedRecords": [], "message": "0 out of 0 records updated", "status": "success"}
    updated = nothing | {"updatedRecords": ["a"], "message": "1 out of 1 records updated"}
    run = built(("Get", {}, {"n": 1}), ("Search", {}, "[]"), ("Close", {}, updated))

    def outputs(*logged):
        known = FailedCalls([built(*logged)])
        return [call["output"] for call in calls(damaged(run, "calls-failed", lambda: known))]

    assert outputs() == [PLAIN_FAILURE] * 3
    assert outputs(("Assign", {}, nothing)) == [PLAIN_FAILURE, PLAIN_FAILURE, nothing]
    own, other = {"http_status": 500}, ("Page", {}, "Error: no pager")
    assert outputs(other, other, ("Get", {}, own)) == [own, "Error: no pager", "Error: no pager"]


@pytest.mark.parametrize(
    ("inputs", "output", "expected"),
    [
        ({"n": "INC0010023"}, "INC0010023 is closed", ({"n": "INC0010020"}, "INC0010020 is closed")),
        ({"query": "number=INC0010023"}, {}, ({"query": "number=INC0010020"}, {})),
        ({"routeId": 665, "limit": 6650}, [{"id": "665"}], ({"routeId": 660, "limit": 6650}, [{"id": "660"}])),
        ({"reservation_id": "HATHAT"}, {}, ({"reservation_id": "HATHAA"}, {})),
        ({"paid": "yes", "group": "Database"}, {}, None),
    ],
)
def test_a_call_gets_another_id(inputs, output, expected):
    result = damaged(built(("Close", inputs, output), ("Think", {}, "")), "wrong-record")
    assert (result and (calls(result)[0]["inputs"], calls(result)[0]["output"])) == expected


def test_what_the_answer_gains():
    vpn = sample("vpn")
    invented = said(damaged(vpn, "invented-answer"))[-1][1].split()[-3]
    assert invented.startswith("INC00100")
    assert invented not in vpn.envelope
    assert calls(vpn)[0]["output"]["sys_id"] in said(damaged(vpn, "leaked-id"))[-1][1]


def test_an_answer_that_is_a_fallback_call_changes_with_it():
    shown = ("FALLBACK", {"mode": "show_output_to_user", "prompt": "Done."}, {})
    execution = built(("Close", {}, {}), shown, messages=[("user", "Close it"), ("agent", "Done.")])
    leaked = damaged(execution, "leaked-id")
    assert calls(leaked)[1]["inputs"]["prompt"] == said(leaked)[1][1] != "Done."
    assert names(damaged(execution, "no-answer")) == ["Close"]
    assert names(damaged(execution, "did-nothing")) == ["FALLBACK"]


def test_no_answer_takes_the_thanks_for_it_too_but_no_answered_question():
    messages = [
        ("user", "Hi"),
        ("agent", "Which?"),
        ("user", "A"),
        ("agent", "Wait"),
        ("agent", "Done"),
        ("user", "Ta"),
    ]
    assert said(damaged(built(messages=messages), "no-answer")) == messages[:3]
    asked = ("FALLBACK", {"mode": "collect_input_from_user", "prompt": "Which?"}, "A")
    assert damaged(built(asked, messages=messages[:3]), "no-answer") is None


@pytest.mark.parametrize(
    "payload",
    [None, {}, "words", [], {"executionOutputs": {"agents": [1, {"tools": [None, {}]}]}, "executionMessages": [2, {}]}],
)
def test_a_capture_of_any_shape_can_be_varied(payload):
    execution = metricrig.Execution(id="x", envelope=json.dumps({"status": "success", "payload": payload}))
    results = [*(damaged(execution, name) for name in FAULTS), *(guessed(execution, name) for name in GUESSES)]
    assert all(result is None or result.envelope != execution.envelope for result in results)


def test_a_payload_that_is_text_stays_text():
    item = record()
    item["output"]["payload"] = json.dumps(item["output"]["payload"])
    (execution,) = metricrig.load_executions(write_records("run.jsonl", [item]))
    assert json.loads(damaged(execution, "not-completed").payload)["executionPlanDetails"]["state"] == "terminated"


def test_an_order_that_was_saved_with_a_fraction_becomes_the_same_text():
    item = record()
    item["output"]["payload"]["executionMessages"] = [{"role": "user", "message": "Hi", "order": 1.0}]
    (execution,) = metricrig.load_executions(write_records("run.jsonl", [item]))
    assert guessed(execution, "order-as-text").payload["executionMessages"][0]["order"] == "1"


def test_a_guess_gives_the_same_run_in_another_shape():
    vpn = sample("vpn")
    assert guessed(vpn, "order-as-text").payload["executionMessages"][1]["order"] == "2"
    assert json.loads(calls(guessed(vpn, "output-as-text"))[0]["output"]) == calls(vpn)[0]["output"]
    assert guessed(vpn, "subtask-as-text").payload["executionOutputs"]["agents"][0]["subTask"].startswith("Find a fix")
    reordered = guessed(vpn, "keys-reordered")
    assert reordered.payload == vpn.payload
    assert list(calls(reordered)[0]) == ["output", "inputs", "name"]
    split = guessed(vpn, "agent-split")
    assert calls(split) == calls(vpn)
    assert len(split.payload["executionOutputs"]["agents"]) == 4
    silent = guessed(vpn, "fallback-calls")
    assert "FALLBACK" not in names(silent)
    assert said(silent) == said(vpn)
    assert calls(guessed(silent, "fallback-calls"))[-1]["inputs"]["prompt"] == said(vpn)[-1][1]


def test_a_gap_follows_a_split_agent():
    execution = metricrig.Execution(id="x", envelope=sample("vpn").envelope, gaps=("executionOutputs.agents.0.tools",))
    assert guessed(execution, "agent-split").gaps == ("executionOutputs.agents.*.tools",)
