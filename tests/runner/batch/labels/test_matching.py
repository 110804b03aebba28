"""A label follows its execution, and lands on no other."""

import csv
import json
import shutil
from pathlib import Path

import pytest
from support import ROOT, cli, read_lines, script, write, write_records
from support.batches import run_batch

import metricrig
from metricrig.batch.labels.editing import editing_labels
from metricrig.batch.labels.matching import rereader
from metricrig.batch.scored import Label
from metricrig.parser.common.errors import FileError
from metricrig.parser.identity import Identity

LABELS = Path("m.labels.csv")
PLAN = "0123abcd" + "e" * 24


@pytest.fixture(autouse=True)
def _metric(_in_an_empty_folder):
    write("m.js", script())


def chat(answer, id=None, **more):
    messages = [{"role": "user", "content": "Hi"}, {"role": "assistant", "content": answer}]
    return {"messages": messages, **more} | ({"id": id} if id else {})


def label(source, **words):
    """Labels the executions at some places, such as `n0="pass"`, with the digests of the report."""
    run_batch(sources=source, out="out")
    rows = list(csv.DictReader(Path("out/report.csv").read_text("utf-8-sig").splitlines()))
    lines = [f"{rows[int(n[1:])]['execution']},{word},{rows[int(n[1:])]['digest']}\n" for n, word in words.items()]
    write(LABELS, "execution,label,digest\n" + "".join(lines))


def labels(source, **options):
    """Each execution's label, and the notes on labels."""
    notes = run_batch(sources=source, out="out", **options).notes.splitlines()
    return [line["label"] for line in read_lines("out/results.jsonl")], "\n".join(n for n in notes if "labels" in n)


def test_labels_follow_a_file_that_is_renamed_reordered_and_added_to():
    write_records("march.jsonl", [chat("a"), chat("b"), chat("c")])
    label("march.jsonl", n0="pass", n1="fail")
    write(
        "logs/all.json", json.dumps([chat("new"), chat("b", reviewed=True), chat("c"), chat("a", "own-id")], indent=2)
    )
    assert labels("logs") == ([None, "fail", None, "pass"], "")


def test_a_label_stays_off_another_run_with_its_id():
    write_records("runs.jsonl", [chat("a", "one"), chat("b", "two"), chat("c", "three")])
    label("runs.jsonl", n0="pass", n1="fail", n2="pass")
    write_records("runs.jsonl", [chat("a", "one"), chat("other", "two")])
    found, notes = labels("runs.jsonl")
    assert found == ["pass", None]
    assert "1 of 3 labels weren't used, as their ids now name other runs than were labelled: row 3 (two)" in notes
    assert "1 of 3 labels matched no execution: row 4 (three)" in notes


@pytest.mark.parametrize(
    ("words", "ids", "expected"),
    [
        ({"n1": "pass"}, "xy", [None, "pass"]),
        ({"n0": "pass", "n1": "fail"}, "yx", ["fail", "pass"]),
        ({"n0": "pass", "n1": "fail"}, "qy", ["pass", "fail"]),
        ({"n0": "pass", "n1": "pass"}, "pqr", ["pass", "pass", None]),
        ({"n0": "pass", "n1": "fail"}, "pq", [None, None]),
    ],
)
def test_among_runs_that_are_alike_the_id_decides(words, ids, expected):
    write_records("runs.jsonl", [chat("same", "x"), chat("same", "y")])
    label("runs.jsonl", **words)
    write_records("runs.jsonl", [chat("same", id) for id in ids])
    found, notes = labels("runs.jsonl")
    assert (found, bool(notes)) == (expected, expected == [None, None])


def test_a_run_that_is_left_out_keeps_its_label():
    write_records("old.jsonl", [chat("same", "x"), chat("same", "y"), chat("moved")])
    label("old.jsonl", n1="pass", n2="fail")
    write_records("new.jsonl", [chat("same", "x", n=1), chat("same", "y", n=2), chat("moved", n=3)])
    assert labels("new.jsonl", where="n=1") == ([None], "")


