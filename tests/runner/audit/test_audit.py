"""What `audit` finds, and how it prints it."""

import json
import re
import shlex

import pytest
from support import ROOT, cli, record, script, write, write_records
from support.auditing import (
    EXAMPLES,
    NO_REPEAT,
    WORKED,
    audited,
    counts,
    execution,
    logs,
    metric,
)
from support.mock_judge import ASK

import metricrig
from metricrig.audit import sample
from metricrig.variations.faults import FAULTS
from metricrig.variations.guesses import GUESSES


def test_each_way_to_meet_a_fault():
    abstains = metric("abstains")
    write(abstains, abstains.read_text().replace("'completed'", "calls.length ? 'completed' : 'error'"))
    audit = audited(metric("blind"), metric("sees", WORKED), abstains, metric("throws", "calls[0].name ? 1 : 0"))
    assert [counts(audit, "did-nothing", name) for name in ("blind", "sees", "abstains", "throws")] == [
        {"tried": 3, outcome: 3} for outcome in ("missed", "caught", "unscored", "failed")
    ]
    caught = {fault["name"]: fault["caught_by"] for fault in audit["faults"] if fault["caught_by"]}
    assert caught == {"did-nothing": ["sees"], "calls-failed": ["sees"], "last-call-failed": ["sees"]}


@pytest.mark.parametrize(("sees", "caught_by"), [("e0", []), ("e[01]", ["m"])])
def test_a_fault_is_noticed_if_half_are_caught(sees, caught_by):
    m = metric("m", f"!calls.length && /{sees}/.test(currentInputs.executionplansysid) ? 0 : 1")
    fault = audited(m, data=logs(count=4))["faults"][0]
    assert fault["caught_by"] == caught_by
    assert not re.fullmatch(sees, fault["metrics"]["m"]["example"])


def test_only_passing_executions_are_damaged_and_with_no_mark_a_fall_is_a_catch():
    data = logs(execution(3, "Error: no van"))
    assert counts(audited(metric("m", WORKED), data=data), "call-repeated") == {"tried": 3, "missed": 3}
    audit = audited(metric("unmarked", "calls.length", settings=""), data=data)
    assert counts(audit, "call-dropped", "unmarked") == {"tried": 4, "caught": 4}
    assert counts(audit, "call-repeated", "unmarked") == {"tried": 4, "missed": 4}


TASKS = "var rows = new GlideRecord('sn_aia_execution_task'); rows.query();"


def test_a_case_cannot_pass_by_the_loss_of_log_rows():
    case = {"name": "c", "execution": str(EXAMPLES / "exports"), "vary": "leaked-id", "expect": {"verdict": "fail"}}
    m = metric("m", "rows.hasNext() ? 1 : 0", TASKS, json.dumps({"pass_at": 1, "cases": [case]}))
    assert "rows of sn_aia_execution_task" in " ".join(cli("test", m, status=1).stdout.split())


@pytest.mark.parametrize(
    ("comment", "settings"),
    [
        ("", ""),
        ("", "allow: [missing-table]"),
        (" // metricrig-ignore missing-table", ""),
        ("", "tables: {sn_aia_execution_task: []}"),
    ],
)
def test_the_loss_of_log_rows_is_no_catch(comment, settings):
    m = metric("m", "rows.hasNext() ? 1 : 0", TASKS + comment, f"pass_at: 1\n{settings}")
    audit = audited(m, data=EXAMPLES / "exports")
    assert counts(audit, "leaked-id").keys() == {"incomplete"}
    assert counts(audit, "not-completed").keys() == {"tried", "missed"}
    printed = cli("audit", m, metric("blind"), "--data", EXAMPLES / "exports").stdout
    assert "gains a sys_id. m might, but can't be tried" in " ".join(printed.split())


def test_a_pass_that_rests_on_a_table_with_no_fixture_gets_no_faults():
    m = metric("m", "rows.hasNext() ? 0 : 1", NO_REPEAT)
    audit = audited(m)
    assert audit["metrics"] == [{"metric": "m", "passes": 0, "states": {"incomplete": 3}}]
    assert counts(audit, "call-repeated") == {}
    assert counts(audit, "output-as-text") == {"incomplete": 3}
    printed = " ".join(cli("audit", m, "--data", logs()).stdout.split())
    assert "m gets no faults in 3 executions, for want of a table. m.js:5: There is no fixture" in printed
    assert "no metric notices" not in printed
    assert "no guess changes" not in printed


