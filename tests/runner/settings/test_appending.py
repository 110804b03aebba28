"""Adding a case to a suite's file."""

from pathlib import Path

import pytest
from support import write

from metricrig import MetricrigError
from metricrig.settings.appending import append_case
from metricrig.settings.file import read_settings

FILE = Path("m.metric.yaml")
CASE = {"name": "new", "parser": "error", "expect": "snapshot"}
BLOCK = "- name: new\n  parser: error\n  expect: snapshot\n"
INDENTED = "  - name: new\n    parser: error\n    expect: snapshot\n"
FLOW = "{name: new, parser: error, expect: snapshot}"
OLD = "{name: old, parser: error, expect: snapshot}"


@pytest.mark.parametrize(
    ("text", "added"),
    [
        ("@", f"cases:\n{INDENTED}"),
        ("# Only a comment@", f"\ncases:\n{INDENTED}"),
        ("pass_at:   1   # Why.\n@", f"cases:\n{INDENTED}"),
        ("inputs: {cases: {}}\ndescription: cases\n@", f"cases:\n{INDENTED}"),
        ("cases: # None yet.\n@seed: 1\n", INDENTED),
        (f"cases:\n- {OLD} # Why.\n@\n# The seed.\nseed: 1\n", BLOCK),
        (f"cases:\n  # First.\n  - {OLD}\n    # Of the old one.\n@", INDENTED),
        (f"cases:\n  -\n    {OLD}@", f"\n{INDENTED}"),
        ("cases:\n- name: old\n  parser: error\n  expect:\n    value: |+\n      a\n\n@seed: 1", BLOCK),
        ("cases:\n- name: old\n  parser: error\n  expect: snapshot\n  plan:\n@seed: 1", BLOCK),
        ("tables: &t {}\ncases:\n- name: old\n  parser: error\n  expect: snapshot\n  tables: *t\n@", BLOCK),
        ("cases:\n- {name: broken}\n@...\n", BLOCK),
        ("---\nseed: 1\n@...\n", f"cases:\n{INDENTED}"),
        ('{"seed": 1@} # Why.\n', f", cases: [{FLOW}]"),
        ("{@}", f"cases: [{FLOW}]"),
        ("cases: [@]  # None yet.\n", FLOW),
        (f"{{cases: [\n  {OLD}@, # Why.\n]}}", f", {FLOW}"),
    ],
)
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_the_case_goes_after_the_others_and_every_other_byte_stays(text, added, line_end):
    line_end = line_end if "\n" in text else "\n"
    write(FILE, text.replace("@", "").replace("\n", line_end))
    line = append_case(Path("m.js"), CASE)
    assert FILE.read_bytes().decode() == text.replace("@", added).replace("\n", line_end)
    assert "name: new" in FILE.read_text().splitlines()[line - 1]


@pytest.mark.parametrize(
    ("before", "after"),
    [
        ("cases: null  # None yet.\nseed: 1\n", f"cases:  # None yet.\n{INDENTED}seed: 1\n"),
        ("cases: ~", f"cases:\n{INDENTED}"),
        ('{"cases": null}', f'{{"cases": [{FLOW}]}}'),
    ],
)
def test_a_null_gives_way_to_the_case(before, after):
    write(FILE, before)
    append_case(FILE, CASE)
    assert FILE.read_text() == after


def test_a_missing_file_is_created():
    append_case(Path("m.js"), CASE)
    assert FILE.read_text() == f"cases:\n{INDENTED}"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("name", ["α 😀", "1.10", "null", "a: b #1", "two\n\nlines\n", "0" * 32, "line\u2028end"])
def test_any_text_comes_back_in_any_encoding(encoding, name):
    original = "description: café\n".encode(encoding)
    write(FILE, original)
    append_case(FILE, CASE | {"name": name, "inputs": {"x": name}})
    assert FILE.read_bytes().startswith(original)
    (case,) = read_settings(FILE).settings.cases
    assert (case.name, case.inputs) == (name, {"x": name})


@pytest.mark.parametrize(
    ("text", "case", "message"),
    [
        (f"cases: [{FLOW}]", CASE, "can't take the case: another case is already named 'new'"),
        ("", CASE | {"expct": 1}, "can't take the case: unknown key 'expct'"),
        ("cases: [", CASE, "isn't valid YAML"),
        ("cases: 1", CASE, "`cases` should be a list"),
        ("rest: &shared []\ncases: *shared\n", CASE, f"Add it yourself:\n{BLOCK}"),
        ("cases: &shared []\nrest: *shared\n", CASE, "Add it yourself"),
    ],
)
def test_where_it_cant_be_added_the_file_is_untouched(text, case, message):
    write(FILE, text)
    with pytest.raises(MetricrigError) as raised:
        append_case(FILE, case)
    assert message in str(raised.value)
    assert FILE.read_text() == text
