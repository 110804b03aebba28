"""Globals of browsers and of Node, which a server script doesn't have."""

from collections.abc import Iterator

from ..script.scopes import Tree
from .finding import Problem
from .guards import Guards

_INSTEAD = {
    "require": "Put the code in a script include.",
    "fetch": "Use sn_ws.RESTMessageV2.",
    "XMLHttpRequest": "Use sn_ws.RESTMessageV2.",
    "Buffer": "Use gs.base64Encode and gs.base64Decode.",
    "process": "Use gs.getProperty for a setting.",
    "alert": "Use gs.info.",
    **dict.fromkeys(["setTimeout", "setInterval"], "A metric must return its result at once."),
    **dict.fromkeys(["window", "document", "localStorage", "g_form"], "A metric runs on the server."),
}


def foreign_problems(tree: Tree, guards: Guards) -> Iterator[Problem]:
    """Each unguarded use of one."""
    for name in _INSTEAD.keys() & tree.globals.keys():
        message = f"A server script has no {name}. {_INSTEAD[name]}"
        yield from (Problem(n.start_byte, "unknown-name", message) for n in tree.globals[name] if not guards.protect(n))
