"""Fields by name or dotted path, with their stored and display values."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from metricrig.parser.common.errors import did_you_mean
from metricrig.parser.log_tables import TASK

from ...settings.date_patterns import format_date
from ..dates.clock import duration_in_words, from_internal, milliseconds_of
from ..signals import quoted
from . import journals
from .catalog import View
from .database import Database, Lookup
from .table import NUMBERED_CHOICES, Column, Record, is_usually_integer
from .values import KEYS, collation_of, number

_MAX_STEPS = 30
USUALLY_CHOICES = frozenset(
    {"approval", "category", "close_code", "contact_type", "impact", "incident_state", "priority", "risk"}
    | {"run_type", "severity", "stage", "state", "state_reason", "status", "subcategory", "type", "urgency"}
)


@dataclass(frozen=True, slots=True)
class Field:
    """A column of a table, or a column of another table that a dotted path leads to."""

    database: Database
    table: str
    """The table that has the column. Empty beyond a reference whose table isn't known."""
    name: str
    column: Column
    owner: Callable[[Record], Record | None] | None = None
    """For a dotted path: follows the references from a record to the record that has the column."""

    def text(self, record: Record) -> str:
        """The stored value; empty if any reference along the path is empty."""
        holder = self.owner(record) if self.owner else record
        if holder is None or self.column.kind == "journal":
            return ""
        return holder.values.get(self.name) or (holder.table if self.name == "sys_class_name" else "")

    def holder(self, record: Record) -> Record | None:
        """The record that has the column."""
        return self.owner(record) if self.owner else record

    def display(self, record: Record, depth: int = 0) -> str:
        """The display value."""
        text, column, holder = self.text(record), self.column, self.holder(record)
        if column.kind == "journal" and holder:
            return journals.display(self.database, holder, self.name)
        exported = holder.display.get(self.name) if holder else None
        if not text:
            return exported or ""
        if column.choices and text in column.choices:
            return column.choices[text]
        if collation_of(column.kind) == "instant" and KEYS["instant"](text):
            return self._display_time(text)
        if exported:
            return exported
        if column.kind in ("reference", "list") and depth < _MAX_STEPS:
            return ", ".join(self._display_reference(sys_id, depth) for sys_id in text.split(","))
        if self.name in USUALLY_CHOICES and not column.is_declared and not column.choices:
            self.database.warn(
                "missing-label",
                f"{self} is usually a choice, but the fixture has no labels for it, so its display value is the stored "
                "one. Export the table with display values, or give the column's 'choices' or its 'type'.",
            )
        return self._display_number(text) if collation_of(column.kind) == "number" else text

    def follow(self, sys_id: str) -> Record | None:
        """The record that one of this reference's values points to, with a warning if the fixtures lack it."""
        if not sys_id:
            return None
        name = self.database.target(self.column)
        view = self.database.needed(name) if name else None
        record = self.database.find(view, sys_id) if view else None
        if record is None and view:
            self.database.note_misses(view, Lookup("sys_id", "text", [sys_id.lower()]))
        elif not name:
            advice = "Give an export of that table with --tables."
            self.database.warn(
                "missing-table", f"No fixture is of the table that {self} refers to. {advice}", "test-data"
            )
        if record is None and (view or not name):
            self.database.warn(
                "missing-record",
                f"{self} points to a record that is in no fixture, so that record's fields are empty here. "
                f"Add it to {f'the table {name}' if name else 'the table that the field refers to'}.",
            )
        return record

    @property
    def is_surely_number(self) -> bool:
        """Whether the field is a number on the instance too. Digits in a fixture may be text there."""
        is_known = self.column.is_declared or is_usually_integer(self.name)
        return is_known and collation_of(self.column.kind) == "number"

    def note_ordered(self) -> None:
        """Notes that a query's answer rests on the order of this field's values. See `digit_order.py`."""
        is_task_order = (self.table, self.name) == (TASK, "order")  # The payload is built on its being a number.
        if collation_of(self.column.kind) == "number" and not (self.is_surely_number or is_task_order):
            self.database.ordered_digits[self.table, self.name] = None

    @property
    def display_warning(self) -> str | None:
        """What to tell a script that uses the stored value, if the fixture seems to hold display values instead."""
        shown, is_choice = self.column.display_value, self.name in NUMBERED_CHOICES
        if shown is None or (is_choice and "task" not in self.database.lineage(self.table)):
            return None
        return (
            f"The fixture holds {quoted(shown)} in {self}, which looks like a display value: the platform "
            f"stores {'a number' if is_choice else 'a sys_id'} there. Export stored values or, if it is text on your "
            "instance, give the column the type 'string'."
        )

    def warn_if_displayed(self) -> None:
        """Warns if the fixture seems to hold display values in this field."""
        if message := self.display_warning:
            self.database.warn("inferred-type", message)

    def __str__(self) -> str:
        return f"{self.table}.{self.name}".lstrip(".")

    def _display_time(self, text: str) -> str:
        clock, moment = self.database.environment.clock, from_internal(text)
        if self.column.kind == "duration":
            return duration_in_words(milliseconds_of(moment))
        return format_date(moment, clock.date_format) if self.column.kind == "date" else clock.display(moment)

    def _display_number(self, text: str) -> str:
        """The number with commas between its thousands, unless its digits may be text on the instance."""
        found = number(text)
        if found is None or abs(found) < 1000 or (self.column.is_quoted and not self.is_surely_number):
            return text
        if self.is_surely_number:
            return f"{found:,f}"
        self.database.warn(
            "inferred-type",
            f"The fixture has only numbers in {self}. If it is a number, the platform displays it with separators, as "
            "in 2,500. Give the column's 'type', or use getValue.",
        )
        return text

    def _display_reference(self, sys_id: str, depth: int) -> str:
        record = self.follow(sys_id)
        view = self.database.view(record.table) if record else None
        shown = display_field(self.database, view) if view else None
        return shown.display(record, depth + 1) if record and shown else ""


