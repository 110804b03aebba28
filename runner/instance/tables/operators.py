"""What each query operator means. Where the platform departs from that, `quirks.py` has changed the term first."""

import operator
import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from fnmatch import fnmatchcase
from typing import Any

from ...settings.date_patterns import MONTHS, WEEKDAYS, number_named
from ..dates.clock import PARTS, UNITS, from_internal, internal, shifted, start_of
from ..signals import Stop, quoted
from .database import Lookup
from .encoded_query import Term, split_parts, unemulated
from .paths import USUALLY_CHOICES, Field
from .table import Record
from .values import KEYS, Collation, collation_of, number

Predicate = Callable[[Record], bool]
Relation = Callable[[Any, Any], bool]

ORDERED: dict[str, Relation] = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
COMPARISONS: dict[str, Relation] = {"=": operator.eq, "!=": operator.ne, **ORDERED}
_BY_LETTERS = {"EE": operator.eq, "LT": operator.lt, "LE": operator.le, "GT": operator.gt, "GE": operator.ge}
_OF_FIELDS: dict[str, Relation] = {
    "SAMEAS": operator.eq,
    "NSAMEAS": operator.ne,
    "GT_FIELD": operator.gt,
    "LT_FIELD": operator.lt,
    "GT_OR_EQUALS_FIELD": operator.ge,
    "LT_OR_EQUALS_FIELD": operator.le,
}
OF_TEXT: dict[str, Callable[[str, str], bool]] = {
    "LIKE": operator.contains,
    "NOT LIKE": lambda text, part: part not in text,
    "STARTSWITH": str.startswith,
    "ENDSWITH": str.endswith,
}
LISTS = ("IN", "NOT IN")
RANGES = ("BETWEEN", "ON", "NOTON")
_REPEATING: dict[str, Callable[[datetime], int]] = {**PARTS, "day": lambda moment: moment.day}
_DATE_PART = re.compile(r"gs\.datePart\(\W*+(\w++)\W++(\w++)\W++(EE|LT|LE|GT|GE)\W*+$")
_REGEX_FLAGS = re.compile(r"(?:\(\?[a-z]+\))*")
_ONLY_JAVA = re.compile(r"&&|\[\[|(?<!\\)\[[^\]\\]*\[|\\[Zv]")
_WILDCARDS = str.maketrans({"_": "?", "%": "*", "[": "[[]", "*": "[*]", "?": "[?]"})
_NULL = ("", "NULL")
_NULL_TESTS = {"=": "ISEMPTY", "!=": "ISNOTEMPTY"}

NAMES_A_FIELD = frozenset({*_OF_FIELDS, "MORETHAN", "LESSTHAN"})
"""The operators whose value begins with the name of another field."""


@dataclass(frozen=True, slots=True)
class Rules:
    """Where GlideFilter differs from a query."""

    case_sensitive: bool = False
    is_filter: bool = False
    """A filter knows MATCH_RGX, and takes an empty date as earlier than any other."""


def operands(term: Term, evaluate: Callable[[str], str]) -> list[str]:
    """The values that a term compares with, after any script has run: a list's items, a range's ends, or just one."""
    if isinstance(term.value, list):
        return term.value
    if term.operator in LISTS:
        return [item.strip() for item in evaluate(term.value).split(",")]
    if term.operator not in RANGES:
        return [evaluate(term.value)]
    parts = split_parts(term.value)
    if term.operator == "BETWEEN" and len(parts) == 1:
        parts = split_parts(evaluate(term.value))
    return [evaluate(part) for part in (parts if term.operator == "BETWEEN" else parts[1:])]


def holds_with_wildcards(name: str, text: str, part: str) -> bool:
    """What an operator of `OF_TEXT` gives if `_` and `%` reach the database as its wildcards."""
    form = {"STARTSWITH": "{}*", "ENDSWITH": "*{}"}.get(name, "*{}*")
    return fnmatchcase(text, form.format(part.translate(_WILDCARDS))) != (name == "NOT LIKE")