def test_a_guess_that_changes_a_score_counts_though_a_table_has_no_fixture():
    audit = audited(metric("m", "calls[0].output.stage == 'Shipped' ? 1 : 0", NO_REPEAT), strict=True)
    assert "output-as-text changes a score of m." in audit["problems"]


@pytest.mark.parametrize("settings", ["allow: [missing-table]", "tables: {incident: []}"])
def test_a_table_that_is_given_or_allowed_is_audited(settings):
    audit = audited(metric("m", "rows.hasNext() ? 0 : 1", NO_REPEAT, f"pass_at: 1\n{settings}"))
    assert counts(audit, "call-repeated") == {"tried": 3, "missed": 3}


@pytest.mark.parametrize(
    ("guess", "body"),
    [
        ("order-as-text", "var ok = payload.executionMessages[0].order === 1;"),
        ("output-as-text", "var ok = calls[0].output.stage == 'Shipped';"),
        ("subtask-as-text", "var ok = typeof payload.executionOutputs.agents[0].subTask == 'object';"),
        ("keys-reordered", "var ok = Object.keys(calls[0])[0] == 'name';"),
        ("agent-split", "var ok = payload.executionOutputs.agents[0].tools.length == 2;"),
        ("fallback-calls", "var ok = calls[calls.length - 1].name != 'FALLBACK';"),
        ("as-wrapped-object", "var ok = !!envelope.status;"),
        ("compatibility-mode", "var ok = 0; if (payload.executionPlanDetails.builtInTools) ok = 1;"),
    ],
)
def test_a_guess_that_moves_a_score_is_told_with_its_line(guess, body):
    audit = audited(metric("m", "ok ? 1 : 0", body), metric("sound"), strict=True)
    assert counts(audit, guess) == {"tried": 3, "changed": 3, "file": "m.js", "line": 5}
    assert counts(audit, guess, "sound") == {"tried": 3}
    assert f"{guess} changes a score of m." in audit["problems"]


def test_a_guess_is_tried_on_a_rare_score():
    data = logs(execution(999, {"success": False}), count=60)
    m = metric("m", "calls.some(function (call) { return call.output.success === false; }) ? 0 : 1")
    assert counts(audited(m, data=data), "output-as-text")["changed"] == 1


def test_a_guess_is_tried_on_a_rare_tool():
    rare = execution(99, {"ok": True})
    rare["output"]["payload"]["executionOutputs"]["agents"][0]["tools"][1]["name"] = "Refund"
    m = metric("m", "calls.some(function (call) { return call.name == 'Refund' && !call.output.ok; }) ? 0 : 1")
    for seed in (0, 1):
        found = counts(audited(m, data=logs(rare, count=90), seed=seed), "output-as-text")
        assert (found["changed"], found["tried"] <= 21) == (1, True)


def test_a_script_that_always_runs_out_of_memory_is_given_up():
    hog = metric("m", body="var all = []; while (true) all.push(new Array(1e6).fill(1));")
    assert audited(hog, data=logs(count=8), memory=32)["metrics"][0]["states"] == {"failed": 3}


def test_no_field_is_said_to_be_unread_if_no_script_runs():
    assert audited(metric("m"))["unread"]
    assert audited(metric("m", body="if ("))["unread"] == []


def test_a_script_that_hangs_costs_few_timeouts():
    m = metric("m", body="while (!calls.length || payload.executionMessages[0].order === '1') {}")
    audit = audited(m, metric("stuck", body="while (true) {}"), data=logs(count=8), timeout=0.5)
    assert counts(audit, "did-nothing") == {"tried": 1, "failed": 1}
    assert counts(audit, "order-as-text") == {"tried": 1, "changed": 1, "file": "m.js", "line": 5}
    assert counts(audit, "call-repeated") == {"tried": 8, "missed": 8}
    assert audit["metrics"][1]["states"] == {"failed": 3}


def test_a_named_mode_is_no_guess():
    write("shared.yaml", "mode: es2021")
    audit = audited(metric("named", settings="extends: shared.yaml"), metric("m"))
    assert list(audit["guesses"][-1]["metrics"]) == ["m"]


@pytest.mark.parametrize(
    ("body", "is_read"),
    [
        ("calls[1].output.other;", False),
        ("JSON.stringify([calls[0], calls[1].inputs]);", False),
        ("calls[1].output.http_status;", True),
        ("JSON.stringify(calls[1].output);", True),
        ("JSON.stringify({all: calls});", True),
        ("JSON.stringify(payload);", True),
    ],
)
def test_a_field_that_varies_is_unread_unless_a_metric_reads_or_serialises_it(body, is_read):
    unread = audited(metric("blind"), metric("m", body=body))["unread"]
    assert unread == ([] if is_read else [{"tool": "Dispatch", "path": "output.http_status", "executions": 3}])


