"""`currentInputs`: where each value comes from, and the type in which the script receives it."""

import json
import math
import re
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from metricrig.parser.common.errors import FileError
from metricrig.parser.log_tables import ROUNDED_ID

from ..script.likeness import folded
from .model import InputSettings, InputType

PLAN_INPUT = "executionplansysid"
ID_COLUMNS = (
    *("execution_id", PLAN_INPUT, "execution", "execution_plan", "execution_plan_id"),
    *("plan_id", "plan_sys_id", "plan", "id", "sys_id"),
)

_JSON_TYPES: dict[InputType, tuple[tuple[type, ...], str]] = {
    "numeric": ((int, float), "a number"),
    "boolean": ((bool,), "true or false"),
    "simple_array": ((list,), "a JSON array"),
    "json_array": ((list,), "a JSON array"),
    "json_object": ((dict,), "a JSON object"),
}


class BadInput(Exception):
    """An input is missing, or isn't of its declared type."""


class WrittenNumber(float):
    """A decimal from a settings file. As a string input, `1.10` keeps its zero."""

    def __init__(self, text: str) -> None:
        self.text = text


def current_inputs(declared: Mapping[str, InputSettings], *sources: Mapping[str, Any]) -> dict[str, Any]:
    """Each input from the first source that has it, in its declared type."""
    values = {name: value for source in reversed(sources) for name, value in source.items() if value is not None}
    for name, settings in declared.items():
        if settings.mandatory and values.get(name, "") == "":
            raise BadInput(
                f"The mandatory input '{name}' has no value. Give it with --input {name}=VALUE, in an inputs file "
                "or, in a suite, in the case's `inputs`. Only `run` uses a test_value."
            )
    return {
        name: _converted(name, value, declared[name].type if name in declared else "string")
        for name, value in values.items()
    }


def _converted(name: str, value: Any, kind: InputType) -> Any:
    if kind == "string":
        if isinstance(value, WrittenNumber):
            return value.text
        if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
            value = int(value)  # As JavaScript writes it.
        return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False, separators=(",", ":"))
    types, wanted = _JSON_TYPES[kind]
    try:
        parsed = json.loads(value.lower() if kind == "boolean" else value) if isinstance(value, str) else value
        json.dumps(parsed, allow_nan=False)
    except (ValueError, RecursionError):
        parsed = None
    if not isinstance(parsed, types) or (kind == "numeric" and (isinstance(parsed, bool) or abs(parsed) == math.inf)):  # type: ignore[arg-type]
        raise BadInput(f"The input '{name}' is declared {kind}, but {str(value)[:80]!r} isn't {wanted}.")
    return parsed


def value_at(data: Any, path: str) -> Any:
    """The value at a dotted path into a record's own inputs, or None."""
    if isinstance(data, Mapping) and path in data:
        return data[path]
    for step in path.split("."):
        if isinstance(data, list) and step.isdecimal() and int(step) < len(data):
            data = data[int(step)]
        elif isinstance(data, Mapping):
            data = data.get(step)
        else:
            return None
    return data


class InputsFile:
    """A CSV file or workbook with a row of inputs for each execution. An empty cell gives no value."""

    def __init__(self, path: Path, declared: Collection[str]) -> None:
        from metricrig.parser.readers.sheet import read_sheet

        self.path = path
        self._rows: dict[str, tuple[int, dict[str, str]]] = {}
        self._used: set[str] = set()
        if path.suffix.lower() in (".json", ".jsonl", ".yaml", ".yml"):
            raise FileError(path, "can't be an inputs file, which is a CSV file or a workbook with a column of ids.")
        rows = read_sheet(path, ID_COLUMNS)
        if not rows:
            raise FileError(path, "has no rows of inputs under its header.")
        headers = list(rows[0][1])
        id_header = id_column(headers)
        if id_header is None:
            raise FileError(
                path, f"has no column of execution ids. Name one 'execution_id'. It has: {', '.join(headers)}."
            )
        self.names = {header: _input_name(header, declared) for header in headers if header and header != id_header}
        """The input that each column gives."""
        if len(set(self.names.values())) < len(self.names):
            raise FileError(path, f"has two columns for the same input, among: {', '.join(self.names)}.")
        for number, row in rows:
            key = execution_id(row[id_header], path, number)
            values = {name: row[header] for header, name in self.names.items() if row.get(header)}
            if not key:
                raise FileError(path, f"this row has inputs but nothing under '{id_header}'.", number)
            first, earlier = self._rows.setdefault(key, (number, values))
            if earlier != values:
                raise FileError(path, f"the execution {key} already has other inputs, in row {first}.", number)

    def row_for(self, execution: str) -> Mapping[str, str]:
        """The inputs of one execution."""
        self._used.add(execution)
        return self._rows[execution][1] if execution in self._rows else {}

    @property
    def is_unused(self) -> bool:
        """Whether no execution has had a row."""
        return self._used.isdisjoint(self._rows)

    def unmatched(self) -> str | None:
        """A note on the rows that no execution has asked for, if there are any."""
        rows = [f"row {number} ({key})" for key, (number, _) in self._rows.items() if key not in self._used]
        if not rows:
            return None
        more = f", and {len(rows) - 10} more" if len(rows) > 10 else ""
        return f"{self.path}: {len(rows)} of {len(self._rows)} rows matched no execution: {', '.join(rows[:10])}{more}."


def id_column(headers: Collection[str]) -> str | None:
    """The header of a sheet's column of execution ids, if it has one."""
    return next((header for name in ID_COLUMNS for header in headers if folded(header) == folded(name)), None)


def execution_id(cell: str, path: Path, row_number: int) -> str:
    """The id in a cell of that column. One that a spreadsheet has rounded is refused."""
    if ROUNDED_ID.fullmatch(cell.strip()):
        cause = f"a spreadsheet took this id for a number, and rounded it to {cell.strip()}"
        raise FileError(path, f"{cause}. Format the column as text, and enter the id again.", row_number)
    return cell.strip()


def _input_name(header: str, declared: Collection[str]) -> str:
    """The key for a column, which may be headed by the input's label, as in "Expected Response"."""
    for name in declared:
        if folded(name) == folded(header):
            return name
    is_key = header.isidentifier() and not header[0].isupper()
    return header if is_key else re.sub(r"\W+", "_", header.lower()).strip("_")
