"""Checks that the instance obeyed an encoded query.

An instance drops a condition that it can't use, without a word, and answers with rows that nobody asked for.
"""

import re

from ..common.errors import MetricrigError, did_you_mean
from .rows import ApiRow, value_of

_SEPARATOR = re.compile(r"(?<!\^)\^(?!\^)")
_RELATED_LIST = re.compile(r"RLQUERY.*?ENDRLQUERY|(?<![^^])JOIN.*")
_NO_FIELD = re.compile(r"ORDERBY|GROUPBY|EQ$|123TEXT|GOTO|IR_|ref_|variables\.|sys_tags\.|$")
_CONDITION = re.compile(r"(?:OR|NQ)?\s*(?P<rest>(?P<field>[A-Za-z]?[a-z0-9_]*).*)", re.DOTALL)
_PLAIN_EQUALITY = re.compile(r"\w+=(?!NULL$)(?P<value>[A-Za-z][\w ]*|[0-9a-f]{32})", re.ASCII)


def check_obeyed(table: str, query: str, row: ApiRow) -> None:
    """Raises if the row lacks a field that the query names, or breaks one of its plain `field=value` conditions."""
    terms = _SEPARATOR.split(_RELATED_LIST.sub("", query))
    has_alternatives = any(re.match("OR(?!DERBY)|NQ", term) for term in terms)
    for term in terms:
        condition = _CONDITION.match(term)
        if not condition or _NO_FIELD.match(term) or _NO_FIELD.match(condition["rest"]):
            continue
        field = condition["field"]
        ignored = f"The instance ignored '{condition['rest']}' in the query, so nothing was saved from {table}"
        if field not in row:
            raise MetricrigError(
                f"{ignored}: it has no field '{field}' that this account can read.{did_you_mean(field, row)}"
            )
        equality = None if has_alternatives else _PLAIN_EQUALITY.fullmatch(term)
        if equality and not _holds(row, field, equality["value"]):
            raise MetricrigError(
                f"{ignored}: it sent a row where that field is '{value_of(row, field)[:80]}'. "
                "This account may lack the right to query by it."
            )


def _holds(row: ApiRow, name: str, wanted: str) -> bool:
    field = row[name]
    forms = field.values() if isinstance(field, dict) else [field]
    return any(str(form).strip().casefold() == wanted.strip().casefold() for form in forms)
