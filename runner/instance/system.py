"""What `gs` and the globals ask for: properties, the user, and the names of includes and missing methods."""

import json
from dataclasses import asdict
from functools import cache
from typing import Any

from metricrig import js_stdlib

from .instance import Session
from .signals import Stop, quoted
from .tables.values import as_text

__all__ = ["get_property", "has_includes", "includes", "is_allowed", "is_unemulated", "message", "set_property", "user"]

_MAX_PROPERTIES = 1000
_MAX_PROPERTY_LENGTH = 65536


def get_property(session: Session, name: str, has_fallback: bool) -> str | None:
    """A property from the settings, else from a fixture of `sys_properties`."""
    if name in session.changed_properties or name in session.instance.properties:
        return session.setting(name)
    if table := session.instance.tables.get("sys_properties"):
        for record in table.having("name", "text", [name.lower()]):
            return record.values.get("value", "")
    if not has_fallback:
        session.warn(
            "missing-property",
            f"The property {quoted(name)} isn't in the settings, so it is null here. Add it under 'properties', "
            "with the value null if the instance doesn't have it either.",
        )
    return None


def set_property(session: Session, name: str, value: str) -> None:
    """Sets a property for the rest of the evaluation."""
    if len(session.changed_properties) >= _MAX_PROPERTIES or len(name) + len(value) > _MAX_PROPERTY_LENGTH:
        raise Stop(f"A script may set {_MAX_PROPERTIES} properties, of 64 KB each.", "memory")
    session.changed_properties[name] = value


def message(session: Session, key: str) -> str:
    """A message's English text from a fixture of `sys_ui_message`, else its key."""
    table = session.instance.tables.get("sys_ui_message")
    found = table.having("key", "text", [key.lower()]) if table else ()
    return next((one.values.get("message", "") for one in found if one.values.get("language", "en") == "en"), key)


def user(session: Session) -> dict[str, Any]:
    """The user's settings."""
    preferences = {name: as_text(value) for name, value in session.user.preferences.items()}
    return asdict(session.user) | {"preferences": preferences, "is_default": session.instance.user is None}


def is_allowed(session: Session) -> bool:
    """The answer of every access rule. It is only likely to be right for an administrator."""
    if "admin" not in session.user.roles:
        session.warn("unverified", "Access rules aren't emulated: this user, who isn't an admin, may do anything here.")
    return True


def includes(session: Session) -> dict[str, Any]:
    """The script includes' files by name, which of them are private, and the stubs."""
    instance = session.instance
    stubs = [name for name in instance.includes if name.endswith(f".{js_stdlib.STUB}")]
    files = {name: script.file for name, script in instance.includes.items() if name not in stubs}
    return {"files": files, "hidden": sorted(instance.private_includes), "stubs": stubs}


def has_includes(session: Session) -> bool:
    """Whether the user gave any script include."""
    return bool(session.instance.includes)


def is_unemulated(session: Session, owner: str, name: str) -> bool:
    """Whether the platform's class has a method of this name, which `js_stdlib` was found to lack."""
    return name in _unemulated().get(owner, ())


@cache
def _unemulated() -> dict[str, frozenset[str]]:
    listed = json.loads((js_stdlib.FOLDER / "runtime/unemulated.json").read_bytes())
    return {owner: frozenset(" ".join(lines).split()) for owner, lines in listed.items()}
