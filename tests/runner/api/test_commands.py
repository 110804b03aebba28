"""Each command's function gives what the command prints, and takes what the command takes."""

import inspect
import json
import signal
from importlib import import_module
from pathlib import Path

import pytest
from support import cli, read_lines, record, script, write, write_records
from support.batches import AS_TOLD, QuietCaller, write_scores
from support.suite_runs import write_suite

import metricrig
from metricrig.api.options import CommandOptions


def printed(*words, status=0):
    return json.loads(cli(*words, "--json", status=status).stdout)


@pytest.fixture
def _batch(_in_an_empty_folder):
    write("m.js", AS_TOLD)
    write_scores(1, 0, "gap", "skip", 1, task=list("aabbc"), good=[1, 0, 1, 1, 0])


@pytest.mark.parametrize(
    ("command", "function"),
    [("eval", "evaluate"), ("compare", "compare"), ("test", "run_suites"), ("lint", "lint_scripts")],
)
def test_every_option_is_a_keyword(command, function):
    keywords = set(inspect.signature(getattr(metricrig, function)).parameters)
    if "options" in keywords:
        keywords |= set(CommandOptions.__annotations__)
    options = {option.name for option in import_module(f"metricrig.cli.{command}").command.params}
    of_the_terminal = {"json_output", "watch", "github"} | ({"strict"} if command == "lint" else set())
    assert {{"scripts": "metrics", "maps": "map"}.get(name, name) for name in options - of_the_terminal} <= keywords


@pytest.mark.usefixtures("_batch")
def test_a_batch_is_what_eval_prints_and_writes():
    batch = metricrig.evaluate(Path("m.js"), "runs.jsonl", pass_at=1, truth="good=1", group_by="task", fail_under=90)
    words = "eval m.js --data runs.jsonl --pass-at 1 --truth good=1 --group-by task --fail-under 90 --out out"
    expected = printed(*words.split(), status=1)
    assert batch.to_dict() | {"provenance": None} == expected | {"provenance": None}
    assert (batch.ok, batch.problems) == (False, expected["problems"])
    assert [(result.execution, result.passed, result.incomplete) for result in batch.results] == [
        (line["execution"], line["passed"], line["incomplete"]) for line in read_lines("out/results.jsonl")
    ]


@pytest.mark.usefixtures("_batch")
def test_a_comparison_is_what_compare_prints():
    for folder, where in (("before", "task=a"), (Path("after"), ["task!=b", "good=1"])):
        assert metricrig.evaluate(["m.js"], [Path("runs.jsonl")], where=where, pass_at=1, out=folder, by=None).ok
    comparison = metricrig.compare("before", Path("after"), out="page.html")
    assert comparison.to_dict() == printed("compare", "before", "after")
    assert comparison.ok
    assert Path("page.html").read_text(encoding="utf-8").lower().startswith("<!doctype html")


def test_a_test_run_is_what_test_prints():
    write_suite(*(f"name: scores {n}, execution: run.json, expect: {{score: {n}}}" for n in (0, 1)))
    test_run, expected = metricrig.run_suites(coverage=True, junit="junit.xml"), printed("test", "--coverage", status=1)
    actual = test_run.to_dict()
    for case in (*actual["cases"], *expected["cases"]):
        del case["result"]["duration_ms"]
    assert (actual, test_run.ok) == (expected, False)
    assert 'failures="1"' in Path("junit.xml").read_text(encoding="utf-8")
    assert metricrig.run_suites("m.js", cases="scores 1").counts == (1, 0)


def test_lint_gives_the_warnings_or_raises_over_a_script_that_it_cannot_read():
    write("m.js", script("let a = 1;"))
    assert metricrig.lint_scripts("m.js") == []
    found = [(warning.code, warning.line) for warning in metricrig.lint_scripts(["m.js"], mode="es5")]
    assert found == [(warning["code"], 4) for warning in printed("lint", "m.js", "--mode", "es5")] != []
    with pytest.raises(metricrig.MetricrigError, match=r"gone\.js"):
        metricrig.lint_scripts(["m.js", "gone.js"])


@pytest.mark.usefixtures("_batch")
@pytest.mark.parametrize(
    ("options", "error", "message"),
    [
        ({"fail_under": float("nan")}, metricrig.MetricrigError, "--fail-under takes a number from 0 to 100, not nan"),
        ({"max_unscored": 101}, metricrig.MetricrigError, "from 0 to 100"),
        ({"jobs": 0}, metricrig.MetricrigError, "--jobs takes a number from 1 to 256"),
        ({"max_calls": -1}, metricrig.MetricrigError, "negative"),
        ({"refresh": True}, metricrig.MetricrigError, "needs --record"),
        ({"fail_on": "drop"}, metricrig.MetricrigError, "needs a --baseline"),
        ({"fail_on": "worse", "baseline": "old"}, metricrig.MetricrigError, "not 'worse'"),
        ({"metrics": []}, metricrig.MetricrigError, "at least one metric"),
        ({"data": []}, metricrig.MetricrigError, "no execution"),
        ({"data": [{"id": "r0"}]}, TypeError, "a list of paths, not dict"),
        ({"passat": 1}, TypeError, "Did you mean 'pass_at'"),
    ],
)
def test_what_the_command_line_would_refuse_is_refused(options, error, message):
    with pytest.raises(error, match=message):
        metricrig.evaluate(**{"metrics": "m.js", "data": "runs.jsonl"} | options)


