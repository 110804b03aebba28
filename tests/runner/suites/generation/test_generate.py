"""The cases that `metricrig generate` writes, as a user meets them."""

import json
from pathlib import Path

import pytest
from support import cli, record, script, write
from support.generating import APOLOGY, CALLS, JUDGE, UNSCORED, cases, generated, notices
from support.processes import busy_workers, press_ctrl_c, started
from support.suite_runs import run_suites

from metricrig import MetricrigError, generate_cases
from metricrig.api.caller import Caller
from metricrig.scoring.scorer import shared_scorer
from metricrig.script.rewrites.mutants import mutants_of
from metricrig.suites.generation.cases import find_cases
from metricrig.suites.generation.goals import goal_of
from metricrig.suites.loading import load_suite


def test_cases_reach_what_no_log_has_and_pass_a_refactor():
    found = generated(APOLOGY)
    measured = run_suites(strict=True, coverage=True, mutate=True)
    assert measured.ok
    assert found.to_dict()["coverage"] == [0, 100] == [0, measured.to_dict()["coverage"]["percent"]]
    assert found.to_dict()["mutation"] == [0, measured.mutation.percent]
    assert notices(">= 2", "> 2")
    assert notices(">= 2", "== 2")
    assert notices("/i.", "/.")
    assert notices("\\bsorry\\b", "sorry")
    assert not notices("'fine'", "'Other words'")
    assert len(cases()) < 15


def test_a_comment_names_the_outer_loop_where_its_body_is_another_loop():
    outer = "for (var i = 0; i < agents.length; i++)"
    body = f"""if (envelope.status != 'success') {UNSCORED}
var agents = payload.executionOutputs.agents, count = 0;
{outer}
  for (var j = 0; j < agents[i].tools.length; j++) count++;"""
    generated(body, "count")
    comments = Path("m.metric.yaml").read_text()
    assert "runs the other way" not in comments  # A count is the same in any order.
    assert f"stops after one turn: `{outer}`" in comments


def test_only_cases_are_added_and_only_once():
    write("run.json", record())
    mine = "# Mine.\r\ncases:\r\n  - {name: mine, execution: run.json, expect: {score: 1}}\r\npass_at: 1\r\n"
    write("m.metric.yaml", mine)
    assert generated(APOLOGY, dry_run=True).added
    assert Path("m.metric.yaml").read_bytes().decode() == mine
    first = generated(APOLOGY)
    grown = Path("m.metric.yaml").read_bytes()
    assert grown.startswith(mine[:-12].encode())
    assert grown.endswith(b"}\r\npass_at: 1\r\n")
    assert 0 < first.coverage_before < 100
    again = generated(APOLOGY)
    assert (again.added, Path("m.metric.yaml").read_bytes()) == ([], grown)
    assert again.to_dict()["mutation"] == [first.mutation.percent] * 2


def test_a_list_of_cases_in_brackets_is_added_to_once():
    write("m.metric.yaml", "cases: [{name: the parser failed, calls: [], expect: {score: 1}}]")
    assert "the parser failed (2)" in [tested.test.name for tested in generated(APOLOGY, budget=300).added]
    assert generated(APOLOGY, budget=300).added == []


@pytest.mark.slow
def test_the_cases_are_the_same_with_any_number_of_workers():
    for jobs in (1, 3):
        write(f"{jobs}/m.js", script(APOLOGY, "score"))
        cli("generate", f"{jobs}/m.js", "--jobs", jobs, "--budget", 800, real_process=True)
    assert Path("1/m.metric.yaml").read_text() == Path("3/m.metric.yaml").read_text()


def test_each_condition_of_a_query_gets_a_row_with_no_fixture():
    body = f"""{CALLS}
var open = new GlideRecord('incident');
open.addEncodedQuery('active=true^priority<=2');
open.addQuery('assignment_group.name', 'Network');
open.query();"""
    generated(body, "open.hasNext() ? 0 : 1")
    assert run_suites(strict=True).ok
    assert notices("active=true^", "")
    assert notices("<=2", "<2")
    assert notices("<=2", "<=3")
    assert notices("open.addQuery('assignment_group.name', 'Network');", "")


