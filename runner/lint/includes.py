"""Which script includes a script can reach, and where each of them runs."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from metricrig import js_stdlib

from ..script.scopes import tree_of
from ..script.source import Script
from ..script.syntax import part, string_value
from .target import Target


def includes_reached(script: Script, includes: Mapping[str, Script], target: Target) -> dict[Script, Target]:
    """The includes that a script names, and those that they name in turn, each with its target.

    Args:
        script: The metric's script.
        includes: Every include, by `scope.Name`, or by `Name` alone where its file doesn't tell its scope.
        target: The metric's own. An include has the same mode and release, and the scope in which it is found.
    """
    reached: dict[Script, Target] = {}
    pending = [(script, target.scope)]
    while pending:
        for scope, name in _class_names(*pending.pop(), {key.rpartition(".")[2] for key in includes}):
            include = includes.get(f"{scope}.{name}") or includes.get(name)
            if include and include not in reached and name != js_stdlib.STUB:
                reached[include] = replace(target, scope=scope)
                pending.append((include, scope))
    return reached


def _class_names(script: Script, scope: str, known: set[str]) -> Iterator[tuple[str, str]]:
    """The scope and the name of each known include that the code mentions: `Name`, `scope.Name` or either as text."""
    tree = tree_of(script.syntax)
    for name in sorted(known):
        if name in tree.globals:
            yield scope, name
        yield from ((owner, name) for node in tree.members.get(name, []) if (owner := tree.path(part(node, "object"))))
    for node in tree.find("string"):  # As `gs.include` and a `javascript:` filter take one.
        owner, _, name = (string_value(node) or "").rpartition(".")
        if name in known:
            yield from ((one, name) for one in ([owner] if owner else [scope, "global"]))
