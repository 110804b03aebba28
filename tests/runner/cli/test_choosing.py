"""`--plan` and `--where`, on the commands that read executions."""

import json
from pathlib import Path

import pytest
from support import cli, record, script, write, write_records

FIRST, SECOND = "1" * 32, "2" * 32


@pytest.mark.parametrize("choice", [("--where", "trial>1"), ("--plan", "22222222")])
def test_run_and_init_take_the_chosen_execution(choice):
    write_records("runs.jsonl", [record(FIRST, trial=1), record(SECOND, trial=2)])
    write("m.js", script())
    assert json.loads(cli("run", "m.js", "runs.jsonl", "--json", *choice).stdout)["execution"] == SECOND

    cli("init", "m.js", "--from", "runs.jsonl", *choice)
    cli("test", "m.js", "--update")
    (snapshots,) = Path().glob("m.snap*")
    assert (FIRST in snapshots.read_text(), SECOND in snapshots.read_text()) == (False, True)