def test_labels_follow_into_a_pipe():
    write_records("runs.jsonl", [chat("a"), chat("b"), chat("b")])
    label("runs.jsonl", n0="pass", n1="fail")
    cli("eval", "m.js", "--data", "-", "--out", "out", input=Path("runs.jsonl").read_text("utf-8"))
    assert [line["label"] for line in read_lines("out/results.jsonl")] == ["pass", "fail", None]


def test_parsed_and_redacted_copies_keep_the_label_until_they_are_edited():
    write_records("runs.jsonl", [chat("Mail jo@corp.test", "jo@corp.test"), chat("b")])
    label("runs.jsonl", n0="pass", n1="fail")
    write("plain.jsonl", cli("parse", "runs.jsonl").stdout)
    write("clean.jsonl", cli("parse", "plain.jsonl", "--redact").stdout)
    again = cli("parse", "clean.jsonl", "--redact-pattern", "Hi").stdout
    assert "corp.test" not in again
    for source in ("plain.jsonl", "clean.jsonl", write("again.jsonl", again)):
        assert labels(source) == (["pass", "fail"], "")
    assert labels(write("edited.jsonl", again.replace("Mail", "Call")))[0] == [None, "fail"]


def test_a_plans_label_goes_by_its_whole_or_short_id():
    other = "0123abcd" + "f" * 24
    write_records("runs.jsonl", [chat("a", PLAN), chat("a", other)])
    write(LABELS, f"execution,label,digest\n0123ABCDE,pass,\n{other},fail,d0123456789abcdef\n")
    assert labels("runs.jsonl") == (["pass", "fail"], "")
    write(LABELS, "execution,label\n0123abcd,pass\n")
    with pytest.raises(FileError, match="Several ids begin with '0123abcd'"):
        labels("runs.jsonl")


def test_a_column_of_other_digests_is_passed_over():
    write_records("runs.jsonl", [chat("a", "one")])
    write(LABELS, "execution,label,digest\none,pass,A summary of the run\n")
    assert labels("runs.jsonl") == (["pass"], "")


def test_the_labels_of_0_2_0_match_and_now_follow():
    shutil.copytree(ROOT / "tests/stored/0.2.0-digests", ".", dirs_exist_ok=True)
    expected = ["pass", "fail", "pass"]
    assert labels("chats.jsonl") == (expected, "")
    lines = Path("chats.jsonl").read_text("utf-8").splitlines(keepends=True)
    assert labels(write("renamed.jsonl", "".join(lines[1:] + lines[:1]))) == (expected[1:] + expected[:1], "")
    assert labels(write("clean.jsonl", cli("parse", "chats.jsonl", "--redact").stdout)) == (expected, "")


def test_setting_a_label_changes_the_row_that_followed_the_execution():
    def set_on(source, place, new):
        execution = Identity(metricrig.load_executions(source)[place])
        with editing_labels(LABELS, print) as table:
            table.set(execution, new, rereader([source]))
        return [row[:3] for row in csv.reader(LABELS.read_text("utf-8-sig").splitlines())][1:]

    write_records("old.jsonl", [chat("a"), chat("b")])
    set_on("old.jsonl", 0, Label(True, "first"))
    set_on("old.jsonl", 1, Label(False, "second"))
    write_records("new.jsonl", [chat("b"), chat("a")])
    assert set_on("new.jsonl", 1, Label(False, "again")) == [["new#2", "fail", "again"], ["old#2", "fail", "second"]]
    assert set_on("new.jsonl", 0, None) == [["new#2", "fail", "again"]]
    assert labels("old.jsonl") == (["fail", None], "")


def test_inputs_that_go_by_position_draw_a_note():
    write_records("runs.jsonl", [chat("a"), chat("b", "ticket#2")])
    write("in.csv", "execution,expected\nticket#2,B\n")
    assert "position" not in run_batch(inputs_file="in.csv").notes
    write("in.csv", "execution,expected\nruns#1,A\nticket#2,B\n")
    assert "in.csv: 1 of the rows go by position, such as runs#1" in run_batch(inputs_file="in.csv").notes
