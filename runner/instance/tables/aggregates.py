"""What GlideAggregate, and GlideQuery's aggregates, ask for."""

import statistics
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime
from decimal import ROUND_HALF_UP, Decimal, localcontext
from typing import Any, NamedTuple

from ...settings.date_patterns import WEEKDAYS
from ..dates.clock import PARTS, from_internal, within_the_calendar
from ..host import Host
from ..signals import Stop, quoted
from .catalog import View
from .digit_order import warns_if_text_differs
from .operators import COMPARISONS
from .paths import Field, resolve, warn_unknown
from .search import Pieces, Search, ascending
from .table import Record
from .values import KEYS, collation_of, number

__all__ = ["summarize"]

Measure = Sequence[str]
"""An aggregate's kind and its field, which may be empty."""

_KINDS = ("COUNT", "COUNT(DISTINCT", "SUM", "MIN", "MAX", "AVG", "STDDEV", "GROUP_CONCAT", "GROUP_CONCAT_DISTINCT")
_TRENDS: dict[str, Callable[[datetime], int | str]] = {
    **PARTS,
    "date": lambda moment: moment.date().isoformat(),
    "minute": lambda moment: moment.minute,
    "value": lambda moment: moment.isoformat(" ")[:19],
}


@dataclass(frozen=True, slots=True)
class _Key:
    """One thing that rows are grouped by."""

    name: str
    read: Callable[[Record], tuple[tuple[Any, ...], str]]
    """What a record sorts by, and the text that the group shows."""


@dataclass(frozen=True, slots=True)
class _Group:
    sort_keys: dict[str, tuple[Any, ...]]
    values: dict[str, str]
    records: list[Record]


class _Result(NamedTuple):
    """One group's aggregate."""

    text: str
    is_text: bool
    """Whether it compares as text even if it is all digits, as the MAX of a text field does."""


@within_the_calendar()
@warns_if_text_differs
def summarize(
    host: Host,
    table: str,
    pieces: Pieces,
    measures: list[Measure],
    group_by: list[str],
    by_measured_fields: bool = False,
    trend: list[str] | None = None,
    weekdays_by_year: bool = True,
    having: Sequence[Sequence[str]] = (),
    largest_first: Sequence[Measure] = (),
) -> list[dict[str, Any]]:
    """Each group's key values, its aggregates in the order of `measures`, and the handle of its first record.

    With `by_measured_fields`, and nothing else to group by, the fields that the measures name form the groups.
    `having` holds `[kind, field, operator, value]`; `trend` is a field and an interval.
    """
    view = host.database.needed(table) or View.empty(table)
    search = Search(host.database, view, pieces)
    order, search.query.order = search.query.order, []
    names = [*group_by, *search.query.group_by]
    if by_measured_fields and not names and not trend:
        names = [name for _, name in measures if name]
    names = [*dict.fromkeys([*names, *(sort.field for sort in order)])]
    keys = [_by_value(field, name) for name in names if (field := _field(host, view, name))]
    if trend and (dated := _field(host, view, trend[0])):
        keys.append(_by_trend(host, dated, trend[1].lower(), weekdays_by_year))
    groups = _grouped(search.records(), keys)

    def measure(group: _Group, kind: str, name: str) -> _Result:
        if not name and kind != "COUNT":  # As in addHaving('SUM', '>', 5): the field is the one that was added.
            name = next((added for its_kind, added in measures if its_kind == kind), "")
            if not name:
                host.warn("unverified", f"{kind} was given no field, so it is empty here. Name the field after it.")
        field = _field(host, view, name) if name else None
        is_text = field is not None and kind in ("MIN", "MAX") and collation_of(field.column.kind) == "text"
        return _Result(_aggregate(kind, field, group.records, is_key=name in group.values or not name), is_text)

    for kind, name, operator, value in having:
        groups = [group for group in groups if _passes(measure(group, kind, name), operator, value)]
    for sort in reversed(order):
        groups.sort(key=lambda group: group.sort_keys.get(sort.field, ()), reverse=sort.descending)
    for kind, name in reversed(largest_first):
        groups.sort(key=lambda group: _magnitude(*measure(group, kind, name)), reverse=True)
    return [
        {
            "values": group.values,
            "results": [measure(group, *wanted).text for wanted in measures],
            "handle": host.database.handle(group.records[0]) if group.records else None,
        }
        for group in groups
    ]