@pytest.mark.usefixtures("_batch")
def test_an_interrupted_batch_is_never_returned():
    caller = QuietCaller(lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        metricrig.evaluate("m.js", "runs.jsonl", caller=caller)
    assert (caller.outcome.complete, caller.outcome.records) == (False, 1)


@pytest.mark.usefixtures("_batch")
def test_a_note_is_a_warning_at_the_callers_line_or_goes_with_the_error():
    write("logs/empty.json", "")
    with pytest.raises(metricrig.MetricrigError) as error:
        metricrig.evaluate("m.js", "logs")
    assert "empty.json" in error.value.__notes__[0]
    with pytest.warns(UserWarning, match=r"Skipped.*empty\.json") as raised:
        metricrig.evaluate("m.js", ["logs", "runs.jsonl"])
    assert [warning.filename for warning in raised] == [__file__]


def test_a_mode_that_does_not_exist_is_refused():
    write("m.js", "const newer = () => 1;" + script())
    with pytest.raises(metricrig.MetricrigError, match="The mode must be one of: compatibility, es5, es2021"):
        metricrig.lint_scripts("m.js", mode="ES5")


@pytest.mark.parametrize(
    ("name", "value"),
    [
        *[("memory", 64.5), ("timeout", "5"), ("now", 5), ("inputs", ["a=b"])],
        *[("map", "a=b"), ("group_by", ["task"]), ("plan", 3), ("min_kappa", "0.5")],
    ],
)
def test_an_option_of_the_wrong_type_is_named(name, value):
    with pytest.raises(TypeError, match=f"^{name} takes"):
        metricrig.evaluate("m.js", "runs.jsonl", **{name: value})


def test_paths_from_a_glob_reach_every_metric():
    write_scores(1)
    write("lib/Worth.js", "var Worth = 7;")
    scripts = [write(name, script(score="Worth")) for name in ("a.js", "b.js")]
    batch = metricrig.evaluate(scripts, "runs.jsonl", includes=Path("lib").glob("*.js"), jobs=1)
    assert [result.score for result in batch.results] == [7, 7]


def test_a_glob_that_finds_no_suite_does_not_pass_on_other_suites():
    write("m.js", script())
    write("m.metric.yaml", "cases: [{name: one, calls: [], expect: {score: 1}}]")
    assert metricrig.run_suites(jobs=1).ok
    with pytest.raises(metricrig.MetricrigError, match="at least one suite"):
        metricrig.run_suites(Path("elsewhere").glob("*.js"))


@pytest.mark.usefixtures("_batch")
@pytest.mark.parametrize("command", [["eval"], ["audit"], ["generate", "--dry-run", "--budget", "5"]])
def test_a_folder_stands_for_its_scripts_and_a_shell_may_expand_the_data(command):
    write("m.js", script())
    write_records("more.ndjson", [record("other")])
    found = printed(*command, ".", "--data", "runs.jsonl", "more.ndjson")
    assert [metric["metric"] for metric in found["metrics"]] == ["m"]
    assert found.get("records", 6) == 6


@pytest.mark.parametrize(("scripts", "out"), [("m.js", ""), ("", None)])
def test_an_empty_path_is_not_taken_for_the_current_folder(scripts, out):
    write("m.js", script())
    with pytest.raises(metricrig.MetricrigError, match="A path is empty"):
        metricrig.evaluate(scripts, data=write("run.json", record()), out=out)


@pytest.mark.parametrize("keyword", ["tables", "includes", "inputs_file", "junit", "lcov"])
def test_no_keyword_takes_an_empty_path(keyword):
    with pytest.raises(metricrig.MetricrigError, match="A path is empty"):
        metricrig.run_suites(write("m.js", script()), **{keyword: ""})


def test_no_function_takes_an_empty_path():
    (execution,) = metricrig.load_executions(write("run.json", record()))
    for call in (
        lambda: metricrig.compare("", "."),
        lambda: metricrig.score("", execution),
        lambda: list(metricrig.score_all("", [execution])),
    ):
        with pytest.raises(metricrig.MetricrigError, match="A path is empty"):
            call()


def test_a_folder_stands_for_a_script_whose_ending_is_in_capitals_too():
    for name in ("all/good.js", "all/Bad.JS"):
        write(name, script())
    batch = metricrig.evaluate("all", data=write("run.json", record()))
    assert [metric.metric for metric in batch.summary.metrics] == ["Bad", "good"]