@pytest.mark.parametrize(
    ("body", "unread"),
    [
        ("", ["output.by_user.*.load", "output.rows.*.n"]),
        ("JSON.parse(calls[1].output).rows[0].n;", ["output.by_user.*.load"]),
        ("calls[1].output.indexOf('error');", []),
    ],
)
def test_fields_in_json_text_are_named_without_keys_that_are_data(body, unread):
    outputs = [json.dumps({"rows": [{"n": n}], "by_user": {f"u{n}@example.com": {"load": n}}}) for n in range(2)]
    data = write_records("logs.jsonl", [execution(n, output) for n, output in enumerate(outputs)])
    assert [field["path"] for field in audited(metric("m", body=body), data=data)["unread"]] == unread


def test_executions_with_a_failed_call_that_every_metric_passes():
    data = logs(execution(300), execution(9, "Error: no van"))
    assert audited(metric("blind"), data=data)["passed_with_failed_calls"] == ["e300", "e9"]
    assert audited(metric("blind"), metric("sees", WORKED), data=data)["passed_with_failed_calls"] == ["e300"]
    abstains = metric("abstains")
    write(abstains, abstains.read_text().replace("'completed'", f"({WORKED}) ? 'completed' : 'error'"))
    assert audited(metric("blind"), abstains, data=data)["passed_with_failed_calls"] == ["e300", "e9"]


def test_the_sample_is_seeded_and_keeps_failed_calls(monkeypatch):
    monkeypatch.setattr(sample, "MAX_EXECUTIONS", 5)
    executions = metricrig.load_executions(logs(execution(999, "Error: no van"), count=50))

    def chosen(items, seed=0):
        return [item.id for item in sample.Sample(items, seed).executions]

    assert chosen(executions) == chosen(executions[::-1]) != chosen(executions, seed=1)
    assert len(chosen(executions)) == 6
    assert "e999" in chosen(executions)


def test_the_terminal_leads_with_the_worst_and_its_commands_show_each_finding():
    metric("throws", "calls[0].name ? 1 : 0", settings="pass_at: 1\nmode: es5")
    metric("order", "payload.executionMessages[0].order === 1 ? 1 : 0")
    arguments = ("audit", "throws.js", "order.js", "--data", logs(execution(300)), "--timeout", 3)
    printed = cli(*arguments).stdout
    assert [line for line in printed.splitlines()[1:] if line[:1].isalpha()][:4] == [
        "Faults that no metric notices",
        "Scripts that fail on a fault",
        "Scores that hang on a guess about the platform",
        "Fields that vary, and that no metric reads",
    ]
    assert "throws: did-nothing (4 of 4). throws.js:6: TypeError" in printed
    assert "order, at order.js:6: 4 of 4 change, such as 1 to 0\n    Compare Number(message.order)." in printed
    commands = [shlex.split(line)[1:] for line in printed.splitlines() if line.startswith("    metricrig run")]
    assert all("--timeout" in words for words in commands)
    assert json.loads(cli(*commands[-2], "--json", status=1).stdout)["error"]["line"] == 6
    assert json.loads(cli(*commands[-1], "--json").stdout)["score"] == 0
    assert "--strict: did-nothing makes throws fail" in cli(*arguments, "--strict", status=1).stdout


def test_an_unreadable_execution_costs_only_itself():
    write("logs.jsonl", logs().read_text() + "{oops\n")
    done = cli("audit", metric("m"), "--data", "logs.jsonl", "--json")
    assert (json.loads(done.stdout)["executions"], "Left out 1" in done.stderr) == (3, True)


def test_the_manual_lists_every_fault_and_guess():
    def first_column(page, heading):
        section = (ROOT / "docs" / page).read_text("utf-8").split(f"## {heading}\n")[1]
        table = re.search(r"(^\|.*\n)+", section, re.MULTILINE)[0]
        return [name for row in table.splitlines() for name in re.findall("`(.+?)`", row.split("|")[1])]

    assert first_column("fidelity.md", "Guesses") == list(GUESSES)
    assert first_column("audit.md", "Faults") == list(FAULTS)


def test_a_reason_ends_before_the_advice_that_is_not_shown():
    write("m.js", script(ASK, score="Number(ask('Good?'))"))
    write("run.json", record())
    words = " ".join(cli("audit", "m.js", "--data", "run.json").stdout.split())
    assert "which has no answer." in words
    assert "Add one" not in words
