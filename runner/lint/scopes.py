"""Platform APIs that a scoped application can't use. The facts are in `js_stdlib/scopes.json`."""

import json
from collections.abc import Iterator
from functools import cache
from typing import TypedDict

from metricrig import js_stdlib

from ..script.syntax import part
from .finding import Problem
from .guards import Guards
from .values import Values

_SAME_METHODS = {"GlideRecordSecure": "GlideRecord"}
_FIXES = {
    "gs.log": "Use gs.info.",
    "gs.print": "Use gs.info.",
    "gs.logError": "Use gs.error.",
    "gs.logWarning": "Use gs.warn.",
    "gs.now": "Use new GlideDate().getDisplayValue().",
    "gs.nowDateTime": "Use new GlideDateTime().getDisplayValue().",
    "gs.nowNoTZ": "Use new GlideDateTime().getValue().",
    "gs.nowGlideDateTime": "Use new GlideDateTime().",
    "gs.dateDiff": "Use GlideDateTime.subtract(start, end).",
    "gs.userID": "Use gs.getUserID.",
    "GlideRecord.getFields": "Use getElements.",
    "GlideRecord.addInactiveQuery": "Use addQuery('active', false).",
    "GlideElement.hasValue": "Use nil.",
    "GlideUser.getUserByID": "Query sys_user with GlideRecord.",
    "GlideStringUtil.urlEncode": "Use gs.urlEncode.",
} | {
    f"GlideDateTime.{verb}{unit}": f"Use {verb}{unit}UTC or {verb}{unit}LocalTime."
    for verb, units in (
        ("add", ("Days", "Weeks", "Months", "Years")),
        ("get", ("DayOfMonth", "DayOfWeek", "DaysInMonth", "Month", "Year")),
        ("set", ("DayOfMonth", "Month", "Year")),
    )
    for unit in units
}


class _Facts(TypedDict):
    refused: dict[str, list[str]]
    undocumented: dict[str, list[str]]
    globalIncludes: list[str]


def scope_problems(values: Values, guards: Guards, scope: str) -> Iterator[Problem]:
    """Every use of what only the global scope has."""
    if scope == "global":
        return
    facts = _facts()
    for offset, api in _uses(values, guards, facts["refused"]):
        yield Problem(offset, "scope-disallowed", f"{api} is not allowed in scope {scope}. {_fix(api)}")
    for offset, api in _uses(values, guards, facts["undocumented"]):
        message = f"{api} isn't in the scoped API, so scope {scope} may refuse it. {_fix(api)}"
        yield Problem(offset, "scope-unsupported", message)
    tree = values.tree
    unqualified = {name: tree.globals.get(name, []) for name in facts["globalIncludes"]}
    unqualified["JSON"] = [node for node in tree.globals.get("JSON", []) if tree.call_of(node)]
    for name, nodes in unqualified.items():
        message = f"{name} is a global script include, so scope {scope} needs its prefix. Write global.{name}."
        yield from (Problem(node.start_byte, "scope-disallowed", message) for node in nodes if not guards.protect(node))
    for node in tree.globals.get("Packages", []):
        if not guards.protect(node):
            message = f"Java classes, through Packages, are not allowed in scope {scope}. Use the scoped Glide API."
            yield Problem(node.start_byte, "scope-disallowed", message)


@cache
def _facts() -> _Facts:
    facts: _Facts = json.loads((js_stdlib.FOLDER / "scopes.json").read_text("utf-8"))
    return facts


def _uses(values: Values, guards: Guards, methods_by_owner: dict[str, list[str]]) -> Iterator[tuple[int, str]]:
    tree = values.tree
    for owner, methods in methods_by_owner.items():
        for method in methods:
            for node in tree.members.get(method, []):
                receiver = part(node, "object")
                found = tree.path(receiver) or values.kind(receiver)
                if _SAME_METHODS.get(found, found) == owner and not guards.protect(node):
                    yield (node.child_by_field_name("property") or node).start_byte, f"{owner}.{method}"


def _fix(api: str) -> str:
    return _FIXES.get(api, "Do without it, or call it from a global script include.")
