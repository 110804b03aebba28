"""`compare` credits the agent only with the agent's change, and passes no gate on a sliver."""

import json
import random
from pathlib import Path

import pytest
from support import record, script, write, write_records
from support.batches import run_batch, told, write_scores

import metricrig

METRIC = script("if (false) new Rule();", score="Number(payload.executionInputs.utterance)")


def compared(change, *, settings="", **later):
    """Ten failing executions, and then ten that pass, with a change between the two batches."""
    write("m.js", METRIC)
    for name in ("Rule", "Deep", "Unused"):
        write(f"inc/{name}.js", f"function {name}() {{ {'new Deep();' * (name == 'Rule')} }}")
    write("incident.csv", "number,state\nINC1,1\n")
    base = "pass_at: 1\nincludes: inc\ntables: incident.csv\n"
    write("m.metric.yaml", base + settings)
    write_scores(*[0] * 10)
    run_batch(out="before")
    for name, text in change.items():
        write(name, base + text if name.endswith(".yaml") else text)
    write_scores(*[1] * 10)
    run_batch(out="after", **later)
    return metricrig.compare("before", "after").metrics[0]


@pytest.mark.parametrize(
    ("settings", "change", "named"),
    [
        ("", {"m.js": METRIC + "\n// Changed."}, "the script"),
        ("", {"inc/Deep.js": "function Deep() { return 1; }"}, "the include Deep"),
        ("", {"inc/platform.stub.js": "var a;"}, "the include platform.stub"),
        ("properties: {p: 1}", {"m.metric.yaml": "properties: {p: secret-value}"}, "the property p"),
        ("skills: {s: {prompt: A}}", {"m.metric.yaml": "skills: {s: {prompt: B}}"}, "the prompt of the skill s"),
        ("release: zurich", {"m.metric.yaml": "release: brazil"}, "the release"),
        ("", {"m.metric.yaml": "allow: [missing-source, console]"}, "what `allow` counts"),
    ],
)
def test_a_changed_metric_is_no_better_agent(settings, change, named):
    found = compared(change, settings=settings)
    assert (found.verdict, found.metric_differences) == ("unclear", [named])
    assert "but the metric has changed too" in found.sentence
    assert named in found.cautions[0]
    assert "secret-value" not in Path("after/summary.json").read_text(encoding="utf-8")
    assert metricrig.compare("after", "before", fail_on="worse").problems == ["m got worse."]


def test_other_data_is_named_and_blocks_no_verdict():
    found = compared({"incident.csv": "number,state\nINC1,2\n"}, now="2026-01-01T00:00:00Z", inputs={"limit": 3})
    assert (found.verdict, found.data_differences) == ("better", ["the table incident", "the clock", "the input limit"])


def test_an_include_that_the_script_cant_reach_is_no_difference():
    found = compared({"inc/Unused.js": "function Unused() { return 1; }"})
    assert (found.verdict, found.cautions) == ("better", [])


def test_the_folders_of_the_second_release_tell_of_their_script_and_model():
    compared({})
    for name, model in (("before", "stern"), ("after", "kind")):
        summary = json.loads(Path(name, "summary.json").read_bytes())
        del summary["provenance"]["scripts"]["m"]["parts"], summary["provenance"]["scripts"]["m"]["data"]
        summary["metrics"][0]["judge"] = {"models": [model]}
        write(f"{name}/summary.json", summary)
    (found,) = metricrig.compare("before", "after").metrics
    assert (found.verdict, found.metric_differences) == ("unclear", ["the judge's model (stern, then kind)"])
    assert "before doesn't say what its includes, properties and prompts were." in found.cautions[1]


def gated(before, after, **options):
    for name, executions in (("before", before), ("after", after)):
        write_records("runs.jsonl", executions)
        run_batch(pass_at=1, out=name, **options)
    comparison = metricrig.compare("before", "after", fail_on="worse")
    return comparison.metrics[0], comparison.problems


def runs(prefix, *scores):
    """With no prefix, the executions are known only by their positions."""
    return [told(prefix and f"{prefix}{n}", score) for n, score in enumerate(scores)]


@pytest.mark.parametrize("prefix", ["r", "other"])
@pytest.mark.parametrize(("lost", "fails"), [(19, True), (8, True), (2, False)])
def test_losing_scores_by_more_than_chance_fails_the_gate(prefix, lost, fails):
    found, problems = gated(runs("r", *[1] * 20), runs(prefix, *["skip"] * lost, *[1] * (20 - lost)))
    assert (found.verdict, found.no_score.after, found.no_score.rose, bool(problems)) == (
        "unclear",
        5 * lost,
        fails,
        fails,
    )


