"""What users stored with an earlier release still opens. The files in `stored/` are never written again."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest
from support import ROOT, cli


@pytest.fixture(autouse=True, params=["format-1"])
def _stored(request, _in_an_empty_folder):
    shutil.copytree(ROOT / "tests/stored" / request.param, ".", dirs_exist_ok=True)


def test_a_suite_with_its_snapshots_and_recordings():
    assert cli("test", "--strict").stdout.endswith("1 passed, 0 failed\n")


def test_a_results_folder_as_a_baseline():
    summary = json.loads(cli("eval", "judged.js", "--data", "run.json", "--baseline", "results", "--json").stdout)
    assert (summary["changes"], summary["metrics"][0]["mean"]) == ([], 4)


def test_a_history():
    Path(".metricrig").mkdir()
    with closing(sqlite3.connect(".metricrig/history.sqlite3")) as database:
        database.executescript(Path("history.sql").read_text("utf-8"))
    cli("run", "judged.js", "run.json")
    assert "Graded 4" in cli("history", "1").stdout
    assert [run["id"] for run in json.loads(cli("history", "--json").stdout)] == [2, 1]
