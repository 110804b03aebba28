"""A report never replaces a file of another kind, even one that its command doesn't read."""

from pathlib import Path

import pytest
from support import cli, write
from support.batches import run_batch, write_scores

LABELS = "execution,label\nr0,pass\n"


@pytest.mark.parametrize("command", ["test --junit", "compare out out2 --out"])
def test_labels_are_not_written_over(command):
    write_scores(1)
    for folder in ("out", "out2"):
        run_batch(out=folder)
    write("m.metric.yaml", "cases: [{name: a, execution: runs.jsonl, expect: {score: 1}}]")
    assert "reviewed.csv" in cli(*command.split(), write("reviewed.csv", LABELS), status=2).stderr
    assert Path("reviewed.csv").read_text(encoding="utf-8") == LABELS
