"""Sets or clears one label in a labels file. Labels are people's work, so every other row keeps its bytes."""

import codecs
import csv
import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from metricrig.parser.common.errors import FileError, Note
from metricrig.parser.common.files import decode, encode_like, is_workbook, read_bytes
from metricrig.parser.common.writing import fingerprint, locked, replacing
from metricrig.parser.identity import Identity
from metricrig.parser.readers.cells import guarded, unguarded
from metricrig.parser.readers.sheet import csv_sheet

from ..scored import Label
from .matching import AllExecutions, RowFinder, RowKey, row_key
from .reading import KEY_COLUMNS, WORDS, columns_of

_NEW_FILE = "execution,label,note\r\n"


@contextmanager
def editing_labels(path: Path, note: Note) -> Iterator["LabelsTable"]:
    """A block in which to decide on labels and set them. The file is written, or created, as the block ends.

    Other threads and commands that edit it wait their turn. The file keeps its separator, line ends, encoding and
    added columns. `note` is told if the encoding had to change.

    Raises:
        FileError: the file isn't a CSV file of labels, can't be written, or was saved meanwhile by another program.
            It is then left alone.
    """
    with locked(path):
        original = read_bytes(path) if path.exists() else b""
        if is_workbook(original):
            raise FileError(path, "is a workbook, which can be read but not changed. Save it as a CSV file.")
        before, like = decode(original, path) if original else "", original
        if not before.strip():
            before, like = _NEW_FILE, codecs.BOM_UTF8  # Excel needs the mark to read UTF-8.
        table = LabelsTable(before, path)
        yield table
        if (after := table.text()) == before:
            return
        data, was_converted = encode_like(after, like)
        with replacing(path, "never", fingerprint(original)) as file:
            file.write(data)
    if was_converted:
        note(f"{path} is now in UTF-8, since Windows-1252 lacks a character of the new text.")


@dataclass(eq=False)
class _Record:
    """A row of the file: its cells, and the exact text that they were read from."""

    cells: list[str]
    text: str

    def cell(self, index: int | None) -> str:
        return self.cells[index] if index is not None and index < len(self.cells) else ""


class LabelsTable:
    """The text of a labels file, in which single rows can be written anew."""

    def __init__(self, text: str, path: Path) -> None:
        self._sheet = csv_sheet(text, str(path), KEY_COLUMNS)
        self._records = self._split(text)
        columns = columns_of(self._sheet.header, path)
        self._header = next(
            record for record in self._records if list(filter(None, _names(record))) == self._sheet.header
        )
        self._line_end = _line_end(self._header.text) or "\r\n"
        names = _names(self._header)
        self._columns = {key: names.index(header) for key, header in columns._asdict().items() if header}

    def text(self) -> str:
        """The file's text as it now stands."""
        return "".join(record.text for record in self._records)

    def set(self, execution: Identity, label: Label | None, all_executions: AllExecutions | None = None) -> None:
        """Gives an execution a label with its note, or with None takes both away."""
        own = self._records_of(execution, all_executions)
        if label is None:
            for record in filter(self._is_labelled, own):
                self._clear(record)
            return
        for record in own or [self._new_record(execution)]:
            cells = {"label": label.word, "note": self._note(record, label.note)}
            if execution.digest and (self._key(record).digest or not record.cell(self._columns.get("digest")).strip()):
                cells |= {"execution": guarded(execution.id), "digest": execution.digest}
            self._write(record, cells)

    def _records_of(self, execution: Identity, all_executions: AllExecutions | None) -> list[_Record]:
        """The execution's rows. A row with its id and another digest is some other execution's."""
        records = self._records[self._records.index(self._header) + 1 :]
        words = {self._key(record): record.cell(self._columns["label"]).strip().lower() for record in records}
        labelled = {key: WORDS[word] for key, word in words.items() if word in WORDS}
        # Without the whole data, a row under another id may be that of a run that is alike, so it is left alone.
        found = RowFinder(labelled, all_executions or list).row_of(execution)
        own = {RowKey(execution.id, digest) for digest in ("", *execution.all_digests)}
        if found and found.id != execution.id:
            own = {found}
        return [record for record in records if self._key(record) in own]

    def _key(self, record: _Record) -> RowKey:
        execution = unguarded(record.cell(self._columns["execution"]).strip())
        return row_key(execution, record.cell(self._columns.get("digest")))

    def _is_labelled(self, record: _Record) -> bool:
        return bool(record.cell(self._columns["label"]).strip())

    def _note(self, record: _Record, note: str) -> str:
        """The note to write. A row with no label keeps its note too, since that was never shown to the user."""
        unseen = "" if self._is_labelled(record) else unguarded(record.cell(self._columns.get("note")))
        notes = [note] if unseen in note else filter(None, [unseen, note])
        return guarded("\n".join(notes).replace("\0", "\\x00"))

    def _clear(self, record: _Record) -> None:
        """Removes a row, or only its label and note if it has something in a column that a user added."""
        ours = self._columns.values()
        if any(cell.strip() for index, cell in enumerate(record.cells) if index not in ours):
            self._write(record, {"label": "", "note": ""})
        else:
            self._records.remove(record)

    def _new_record(self, execution: Identity) -> _Record:
        if not _line_end(self._records[-1].text):
            self._records[-1].text += self._line_end
        self._records.append(_Record([], self._line_end))
        self._write(self._records[-1], {"execution": guarded(execution.id)})
        return self._records[-1]

    def _write(self, record: _Record, cells: dict[str, str]) -> None:
        for name in (name for name, text in cells.items() if text and name not in self._columns):
            self._add_column(name)
        record.cells += [""] * (len(self._header.cells) - len(record.cells))
        for name in cells.keys() & self._columns.keys():
            record.cells[self._columns[name]] = cells[name]
        record.text = self._separator().join(map(self._quoted, record.cells)) + _line_end(record.text)

    def _add_column(self, name: str) -> None:
        header = self._header
        self._columns[name] = len(header.cells)
        header.cells.append(name)
        header.text = header.text.rstrip("\r\n") + self._separator() + name + _line_end(header.text)

    def _separator(self) -> str:
        return self._sheet.separator + " " * self._sheet.padded

    def _quoted(self, cell: str) -> str:
        """A cell as CSV text. Every separator is quoted, so that a note can't change which one a reader detects."""
        is_plain = cell == cell.strip() and not any(mark in cell for mark in f'",;|\t\r\n{self._sheet.separator}')
        return cell if is_plain else '"' + cell.replace('"', '""') + '"'

    def _split(self, text: str) -> list[_Record]:
        lines = list(io.StringIO(text, newline=""))
        reader = csv.reader(lines, delimiter=self._sheet.separator, skipinitialspace=self._sheet.padded)
        records, start = [], 0
        for cells in reader:
            records.append(_Record(cells, "".join(lines[start : reader.line_num])))
            start = reader.line_num
        return records


def _names(record: _Record) -> list[str]:
    return [cell.strip().strip("\ufeff\u200b").strip() for cell in record.cells]


def _line_end(text: str) -> str:
    return text[len(text.rstrip("\r\n")) :]