class Comparer:
    """Turns one term into a test of records. As in SQL, an empty value fails every comparison.

    `other` is the second field of an operator such as SAMEAS, and otherwise `field` again.
    """

    def __init__(self, term: Term, field: Field, other: Field, rules: Rules, evaluate: Callable[[str], str]):
        self._term = term
        self._field = field
        self._other = other
        self._rules = rules
        self._evaluate = evaluate
        self._text_collation: Collation = "exact" if rules.case_sensitive else "text"
        self._value = term.value if isinstance(term.value, str) else ",".join(term.value)
        self._environment = field.database.environment
        self.lookup: Lookup | None = None
        """Set by `test` where an index could narrow the search."""

    def test(self) -> Predicate:
        """The term as a test of records. Raises Stop where the value doesn't have the form that the operator needs."""
        name = self._term.operator
        families: list[tuple[Any, Callable[[str], Predicate]]] = [
            (("ISEMPTY", "ISNOTEMPTY", "ANYTHING"), self._emptiness),
            (COMPARISONS, self._comparison),
            (LISTS, self._membership),
            (OF_TEXT, self._substring),
            (RANGES, self._range),
            (_OF_FIELDS, self._against_field),
            (("MORETHAN", "LESSTHAN"), self._gap),
            (("DATEPART",), self._date_part),
            (("INSTANCEOF",), self._ancestry),
            (("MATCH_RGX",), self._pattern),
        ]
        build = next((build for names, build in families if name in names), self._relative)
        if build in (self._relative, self._gap, self._date_part):
            self._warn_if_text("dates")
        if name in ORDERED or name == "BETWEEN" or name.endswith("_FIELD"):
            self._field.note_ordered()
            self._other.note_ordered()
        try:
            return build(name)
        except (ValueError, KeyError, OverflowError):
            raise Stop(
                f"The value {quoted(self._value)} doesn't have the form that the query operator {name} needs, "
                "so metricrig can't tell what the platform would match. Copy the condition from a list's filter."
            ) from None

    def _emptiness(self, name: str) -> Predicate:
        text = self._field.text
        return lambda record: name == "ANYTHING" or bool(text(record)) == (name == "ISNOTEMPTY")

    def _comparison(self, name: str) -> Predicate:
        (value,) = operands(self._term, self._evaluate)
        if value in _NULL:
            return (lambda record: False) if name in ORDERED else self._emptiness(_NULL_TESTS[name])
        collation, (wanted,) = self._keys([value])
        compare = COMPARISONS[name]
        if name == "=":
            self._offer_lookup(collation, [wanted])
        is_not_true = name == "!=" and wanted is True
        is_early = name in ("<", "<=") and collation == "instant" and self._rules.is_filter
        test = self._by_key(collation, lambda key: compare(key, wanted), if_empty=is_not_true or is_early)
        if collation in ("text", "exact"):
            return self._warning_if_number(test)
        return test if name in ORDERED else self._warning_if_respelt(test, [value])

    def _membership(self, name: str) -> Predicate:
        collation = self._collation(self._field)
        items = operands(self._term, self._evaluate)
        keys = {KEYS[collation](item) for item in items if item}
        wanted = keys - {None}
        if name == "IN":
            self._offer_lookup(collation, list(wanted))
        test = self._warning_if_respelt(self._by_key(collation, lambda key: (key in wanted) == (name == "IN")), items)
        return self._warning_if_number(test) if name == "NOT IN" and None in keys else test

    def _substring(self, name: str) -> Predicate:
        key, holds = KEYS[self._text_collation], OF_TEXT[name]
        part = key(operands(self._term, self._evaluate)[0]) or ""
        read = self._field.display if self._field.column.kind == "reference" else self._field.text
        may_be_pattern = not self._rules.is_filter and ("_" in part or "%" in part)

        def test(record: Record) -> bool:
            if (text := key(read(record))) is None:
                return False
            passes = holds(text, part)
            if may_be_pattern and passes != holds_with_wildcards(name, text, part):
                self._environment.warn(
                    "unverified",
                    f"{name} took _ and % in {quoted(part)} as plain characters. If the platform takes them as "
                    f"wildcards, it finds other rows by {self._field}. Use = or IN, or test the text in the script.",
                )
            return passes

        return self._warning_if_number(test)

    def _pattern(self, name: str) -> Predicate:
        if not self._rules.is_filter:
            raise unemulated(f"{name} outside GlideFilter")
        pattern, flags = self._evaluate(self._value), re.ASCII | (0 if self._rules.case_sensitive else re.IGNORECASE)
        start = match.end() if (match := _REGEX_FLAGS.match(pattern)) else 0
        try:
            if _ONLY_JAVA.search(pattern):
                raise re.error("Java reads it otherwise")
            whole = re.compile(pattern, flags | re.DOTALL)
            line = re.compile(rf"{pattern[:start]}^(?:{pattern[start:]})(?=\r?$)", flags | re.MULTILINE)
        except (re.error, RecursionError) as error:
            raise Stop(f"metricrig can't run the Java regular expression {quoted(pattern)}: {error}.") from None

        def test(record: Record) -> bool:
            is_found = bool(line.search(text := self._field.text(record)))
            if is_found != bool(whole.fullmatch(text)):
                self._environment.warn(
                    "unverified", f"{name} was tried on each line. The platform may take them as one."
                )
            return is_found

        return test

    def _range(self, name: str) -> Predicate:
        first, last = operands(self._term, self._evaluate)
        collation, (low, high) = self._keys([first, last], are_boundaries=name != "BETWEEN")
        return self._by_key(collation, lambda key: (low <= key <= high) != (name == "NOTON"))

    def _against_field(self, name: str) -> Predicate:
        unit = self._value.partition("@")[2]
        mine, theirs = self._collation(self._field), self._collation(self._other)
        collation = mine if mine == theirs else self._text_collation
        unit = _unit(unit) if unit and collation == "instant" else ""

        def key(field: Field, record: Record) -> Any:
            if not unit:
                return KEYS[collation](field.text(record))
            moment = self._moment(field, record)
            return start_of(moment, unit).replace(tzinfo=None) if moment else None

        def test(record: Record) -> bool:
            mine, theirs = key(self._field, record), key(self._other, record)
            if mine is None or theirs is None:
                return False
            if unit in _REPEATING and mine != theirs and _REPEATING[unit](mine) == _REPEATING[unit](theirs):
                self._environment.warn(
                    "unverified",
                    f"{name} took two dates as different, though their {unit} has the same number. The platform's "
                    "documentation gives both answers.",
                )
            return _OF_FIELDS[name](mine, theirs)

        return test

    def _gap(self, name: str) -> Predicate:
        _, unit_name, side, amount = self._value.split("@")
        unit, count = _unit(unit_name), int(amount)

        def test(record: Record) -> bool:
            mine, theirs = self._moment(self._field, record), self._moment(self._other, record)
            if not mine or not theirs or (side == "before" and mine > theirs) or (side == "after" and mine < theirs):
                return False
            limit, later = shifted(min(mine, theirs), unit, count), max(mine, theirs)
            return later > limit if name == "MORETHAN" else later < limit

        return test

    def _relative(self, name: str) -> Predicate:
        _, unit, side, amount = self._value.split("@")
        count = int(self._evaluate(amount)) * {"ago": -1, "ahead": 1}[side]
        limit, compare = internal(shifted(self._environment.clock.now, _unit(unit), count)), _BY_LETTERS[name[-2:]]
        return self._by_key("instant", lambda key: compare(key, limit))

    def _date_part(self, name: str) -> Predicate:
        call = _DATE_PART.search(self._value)
        if call is None:
            raise ValueError(self._value)
        part, compare = PARTS[call[1]], _BY_LETTERS[call[3]]
        if call[1] != "dayofweek":
            wanted = int(call[2]) if call[2].isdigit() else number_named(call[2], MONTHS)
        elif call[2].isdigit():
            self._environment.warn("unverified", "datePart's numbers for weekdays aren't documented. Name the day.")
            wanted = int(call[2]) % 7
        else:
            wanted = number_named(call[2], WEEKDAYS) % 7
        return lambda record: (at := self._moment(self._field, record)) is not None and compare(part(at), wanted)

    def _ancestry(self, name: str) -> Predicate:
        wanted, field = self._evaluate(self._value).lower(), self._field
        is_instance = field.database.is_instance
        return lambda record: bool(text := field.text(record)) and is_instance(field.table, text, wanted)

    def _by_key(self, collation: Collation, holds: Callable[[Any], bool], *, if_empty: bool = False) -> Predicate:
        key_of, text = KEYS[collation], self._field.text
        return lambda record: if_empty if (key := key_of(text(record))) is None else holds(key)

    def _collation(self, field: Field) -> Collation:
        collation = collation_of(field.column.kind)
        return self._text_collation if collation == "text" else collation

    def _keys(self, values: list[str], *, are_boundaries: bool = False) -> tuple[Collation, list[Any]]:
        """The values' keys by the field's type or, if any value isn't of that type, as text."""
        collation = self._collation(self._field)
        keys = [KEYS[collation](value) for value in values]
        is_ordered = self._term.operator not in ("=", "!=")
        if is_ordered and all(map(KEYS["instant"], values)):
            self._warn_if_text("dates")
        elif (is_ordered or self._field.name in USUALLY_CHOICES) and None not in map(number, values):
            self._warn_if_text("numbers")
        if None in keys:
            if is_ordered:
                self._environment.warn(
                    "unverified",
                    f"{self._field} has the type {self._field.column.kind}, but a query compares it with a value that "
                    "doesn't. They were compared as text, which the platform may not do.",
                )
            return self._text_collation, [KEYS[self._text_collation](value) for value in values]
        if are_boundaries and self._field.column.kind == "date":  # A date has no zone: it is on the user's day.
            keys = [from_internal(key).astimezone(self._environment.clock.zone).isoformat(" ")[:19] for key in keys]
        return collation, keys

    def _warn_if_text(self, expected: str) -> None:
        """Warns where a query takes a column for dates or numbers, and the fixture's values made it text."""
        kinds = ("string", "reference") if expected == "dates" else ("string",)  # A sys_id can be all digits.
        if self._field.column.kind in kinds and not self._field.column.is_declared:
            self._environment.warn(
                "inferred-type",
                f"The query treats {self._field} as {expected}, but the fixture has other values in it, so it counts "
                "as text. Export stored values, not display values, or give the column's 'type'.",
            )

    def _warning_if_number(self, test: Predicate) -> Predicate:
        """Wraps a test that reads the field as text, to warn when a record passes and the field may be a number."""
        column = self._field.column
        if collation_of(column.kind) != "number" or column.is_quoted or self._term.operator in ORDERED:
            return test

        def watched(record: Record) -> bool:
            if passes := test(record):
                self._environment.warn(
                    "inferred-type",
                    f"The query treats {self._field} as text, but the fixture has only numbers in it. If it is a "
                    "number, the platform matches no row. Give the column's 'type'.",
                )
            return passes

        return watched

    def _warning_if_respelt(self, test: Predicate, values: list[str]) -> Predicate:
        """Wraps a test of equality, to warn when a field that may be text equals a value only as a number."""
        field = self._field
        if collation_of(field.column.kind) != "number" or field.is_surely_number:
            return test
        texts, by_number = set(values), {key: value for value in values if (key := number(value)) is not None}

        def watched(record: Record) -> bool:
            if (text := field.text(record)) not in texts and (key := number(text)) in by_number:
                self._environment.warn(
                    "inferred-type",
                    f"The query took {quoted(by_number[key])} as equal to a number that is written otherwise, as the "
                    f"fixture has only numbers in {field}. If it is text, they differ. Give the column's 'type'.",
                )
            return test(record)

        return watched

    def _moment(self, field: Field, record: Record) -> datetime | None:
        key = KEYS["instant"](field.text(record))
        if key is None:
            return None
        zone = self._environment.clock.zone
        moment = from_internal(key)
        return moment.replace(tzinfo=zone) if field.column.kind == "date" else moment.astimezone(zone)

    def _offer_lookup(self, collation: Collation, keys: list[Any]) -> None:
        if self._field.owner is None and self._field.name != "sys_class_name" and collation != "exact":
            self.lookup = Lookup(self._field.name, collation, keys)


def _unit(name: str) -> str:
    """A calendar unit. The condition builder writes `dayofweek` for days."""
    unit = "day" if name == "dayofweek" else name
    if unit not in UNITS:
        raise ValueError(name)
    return unit
