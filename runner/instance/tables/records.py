"""What GlideRecord and GlideFilter ask for. A record crosses as a handle, and its values only once it is read."""

import re
from collections.abc import Mapping

from ..dates.clock import instant, internal, within_the_calendar
from ..host import Host
from ..signals import Stop
from . import journals
from .catalog import JOURNAL_TABLE, View
from .digit_order import warns_if_text_differs
from .encoded_query import INERT_OPERATORS, Malformed, Term, parse
from .operators import Rules
from .paths import resolve, warn_if_no_ids, warn_unknown
from .search import Pieces, Search
from .table import Record
from .values import KEYS, collation_of

__all__ = [
    *("check", "columns", "display_field", "warn_of_no_ids", "exists", "is_valid_query", "query", "values"),
    *("defaults", "delete", "insert", "update"),
]


def columns(host: Host, table: str) -> list[str]:
    """The names of a table's fields."""
    view = host.database.needed(table)
    return list(view.columns) if view else []


def display_field(host: Host, table: str, text: str) -> str | None:
    """The field that gives a table's records their display value, if its type could hold the text."""
    view = host.database.view(table)
    name = host.database.display_field(view) if view else None
    return name if view and name and KEYS[collation_of(view.columns[name].kind)](text) is not None else None


def warn_of_no_ids(host: Host, table: str) -> None:
    """Warns if the fixture has no sys_ids. `get` calls this when it has found nothing."""
    if view := host.database.view(table):
        warn_if_no_ids(host.database, view)


def exists(host: Host, table: str) -> bool:
    """Whether the table has a fixture, with a warning if it has none, since the instance may have the table."""
    return host.database.needed(table) is not None


@within_the_calendar()
@warns_if_text_differs
def query(host: Host, table: str, pieces: Pieces, window: list[int] | None = None) -> list[int]:
    """The handles of the matching records, from the first position of the window up to its second."""
    database = host.database
    view = database.needed(table)
    found = Search(database, view, pieces).records() if view else []
    return list(map(database.handle, found[int(window[0]) : int(window[1])] if window else found))


def values(host: Host, handle: int) -> Mapping[str, str]:
    """A record's stored values. `js_stdlib/records/cursor.js` passes over any text in a journal."""
    record = host.database.record(handle)
    return {**record.values, "sys_class_name": record.values.get("sys_class_name") or record.table}


@within_the_calendar()
@warns_if_text_differs
def check(host: Host, table: str, values: dict[str, str], text: str, every: bool, exact: bool) -> bool:
    """Whether a record, as the script holds it, passes a GlideFilter."""
    view = host.database.needed(table)
    if view is None:
        return False
    rules = Rules(case_sensitive=exact, is_filter=True)
    search = Search(host.database, view, [{"text": text}], rules)
    stored = host.database.find(view, values.get("sys_id", ""))
    shown = stored.display.items() if stored else ()
    display = {name: label for name, label in shown if stored and stored.values.get(name) == values.get(name)}
    return (search.matches if every else search.matches_any)(Record(table, values, display))


def is_valid_query(host: Host, table: str, text: str) -> bool:
    """Whether an encoded query says something, and every term of it names a field."""
    view = host.database.needed(table)
    parsed = parse(text)
    terms = parsed.conditions
    names = [term.field for term in terms if isinstance(term, Term)] + [sort.field for sort in parsed.order]
    if view is None or not names or any(isinstance(term, Malformed) for term in terms):
        return False
    for term in terms:
        if isinstance(term, Term) and term.operator in INERT_OPERATORS:
            host.warn("unverified", f"The platform matches no row with {term.operator}, and may call it invalid.")
    unknown = [name for name in names if not resolve(host.database, view, name)]
    for name in unknown:
        warn_unknown(host.database, view, name, "isValidEncodedQuery gave false")
    return not unknown


def defaults(host: Host, table: str, is_numbered: bool = False) -> dict[str, str]:
    """The values that a new record starts with. Unless it `is_numbered` already, it takes the next number."""
    view = host.database.needed(table)
    if view is None:
        return {}
    is_task = "task" in host.database.lineage(table)
    given = {"opened_at": internal(instant(host.now))} if is_task and "opened_at" in view.columns else {}
    if not is_numbered and ("number" in view.columns or view.is_open):
        last = next(filter(None, (part.last_number for part in view.parts)), "TASK0010000" if is_task else "")
        host.database.numbers_given += 1
        count = host.database.numbers_given
        given["number"] = re.sub("[0-9]+", lambda digits: str(int(digits[0]) + count).zfill(len(digits[0])), last)
    return given | {name: column.default for name, column in view.columns.items() if column.default is not None}


def insert(host: Host, table: str, changes: dict[str, str], stamped: bool) -> int | None:
    """Stores a new record, and gives its handle; None if its sys_id is taken or the table is missing."""
    database = host.database
    view = database.needed(table)
    if view is None or database.find(view, changes["sys_id"]):
        return None
    stamps = _stamps(host, view, "created") | _stamps(host, view, "updated") if stamped else {}
    return _save(host, view, None, defaults(host, table, "number" in changes) | changes | stamps)


def update(host: Host, table: str, handles: list[int], changes: dict[str, str], stamped: bool) -> list[int]:
    """Changes the records that still exist, and gives the handles of their new versions."""
    if "sys_id" in changes:
        raise Stop("The script changes the sys_id of a stored record, which metricrig doesn't emulate.")
    view = host.database.needed(table)
    if view is None:
        return []
    stamps = _stamps(host, view, "updated") if changes and stamped else {}
    return [_save(host, view, record, changes | stamps) for record in _live(host, view, handles)]


def delete(host: Host, table: str, handles: list[int]) -> int:
    """Removes the records that still exist, and counts them."""
    view = host.database.needed(table)
    records = _live(host, view, handles) if view else []
    for record in records:
        host.database.delete(record)
    return len(records)


def _save(host: Host, view: View, earlier: Record | None, changes: dict[str, str]) -> int:
    """Stores a record, and gives its handle. Text that was set in a journal becomes the journal's newest entry."""
    database, sys_id = host.database, (earlier.values if earlier else changes)["sys_id"]
    for name in [name for name in changes if name in view.columns and view.columns[name].kind == "journal"]:
        row = {"name": view.name, "element": name, "element_id": sys_id, "value": changes.pop(name)}
        row |= {"sys_created_on": internal(instant(host.now)), "sys_created_by": host.user.user_name}
        older = journals.exported(earlier, name) if earlier else ""
        if row["value"]:
            changes[name] = f"{journals.entry(database, view, row)}\n\n{older}"
        if row["value"] and database.view(JOURNAL_TABLE):
            database.write(JOURNAL_TABLE, None, row | {"sys_id": f"{database.written_bytes:032x}"})
    return database.handle(database.write(view.name, earlier, changes))


def _live(host: Host, view: View, handles: list[int]) -> list[Record]:
    database = host.database
    return [record for handle in handles if (record := database.find(view, database.record(handle).values["sys_id"]))]


def _stamps(host: Host, view: View, event: str) -> dict[str, str]:
    stamps = {f"sys_{event}_on": internal(instant(host.now)), f"sys_{event}_by": host.user.user_name}
    return {name: text for name, text in stamps.items() if name in view.columns or view.is_open}
