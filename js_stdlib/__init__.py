"""The platform's globals, as JavaScript modules that load on first use.

Each `.js` file here is a CommonJS module. `./host` has no file: the sandbox provides it, as `host.d.ts` describes.
"""

import json
import re
from collections.abc import Set
from pathlib import Path

FOLDER = Path(__file__).parent

PLATFORM = "./globals"
"""The module that defines every global but `gs` and `console`. A script that loads it can reach a record."""

_COMPUTED_ACCESS = frozenset({"eval", "Function", "globalThis", "this"})
_PLATFORM_NAME = re.compile(r"Glide\w*|global|Class")
_BUILT_IN = (
    r"\b(Array|Boolean|Date|Error|Function|JSON|Map|Math|Number|Object|Proxy|RangeError|Reflect|RegExp|Set|String"
    r"|Symbol|TypeError|WeakMap|WeakSet|globalThis)\b"
)
_REPLACES_A_BUILT_IN = re.compile(rf"{_BUILT_IN}\s*=[^=]|function\s+{_BUILT_IN}")
_COMMENT_OR_INDENT = re.compile(r"^ *(/\*\*(?s:.*?)\*/|//.*)?", re.MULTILINE)


def modules_for(names: Set[str], text: str, includes: Set[str]) -> list[str]:
    """The modules that must load before a script, so that it pays only for what it can use.

    Args:
        names: The identifiers and property names in the script.
        text: Its source.
        includes: The names by which script includes can be reached.
    """
    can_reach_anything = not _COMPUTED_ACCESS.isdisjoint(names)
    modules = []
    if can_reach_anything or _REPLACES_A_BUILT_IN.search(text):
        modules.append("./built-ins")
    if can_reach_anything or "Date" in names:
        modules.append("./date")
    if can_reach_anything or not includes.isdisjoint(names) or any(map(_PLATFORM_NAME.fullmatch, names)):
        modules.append(PLATFORM)
    return modules


def load(name: str, folder: Path = FOLDER) -> str:
    """A module's code, as a function of `require` and `module`. It sees the built-ins as they were at the start."""
    if not re.fullmatch(r"\./[\w-]+(\.json)?", name):
        raise ValueError(f"{name!r} is not a module")
    if name.endswith(".json"):
        data = json.dumps(json.loads((folder / name).read_bytes()), separators=(",", ":"))
        return f"(function (require, module) {{module.exports = {data}}})"
    code = compact((folder / f"{name}.js").read_text("utf-8"))
    built_ins = ", ".join(sorted(set(re.findall(_BUILT_IN, code))))
    return f"const {{{built_ins}}} = __metricrig.builtIns || this; 0, function (require, module) {{{code}\n}}"


def compact(code: str) -> str:
    """The code without indentation and whole-line comments, which every evaluation would otherwise copy and scan."""
    return _COMMENT_OR_INDENT.sub("", code)