def display_field(database: Database, view: View) -> Field | None:
    """The field that gives a table's records their display value, with a warning if the fixture has none."""
    name = database.display_field(view)
    if name is None:
        database.warn(
            "missing-label",
            f"The fixture of {view.name} has no name or number column, so its records have no display value. "
            "Add that column, or name another as the table's 'display'.",
        )
    return resolve(database, view, name) if name else None


def resolve(database: Database, view: View, path: str) -> Field | None:
    """The field that a name or a dotted path leads to, if there is one."""
    name, _, rest = path.partition(".")
    if child := view.child_columns.get(name):
        database.warn(
            "unverified",
            f"{name} is a field of {child}, and {view.name} may not have it. The platform would then drop a condition "
            f"on it, and read it as undefined. Write ref_{child}.{name}, or declare the column for {view.name}.",
        )
    if path in view.columns or path == "sys_class_name":
        return Field(database, view.name, path, view.columns.get(path, Column(kind="string")))
    if view.is_open and path:
        return Field(database, view.name, path, Column())
    if rest.count(".") > _MAX_STEPS:
        return None
    column = view.columns.get(name)
    if column is None and name.startswith("ref_"):
        return _of_child(database, view, name.removeprefix("ref_"), rest)
    if column is None or column.kind not in ("reference", "unknown") or not rest:
        return None
    if rest == "sys_id":
        return Field(database, view.name, name, Column(kind="string"))
    reference = Field(database, view.name, name, column)
    target = database.view(database.target(column) or "")
    end = resolve(database, target, rest) if target else Field(database, "", rest.rpartition(".")[2], Column())
    if end is None:
        return None

    def owner(record: Record) -> Record | None:
        referenced = reference.follow(reference.text(record))
        return end.holder(referenced) if referenced else None

    return Field(database, end.table, end.name, end.column, owner)


def _of_child(database: Database, view: View, table: str, path: str) -> Field | None:
    """`ref_TABLE.PATH`: a field of a table that extends this one. It is empty in a record of any other class."""
    child = database.view(table) if view.name in database.lineage(table) else None
    itself = Field(database, table, "sys_id", Column(kind="reference", reference=table))
    end = (resolve(database, child, path) if path else itself) if child else None
    if end is None:
        return None

    def owner(record: Record) -> Record | None:
        is_child = table in database.lineage(record.values.get("sys_class_name") or record.table)
        return end.holder(record) if is_child else None

    return Field(database, end.table, end.name, end.column, owner)


def warn_if_no_ids(database: Database, view: View) -> None:
    """Warns if the fixture has no sys_ids. Call it when a search by sys_id has found nothing."""
    if any(part.lacks_ids for part in view.parts):
        database.warn(
            "unknown-field",
            f"The fixture of {view.name} has no sys_id column, so no record was found by its sys_id. "
            "Export the table with that column.",
        )


def warn_unknown(database: Database, view: View, path: str, consequence: str) -> None:
    """Warns that the fixture lacks a field, which the instance may well have."""
    name, dot, _ = path.partition(".")
    if dot and name in view.columns and view.columns[name].kind == "list":
        fix = f"{name} is a list, which the platform can't dot-walk. Look for a sys_id in it with CONTAINS."
    elif dot and name in view.columns and view.columns[name].kind != "reference":
        fix = f"If {name} is a reference, give the column's 'reference'."
    else:
        fix = "If the instance has the field, add it to the fixture."
    suggestion = "" if dot else did_you_mean(path[:100], view.columns)
    database.warn(
        "unknown-field", f"The fixture of {view.name} has no field {quoted(path)}, so {consequence}.{suggestion} {fix}"
    )