def test_json_text_that_no_log_has_is_built_from_how_the_script_uses_it():
    body = f"""{CALLS}
var best = 0;
calls.forEach(function (call) {{
  try {{
    var hits = JSON.parse(call.output.body).page.hits;
    for (var i = 0; i < hits.length; i++) if (hits[i].state == 'published') best = hits[i].rank;
  }} catch (error) {{}}
}});"""
    assert generated(body, "best >= 0.8 ? 1 : 0", 2000).to_dict()["coverage"] == [0, 100]
    assert notices(">= 0.8", "> 0.8")
    assert notices(">= 0.8", ">= 0.75")


def test_dates_are_moved_to_a_limit_and_no_wording_is_pinned():
    body = f"""{CALLS}
var dates = [currentInputs.opened, currentInputs.due];
var isDate = function (date) {{ return /^\\d{{4}}-\\d{{2}}-\\d{{2}}$/.test(date); }};
if (!dates.every(isDate)) {UNSCORED.replace("No", "Date")}
var days = (Date.parse(dates[1]) - Date.parse(dates[0])) / 86400000;"""
    generated(body, "days <= 5 ? 1 : 0", 2000)
    assert notices("<= 5", "< 5")
    assert notices("<= 5", "<= 6")
    assert not notices("'No'", "'Other words'")


def test_an_include_and_an_input_are_varied():
    write("Limit.js", "var Limit = function (count, most) { return count > Number(most || 2); };")
    with pytest.warns(UserWarning, match="Found the script includes"):
        generated(CALLS, "Limit(calls.length, currentInputs.most) ? 0 : 1")
    assert run_suites(strict=True).ok
    assert notices(" > ", " >= ", "Limit.js")
    assert notices("|| 2", "|| 3", "Limit.js")
    assert notices("currentInputs.most", "''")


def test_a_judge_is_tried_down_and_its_request_is_pinned():
    assert generated(JUDGE.replace("CAUGHT", UNSCORED)).findings == []
    assert notices("> 3", ">= 3")
    assert notices("{calls: calls.length}", "{calls: 7}")
    assert notices(f"(error) {{ {UNSCORED} }}", "(error) {}")


def test_a_formula_is_pinned_between_its_extremes():
    generated(CALLS + "var extra = Math.max(calls.length - 1, 0);", "100 - 30 * extra", 500)
    assert notices("30 * extra", "(extra ? 30 : 0)")


def test_a_map_is_tried_with_two_keys():
    body = f"""{CALLS}
var open = {{}};
calls.forEach(function (call) {{ if (call.output.ok) delete open[call.name]; else open[call.name] = true; }});"""
    generated(body, "Object.keys(open).length ? 0 : 1")
    assert notices("delete open[call.name]", "open = {}")


def test_the_faults_of_an_audit_are_starting_points():
    data = write("run.json", record())
    body = CALLS + "if (/also raised INC/.test(JSON.stringify(payload.executionMessages))) misspelt();"
    (finding,) = generated(body, "1", 1, data=data).findings  # The budget allows for no search.
    assert "also raised INC" in finding.case["messages"][0]["message"]


def test_an_indicator_that_is_often_unscored_passes_strict():
    body = f"""{CALLS}
var second = {{value: 'b', score: 1, status: calls.length > 4 ? 'completed' : 'error'}};
return {{response: JSON.stringify({{indicatorResponse: [{{value: 'a', score: 1, status: 'completed'}}, second]}})}};"""
    generated(body, "1", 200)
    assert run_suites(strict=True).ok


def test_a_comment_shows_its_edit_in_a_long_line():
    generated(f"{CALLS}var name = '{'long ' * 20}', score = calls.length ? 7 : 7;", budget=100)
    assert "score = calls.length ? 7 : 7;`" in Path("m.metric.yaml").read_text()


def test_an_execution_that_cant_be_read_is_left_out():
    data = write("runs.json", [record(), {"id": "other"}])
    with pytest.warns(UserWarning, match="Left out 1 that can't be read"):
        assert generated(CALLS, "1", 50, data=data).executions == 1


