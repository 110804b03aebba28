"""Fixture values as the platform stores them, where a spreadsheet or a person has spelt them another way."""

import re
from collections.abc import Mapping, Sequence, Set
from contextlib import suppress
from datetime import datetime

from metricrig.parser.rows import Row

from .tables import Column
from .values import KEYS, Kind, as_text, order_of

_YEAR_FIRST = re.compile(
    r"(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T](\d\d?)(:\d\d(?::\d\d(?:\.\d+)?)? ?(?:Z|[+-][\d:]+)?))?"
)
_CLOCK = r"(?:,? \d\d?[:.]\d\d.{0,12})?"
_OTHER_DATE = re.compile(
    rf"(?:\d\d?([-/])\d\d?\1(?:\d\d){{1,2}}|\d\d?\.\d\d?\.\d{{4}}|\d\d?[- ][A-Za-z]{{3,9}}[- ](?:\d\d){{1,2}}"
    rf"|[A-Za-z]{{3,9}} \d\d?, \d{{4}}|\d{{4}}-\d\d-\d\d(?= \d\d?:[\d:]+ ?[AP]M)){_CLOCK}"
)
_ANY_NUMBER = re.compile(r"-?\d[\d.,' \u00a0\u202f]*")
_LOCAL_NUMBER = re.compile(r"-?\d+,\d+|-?\d{1,3}(?:[,' \u00a0\u202f]\d{3})+(?:[.,]\d+)?|-?\d{1,3}(?:\.\d{3})+,\d+")
_ROUNDED_ID = re.compile(r"\d(?:[.,]\d+)?E\+\d\d", re.IGNORECASE)
_KEEP = "or, if it is text, give the column the type 'string'"
_EXAMPLES = {"number": "1234.5", "boolean": "true or false", "instant": "2026-03-01 09:30:00, in UTC"}


def restore(rows: Sequence[Row], columns: Mapping[str, Column], sheets: Set[str]) -> None:
    """Respells the values of typed columns, and of any column from a file among `sheets`.

    Raises:
        FileError: a value isn't of its declared type, or could mean two things.
    """
    from_sheets = [row for row in rows if row.file in sheets]
    for name, column in columns.items():
        if column.is_declared and order_of(column.kind) != "text":
            for row in rows:
                _as_declared(row, name, column.kind)
    for name in {name: None for row in from_sheets for name in row.values}:
        if not (name in columns and columns[name].is_declared):
            _as_inferred([row for row in from_sheets if row.values.get(name)], name)


def _as_declared(row: Row, name: str, kind: Kind) -> None:
    text, order = row.values.get(name, "").strip(), order_of(kind)
    if not text:
        return
    if order == "instant":
        text = _stored_date(text) or text
    key = KEYS[order](text)
    if key is None:
        raise row.error(f"{name} has the type {kind}, but holds '{text[:60]}'. Write it as in {_EXAMPLES[order]}")
    row.values[name] = as_text(key) if order == "boolean" else key if kind == "date_time" else text


def _as_inferred(rows: Sequence[Row], name: str) -> None:
    texts = [row.values[name] for row in rows]
    if all(text.lower() in ("true", "false") for text in texts):
        stored = [text.lower() for text in texts]
    elif all(_YEAR_FIRST.fullmatch(text) or _OTHER_DATE.fullmatch(text) for text in texts):
        stored = [_stored_date(text) or "" for text in texts]
        if "" in stored:
            row = rows[stored.index("")]
            raise row.error(
                f"{name} holds '{row.values[name]}', which isn't a stored date, so its order or its zone is in doubt. "
                f"Export stored values, or write it as in {_EXAMPLES['instant']}; {_KEEP}"
            )
    else:
        is_numeric = all(map(_ANY_NUMBER.fullmatch, texts))
        for row, text in zip(rows, texts, strict=True):
            if is_numeric and _LOCAL_NUMBER.fullmatch(text):
                raise row.error(f"{name} holds '{text}'. Write a number as in {_EXAMPLES['number']}; {_KEEP}")
            if name == "sys_id" and _ROUNDED_ID.fullmatch(text):
                raise row.error(f"a spreadsheet has rounded the sys_id to {text}. Export the table again")
        return
    for row, text in zip(rows, stored, strict=True):
        row.values[name] = text


def _stored_date(text: str) -> str | None:
    """A date that begins with its year, in the internal format."""
    if parts := _YEAR_FIRST.fullmatch(text):
        year, month, day, hour, rest = parts.groups()
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(f"{year}-{month:0>2}-{day:0>2}" + (f" {hour:0>2}{rest}" if hour else ""))
            return as_text(moment if hour else moment.date())
    return None