@pytest.mark.parametrize(("prefix", "kept"), [("r", 60), ("", 60), ("r", 30), ("0" * 30, 30)])
def test_where_executions_are_carried_over_the_new_ones_are_compared(prefix, kept):
    before = runs(prefix, *[1] * 70)[10:]
    found, problems = gated(before, before[-kept:] + runs(prefix and "n", *[0] * 7))
    assert (found.carried_over, found.before, found.after, problems) == (kept, 100, 0, ["m got worse."])
    assert "only the other 7 are compared" in found.cautions[0]


@pytest.mark.parametrize("prefix", ["r", ""])
def test_executions_that_came_out_the_same_when_run_again_are_evidence(prefix):
    found, problems = gated(runs(prefix, *[1] * 40), runs(prefix, *[1] * 39, 0, 0))
    assert (found.carried_over, problems) == (0, [])


def test_groups_tell_new_tasks_in_a_log_that_has_no_ids_and_drops_its_oldest_runs():
    log = [record("", str(int(n < 50)), output={"n": n}, inputs={"task": n}) for n in range(70)]
    found, problems = gated(log[:50], log[20:], group_by="task")
    assert (found.carried_over, problems) == (30, ["m got worse."])


@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("options", [{}, {"group_by": "task"}])
def test_a_log_that_drops_its_oldest_runs_hides_no_fall_in_the_same_tasks(order, options):
    log = [record("", str(int(n < 200)), output={"n": n}, inputs={"task": n % 10}) for n in range(210)]
    found, problems = gated(log[:200][::order], log[10:][::order], **options)
    assert (found.carried_over, found.after, problems) == (190, 0, ["m got worse."])


@pytest.mark.parametrize("order", [1, -1])
def test_a_new_run_that_equals_a_dropped_one_is_new_and_hides_no_fall(order):
    log = [record("", str(int(n < 200)), output={"n": n}, inputs={"task": n % 10}) for n in range(209)]
    found, problems = gated(log[:200][::order], [*log[10:], log[9]][::order], group_by="task")
    assert (found.carried_over, found.after, problems) == (190, 10, ["m got worse."])


def test_a_few_runs_that_end_one_batch_and_begin_the_other_make_no_log():
    tasks = [record("", "1", output={"n": n}) for n in range(40)]
    found, _ = gated(tasks, [*tasks[-5:], *tasks[:-6][::-1], record("", "0")])
    assert (found.carried_over, found.after) == (0, 97.5)


def test_a_sorted_batch_of_like_runs_is_no_log_that_dropped_some():
    passing, failing = record("", "1"), record("", "0")
    found, problems = gated([passing] * 80 + [failing] * 20, [passing] * 74 + [failing] * 26)
    assert (found.carried_over, found.after, problems) == (0, 74, [])


def test_runs_that_may_be_carried_over_in_no_order_are_named():
    log = [record("", "1", output={"n": n}) for n in range(40)]
    found, _ = gated(log[:30], log[10::2] + log[11::2])
    assert found.carried_over == 0
    assert "20 of the executions in after equal one in before" in " ".join(found.cautions)
    assert gated(log, log[::-1])[0].cautions == []


def shuffled(executions):
    return random.Random(len(executions)).sample(executions, len(executions))


def distinct(scores, start=0):
    """Executions with no ids, of which no two are equal."""
    return [record("", str(score), output={"n": n}) for n, score in enumerate(scores, start)]


@pytest.mark.parametrize("options", [{}, {"group_by": "task"}])
def test_a_shuffled_log_that_may_hide_a_fall_passes_no_gate(options):
    scores = [int(n % 3 > 0) for n in range(100)] + [1, 1, *[0] * 8]
    log = [record("", str(score), output={"n": n}, inputs={"task": n % 10}) for n, score in enumerate(scores)]
    found, (problem,) = gated(shuffled(log[:100]), shuffled(log[4:]), **options)
    assert "the rest do worse than before" in " ".join(found.cautions)
    assert (found.verdict, problem.startswith("m got worse if the 96 executions")) == ("unclear", True)


def test_a_shuffled_log_hides_no_loss_of_scores():
    old = distinct([1, 1, "skip"] * 30)
    found, (problem,) = gated(shuffled(old), shuffled(old[9:] + distinct(["skip"] * 9, 90)))
    assert (found.no_score.rose, "can't be told" in problem) == (False, True)


@pytest.mark.parametrize("order", [1, -1])
def test_a_log_of_equal_runs_is_known_by_their_order(order):
    log = shuffled(runs("", *[1] * 70, *[0] * 30)) + runs("", *[0] * 8)
    found, problems = gated(log[:100][::order], log[8:][::order])
    assert (found.carried_over, found.after, problems, len(found.cautions)) == (92, 0, ["m got worse."], 1)


