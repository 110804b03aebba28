"""The output that docs/verdicts.md quotes is what its commands print."""

import json
import re
import shutil
from pathlib import Path

from booking_stand_in import grade
from click import unstyle
from support import ROOT, write
from support.batches import run_batch

from metricrig.batch.comparison import compare_folders
from metricrig.instance.judges.recordings import keys_in, read_answer
from metricrig.reports.comparison import comparison_lines

PAGE = (ROOT / "docs/verdicts.md").read_text("utf-8")


def test_the_page_takes_a_wrong_metric_to_a_right_one():
    shutil.copytree(ROOT / "example_metrics/bookings", ".", dirs_exist_ok=True)
    wrong, right = re.findall(r"booked\.js <<'END'\n(.*?)^END", PAGE, re.DOTALL | re.MULTILINE)
    agreement, comparison, _ = re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)
    done = run_batch(write("m.js", wrong), sources=["before.jsonl"], pass_at=1, truth="booked=true")
    assert set(agreement.splitlines()) - set(done.text.splitlines()) == set()
    assert f"Its pass rate, {done.metric.percent(done.metric.pass_rate)}," in PAGE
    for name in ("before", "after"):
        done = run_batch(
            write("m.js", right), sources=[f"{name}.jsonl"], pass_at=1, truth="booked=true", group_by="task", out=name
        )
        assert done.metric.agreement.kappa == 1
    assert comparison in unstyle("\n".join(comparison_lines(compare_folders(Path("before"), Path("after")))))


def test_the_page_checks_a_judge_on_the_stand_ins_answers():
    shutil.copytree(ROOT / "example_metrics/bookings", ".", dirs_exist_ok=True)
    done = run_batch(Path("judged.js"), sources=["before.jsonl"], truth="booked=true")
    assert set(re.findall(r"```text\n(.*?)```", PAGE, re.DOTALL)[-1].splitlines()) <= set(done.text.splitlines())
    assert f"Kappa is {done.metric.agreement.kappa:.2f}." in PAGE
    folder = Path("judged.recordings")
    for recording in (read_answer(folder, key) for key in keys_in(folder)):
        assert json.loads(recording.answer) == grade(recording.prompt)
