import json
from pathlib import Path

import pytest
from support import cli, record, script, write

FILE = Path("m.snapshots.json")
LENGTH = "payload.executionInputs.utterance.length"


@pytest.fixture(autouse=True)
def _suite(_in_an_empty_folder):
    write("m.js", script("gs.info(Math.random());", score=LENGTH, value="'café'"))
    write("logs/b.json", record("b", "four"))
    write("logs/a.json", record("a", "two"))
    write("m.metric.yaml", "cases:\n- {name: past, execution: logs, expect: snapshot}")


def test_only_update_writes_and_the_file_reads_well_in_a_diff():
    assert "write it with --update" in cli("test", status=1).stdout
    assert not FILE.exists()
    cli("test", "--update")
    pinned = {
        name: {"outcome": "scored", "score": n, "indicators": [{"score": n, "status": "completed", "value": "café"}]}
        for name, n in (("a", 3), ("b", 4))
    }
    expected = json.dumps({"format": 1, "cases": {"past": pinned}}, indent=2, ensure_ascii=False) + "\n"
    assert FILE.read_bytes() == expected.encode()
    cli("test")


def test_a_changed_score_fails_only_its_own_record():
    cli("test", "--update")
    write("m.js", script(score=f"Math.min(3, {LENGTH})", value="'café'"))
    output = cli("test", status=1).stdout
    assert "past [b]\n  snapshot score\n    expected: 4\n    actual:   3\n" in output
    assert output.endswith("1 passed, 1 failed\n")


@pytest.mark.parametrize(("kind", "status"), [("snapshot", 1), ("snapshot-scores", 0)])
def test_wording_counts_unless_only_scores_are_pinned(kind, status):
    write("m.metric.yaml", f"cases:\n- {{name: past, execution: logs, expect: {kind}}}")
    cli("test", "--update")
    write("m.js", "\n\n" + script(score=LENGTH, value="'reworded'"))
    cli("test", status=status)


def test_true_isnt_one():
    template = "return {indicatorResponse: [{score: 1, status: 'completed', additionalInfo: {ok: %s}}]}"
    write("m.js", template % "true")
    cli("test", "--update")
    write("m.js", template % "1")
    assert "snapshot additionalInfo" in cli("test", status=1).stdout


def test_an_unused_snapshot_is_reported_and_only_a_whole_update_removes_it():
    write("logs/c.json", record("c"))
    cli("test", "--update")
    Path("logs/c.json").unlink()
    assert "1 unused, which --update removes: past [c]" in cli("test").stderr
    cli("test", "--update", "-k", "[a]")
    assert list(json.loads(FILE.read_bytes())["cases"]["past"]) == ["a", "b", "c"]
    cli("test", "--update")
    assert list(json.loads(FILE.read_bytes())["cases"]["past"]) == ["a", "b"]


def test_update_doubts_records_that_all_give_the_same():
    assert "same result" not in cli("test", "--update").stderr
    write("m.js", script(score="0"))
    assert "all 2 records give the same result, 0" in cli("test", "--update").stderr


@pytest.mark.parametrize("body", ["while (true);", "var = ;"])
def test_update_doesnt_pin_a_script_that_never_answered(body):
    cli("test", "--update")
    before = FILE.read_bytes()
    write("m.js", script(body))
    cli("test", "--update", "--timeout", 0.2, status=1)
    assert FILE.read_bytes() == before


def test_a_checkout_with_windows_line_ends_passes():
    cli("test", "--update")
    write(FILE, b"\xef\xbb\xbf" + FILE.read_bytes().replace(b"\n", b"\r\n"))
    cli("test")


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("{\n<<<<<<< ours\n", "merge conflict"),
        ("[]", "isn't a file of snapshots"),
        ('{"format": 2}', "newer metricrig"),
    ],
)
def test_a_file_that_cant_be_read_is_never_overwritten(content, message):
    write(FILE, content)
    assert message in cli("test", "--update", status=2).stderr
    assert FILE.read_text() == content
