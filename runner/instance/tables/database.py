"""The tables as one evaluation sees them: the fixtures, the execution's own rows, and what the script has written."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from metricrig.parser.common.errors import did_you_mean
from metricrig.parser.common.files import MEGABYTE
from metricrig.parser.common.phrases import clipped, listed
from metricrig.parser.rows import Row

from ..environment import Environment
from ..signals import Stop, quoted
from .catalog import ROOTS, View, catalog_of
from .table import Column, Record, infer_column
from .values import KEYS, Collation

MAX_WRITTEN_BYTES = 32 * MEGABYTE

_BYTES_PER_FIELD = 64
_MAX_LISTED = 12
IDENTIFIERS = ("sys_id", "number", "u_number", "x_number")
_DISPLAY_FIELDS = ("name", "u_name", "x_name", "number", "u_number", "x_number")


class Lookup(NamedTuple):
    """A condition that an index can answer."""

    field: str
    collation: Collation
    keys: Sequence[Any]


class Database:
    """Finds tables and records, and keeps the script's writes."""

    def __init__(self, environment: Environment) -> None:
        self.environment = environment
        self.warn = environment.warn
        self._fixtures = environment.instance.tables
        self.catalog = catalog_of(environment.instance)
        self.lineage = self.catalog.lineage
        self._views: dict[str, View] = {}
        self._written: dict[str, dict[str, Record | None]] = {}
        self._targets: dict[tuple[str, ...], str | None] = {}
        self.written_bytes = 0
        self._handed_out: dict[int, Record] = {}
        self.numbers_given = 0
        """How many new records have been given a number."""
        self.ordered_digits: dict[tuple[str, str], None] = {}
        """The table and name of each column that the present query ordered as numbers, though it may be text."""

    def view(self, name: str) -> View | None:
        """The table of this name, if there is a fixture for it or for a table that extends it."""
        if name in self.environment.lost_tables:
            cause = f"The execution's calls or messages were changed, and metricrig can't remake its rows of {name}."
            raise Stop(
                f"{cause} Only a script that reads the calls and messages from the payload can be tried.", "bad-input"
            )
        if name not in self._views and (view := self.catalog.view(name, self._own_rows)):
            self._views[name] = view
        return self._views.get(name)

    def needed(self, name: str) -> View | None:
        """The table of this name, with a warning if it is missing or its rows are in doubt."""
        view = self.view(name)
        if view is None:
            self.warn(
                "missing-table",
                f"There is no fixture for the table {quoted(name)}, so it has no rows here."
                f"{did_you_mean(name[:100], self.names)} {self._advice(clipped(name, 100))}",
            )
        for part in view.parts if view else ():
            if part.is_typed:
                self.environment.typed_tables[part.name] = None
            for doubt in part.doubts:
                self.warn("doubtful-rows", doubt)
        return view

    def _advice(self, missing: str) -> str:
        if not self._fixtures:
            return "Give its rows with --tables, or in the settings."
        names = listed(sorted(self._fixtures), _MAX_LISTED)
        return (
            f"The tables that were loaded: {names}. A CSV or a bare list of rows is named after its table, as in "
            f'{missing}.csv; other JSON is {{"{missing}": [rows]}}.'
        )

    @cached_property
    def names(self) -> list[str]:
        """The tables that have a fixture or rows of the execution's."""
        return [*dict.fromkeys([*self._fixtures, *self._own_rows])]

    def is_instance(self, table: str, own_class: str, wanted: str) -> bool:
        """Whether a record of this table and class is of the wanted table, with a warning if it may be after all."""
        if wanted in (*self.lineage(own_class), *self.lineage(table)):
            return True
        if wanted and table not in self.lineage(wanted):
            self.warn_if_parent_unknown(table)
        elif wanted and own_class not in self.lineage(wanted):
            self.warn_if_parent_unknown(own_class)  # The wanted table may lie between the two.
        return False

    def warn_if_parent_unknown(self, table: str) -> None:
        """Warns if the last table in this table's lineage may extend another on the instance."""
        top = self.lineage(table)[-1] if table else None
        if top and top not in ROOTS and self.catalog.defined_parents.get(top) != "":
            self.warn(
                "missing-table",
                f"Nothing tells whether the table {quoted(top)} extends another, so here it doesn't. "
                "Give its 'extends', or its row of sys_db_object.",
            )

    def display_field(self, view: View) -> str | None:
        """The field that gives a record its display value."""
        fallback = self.environment.system_property("glide.record.display_value_default")
        wanted = (view.dictionary.display, *_DISPLAY_FIELDS, fallback, "sys_created_on")
        return next((name for name in wanted if name in view.columns), None)

    def records(self, view: View, lookup: Lookup | None = None) -> Iterator[Record]:
        """The table's records, after the script's writes. A lookup skips most records that can't match, but not all."""
        for part in view.parts:
            found = part.having(*lookup) if lookup else part.records
            # An export of `task` holds incidents too. Where both tables have a record, the child's is the full one.
            for child in (other for other in view.parts if part.name in self.lineage(other.name)[1:]):
                found = [row for row in found if not child.having("sys_id", "text", [row.values["sys_id"].lower()])]
            if written := self._written.get(part.name):
                current = (written.get(record.values["sys_id"].lower(), record) for record in found)
                yield from filter(None, current)
            else:
                yield from found
        yield from self._only_written(view, lookup)

    def find(self, view: View, sys_id: str) -> Record | None:
        """The live record with this sys_id."""
        return next(self.records(view, Lookup("sys_id", "text", [sys_id.lower()])), None)

    def records_with(self, table: str, column: str, text: str) -> list[Record]:
        """A table's live records whose column holds this text, in any case. A table with no fixture has none."""
        view = self.view(table)
        found = self.records(view, Lookup(column, "text", [text.lower()])) if view else ()
        return [record for record in found if record.values.get(column, "").lower() == text.lower()]

    def note_misses(self, view: View, lookup: Lookup) -> None:
        """Notes each number or sys_id that a script looks for, and that the table never had."""
        for key in filter(None, lookup.keys) if lookup.field in IDENTIFIERS else ():
            # `get` tries any text as a sys_id, and then as a display value.
            shown = self.display_field(view) if lookup.field == "sys_id" else None
            if self._ever_had(view, lookup.field, lookup.collation, key) or (
                shown and self._ever_had(view, shown, "text", key)
            ):
                continue
            if view.is_typed:
                self.warn_of_typed_miss(view)
            elif view.parts:
                self.environment.missed_lookups[view.name, str(key)] = None

    def warn_of_typed_miss(self, view: View) -> None:
        """Says that a look-up found nothing only because the settings don't have the row."""
        self.warn(
            "missing-record",
            f"The script looked up a record of {view.name} that isn't among the rows typed into the settings. "
            "The instance may well have it. Give an export of the table with --tables.",
            "test-data",
        )

    def _ever_had(self, view: View, field: str, collation: Collation, key: Any) -> bool:
        lookup = Lookup(field, collation, [key])
        return any(part.having(*lookup) for part in view.parts) or any(
            KEYS[collation](record.values.get(field, "")) == key for record in self._only_written(view, lookup)
        )

    def target(self, column: Column) -> str | None:
        """The table that a column points to: as declared or exported, else the table that holds its sys_ids."""
        if column.reference or not column.samples:
            return column.reference
        samples = tuple(column.samples)
        if samples not in self._targets:
            views = filter(None, map(self.view, self.names))
            holders = (view.name for view in views if any(self.find(view, sys_id) for sys_id in samples))
            self._targets[samples] = next(holders, None)
        return self._targets[samples]

    def handle(self, record: Record) -> int:
        """A number by which the script can ask for this version of a record."""
        self._handed_out[id(record)] = record
        return id(record)

    def record(self, handle: int) -> Record:
        """The record that a handle stands for."""
        return self._handed_out[handle]

    def write(self, table: str, earlier: Record | None, changes: Mapping[str, str]) -> Record:
        """Stores a new record, or a new version of `earlier`."""
        base = earlier or Record(table, {}, {})
        display = {name: text for name, text in base.display.items() if name not in changes}
        record = Record(base.table, {**base.values, **changes}, display)
        self.written_bytes += _BYTES_PER_FIELD * (len(record.values) + 4) + sum(map(len, [*changes, *changes.values()]))
        if self.written_bytes > MAX_WRITTEN_BYTES:
            raise Stop("The script wrote more than 32 MB of records, which is the limit for one evaluation.", "memory")
        self._written.setdefault(record.table, {})[record.values["sys_id"].lower()] = record
        self._targets.clear()
        for view in filter(None, map(self.view, self.lineage(record.table))):
            for name, text in changes.items():
                known = view.columns.get(name)
                if known is None or (text and not known.is_declared and not known.reference):
                    view.columns[name] = infer_column(name, [text] if text else []).over(known)
        return record

    def delete(self, record: Record) -> None:
        """Removes a record."""
        self._written.setdefault(record.table, {})[record.values["sys_id"].lower()] = None

    def _only_written(self, view: View, lookup: Lookup | None) -> Iterator[Record]:
        """The written records that a pass over the fixtures doesn't reach."""
        for table, written in self._written.items():
            if view.name not in self.lineage(table):
                continue
            parts = [part for part in view.parts if part.name == table]
            seen = {
                record.values["sys_id"].lower()
                for part in parts
                for record in (part.having(*lookup) if lookup else part.records)
            }
            ids = lookup.keys if lookup and lookup.field == "sys_id" else list(written)
            yield from (record for sys_id in ids if sys_id not in seen and (record := written.get(sys_id)))

    @cached_property
    def _own_rows(self) -> dict[str, list[Row]]:
        """The execution's own rows by table, except the rows that a fixture has too."""
        rows: dict[str, list[Row]] = {}
        for row in self.environment.rows:
            fixture = self._fixtures.get(row.table)
            if not (fixture and fixture.having("sys_id", "text", [row.values.get("sys_id", "").lower()])):
                rows.setdefault(row.table, []).append(row)
        return rows
