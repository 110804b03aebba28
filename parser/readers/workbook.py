"""The cells of a workbook's sheets, as the text that the platform would store."""

import datetime
import io
import re
import zipfile
import zlib

from python_calamine import CalamineError, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ..common.errors import FileError, UnrelatedFile
from ..common.files import MAX_FILE_BYTES, MEGABYTE
from ..common.limits import MAX_CELLS

_CELL_WITH_CONTENT = re.compile(rb"""[<:]c\s[^<>]*?\br=["']([A-Za-z]{1,9})(\d{1,12})["'][^<>]*(?<!/)>""")
_WORKBOOK_PARTS = ("xl/workbook.xml", "xl/workbook.bin", "content.xml")


def read_cells(data: bytes, name: str) -> dict[str, list[list[str]]]:
    """The visible sheets by name, each as rows of cells from A1."""
    try:
        if data.startswith(b"PK"):
            _check_archive(data, name)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
        return {
            sheet.name: [
                [_text(cell) for cell in row]
                for row in workbook.get_sheet_by_name(sheet.name).to_python(skip_empty_area=False)
            ]
            for sheet in workbook.sheets_metadata
            if sheet.visible == SheetVisibleEnum.Visible and sheet.typ == SheetTypeEnum.WorkSheet
        }
    except (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError) as error:
        raise FileError(
            name, f"can't be read as a workbook ({error}). Save it again as .xlsx or CSV, with no password"
        ) from None


def _check_archive(data: bytes, name: str) -> None:
    """Refuses a small file that would take a great deal of memory: the reader can't be stopped once it has begun."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        if not any(part.lower() in _WORKBOOK_PARTS for part in archive.namelist()):
            raise UnrelatedFile(name, "is a zip archive, not a workbook. Unpack it, and name the folder")
        if sum(part.file_size for part in archive.infolist()) > MAX_FILE_BYTES:
            raise FileError(name, "is larger than the limit of 1 GB once it is unpacked")
        for part in archive.namelist():
            if "worksheets/" in part and part.endswith(".xml"):
                column, row = _last_cell(archive, part)
                if row * _column_number(column) > MAX_CELLS:
                    cause = f"reaches to column {column} and row {row}, past the limit of {MAX_CELLS:,} cells a sheet"
                    raise FileError(name, f"{cause}. Delete the stray cells")


def _last_cell(archive: zipfile.ZipFile, part: str) -> tuple[str, int]:
    columns, last_row, tail = {b"A"}, 0, b""
    with archive.open(part) as stream:
        while piece := stream.read(MEGABYTE):
            for column, row in _CELL_WITH_CONTENT.findall(tail + piece):
                columns.add(column)
                last_row = max(last_row, int(row))
            tail = piece[-200:]
    return max((column.decode().upper() for column in columns), key=_column_number), last_row


def _column_number(column: str) -> int:
    return sum((ord(letter) - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(column)))


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "true" if cell else "false"
    if isinstance(cell, float) and cell.is_integer() and abs(cell) <= 2**53:
        return str(int(cell))
    if isinstance(cell, float):
        return f"{cell:.15g}"  # The digits that a spreadsheet shows: 0.3, not 0.30000000000000004.
    if isinstance(cell, datetime.datetime) and cell.year < datetime.MAXYEAR:
        return (cell + datetime.timedelta(milliseconds=500)).isoformat(" ", "seconds")
    return str(cell)