def test_json_text_in_json_text_may_nest_without_limit():
    output = "1"
    for _ in range(6):
        output = '{"output": ' * 190 + json.dumps(output) + "}" * 190
    assert generated(CALLS + "calls.output;", "1", 50, data=write("run.json", record(output=output))).added


def test_no_private_value_is_copied():
    output = {"password": "Zq7!vK2pLm", "email": "dana@corp.test"}
    write("logs/run.json", record(utterance="I am dana@corp.test", output=output))
    body = CALLS + "var text = JSON.stringify([calls, payload.executionMessages]);"
    assert generated(body, "text.indexOf('@') + text.indexOf('password')").executions == 1
    assert not [secret for secret in ("Zq7", "corp.test") if secret in Path("m.metric.yaml").read_text()]


@pytest.mark.parametrize("read", ["user.getValue('email')", "String(task.caller_id.email)"])
def test_no_private_value_of_a_table_is_copied(read):
    write("tables/sys_user.json", [{"sys_id": "a" * 32, "email": "dana.hill@corp.test"}])
    write("tables/incident.json", [{"sys_id": "b" * 32, "caller_id": "a" * 32}])
    write("m.metric.yaml", "tables: tables\nskills: {grader: {model_output: fine}}\n")
    name, table = ("user", "sys_user") if read.startswith("user") else ("task", "incident")
    body = f"""var {name} = new GlideRecord('{table}');
{name}.query();
var to = {name}.next() ? {read} : '';
var request = {{executionRequests: [{{capabilityId: 'grader', payload: {{to: to}}}}]}};
if (to.indexOf('@') > 0) sn_one_extend.OneExtendUtil.execute(request);"""
    generated(body, "1", 300)
    assert "corp.test" not in Path("m.metric.yaml").read_text()
    assert run_suites().ok
    assert notices("{to: to}", "{to: ''}")


def test_a_script_whose_result_depends_on_the_form_gets_a_case_in_each():
    write("m.metric.yaml", "as: [string, object]\n")
    read = "var out = context['AgenticExecutionParserTool.output'];\nif (typeof out == 'string') return 1;"
    write("m.js", f"{read}\nif (!out.payload) return 0;\nreturn out.payload.executionMessages.length > 2 ? 1 : 0.5;")
    generate_cases("m.js", budget=200, caller=Caller(shared_scorer()))
    assert run_suites().ok
    assert notices("0.5", "0.6")
    assert notices("'string') return 1", "'string') return 0")
    assert not any(isinstance(case.get("as"), list) for case in cases())


def test_a_script_for_one_envelope_form_gets_cases_in_that_form():
    write(
        "m.js", "var out = context['AgenticExecutionParserTool.output'];\nreturn out.payload.executionMessages ? 1 : 0;"
    )
    run = generate_cases("m.js", budget=200, caller=Caller(shared_scorer()))
    (finding,) = run.metrics[0].findings
    assert finding.case.get("as") == "string"
    assert (run.ok, run.problems) == (False, [f"m.js:{finding.line}: {finding.message}"])
    assert {case["as"] for case in cases()} == {"object"}
    assert run_suites().ok


def test_a_caller_can_name_one_goal_and_nothing_is_written():
    write("m.js", script(APOLOGY, "score"))
    metric = load_suite(Path("m.js"), {}, print).metric
    goal = next(goal_of(found, "m.js") for found in mutants_of(metric.script) if found.after == "failed > 2")
    (case,) = find_cases(shared_scorer(), metric, [], goal.__eq__).cases
    assert (len(case.data["calls"]), case.data["expect"], case.goals) == (2, {"score": 0}, {goal})
    assert not Path("m.metric.yaml").exists()


def test_the_terminal_lists_cases_and_findings():
    write("m.js", script("var state = payload.executionPlanDetails.state;", "state == 'completed' ? 1 : 0"))
    shown = " ".join(cli("generate", "m.js", "--budget", 300, status=1).stdout.split())
    assert "right or wrong" in shown
    assert "0 state is 'terminated'" in shown
    assert "m.js:4 [exception] TypeError" in shown
    assert "- name: the parser failed parser: error" in shown
    assert json.loads(cli("generate", "m.js", "--budget", 300, "--json", status=1).stdout)["metrics"][0]["added"] == 0


