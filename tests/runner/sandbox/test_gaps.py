"""The gap probe: a script that uses a gap is told so, at every depth, and never gets another score for it."""

import pytest
from support import cli, codes, record, run, script, write

import metricrig
from metricrig.scoring.evaluation import Evaluation
from metricrig.scoring.metric import load_metric
from metricrig.scoring.scorer import shared_scorer

GAPS = [
    "executionMessages",
    "executionInputs.utterance",
    "executionInputs.agents.0.tools",
    "executionPlanDetails.context",
]
USES = [
    "payload.executionMessages.length",
    "payload.executionMessages.some(function (m) { return m.role == 'user'; })",
    "(function () { for (var k in payload.executionMessages) return k; })()",
    "'' + payload.executionMessages",
    "[].concat(payload.executionMessages).length",
    "0 in payload.executionMessages",
    "payload.executionInputs.agents[0].tools[0].name",
    "payload.executionInputs.utterance == ''",
    "(function () { var said = payload.executionInputs.utterance || '', copy = said; return copy.length; })()",
    "(function () { var {utterance} = payload.executionInputs; return utterance; })()",
    "(function (given) { var idle = given.utterance, {'utterance': it} = given; return it; })(payload.executionInputs)",
    "payload.executionInputs['utter' + 'ance']",
    "payload.executionPlanDetails.context ? 1 : 0",
    "/delete/.test(JSON.stringify(payload))",
    "(function () { var plan = payload.executionPlanDetails, idle = plan.context; return JSON.stringify(plan); })()",
    "(function () { Object.freeze(payload.executionMessages); return Object.isFrozen(payload.executionMessages); })()",
    "(Object.prototype.set = Object.prototype.get = 1, payload.executionMessages.reverse()[0].role)",
]
NO_USES = [
    "payload.executionOutputs.agents[0].tools.length",
    "payload.executionInputs.agents[0].name",
    "JSON.stringify(payload.executionOutputs)",
    "Object.keys(payload)",
    "(function () { var held = payload.executionMessages || []; return Array.isArray(held); })()",
    "payload.executionMessages === payload.executionMessages",
    "Object.prototype.toString.call(payload.executionMessages)",
    "(function () { var said = payload.executionInputs.utterance || '', copy; copy = said; })()",
    "(function () { var {utterance, description} = payload.executionInputs; return description; })()",
    "JSON.stringify(Object.getOwnPropertyDescriptor(payload.executionInputs, 'description')) + JSON.parse.length",
]


def scored(source, gaps=GAPS, **options):
    """The result at the depth of `eval`."""
    (execution,) = metricrig.load_executions(write("run.json", record(gaps=gaps)))
    return shared_scorer().score_one(Evaluation(load_metric(write("m.js", source), options), execution)).result


@pytest.mark.parametrize("form", ["object", "string"])
@pytest.mark.parametrize("expression", USES + NO_USES)
def test_only_a_use_warns_and_nothing_changes_the_result(expression, form):
    source = script(f"var seen = {expression};", value="typeof seen + String(seen)")
    result, whole = scored(source, form=form), scored(source, gaps=[], form=form)
    assert (result.score, result.pinned()) == (1, whole.pinned())
    assert codes(result) == ([("missing-source", 4)] if expression in USES else [])


@pytest.mark.parametrize("form", ["wrapped-object", "wrapped-string"])
def test_a_wrapped_envelope_is_watched_too(form):
    result = scored(script("envelope.output.payload.executionMessages.length;"), form=form)
    assert codes(result) == [("missing-source", 4)]


@pytest.mark.parametrize("form", ["object", "string"])
def test_searching_the_envelope_as_text_uses_every_gap(form):
    body = """var raw = context['AgenticExecutionParserTool.output'];
        var found = (typeof raw == 'string' ? raw : JSON.stringify(raw)).indexOf('delete');"""
    (warning,) = scored(script(body), form=form).warnings
    assert (warning.line, warning.message.count("payload.")) == (5, 4)


def test_the_warning_names_the_field_and_the_tables_once_at_the_deepest_depth():
    body = "payload.executionInputs.agents[0].tools.length;\npayload.executionInputs.agents[0].tools.length;"
    (warning,) = run(script(body), record(gaps=["executionInputs.agents.*.tools"])).warnings
    assert (warning.file, warning.line) == ("m.js", 4)
    assert warning.message == (
        "The export couldn't fill payload.executionInputs.agents[i].tools, so the platform's score may differ. "
        "Export sn_aia_agent_tool_m2m and sn_aia_tool too, or put `allow: [missing-source]` in a case. "
        "In the settings, that makes `eval` and `audit` count it too."
    )


def test_a_use_in_an_include_counts_though_the_metric_only_holds_the_value():
    write("Said.js", "function Said(inputs) {\n  return inputs.utterance.length;\n}")
    source = script("var idle = payload.executionInputs.utterance; Said(payload.executionInputs);")
    (warning,) = scored(source, includes=["Said.js"]).warnings
    assert (warning.file, warning.line) == ("Said.js", 2)


def test_a_comment_or_the_settings_can_accept_a_gap():
    assert codes(scored(script("payload.executionMessages.length; // metricrig-ignore missing-source"))) == []
    write("m.metric.yaml", "allow: [missing-source]")
    assert codes(scored(script("payload.executionMessages.length;"))) == []


def test_a_failed_parser_has_no_gaps():
    assert codes(run(script("JSON.stringify(envelope);"), record(gaps=["executionMessages"]), parser="error")) == []


def test_a_transcripts_gap_gets_advice_for_a_transcript_even_once_it_is_saved():
    call = {"id": "1", "type": "function", "function": {"name": "find", "arguments": "{}"}}
    turns = [{"role": "user", "content": "Hi"}, {"role": "assistant", "tool_calls": [call]}]
    write("chat.json", {"messages": [*turns, {"role": "tool", "tool_call_id": "1", "content": "ok"}]})
    cli("parse", "chat.json", "--out", "saved")
    write("m.js", script("payload.executionInputs.agents[0].tools.length;"))
    for source in ("chat.json", "saved"):
        (warning,) = metricrig.score("m.js", *metricrig.load_executions(source)).warnings
        assert warning.message.startswith("The transcript couldn't fill payload.executionInputs.agents[i].tools")
        assert "Give the request's `tools` beside the messages, or" in warning.message
