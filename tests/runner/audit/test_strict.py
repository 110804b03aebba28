"""What fails `audit --strict`, and what passes it."""

import json
import re

import pytest
from support import cli, record, script, write, write_records
from support.auditing import (
    ANSWER,
    EXAMPLES,
    NO_REPEAT,
    audited,
    giving_up,
    logs,
    metric,
)
from support.mock_judge import ASK


def test_a_script_that_never_runs_is_not_passed_as_sound():
    printed = cli("audit", metric("m", body="nothing();"), "--data", logs(), "--strict", status=1).stdout
    assert "m passes no execution" in printed
    assert "no guess changes" not in printed


@pytest.mark.parametrize("gives_up_on", ["none", "e0", "e[01]"])
@pytest.mark.parametrize(
    ("score", "body", "settings", "reason"),
    [
        ("1", "nothing();", "", '"nothing" is not defined'),
        ("rows.hasNext() ? 0 : 1", NO_REPEAT, "", "There is no fixture"),
        (f"Number(ask({ANSWER}))", ASK, "", "which has no answer"),
        ("1", "", "inputs: {limit: {mandatory: true}}", "in a suite, in the case's `inputs`."),
    ],
)
def test_a_metric_that_can_score_no_execution_fails_strictly(score, body, settings, reason, gives_up_on):
    m = metric("m", score, body, f"pass_at: 1\n{settings}")
    giving_up(m, f"/{gives_up_on}/.test(currentInputs.executionplansysid)")
    printed = " ".join(cli("audit", m, metric("sound"), "--data", logs(), "--strict", status=1).stdout.split())
    assert reason in printed.split("Not tried")[1]
    assert re.search(r"--strict: m (can't score any|fails on every) execution\.$", printed)


def after_trying(code):
    """A condition that always holds, and first runs some code in a `try`."""
    return f"(function () {{ try {{ {code} }} catch (error) {{}} return true; }})()"


@pytest.mark.parametrize(
    ("code", "remark"), [("", ""), ("JSON.parse('Done.')", ""), (NO_REPEAT, "    m.js:4: There is no fixture")]
)
def test_a_metric_that_chooses_to_give_up_passes_strictly(code, remark):
    printed = cli("audit", giving_up(metric("m"), after_trying(code)), "--data", logs(), "--strict").stdout
    assert f'so it has none to damage: 3 unscored.\n    It says "Not mine"\n{remark}' in printed


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("payload.nothing.more", "m.js:4: A catch hid TypeError"),
        ("new Helper()", "m.js:4: A catch hid ReferenceError"),
        ("new Array(-1)", "m.js:4: A catch hid RangeError"),
        ("(function again() { again(); })()", "m.js:4: A catch hid RangeError"),
        ("if (currentInputs.executionplansysid == 'e1') new Helper()", "m.js:4: A catch hid ReferenceError"),
    ],
)
def test_a_metric_that_is_made_to_give_up_fails_only_strictly(code, cause):
    m = giving_up(metric("m"), after_trying(code))
    assert (audited(m)["problems"], audited(m, strict=True)["problems"]) == ([], ["m can't score any execution."])
    assert cause in " ".join(cli("audit", m, "--data", logs(), "--strict", status=1).stdout.split())


def test_a_syntax_error_that_a_script_gives_as_its_reason_fails_strictly():
    body = "var why; try { JSON.parse(payload); } catch (error) { why = error.message; }"
    m = write("m.js", script(body, value="why").replace("'completed'", "'error'"))
    assert audited(m, strict=True)["problems"] == ["m can't score any execution."]


@pytest.mark.parametrize(("gives_up", "status"), [(False, 1), (True, 0)])
def test_a_gap_that_lets_no_execution_be_scored_is_named(gives_up, status):
    data = write_records("logs.jsonl", [record(gaps=["executionMessages"])])
    m = giving_up(metric("m"), f"{ANSWER} != 'Done' && {json.dumps(gives_up)}")
    printed = cli("audit", m, "--data", data, "--strict", status=status).stdout
    assert "m.js:4: The export couldn't fill payload.executionMessages" in " ".join(printed.split())


def test_a_gap_that_the_settings_allow_is_audited():
    data = write_records("logs.jsonl", [record(gaps=["executionMessages"])])
    m = metric("m", f"{ANSWER} == 'Done' ? 0 : 1", settings="pass_at: 1\nallow: [missing-source]")
    assert audited(m, data=data, strict=True)["problems"] == []


def test_a_metric_that_passes_nothing_is_still_tried_on_the_guesses():
    assert audited(metric("m", "0"), strict=True)["problems"] == []


@pytest.mark.slow
def test_the_examples_pass_strictly_in_two_screens():
    sources = [word for name in ("executions", "exports") for word in ("--data", EXAMPLES / name)]
    printed = cli("audit", EXAMPLES, *sources, "--strict").stdout
    assert printed.startswith("Audited 12 metrics")
    assert len(printed.splitlines()) < 80


def test_the_judged_example_passes_strictly():
    bookings = EXAMPLES / "bookings"
    assert audited(bookings / "judged.js", data=bookings / "before.jsonl", strict=True)["problems"] == []


def test_the_starter_passes_strictly():
    cli("init", "checked", "--samples")
    audit = audited("checked.js", data="logs", strict=True)
    assert (audit["problems"], audit["faults"][0]["caught_by"]) == ([], ["checked"])
