"""`metricrig show`, as a user meets it."""

import json

from support import cli, record, write, write_records
from support.log_rows import TASK, Log, action, export, question

ROUTES = json.dumps([{"route": number, "note": "Closed for repairs until further notice"} for number in range(9)])


def told_log():
    log = Log()
    asked = question("Which floor?", "2") | {"Thought": "I need the floor."}
    finding = action("Find desk") | {"Thought": "The mission is to book. The next step is to find a desk."}
    agent = log.agent(scratchpad=[asked, finding])
    log.think(agent, asked)
    log.think(agent, finding)
    log.call(agent, inputs={"floor": "2"}, output={"routes": ROUTES})
    log.call(agent, "Book desk", output={"status": "error", "message": "Taken"})
    log.tables[TASK][-1]["sys_updated_on"] = "2026-02-03 09:00:07"
    log.link()
    log.link(name="Book desk")
    return log


def test_one_execution_is_told_as_a_story():
    log = told_log()
    assert (
        cli("show", export(log.tables)).stdout
        == f"""\
Execution {log.id}
completed, 3 calls (1 failed), 6 s from 2026-02-03 09:00:01 UTC
        user  Book a desk

Desk clerk  payload.executionOutputs.agents[0]
        task  Book it
 0:00 thinks  I need the floor.
       calls  FALLBACK  tools[0]
        says  Which floor?
        user  2
 0:01 thinks  ... find a desk.
 0:02  calls  Find desk  tools[1]
          in  {{floor: "2"}}
         out  {{routes: JSON text [{{route: 0, note: "Closed for repairs until
              further notice"}}, +8 more]}}
 0:03  calls  Book desk  failed  3 s  tools[2]
         out  {{status: "error", message: "Taken"}}
        says  Booked.

A script can't see thoughts or times.
--full cuts nothing. --find TEXT gives the path by which a script reads TEXT.
"""
    )


def test_full_cuts_nothing_and_find_gives_a_path():
    logs = export(told_log().tables)
    whole = cli("show", logs, "--full").stdout
    assert "The mission is to book." in whole
    assert "route: 8" in whole
    assert "payload.executionOutputs.agents[0].tools[1]" in whole
    found = cli("show", logs, "--find", "taken").stdout
    assert found == 'payload.executionOutputs.agents[0].tools[2].output.message\n  "Taken"\n'


def test_several_are_listed_beside_one_that_cannot_be_read():
    lines = [
        json.dumps(record("a", "Red \x1b[31m\nline", trial=1)),
        "{",
        json.dumps(record("b", output={"error": "x"})),
    ]
    done = cli("show", write("runs.jsonl", "\n".join(lines)), status=2)
    assert done.stdout.splitlines() == [
        "id  calls  failed_calls  trial  utterance",
        "a   1      0             1      Red \\x1b[31m line",
        "b   1      1                    Where is order RITM0012345?",
    ]
    assert "runs.jsonl:2" in done.stderr


def test_json_has_a_line_for_each_chosen_execution():
    path = write_records("runs.jsonl", [record("a", trial=1), record("b", trial=2), record("c", trial=3)])
    shown = [json.loads(line) for line in cli("show", path, "--where", "trial>1", "--json").stdout.splitlines()]
    assert [line["id"] for line in shown] == ["b", "c"]
    assert (shown[0]["agents"], shown[0]["tools"], shown[0]["calls"]) == (["Order clerk"], ["Look up order"], 1)
    assert [(step["kind"], step["started"]) for step in shown[0]["steps"]] == [
        ("user", None),
        ("call", None),
        ("agent", None),
    ]


def test_control_characters_never_reach_the_terminal():
    text = json.dumps(record("a\x1b", "b\x1b", {"c\x9b": "d\x9b"}, e="\x9b")).replace("Look up", "f\\u001b")
    path = write("run.json", text.replace("Order ", "g\\u001b"))
    for flags in ([], ["--full"], ["--json"], ["--find", "c"]):
        assert not {"\x1b", "\x9b"} & set(cli("show", path, *flags).stdout)
