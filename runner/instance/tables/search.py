"""The query engine: from a script's conditions to the records that match, in order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from ..signals import NeedsScript, Stop, quoted
from .catalog import View
from .database import IDENTIFIERS, Database, Lookup
from .encoded_query import (
    CHANGE_OPERATORS,
    SCRIPT,
    Condition,
    EncodedQuery,
    Malformed,
    Related,
    Sort,
    Term,
    assemble,
    unemulated,
)
from .operators import NAMES_A_FIELD, Comparer, Predicate, Rules, operands
from .paths import Field, resolve, warn_if_no_ids, warn_unknown
from .quirks import Reading, reading_of
from .table import Record
from .values import KEYS, collation_of, infer_kind

Pieces = Sequence[Mapping[str, Any]]
"""A query as `js_stdlib/records/conditions.js` sends it."""

_DROPPED = "a condition on it was dropped, as the platform drops one on a field that doesn't exist"


class Search:
    """One query on one table."""

    def __init__(
        self, database: Database, view: View, query: EncodedQuery | Pieces, rules: Rules | None = None
    ) -> None:
        self._database = database
        self._view = view
        self._rules = rules or Rules()
        self._lookups: list[Lookup] = []
        self._either: list[Lookup] = []
        """The lookups that are joined by OR, and so can't narrow the search."""
        self._naming: list[Predicate] = []
        """For a table typed into the settings: other conditions that name a record, such as `task.number=INC1`."""
        self._is_invalid = False
        self.query = query if isinstance(query, EncodedQuery) else assemble(query, self._evaluate)
        self._alternatives = self._compile(self.query, can_narrow=True)

    def records(self) -> list[Record]:
        """The matching records, in the query's order."""
        if self._is_invalid and self._database.environment.invalid_query_finds_nothing:
            return []
        lookup = min(
            self._lookups, key=lambda offer: (offer.field != "sys_id", offer.collation == "boolean"), default=None
        )
        found = self.in_order(filter(self.matches, self._database.records(self._view, lookup)), self.query.order)
        for sought in self._lookups if found else (*self._lookups, *self._either):
            self._database.note_misses(self._view, sought)
        if self._naming and not found:
            rows = [*(row for part in self._view.parts for row in part.records), *self._database.records(self._view)]
            if not all(any(map(test, rows)) for test in self._naming):
                self._database.warn_of_typed_miss(self._view)
        return found

    def matches(self, record: Record) -> bool:
        """Whether the record meets the query."""
        return _holds(self._alternatives, record)

    def matches_any(self, record: Record) -> bool:
        """Whether the record meets any one of the conditions."""
        tests = [test for groups in self._alternatives for test in groups]
        return not tests or any(test(record) for test in tests)

    def in_order(self, records: Iterable[Record], order: Sequence[Sort]) -> list[Record]:
        """The records, sorted. A reference sorts by its display value."""
        ordered = list(records)
        for sort in reversed(order):
            if field := resolve(self._database, self._view, sort.field):
                field.note_ordered()
                ordered.sort(key=_sort_key(field), reverse=sort.descending)
            else:
                warn_unknown(self._database, self._view, sort.field, "the rows weren't sorted by it")
        return ordered

    def _evaluate(self, value: str) -> str:
        """A query's value or, for a `javascript:` value, the result of its script."""
        if not value.startswith(SCRIPT):
            return value
        script = value.removeprefix(SCRIPT)
        if script not in self._database.environment.scripts:
            raise NeedsScript(script)
        return self._database.environment.scripts[script]

    def _compile(self, query: EncodedQuery, *, can_narrow: bool) -> list[list[Predicate]]:
        """A test for each group of each alternative, without the conditions that are dropped."""
        written = [groups for groups in query.alternatives if groups]
        can_narrow = can_narrow and len(written) == 1
        alternatives = [[test for group in groups if (test := self._any(group, can_narrow))] for groups in written]
        return [tests for tests in alternatives if tests] or [[]]

    def _any(self, group: Sequence[Condition], can_narrow: bool) -> Predicate | None:
        tests = [test for condition in group if (test := self._test(condition, can_narrow and len(group) == 1))]
        if len(tests) > 1:
            return lambda record: any(test(record) for test in tests)
        return tests[0] if tests else None

    def _test(self, condition: Condition, can_narrow: bool) -> Predicate | None:
        if isinstance(condition, EncodedQuery):
            alternatives = self._compile(condition, can_narrow=can_narrow)
            return lambda record: _holds(alternatives, record)
        if isinstance(condition, Related):
            return self._related(condition)
        if isinstance(condition, Malformed):
            self._is_invalid = True
            self._database.warn(
                "unknown-field",
                f"The condition {quoted(condition.text)} was dropped: it isn't a field in lower case followed, "
                "with no space, by an operator. Write it as in active=true or numberSTARTSWITHINC.",
            )
            return None
        return self._term(condition, can_narrow)

    def _term(self, written: Term, can_narrow: bool) -> Predicate | None:
        if written.field == "sys_tags":
            if written.operator not in ("ISEMPTY", "ISNOTEMPTY"):
                raise unemulated("sys_tags")
            self._tell(written, Reading(None, "matches no row, as on the platform: tags aren't a column."))
            return lambda record: False
        if self._rules.is_filter and written.operator in CHANGE_OPERATORS:
            raise unemulated(f"{written.operator} in a GlideFilter")
        field = self._field(self._view, written.field)
        if field is None:
            return None
        reading = reading_of(written, field, self._evaluate)
        self._tell(written, reading)
        if (term := reading.term) is None:
            self._is_invalid = True
            return None
        other = self._field(self._view, str(term.value).partition("@")[0]) if term.operator in NAMES_A_FIELD else field
        if other is None:
            return None
        comparer = Comparer(term, field, other, self._rules, self._evaluate)
        test = comparer.test()
        if term.operator not in ("ISEMPTY", "ISNOTEMPTY", "ANYTHING"):
            field.warn_if_displayed()
        if term.field == "sys_id" and comparer.lookup:
            self._warn_of_no_ids(comparer.lookup)
        if comparer.lookup:
            (self._lookups if can_narrow else self._either).append(comparer.lookup)
        if self._view.is_typed and not (comparer.lookup and field.name in IDENTIFIERS) and self._names_a_record(term):
            self._naming.append(test)
        return test

    def _names_a_record(self, term: Term) -> bool:
        if term.operator not in ("=", "IN", "LIKE", "STARTSWITH", "ENDSWITH"):
            return False
        values = [value for value in operands(term, self._evaluate) if value not in ("", "NULL")]
        return bool(values) and (term.field.rpartition(".")[2] in IDENTIFIERS or infer_kind(values) == "reference")

    def _tell(self, written: Term, reading: Reading) -> None:
        if not reading.slip or reading.may_be_meant:
            return
        message = f"The condition {quoted(str(written))} {reading.slip}"
        if not reading.is_measured:
            self._database.warn("unverified", message)
        else:
            doubt = " That was measured of queries, and GlideFilter may differ." if self._rules.is_filter else ""
            self._database.warn("invalid-query", message + doubt)

    def _warn_of_no_ids(self, lookup: Lookup) -> None:
        """Warns of a fixture with no sys_ids, if the value looks like a sys_id: `get` tries any text as a sys_id."""
        if infer_kind(lookup.keys) == "reference" and not any(self._database.records(self._view, lookup)):
            warn_if_no_ids(self._database, self._view)

    def _related(self, join: Related) -> Predicate | None:
        view = self._database.needed(join.table)
        if view is None:
            return lambda record: False
        own, theirs = self._field(self._view, join.own), self._field(view, join.theirs or self._link_from(view))
        if own is None or theirs is None:
            return None
        related = Search(self._database, view, join.query).records()
        keys = {theirs.text(record).lower() for record in related} - {""}
        return lambda record: own.text(record).lower() in keys

    def _link_from(self, view: View) -> str:
        """The first column of `view` that refers to the table being searched."""
        lineage = self._database.lineage(self._view.name)
        for name, column in view.columns.items():
            if column.kind == "reference" and self._database.target(column) in lineage:
                return name
        raise Stop(
            f"addJoinQuery needs a reference from {view.name} to {self._view.name}, and the fixture shows none. "
            "Name both fields in the call, or give that column's 'reference'."
        )

    def _field(self, view: View, path: str) -> Field | None:
        field = resolve(self._database, view, path)
        if field is None:
            self._is_invalid = True
            warn_unknown(self._database, view, path, _DROPPED)
        return field


def ascending(key: Any) -> tuple[Any, ...]:
    """A sort key that puts an empty value first."""
    return () if key is None else (key,)


def _sort_key(field: Field) -> Callable[[Record], tuple[Any, ...]]:
    key = KEYS[collation_of(field.column.kind)]
    if field.column.kind == "reference":
        return lambda record: (field.display(record).lower(), field.text(record))
    return lambda record: ascending(key(field.text(record)))


def _holds(alternatives: list[list[Predicate]], record: Record) -> bool:
    for tests in alternatives:
        for test in tests:
            if not test(record):
                break
        else:
            return True
    return False
