"""Globals of browsers and of Node, which a server script doesn't have."""

from collections.abc import Iterator

from ..results.warning import ScriptWarning
from .subject import Subject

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


def foreign_globals(subject: Subject) -> Iterator[ScriptWarning]:
    """Each use of a browser's or Node's global that no feature test guards."""
    for name, fix in _INSTEAD.items():
        for node in subject.guards.unguarded(subject.tree.globals.get(name, [])):
            if not (name == "process" and subject.tree.call_of(node)):  # Node's is no function.
                yield subject.warning("unknown-name", node, f"A server script has no {name}. {fix}")
