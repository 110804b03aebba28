"""`currentInputs`."""

import json

import openpyxl
import pytest
from support import cli, read_lines, record, run, script, write, write_records

from metricrig import MetricrigError
from metricrig.settings.inputs import InputsFile

ECHO = script(value="JSON.stringify(currentInputs.x)")


def received(**options):
    result = run(ECHO, **options)
    assert result.error is None
    return json.loads(result.indicators[0].value)


@pytest.mark.parametrize(
    ("given", "text"), [(5, "5"), (2.0, "2"), (True, "true"), ({"a": ["é"]}, '{"a":["é"]}'), ("", "")]
)
def test_an_input_is_a_string_unless_declared_otherwise(given, text):
    assert received(inputs={"x": given}) == text


@pytest.mark.parametrize(
    ("kind", "given", "value"),
    [
        ("numeric", "0.5", 0.5),
        ("boolean", "TRUE", True),
        ("json_array", "[1]", [1]),
        ("json_object", {"a": 1}, {"a": 1}),
    ],
)
def test_a_declared_type_is_honoured(kind, given, value):
    write("m.metric.yaml", f"inputs: {{x: {{type: {kind}}}}}")
    assert received(inputs={"x": given}) == value


@pytest.mark.parametrize(("kind", "given"), [("numeric", "NaN"), ("numeric", "1,5"), ("json_object", '{"cut": "sho')])
def test_a_value_of_the_wrong_type_is_bad_input(kind, given):
    write("m.metric.yaml", f"inputs: {{x: {{type: {kind}}}}}")
    error = run(ECHO, inputs={"x": given}).error
    assert (error.kind, f"'x' is declared {kind}" in error.message) == ("bad-input", True)


def test_a_missing_mandatory_input_is_bad_input():
    write("m.metric.yaml", "inputs: {x: {mandatory: true}}")
    error = run(ECHO).error
    assert (error.kind, "--input x=VALUE" in error.message) == ("bad-input", True)


def test_an_input_comes_from_the_first_source_that_has_it():
    write("m.js", ECHO)
    write("m.metric.yaml", "inputs: {x: {test_value: test}}")
    write("inputs.csv", "execution_id,x\nfile,file\nown,\n")
    owns = {"file": {"x": "own", "y": "map"}, "map": {"x": "own", "y": "map"}, "own": {"x": "own"}, "none": {}}
    write_records("runs.jsonl", [record(name, inputs=own) for name, own in owns.items()])

    def values(*flags):
        cli("eval", "m.js", "--data", "runs.jsonl", "--inputs", "inputs.csv", "--map", "x=y", "--out", "out", *flags)
        return [one["indicators"][0]["value"].strip('"') for one in read_lines("out/results.jsonl")]

    assert values() == ["file", "map", "own", ""]
    assert values("--input", "x=flag") == ["flag"] * 4
    assert '"test"' in cli("run", "m.js", "runs.jsonl", "--plan", "none").stdout


@pytest.mark.parametrize(("flag", "value"), [("x=@x.txt", "a\nb"), ("x=@@home", "@home"), ("x=a=b", "a=b")])
def test_the_input_flag_reads_files_and_keeps_odd_text(flag, value):
    write("x.txt", "\ufeffa\r\nb\r\n")
    output = cli("run", write("m.js", ECHO), write("run.json", record()), "--input", flag, "--json").stdout
    assert json.loads(output)["request"]["currentInputs"]["x"] == value


@pytest.mark.parametrize(
    "content",
    [
        "execution_id,x\nrun-1,café\n",
        "Execution ID;X\r\n run-1 ;café\r\n;\r\n".encode("cp1252"),
        "Expected answers\n\nx\tsys_id\ncafé\trun-1\n".encode("utf-16"),
    ],
)
def test_an_inputs_file_is_read_as_people_save_it(content):
    assert received(inputs_file=write("inputs.csv", content)) == "café"


