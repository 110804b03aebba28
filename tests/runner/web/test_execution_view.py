"""The view of one execution, loaded as ES modules under a strict policy, as any page may load it."""

import json
import shutil
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support import ROOT, record, run, script, write
from support.browsers import serving

import metricrig
from metricrig.parser.execution import Execution
from metricrig.web import execution_view as view
from metricrig.web.execution_view import view_data

HOST_PAGE = """<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,">
<link rel="stylesheet" href="theme.css"><link rel="stylesheet" href="execution.css">
<script type="module" src="host.js"></script><body>"""
HOST_SCRIPT = """
import { executionView } from "./execution.js";
import { valueView } from "./value.js";
const { execution, words, value } = await (await fetch("data.json")).json();
window.picks = [];
const onPick = (picked) => picks.push(picked);
document.body.append(executionView(execution, { onPick, words }));
if (value) document.body.append(valueView("payload", value, { path: [], onPick, openDepth: 1 }));
"""


def loaded(data):
    (execution,) = metricrig.load_executions(write("source.json", data))
    return execution


def chat(*outputs):
    """A transcript in which the agent calls a tool, and then speaks, once for each output."""
    messages = [{"role": "user", "content": "שלום, where is my order?"}]
    for number, output in enumerate(outputs):
        call = {"id": f"c{number}", "function": {"name": f"tool_{number}", "arguments": '{"order": "A1"}'}}
        messages += [
            {"role": "assistant", "tool_calls": [call]},
            {"role": "tool", "tool_call_id": f"c{number}", "content": output},
            {"role": "assistant", "content": f"Reply {number}"},
        ]
    return loaded({"messages": messages})


@pytest.fixture
def show(page):
    shutil.copytree(ROOT / "runner/web/common", "site")
    write("site/index.html", HOST_PAGE)
    write("site/host.js", HOST_SCRIPT)
    with serving(Path("site").resolve(), "default-src 'self'; img-src data:") as address:

        def load(execution, words=(), value=None, width=900):
            write("site/data.json", {"execution": view_data(execution), "words": words, "value": value})
            page.visit(address, width=width)
            page.wait_for(".steps-heading h3", "Steps")

        yield load


def test_steps_stand_in_order_with_previews_and_failures(page, show):
    show(chat('{"stage": "Shipped"}', "Error: no such order"))
    assert page.texts(".step .speaker") == ["User", "Call", "Agent", "Call", "Agent"]
    assert page.texts(".call summary") == [
        "tool_0 order: A1 stage: Shipped",
        "tool_1failed order: A1 Error: no such order",
    ]
    assert page.texts(".steps-heading .caption") == ["3 messages · 2 calls, 1 failed"]
    directions = "return [...document.querySelectorAll('.step p.text')].map((one) => getComputedStyle(one).direction)"
    assert page.run(directions) == ["rtl", "ltr", "ltr"]


def test_a_value_keeps_its_digits_and_the_order_of_its_keys(page, show):
    show(loaded(record(output={"z": 123456789012345678901234, "2": [], "1": "1"})))
    page.one(".unfold").click()
    assert page.texts(".call pre")[1] == '{ "z": 123456789012345678901234, "2": [], "1": "1" }'


def test_a_value_that_was_cut_shows_its_start(page, show, monkeypatch):
    monkeypatch.setattr(view, "MAX_TEXT", 30)
    show(loaded(record(output={"items": [{"note": "abcdefghijklmnopqrstuvwxyz"}]})))
    page.unfold()
    assert page.texts(".call pre")[1] == '{ "items": [ {"note": "abcdefghijk………'
    assert page.texts(".call .left-out") == ["19 more characters left out of this page."]


def test_a_click_gives_code_that_reads_the_value(page, show):
    one = record(output={"body": json.dumps({"first name": ["Mia", {"a\u2028b": "deep"}]})})
    show(loaded(one))
    page.unfold()
    for selector, text in [(".json-string", "deep"), (".json-key", "number"), (".agent .pickable", "shipped")]:
        page.containing(selector, text).click()
    picks = page.run("return picks")
    call = "payload.executionOutputs.agents[0].tools[0]"
    assert [pick["code"] for pick in picks] == [
        f'JSON.parse({call}.output.body)["first name"][1]["a\\u2028b"]',
        f"{call}.inputs.number",
        "payload.executionMessages[1].message",
    ]
    assert picks[0]["path"][5:9] == ["output", "body", None, "first name"]
    assert picks[0]["step"]["name"] == "Look up order"
    read = run(script(value=f"[{', '.join(pick['code'] for pick in picks)}].join('|')"), one)
    assert read.indicators[0].value == "deep|RITM0012345|It has shipped."


def test_the_keyboard_picks_and_unfolds(page, show):
    show(loaded(record()), value={"json": json.dumps({"a": 1, "b": {"long": "x" * 60}})})
    page.tab_to("body > .value .pickable")
    page.press(*[Keys.DOWN] * 2, Keys.ENTER, *[Keys.DOWN] * 3, Keys.ENTER, Keys.DOWN, Keys.DOWN, Keys.ENTER)
    assert [pick["code"] for pick in page.run("return picks")] == ["payload.a", "payload.b.long"]


def test_words_are_marked_and_their_calls_unfolded(page, show):
    show(chat("fine", json.dumps({"pad": "x" * 300, "code": "A.B"}), "AxB"), words=["a.b"])
    assert page.texts("details[open] .call-line strong") == ["tool_1"]
    assert page.texts("mark") == ["A.B"]


def test_it_fits_a_narrow_pane(page, show):
    show(chat("y" * 500, json.dumps({"k" * 200: [[["z" * 200]]]})), width=320)
    assert page.sideways_scroll("html") == 0
    page.unfold()
    assert page.sideways_scroll("html") == 0


def test_a_long_execution_is_cut_unless_it_is_wanted_whole(monkeypatch):
    monkeypatch.setattr(view, "MAX_STEPS", 3)
    execution = chat("x" * 30_000, "short")
    cut, whole = view_data(execution), view_data(execution, whole=True)
    assert (len(cut["steps"]), cut["moreSteps"], cut["steps"][1]["output"]["more"]) == (3, 2, 10_002)
    assert (len(whole["steps"]), whole["moreSteps"]) == (5, 0)
    assert whole["steps"][1]["output"] == {"json": json.dumps("x" * 30_000), "more": 0}


@pytest.mark.parametrize(
    ("payload", "shown_whole"),
    [
        ({}, ["Output of the parser"]),
        ({"executionMessages": "Hello", "executionOutputs": {"agents": []}}, ["executionMessages"]),
        ({"executionMessages": [], "executionOutputs": {"agents": [{"tools": [None]}]}}, ["executionOutputs"]),
    ],
)
def test_a_part_in_another_shape_is_shown_whole(payload, shown_whole):
    data = view_data(Execution(id="odd", envelope=json.dumps({"payload": payload})))
    assert [name for name, _, _ in data["other"]] == shown_whole
