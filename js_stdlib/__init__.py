"""The platform's globals, as JavaScript modules that load on first use.

Each `.js` file is a CommonJS module, named by its path from this folder: `require('records/cursor')`. `runtime/core`
has no file: the sandbox provides it, as `runtime/core.d.ts` describes.
"""

import json
import re
from collections.abc import Set
from pathlib import Path

FOLDER = Path(__file__).parent

PLATFORM = "runtime/globals"
"""The module that defines every global but `gs` and `console`. A script that loads it can reach a record."""

STUB = "stub"
"""The last part of the name of an include that runs before the script, as in `platform.stub.js`."""

_COMPUTED_ACCESS = frozenset({"eval", "Function", "globalThis"})
_THROUGH_THIS = re.compile(r"\bthis\s*\[|\b(return|in)\s+this\b(?!\.)")
_ALWAYS_THERE = ("global", "sn_one_extend", "sn_ws", "ArrayUtil", "GlideQuery", "JSUtil", "Optional", "Stream")
_PLATFORM_NAME = re.compile(
    "|".join(_ALWAYS_THERE) + r"|Glide[A-Z]\w*|sn_\w+|x_\w+|Class|AbstractAjaxProcessor|DurationCalculator|JSONParser"
    r"|Packages|SNC|SncTriggerSynchronizer|TableUtils|TemplatePrinter|Workflow|XMLDocument2?|XMLHelper|j2js"
)
_ADDED_TO_OBJECT = re.compile(r"\bObject\s*\.\s*(extend|clone)|\bgs\s*\.\s*include\b")
_LEGACY_REGEXP = re.compile(r"\bRegExp\s*(\[|\.\s*(\$|last|left|right))")
_GS = re.compile(r"\bgs\b")
_GS_BEYOND_LOGGING = re.compile(r"\bgs\b(?!\.(info|warn|error|debug)\()")
_SURROUNDINGS = re.compile(
    r"\b(console|random|Math\b(?!\.)|atob|btoa|performance|queueMicrotask|DOMException|getValue|getAllValues)\b"
)
_NEW_JSON = re.compile(r"\bnew\s+JSON\b")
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
    can_reach_anything = not _COMPUTED_ACCESS.isdisjoint(names) or ("this" in names and _THROUGH_THIS.search(text))
    mentioned = {name for name in filter(_PLATFORM_NAME.fullmatch, names) if _is_left_to_the_platform(name, text)}
    modules = []
    if can_reach_anything or _REPLACES_A_BUILT_IN.search(text):
        modules.append("runtime/built-ins")
    if can_reach_anything or "Date" in names:
        modules.append("dates/date")
    if "RegExp" in names and _LEGACY_REGEXP.search(text):
        modules.append("runtime/regexp")
    if _NEW_JSON.search(text):
        modules.append("runtime/json-global")
    if can_reach_anything:
        mentioned.update(_ALWAYS_THERE)
    has_includes = STUB in includes or not includes.isdisjoint(names)
    reaches_platform = bool(mentioned or has_includes or _ADDED_TO_OBJECT.search(text))
    # Whatever an include may need loads now too, while the built-ins and the globals are still as they began.
    if can_reach_anything or (includes and reaches_platform) or _SURROUNDINGS.search(text):
        modules.append("runtime/surroundings")
    if reaches_platform or _GS_BEYOND_LOGGING.search(text):
        modules.append("system/gs-members")
    elif _GS.search(text):
        modules.append("system/gs")
    if reaches_platform:
        modules += [PLATFORM, *(f"{PLATFORM}#{name}" for name in sorted(mentioned))]
    if STUB in includes:
        modules.append("runtime/stubs")
    return modules


def _is_left_to_the_platform(name: str, text: str) -> bool:
    """Whether the script reads a global of this name, and doesn't declare it. A scope comes before a class."""
    word = rf"(?<![\w$]){name}(?![\w$])"
    is_declared = name not in _ALWAYS_THERE and re.search(rf"\b(var|let|const|function|class)\s+{word}", text)
    return not is_declared and bool(re.search(rf"(?<!\.){word}\s*\.\s*[A-Z]" if name.startswith("x_") else word, text))


def load(name: str, folder: Path = FOLDER) -> str:
    """A module's code, as a function of `require` and `module`. It sees the built-ins as they were at the start.

    `folder/module#name` stands for a call of that module's function with the name.
    """
    if call := re.fullmatch(r"(\w+/[\w-]+)#(\w+)", name):
        return f"0, function (require) {{require('{call[1]}')('{call[2]}')}}"
    if not re.fullmatch(r"(\.|\w+)/[\w-]+(\.json)?", name):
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