def test_a_shuffled_log_in_which_every_later_run_equals_an_earlier_one_hides_no_fall():
    tasks = distinct([1, 0] * 10)
    found, (problem,) = gated(shuffled(tasks * 5), shuffled((tasks * 5)[4:] + tasks[1::2]))
    assert (found.verdict, "if the 98 executions" in problem) == ("unclear", True)


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (distinct([1, 0] * 20) * 3, distinct([1, 0] * 20) * 3),
        (runs("", *[1] * 80, *[0] * 20), runs("", *[1] * 72, *[0] * 28)),
        (distinct([1] * 80 + [0] * 10), distinct([1] * 80) + distinct([0] * 10, 100)),
        (runs("", *[1] * 97) + distinct([0] * 3), runs("", *[1] * 93) + distinct([0] * 7, 100)),
        (distinct([1] * 20 + [0] * 10) * 8, distinct([1] * 19 + [0] * 11) * 8),
    ],
    ids=["the same runs", "draws of two runs", "hard tasks vary", "rare failures vary", "one other task, in 8 trials"],
)
def test_independent_batches_with_equal_runs_pass(before, after):
    assert gated(shuffled(before), shuffled(after)[::-1])[1] == []


def test_new_tasks_that_have_no_score_fail_the_gate_though_the_old_ones_are_paired():
    again = [record(f"r{n}", "1", output={"stage": "Packed"}) for n in range(20)]
    found, problems = gated(runs("r", *[1] * 20), again + runs("n", *["skip"] * 20))
    assert (found.paired_by, found.no_score.after, len(problems)) == ("id", 50, 1)


def test_a_sliver_of_pairs_doesnt_speak_for_the_batches():
    found, problems = gated(runs("r", *[1] * 30), [record("r0", "1.0"), *runs("n", *[0] * 29)])
    assert (found.paired_by, problems) == (None, ["m got worse."])


def test_figures_by_task_say_that_each_task_counts_once():
    executions = [told(f"r{n}", int(n < 3), task=min(n, 3) // 3) for n in range(4)]
    found, _ = gated(executions, executions, group_by="task")
    assert (found.before, "Each task counts once" in found.pairing_sentence) == (50, True)


def test_another_run_with_the_same_result_is_not_carried_over():
    again = [record(f"r{n}", "1", output={"stage": "Packed"}) for n in range(20)]
    found, _ = gated(runs("r", *[1] * 20), again + runs("n", *[0] * 7))
    assert (found.carried_over, found.paired_by) == (0, "id")


@pytest.mark.parametrize(
    ("before", "after", "passes"),
    [([1] * 20, [1], False), ([1] * 5, [1, *["skip"] * 4], False), ([1] * 4, [1] * 3, True), ([1] * 5, [1] * 7, True)],
)
def test_no_worse_takes_more_than_a_remnant_of_the_scores(before, after, passes):
    for folder, scores in (("before", before), ("after", after)):
        write_scores(*scores)
        run_batch(pass_at=1, out=folder)
    problems = metricrig.compare("before", "after", fail_on="worse").problems
    assert ["lost most of its scores" in problem for problem in problems] == ([] if passes else [True])


def test_one_new_execution_hides_no_fall_among_the_old():
    for folder, count, score in (("before", 20, "1"), ("after", 21, "0")):
        write_scores(*[1] * count)
        write("m.js", script(score=score))
        run_batch(pass_at=1, out=folder)
    comparison = metricrig.compare("before", "after", fail_on="worse")
    assert (comparison.metrics[0].carried_over, comparison.problems) == (0, ["m got worse."])


@pytest.mark.parametrize(("new", "passes"), [(2, True), (20, False)])
def test_a_few_new_executions_with_nothing_to_judge_fail_no_gate(new, passes):
    found, problems = gated(runs("r", *[1] * 20), runs("r", *[1] * 20, *["skip"] * new))
    assert (found.carried_over, not problems) == (20, passes)


@pytest.mark.parametrize(("new", "passes"), [(["skip"] * 2, True), (["skip"] * 20, False), (["skip", 0], False)])
def test_only_a_few_unscored_new_executions_pass_the_gate_where_tasks_are_paired(new, passes):
    old = [told(f"r{n}", 1 if n else "skip", task=n) for n in range(20)]
    added = [told(f"n{n}", score, task=1 if score == "skip" else 0) for n, score in enumerate(new)]
    found, problems = gated(old, old + added, group_by="task")
    assert (found.paired_by, found.carried_over, not problems) == ("group", 20, passes)


def test_a_warning_that_bears_on_a_figure_is_named():
    write(
        "m.js", script("var out = payload.executionOutputs.agents[0].tools[0].output;", "out.stauts == 'error' ? 0 : 1")
    )
    found, _ = gated(*([record("a", output={"status": status})] for status in ("ok", "error")))
    assert "Warnings put the figure of after in doubt: missing-key. Its report has them." in found.cautions