@pytest.mark.parametrize(("key", "notes"), [("stauts", 1), ("status", 0)])
def test_a_misspelt_key_is_told_though_the_cases_give_it(key, notes):
    body = f"""{CALLS}new GlideRecord('incident').query();
var failed = calls.some(function (call) {{ return call.output.{key} == 'error'; }});"""
    write("m.js", script(body, "failed ? 0 : 1"))
    agents = [{"name": "Agent", "tools": [{"name": "Close", "inputs": {}, "output": {"status": "error"}}]}]
    for name in ("first", "second"):
        write(f"logs/{name}.json", json.dumps({"executionInputs": {}, "executionOutputs": {"agents": agents}}))
    said = " ".join(cli("generate", "m.js", "--budget", 300).stderr.split())
    assert said.count("on your executions") == said.count("m.js:8: missing-key") == notes
    assert said.count("Did you mean 'status'?") == notes


def test_the_terminal_says_where_the_emulation_stopped_and_which_warnings_were_taken():
    body = f"{CALLS}if (calls.length == 2) new TableUtils().drop('a');"
    write("m.js", script(body, "calls.length ? 1 : gs.nil(calls) ? 2 : 3"))
    done = cli("generate", "m.js", "--budget", 300)
    assert "m.js:7: no case runs all of this line. metricrig doesn't emulate" in " ".join(done.stderr.split())
    assert "where a case lists it: unverified." in " ".join(done.stdout.split())


@pytest.mark.parametrize(
    ("body", "settings", "message"),
    [
        ("", "cases: [{name: mine, calls: [], expect: {score: 9}}]", "these fail: 'mine'"),
        ("", "cases: [{name: mine, execution: gone.json, expect: {score: 1}}]", "gone.json"),
        ("if (", "pass_at: 1", "SyntaxError"),
        ("", "rest: &none []\ncases: *none", "Write `cases` as a plain list"),
    ],
)
def test_a_suite_that_doesnt_pass_is_left_alone(body, settings, message):
    write("m.metric.yaml", settings)
    with pytest.raises(MetricrigError, match=message):
        generated(body, "1")
    assert Path("m.metric.yaml").read_text() == settings


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("".join(f"if (n == {n}) n += 2;\n" for n in range(450)), r"m\.js: has 3,\d+ mutants, and generate takes"),
        (f"n = {' || '.join(f'n == {n}' for n in range(200))};", r"m\.js:5: this expression is too long"),
        (f"n = {' + '.join(map(str, range(1000)))};", r"m\.js:5: this expression is too long"),
    ],
    ids=["statements", "conditions", "sum"],
)
def test_a_script_that_would_take_many_minutes_is_refused(body, message):
    with pytest.raises(MetricrigError, match=message):
        generated(f"var n = 0;\n{body}", "n")
    assert not Path("m.metric.yaml").exists()


def test_a_long_text_that_is_joined_from_parts_is_not_refused():
    assert generated(f"{CALLS}var prompt = {' + '.join(map(repr, map(str, range(1000))))};", "1", 10).added


@pytest.mark.slow
def test_ctrl_c_leaves_the_suite_whole():
    write("m.js", script(APOLOGY, "score + 0 * failed"))
    write("m.metric.yaml", "pass_at: 1\n")
    with started("generate", "m.js", "--budget", "1000000") as process:
        busy_workers(process)
        press_ctrl_c(process)
        assert process.wait(30) == 130
    assert Path("m.metric.yaml").read_text() == "pass_at: 1\n"


def test_a_decimal_in_a_call_is_recorded():
    generated(CALLS, "calls.some(function (call) { return call.inputs.share === 0.5; }) ? 1 : 0", 300)
    assert "share: 0.5" in Path("m.metric.yaml").read_text()
    assert run_suites(strict=True).ok
