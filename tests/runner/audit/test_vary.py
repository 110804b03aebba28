"""`run --vary` and a case's `vary`."""

import json

import pytest
from support import cli
from support.auditing import (
    WORKED,
    audited,
    counts,
    execution,
    logs,
    metric,
)


def test_run_and_a_case_make_the_failed_calls_that_the_audit_makes():
    data, case = logs(execution(9, "Error: no van")), "{name: c, execution: logs.jsonl, plan: e0, vary: calls-failed"
    settings = f"pass_at: 1\ncases: [{case}, expect: {{verdict: fail}}}}]"
    m = metric("m", "calls[1] && calls[1].output == 'Error: no van' ? 0 : 1", settings=settings)
    assert counts(audited(m, data=data, plan="e0"), "calls-failed") == {"tried": 1, "caught": 1}
    assert json.loads(cli("run", m, data, "--plan", "e0", "--vary", "calls-failed", "--json").stdout)["score"] == 0
    assert json.loads(cli("run", m, "--case", "c", "--json").stdout)["score"] == 0
    cli("test", m)


def test_a_case_keeps_a_finding_where_there_is_something_to_change():
    logs(execution(9, "Error: no van"))
    case = "pass_at: 1\ncases: [{name: c, execution: logs.jsonl, vary: last-call-failed, expect: {verdict: fail}}]"
    assert "3 passed" in cli("test", metric("m", WORKED, settings=case)).stdout
    cli("test", metric("m", settings=case), status=1)
    done = cli("test", metric("m", settings=case.replace("vary", "plan: e9, vary")), status=2)
    assert "last-call-failed has nothing to change" in done.stdout + done.stderr
    done = cli("run", metric("m"), "logs.jsonl", "--plan", "e9", "--vary", "last-call-failed", status=2)
    assert "nothing to change in the execution e9" in done.stderr


def test_a_fault_is_made_in_a_case_s_own_calls():
    case = "pass_at: 1\ncases: [{name: c, calls: [{name: Close}], vary: calls-failed, expect: {verdict: fail}}]"
    cli("test", metric("m", WORKED, settings=case))


@pytest.mark.parametrize("guess", ["as-wrapped-string", "compatibility-mode"])
def test_a_case_can_make_a_guess_that_is_not_in_the_payload(guess):
    settings = f"cases: [{{name: c, calls: [], vary: {guess}, expect: {{score: 0}}}}]"
    m = metric("m", "envelope.status && calls ? 1 : 0", settings=settings)
    cli("test", m)
    cli("pack", m, "--out", "packed.js")  # Packing runs the suite again, on other text.
