"""Sheets as people save them."""

import datetime
import io
import zipfile

import pytest
from log_rows import workbook
from support import write

from metricrig.parser.common.errors import FileError
from metricrig.parser.readers.sheet import read_sheet
from metricrig.settings.inputs import InputsFile

ROWS = [{"Id": "a", "Expected response": "café, then\ntea"}, {"Id": "b", "Expected response": ""}]
PLAIN = 'Id,Expected response\na,"café, then\ntea"\nb,\n'
SAVED = {
    "plain": PLAIN,
    "crlf": PLAIN.replace("\n", "\r\n"),
    "cr": PLAIN.replace("\n", "\r"),
    "utf-8 with a mark": PLAIN.encode("utf-8-sig"),
    "utf-16": PLAIN.encode("utf-16"),
    "windows-1252": PLAIN.encode("cp1252"),
    "short last row": PLAIN.removesuffix(",\n"),
    "semicolons": 'Id;Expected response\na;"café, then\ntea"\nb;\n',
    "tabs": 'Id\tExpected response\na\t"café, then\ntea"\nb\t\n',
    "sep line": 'sep=^\nId^Expected response\na^"café, then\ntea"\nb^\n',
    "padded": 'Id, Expected response\na, "café, then\ntea"\nb, \n',
    "title and blank rows": 'March results,\n,\n\n Id ,Expected response\n\na,"café, then\ntea"\n,\nb,\n\n',
    "index column": ',Id,Expected response\n0,a,"café, then\ntea"\n1,b,\n',
    "repeated header": 'Id,Expected response\na,"café, then\ntea"\nId,Expected response\nb,\n',
    "workbook": workbook(
        Notes=[["Read me first"]],
        hidden=[["Id", "x"], ["z", "z"]],
        Data=[["March results"], [], [None, *ROWS[0]], *([None, *row.values()] for row in ROWS)],
    ),
}


def rows(content, key_columns=("id",)):
    return [row for _, row in read_sheet(write("table", content), key_columns)]


@pytest.mark.parametrize("key_columns", [("id",), ()])
@pytest.mark.parametrize("way", SAVED)
def test_every_way_of_saving_a_table_reads_the_same(way, key_columns):
    assert rows(SAVED[way], key_columns) == ROWS


def test_rows_are_numbered_as_a_spreadsheet_shows_them():
    assert [number for number, _ in read_sheet(write("table", f"Title\n\n{PLAIN}"))] == [4, 5]


def test_key_columns_tell_the_header_from_a_title_that_is_as_wide():
    assert rows("Owner;Team A\nExecution  ID;Note\n1;a,b,c\n", ["execution_id"]) == [
        {"Execution  ID": "1", "Note": "a,b,c"}
    ]


def test_line_ends_inside_a_cell_stay_when_they_differ_from_the_files():
    assert rows('id,text\n1,"a\r\nb"\n') == [{"id": "1", "text": "a\r\nb"}]


def test_workbook_cells_read_as_they_are_shown():
    cells = [10**15, 0.1 + 0.2, True, datetime.datetime(2026, 2, 3, 9, 15, 7), "007"]
    (row,) = rows(workbook(Data=[list("abcde"), cells]))
    assert list(row.values()) == ["1000000000000000", "0.3", "true", "2026-02-03 09:15:07", "007"]


def with_parts(parts, base=b""):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as archive:
        if base:
            with zipfile.ZipFile(io.BytesIO(base)) as original:
                parts = {name: original.read(name) for name in original.namelist()} | parts
        for name, content in parts.items():
            archive.writestr(name, content)
    return data.getvalue()


def with_cells(cells):
    sheet = f"<worksheet><sheetData><row>{cells}</row></sheetData></worksheet>"
    return with_parts({"xl/worksheets/sheet1.xml": sheet}, workbook(Data=[["id"]]))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("id,text\n1,a,b\n", "row 2: has 3 cells, but the header has 2"),
        ("id,text,text\n1,a,a\n2,a,b\n", "row 3: two columns are headed 'text'"),
        ('id,text\n1,"say "hi""\n', "row 2: text follows a closing quote"),
        (" \n,,\n", "is empty"),
        ("id,text\n".encode("utf-16-le"), "UTF-16 without a byte order mark"),
        (workbook(March=[["id"], ["a"]], April=[["id"], ["b"]]), "several sheets .*'March', 'April'"),
        (with_parts({"tasks.csv": "id"}), "is a zip archive"),
        (with_cells('<c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c>'), "column XFD and row 1048576"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_a_table_that_cannot_be_read_is_refused_with_its_cause(content, message):
    with pytest.raises(FileError, match=message):
        rows(content)


def test_a_wide_header_over_short_rows_is_refused_before_they_are_filled_out():
    with pytest.raises(FileError, match="limit of 20,000,000 cells"):
        rows(",".join(f"c{number}" for number in range(5000)) + "\n1" * 5000)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("inputs.csv", "Plan sys ID,expected\n1.23457E+31,a\n", r"inputs.csv:2: .* rounded it to 1.23457E\+31"),
        ("inputs.json", '[{"id": "a", "expected": "b"}]', "is a CSV file or a workbook"),
    ],
)
def test_an_inputs_file_that_could_match_no_execution_is_refused(name, content, message):
    with pytest.raises(FileError, match=message):
        InputsFile(write(name, content), [])
