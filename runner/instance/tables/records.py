"""What GlideRecord and GlideFilter ask for. A record crosses as a handle, and its values only once it is read."""

from collections.abc import Mapping

from ..dates.clock import instant, internal
from ..dates.service import within_the_calendar
from ..instance import Session
from ..signals import Stop
from .database import View
from .encoded_query import Malformed, Term, parse
from .operators import Rules
from .paths import resolve, warn_if_no_ids, warn_unknown
from .search import Pieces, Search
from .table import Record

__all__ = [
    *("check", "columns", "display_field", "doubt_ids", "exists", "is_valid_query", "query", "values"),
    *("defaults", "delete", "insert", "update"),
]


def columns(session: Session, table: str) -> list[str]:
    """The names of a table's fields."""
    view = session.database.needed(table)
    return list(view.columns) if view else []


def display_field(session: Session, table: str) -> str | None:
    """The field that stands for a table's records."""
    view = session.database.view(table)
    return session.database.display_field(view) if view else None


def doubt_ids(session: Session, table: str) -> None:
    """For a `get` that found nothing: warns if the fixture has no sys_ids."""
    if view := session.database.view(table):
        warn_if_no_ids(session.database, view)


def exists(session: Session, table: str) -> bool:
    """Whether the table has a fixture, with a warning if not: the instance may well have it."""
    return session.database.needed(table) is not None


@within_the_calendar
def query(session: Session, table: str, pieces: Pieces, window: list[int] | None = None) -> list[int]:
    """The handles of the matching records, from the first position of the window up to its second."""
    database = session.database
    view = database.needed(table)
    found = Search(database, view, pieces).records() if view else []
    return list(map(database.handle, found[int(window[0]) : int(window[1])] if window else found))


def values(session: Session, handle: int) -> Mapping[str, str]:
    """A record's stored values."""
    record = session.database.record(handle)
    return {**record.values, "sys_class_name": record.values.get("sys_class_name") or record.table}


@within_the_calendar
def check(session: Session, table: str, values: dict[str, str], text: str, every: bool, exact: bool) -> bool:
    """Whether a record, as the script holds it, passes a GlideFilter."""
    view = session.database.needed(table)
    if view is None:
        return False
    rules = Rules(case_sensitive=exact, empty_dates_are_early=True)
    search = Search(session.database, view, [{"text": text}], rules)
    stored = session.database.find(view, values.get("sys_id", ""))
    shown = stored.display.items() if stored else ()
    display = {name: label for name, label in shown if stored and stored.values.get(name) == values.get(name)}
    return (search.matches if every else search.matches_any)(Record(table, values, display))


def is_valid_query(session: Session, table: str, text: str) -> bool:
    """Whether an encoded query says something, and every term of it names a field."""
    view = session.database.needed(table)
    parsed = parse(text)
    terms = [term for groups in parsed.alternatives for group in groups for term in group]
    names = [term.field for term in terms if isinstance(term, Term)] + [sort.field for sort in parsed.order]
    if view is None or not names or any(isinstance(term, Malformed) for term in terms):
        return False
    unknown = [name for name in names if not resolve(session.database, view, name)]
    for name in unknown:
        warn_unknown(session.database, view, name, "isValidEncodedQuery gave false")
    return not unknown


def defaults(session: Session, table: str) -> dict[str, str]:
    """The values that a new record starts with."""
    view = session.database.needed(table)
    return {name: one.default for name, one in view.columns.items() if one.default is not None} if view else {}


def insert(session: Session, table: str, changes: dict[str, str], stamped: bool) -> int | None:
    """Stores a new record, and gives its handle; None if its sys_id is taken or the table is missing."""
    database = session.database
    view = database.needed(table)
    if view is None or database.find(view, changes["sys_id"]):
        return None
    stamps = _stamps(session, view, "created") | _stamps(session, view, "updated") if stamped else {}
    return database.handle(database.write(table, None, defaults(session, table) | changes | stamps))


def update(session: Session, table: str, handles: list[int], changes: dict[str, str], stamped: bool) -> list[int]:
    """Changes the records that still exist, and gives the handles of their new versions."""
    if "sys_id" in changes:
        raise Stop("The script changes the sys_id of a stored record, which metricrig doesn't emulate.")
    database = session.database
    view = database.needed(table)
    if view is None:
        return []
    stamps = _stamps(session, view, "updated") if changes and stamped else {}
    return [
        database.handle(database.write(table, record, changes | stamps)) for record in _live(session, view, handles)
    ]


def delete(session: Session, table: str, handles: list[int]) -> int:
    """Removes the records that still exist, and counts them."""
    view = session.database.needed(table)
    records = _live(session, view, handles) if view else []
    for record in records:
        session.database.delete(record)
    return len(records)


def _live(session: Session, view: View, handles: list[int]) -> list[Record]:
    database = session.database
    return [record for one in handles if (record := database.find(view, database.record(one).values["sys_id"]))]


def _stamps(session: Session, view: View, event: str) -> dict[str, str]:
    stamps = {f"sys_{event}_on": internal(instant(session.now)), f"sys_{event}_by": session.user.user_name}
    return {name: text for name, text in stamps.items() if name in view.columns or view.is_open}
