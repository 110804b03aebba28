import json
import math
from pathlib import Path

import pytest
from support import cli, read_lines, record, script, write, write_records
from support.batches import AS_TOLD, run_batch, write_scores


def evaluate(scores, *flags, status=0, reason="'why'"):
    write("m.js", script(score="Number(payload.executionInputs.utterance)", value=reason))
    write_records("runs.jsonl", [record(name * 32, str(score)) for name, score in scores.items()])
    return cli("eval", "m.js", "--data", "runs.jsonl", *flags, status=status)


@pytest.fixture(autouse=True)
def _baseline(_in_an_empty_folder):
    evaluate({"a": 1, "b": 0.5, "c": 0}, "--out", "before")


def test_order_and_wording_are_no_change():
    output = evaluate({"c": 0, "b": 0.5, "a": 1}, "--baseline", "before", reason="'reworded'").stdout
    assert output.endswith("Changes from the baseline\n  None.\n")


def test_only_what_changed_appeared_or_went_missing_is_listed_by_full_id():
    output = evaluate({"a": 1, "b": 0.25, "d": 1}, "--baseline", "before", status=1).stdout
    assert output.split("Changes from the baseline\n")[1].splitlines()[:4] == [
        f"  {'b' * 32}  m  0.5 -> 0.25",
        f"  {'d' * 32}  m  appeared: 1",
        f"  {'c' * 32}  m  went missing: was 0",
        "",
    ]


@pytest.mark.parametrize(
    ("scores", "status"),
    [({"a": 1, "b": 1, "c": 0, "d": 0}, 0), ({"a": 0.9, "b": 1, "c": 1}, 1), ({"a": 1, "b": 0.5}, 1)],
    ids=["a rise and a new execution", "one drop under a higher mean", "a missing execution"],
)
def test_fail_on_drop(scores, status):
    evaluate(scores, "--baseline", "before", "--fail-on", "drop", status=status)


def test_a_batch_can_replace_its_own_baseline():
    done = evaluate({"a": 0, "b": 0.5, "c": 0}, "--baseline", "before", "--out", "before", status=1)
    assert "have replaced the baseline" in done.stderr
    (change,) = json.loads(Path("before/summary.json").read_bytes())["changes"]
    assert (change["before"]["score"], change["after"]["score"]) == (1, 0)


@pytest.mark.parametrize(
    ("file", "content", "message"),
    [
        ("summary.json", '{"format": 2}', "newer metricrig"),
        ("summary.json", "[]", "isn't a summary"),
        ("summary.json", "[", "isn't valid JSON"),
        ("results.jsonl", '\n{"metric": "m"}', "results.jsonl:2: this line isn't a result"),
        ("summary.json", '{"format": 1, "complete": true, "records": 3, "metrics": [{}]}', "isn't a summary"),
        ("results.jsonl", "", "holds 0 results, but its batch had 3"),
    ],
)
def test_a_baseline_that_cant_be_trusted_is_refused(file, content, message):
    write(f"before/{file}", content)
    assert message in evaluate({"a": 1}, "--baseline", "before", status=2).stderr


@pytest.mark.parametrize(
    "edit", [{"score": "1"}, {"score": None}, {"score": math.nan}, {"value": None}, {"passed": "no"}, {"execution": 1}]
)
def test_a_stored_result_with_a_value_of_the_wrong_type_is_refused(edit):
    first, *others = read_lines("before/results.jsonl")
    (first["indicators"][0] if edit.keys() & {"score", "value"} else first).update(edit)
    write_records("before/results.jsonl", [first, *others])
    assert "results.jsonl:1: this line isn't a result" in cli("compare", "before", "before", status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8-sig"])
def test_a_results_folder_that_powershell_wrote_out_of_git_reads_the_same(encoding):
    expected = cli("compare", "before", "before").stdout
    for path in Path("before").glob("*.json*"):
        write(path, path.read_text("utf-8").replace("\n", "\r\n").encode(encoding))
    assert cli("compare", "before", "before").stdout == expected


def test_the_number_beside_an_error_is_no_change():
    write_scores(1, 1)
    for number, options in ((0, {"out": "before"}), (5, {"baseline": "before"})):
        write("m.js", script(score=str(number)).replace("'completed'", "'error'"))
        summary = run_batch(**options).summary
    assert summary.changes == []


def test_changed_scores_and_flipped_verdicts_have_one_count():
    write_scores(0.1, 0.2, 0.6, 0.9)
    run_batch(pass_at=0.5, out="before")
    write_scores(0.2, 0.8, 0.6, 0.9)
    for fail_on in ("change", "verdict"):
        summary = run_batch(pass_at=0.7, baseline="before", fail_on=fail_on, out="after").summary
        assert summary.problems == ["3 of the results differ from the baseline, 1 of them only in the verdict."]
    assert "3 results:" in Path("after/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("fail_on", ["change", "drop", "verdict"])
@pytest.mark.parametrize("earlier", [1, 0.5])
def test_a_score_that_has_become_incomplete_is_a_drop(fail_on, earlier):
    write("m.js", AS_TOLD)
    write_scores(earlier, 1)
    run_batch(pass_at=0.5, out="before")
    write_scores("gap", 1)
    done = run_batch(pass_at=0.5, baseline="before", fail_on=fail_on)
    assert (len(done.summary.problems), [change.is_drop for change in done.summary.changes]) == (1, [True])
    assert f"r0 m {earlier} -> 1 (incomplete)" in done.words


@pytest.mark.parametrize(("earlier", "later"), [("gap", "gap"), ("gap", 1), ("skip", "gap")])
def test_a_score_that_never_counted_is_not_lost(earlier, later):
    write("m.js", AS_TOLD)
    write_scores(earlier, 1)
    run_batch(out="before")
    write_scores(later, 1)
    summary = run_batch(baseline="before", fail_on="drop").summary
    assert (summary.problems, len(summary.changes)) == ([], earlier == "skip")
