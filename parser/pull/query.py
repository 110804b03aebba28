"""Checks that the instance obeyed an encoded query.

An instance drops a condition that it can't use, without a word, and answers with rows that nobody asked for.
"""

import re
from dataclasses import dataclass

from ..common.errors import MetricrigError, did_you_mean
from .rows import ApiRow, value_of

_SEPARATOR = re.compile(r"(?<!\^)\^(?!\^)")
_RELATED_LIST = re.compile(r"RLQUERY.*?ENDRLQUERY|(?<![^^])JOIN.*")
_NO_FIELD = re.compile(r"ORDERBY|GROUPBY|EQ$|123TEXT|GOTO|IR_|ref_|variables\.|sys_tags\.|$")
_CONDITION = re.compile(r"(?:OR|NQ)?\s*(?P<rest>(?P<field>[A-Za-z]?[a-z0-9_]*).*)", re.DOTALL)
_PLAIN_EQUALITY = re.compile(r"\w+=(?!NULL$)(?P<value>[A-Za-z][\w ]*|[0-9a-f]{32})", re.ASCII)


@dataclass(frozen=True, slots=True)
class _Condition:
    text: str
    field: str
    value: str | None
    """What the field must hold in every row, where that is certain."""


class QueryCheck:
    """What can be told from one row: that each field exists, and that plain `field=value` conditions hold."""

    def __init__(self, table: str, query: str) -> None:
        self._table = table
        terms = _SEPARATOR.split(_RELATED_LIST.sub("", query))
        has_alternatives = any(re.match("OR(?!DERBY)|NQ", term) for term in terms)
        self._conditions = []
        for term in terms:
            parts = _CONDITION.match(term)
            if parts and not _NO_FIELD.match(term) and not _NO_FIELD.match(parts["rest"]):
                equality = None if has_alternatives else _PLAIN_EQUALITY.fullmatch(term)
                self._conditions.append(_Condition(parts["rest"], parts["field"], equality and equality["value"]))

    def check(self, row: ApiRow) -> None:
        """Raises if the row shows that a condition was ignored."""
        for condition in self._conditions:
            ignored = f"The instance ignored '{condition.text}' in the query, so nothing was saved from {self._table}"
            if condition.field not in row:
                raise MetricrigError(
                    f"{ignored}: it has no field '{condition.field}' that this account can read."
                    + did_you_mean(condition.field, row)
                )
            if condition.value and not _holds(row, condition.field, condition.value):
                raise MetricrigError(
                    f"{ignored}: it sent a row where that field is '{value_of(row, condition.field)[:80]}'. "
                    "This account may lack the right to query by it."
                )


def _holds(row: ApiRow, name: str, wanted: str) -> bool:
    field = row[name]
    forms = field.values() if isinstance(field, dict) else [field]
    return any(str(form).strip().casefold() == wanted.strip().casefold() for form in forms)