def _field(host: Host, view: View, name: str) -> Field | None:
    field = resolve(host.database, view, name)
    if field is None:
        warn_unknown(host.database, view, name, "the aggregate left it out")
    else:
        field.warn_if_displayed()
    return field


def _by_value(field: Field, name: str) -> _Key:
    field.note_ordered()
    key = KEYS[collation_of(field.column.kind)]
    return _Key(name, lambda record: (ascending(key(text := field.text(record))), text))


def _by_trend(host: Host, field: Field, interval: str, weekdays_by_year: bool) -> _Key:
    if interval not in _TRENDS:
        raise Stop(f"{quoted(interval)} is not an interval of addTrend. Use one of: {', '.join(sorted(_TRENDS))}.")

    def read(record: Record) -> tuple[tuple[Any, ...], str]:
        text = KEYS["instant"](field.text(record))
        if text is None:
            return (), ""
        moment = from_internal(text) if field.column.kind == "date" else from_internal(text).astimezone(zone)
        part = _TRENDS[interval](moment)
        if interval == "dayofweek":
            day = WEEKDAYS[moment.weekday()]
            return ((moment.year, part), f"{day}/{moment.year}") if weekdays_by_year else ((part,), day)
        return (moment.year, part), str(part) if interval == "year" else f"{part}/{moment.year}"

    zone = host.clock.zone
    if interval not in ("dayofweek", "month", "quarter", "year"):
        host.warn("unverified", f"The text of 'timeref' isn't documented for a trend by {interval}.")
    return _Key("timeref", read)


def _grouped(records: list[Record], keys: list[_Key]) -> list[_Group]:
    """The groups in ascending order. With no keys there is a single group, even if it is empty."""
    if not keys:
        return [_Group({}, {}, records)]
    groups: dict[tuple[Any, ...], _Group] = {}
    for record in records:
        found = {key.name: key.read(record) for key in keys}
        identity = tuple(sort_key for sort_key, _ in found.values())
        if identity not in groups:
            texts = {name: text for name, (_, text) in found.items()}
            groups[identity] = _Group(dict(zip(found, identity, strict=True)), texts, [])
        groups[identity].records.append(record)
    return [groups[identity] for identity in sorted(groups)]


def _aggregate(kind: str, field: Field | None, records: list[Record], *, is_key: bool) -> str:
    """An aggregate as text; empty where there are no values."""
    if kind not in _KINDS:
        raise Stop(f"{quoted(kind)} is not an aggregate that metricrig knows. Use one of: {', '.join(_KINDS)}.")
    if kind == "COUNT" and is_key:
        return str(len(records))
    if field and kind not in ("COUNT", "SUM", "AVG", "STDDEV"):
        field.note_ordered()
    key = KEYS[collation_of(field.column.kind) if field else "text"]
    texts = sorted(filter(None, map(field.text, records)), key=lambda text: ascending(key(text))) if field else []
    if "DISTINCT" in kind:
        texts = [*{key(text): text for text in texts}.values()]
    if kind.startswith("COUNT"):
        return str(len(texts))
    if not texts or kind.startswith("GROUP_CONCAT"):
        return ",".join(texts)
    if kind in ("MIN", "MAX"):
        return texts[0 if kind == "MIN" else -1]
    numbers = [value for value in map(number, texts) if value is not None]
    if len(numbers) < len(texts):
        raise Stop(f"{kind} of {field} isn't emulated, as the field holds values that aren't numbers.")
    return _arithmetic(kind, numbers)


def _arithmetic(kind: str, numbers: list[Decimal]) -> str:
    with localcontext(rounding=ROUND_HALF_UP):
        if kind == "SUM":
            return f"{sum(numbers):f}"
        if kind == "AVG":
            return f"{statistics.mean(numbers):.4f}"
        return f"{statistics.stdev(numbers):.4f}" if len(numbers) > 1 else ""


def _magnitude(text: str, is_text: bool) -> tuple[Any, ...]:
    found = None if is_text else number(text)
    return (bool(text), text.lower()) if found is None else (2, found)


def _passes(result: _Result, operator: str, value: str) -> bool:
    if operator not in COMPARISONS:
        raise Stop(f"{quoted(operator)} can't compare an aggregate. Use one of: {' '.join(COMPARISONS)}")
    return bool(result.text) and COMPARISONS[operator](_magnitude(*result), _magnitude(value, result.is_text))