def test_an_inputs_file_can_be_a_workbook():
    book = openpyxl.Workbook()
    book.active.append(["execution_id", "x"])
    book.active.append(["run-1", 12])
    book.save("inputs.xlsx")
    assert received(inputs_file="inputs.xlsx") == "12"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("name,x\nrun-1,a\n", "execution_id"),
        ("id,x\nrun-1,a\nrun-1,b\n", "inputs.csv:3: the execution run-1 already has other inputs, in row 2"),
        ("id,x\n,a\n", "inputs.csv:2: this row has inputs but nothing under 'id'"),
    ],
)
def test_an_ambiguous_inputs_file_is_refused(content, message):
    with pytest.raises(MetricrigError, match=message):
        run(ECHO, inputs_file=write("inputs.csv", content))


def test_several_inputs_files_are_joined():
    write("runs.json", [record(id=name) for name in "ab"])
    flags = [word for name in "abc" for word in ("--inputs", f"{name}.csv")]
    write("a.csv", "id,x\na,1\n")
    write("b.csv", "Execution,X,y\na,,2\nb,3,4\n")
    write("c.csv", "id,y\nb,4\nz,5\n")
    metric = write("m.js", script(score="Number(currentInputs.x + currentInputs.y)"))
    done = cli("eval", metric, "--data", "runs.json", *flags, "--json")
    assert json.loads(done.stdout)["metrics"][0]["mean"] == (12 + 34) / 2
    assert "c.csv: 1 of 2 rows matched no execution: row 3 (z)" in done.stderr


def test_inputs_files_that_disagree_are_refused():
    files = [write(f"{name}.csv", f"id,x\nrun-1,{name}\n") for name in "ab"]
    with pytest.raises(MetricrigError, match=r"b\.csv:2: .* already has other inputs, in row 2 of a\.csv"):
        run(ECHO, inputs_file=files)


@pytest.mark.parametrize(("cell", "value"), [("'=1+1", "=1+1"), ("' -5", " -5"), ("'-' or not", None), ("'tis", None)])
def test_the_apostrophe_that_guards_a_cell_is_removed(cell, value):
    inputs = InputsFile([write("inputs.csv", f"id,x\n'-run,{cell}\n")], [])
    assert inputs.row_for("-run") == {"x": value or cell}


@pytest.mark.parametrize(
    ("row", "given", "codes"), [("other", {}, ["missing-inputs"]), ("other", {"x": "a"}, []), ("run-1", {}, [])]
)
def test_an_execution_without_a_row_is_a_warning(row, given, codes):
    result = run(script(), inputs_file=write("inputs.csv", f"id,x\n{row},a\n"), inputs=given)
    assert [warning.code for warning in result.warnings] == codes


@pytest.mark.parametrize(("row", "status"), [("other", 1), ("a", 0)])
def test_a_suite_whose_inputs_file_matches_nothing_fails_a_strict_gate(row, status):
    write("m.js", script())
    write("runs.json", [record(id=name) for name in "ab"])
    write("inputs.csv", f"id,x\n{row},a\n")
    write("m.metric.yaml", "inputs_file: inputs.csv\ncases: [{name: all, execution: runs.json, expect: {score: 1}}]")
    assert ("missing-inputs" in cli("test", "--strict", status=status).stdout) == bool(status)


def test_rows_that_match_nothing_are_reported():
    write("inputs.csv", "id,x\nrun-1,a\nrun-9,b\n")
    done = cli("eval", write("m.js", ECHO), "--data", write("run.json", record()), "--inputs", "inputs.csv")
    assert "1 of 2 rows matched no execution: row 3 (run-9)" in done.stderr


def test_a_failed_formula_that_was_saved_as_csv_is_named():
    file = write("inputs.csv", "id,x\nrun-1,#N/A\n")
    (warning,) = run(ECHO, inputs_file=file).warnings
    assert (warning.code, warning.message[:22]) == ("missing-inputs", "The input 'x' is #N/A,")
    assert run(ECHO, inputs_file=file, inputs={"x": "1"}).warnings == []
