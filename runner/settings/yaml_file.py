"""YAML as plain data, with the line of every key and item.

Scalars are read as a JavaScript programmer means them: only JSON's numbers, booleans and null are typed. A sys_id made
of digits, `0012` and a date all stay the text that was typed, and so does every key.
"""

import re
import warnings
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import MarkedYAMLError, YAMLError
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.files import MEGABYTE, read_text

from .inputs import WrittenNumber

Location = tuple[str | int, ...]

MAX_BYTES = 32 * MEGABYTE
MAX_VALUES = 300_000
MAX_DEPTH = 200

_NUMBER = re.compile(r"[-+]?((0|[1-9]\d{0,30})(\.\d+)?|\.\d+)([eE][-+]?\d{1,2})?", re.ASCII)
_SYS_ID_LENGTH = 32
_ADVICE = {
    "\\t": "Indent with spaces, not tabs.",
    "<block": "Check the indentation: the keys of one item must line up.",
    "mapping values": "Check the indentation, and put quotes around a text that holds ': '.",
    "expected ','": "Inside {...} or [...], put quotes around a text that holds a bracket, a comma or a colon.",
    "escape": "In double quotes a backslash escapes. Use single quotes.",
}
_WORDS = {"true": True, "false": False, "null": None, "~": None, "": None}


@dataclass
class YamlFile:
    """A YAML document."""

    path: Path
    data: Any = None
    lines: dict[Location, int] = field(default_factory=dict)

    def error(self, location: Location, cause: str) -> FileError:
        """An error at a key or item, or at the nearest one around it that the file has."""
        while location and location not in self.lines:
            location = location[:-1]
        return FileError(self.path, cause, self.lines.get(location, 1))


def read_yaml(path: Path) -> YamlFile:
    """Reads a file that holds one document."""
    document = YamlFile(path)
    text = read_text(path, MAX_BYTES)
    try:
        with warnings.catch_warnings(action="ignore"):  # Reusing an anchor's name is valid YAML.
            root = YAML(typ="safe", pure=True).compose(text)
        document.data = None if root is None else _Reader(document).value(root, ())
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        hint = next((f" {advice}" for sign, advice in _ADVICE.items() if sign in str(error.problem)), "")
        raise FileError(path, f"isn't valid YAML: {error.problem}.{hint}", mark.line + 1 if mark else None) from None
    except YAMLError as error:
        raise FileError(path, f"isn't valid YAML: {str(error).splitlines()[0]}") from None
    except RecursionError:
        raise FileError(path, f"is nested more than {MAX_DEPTH} levels deep, or an alias contains itself") from None
    return document


class _Reader:
    def __init__(self, document: YamlFile) -> None:
        self._document = document
        self._values = 0
        self._characters = 0

    def value(self, node: Node, location: Location) -> Any:
        self._count(node)
        if len(location) > MAX_DEPTH:
            raise RecursionError
        if isinstance(node, MappingNode):
            return {key: self._child(name, item, (*location, key)) for key, (name, item) in self._pairs(node).items()}
        if isinstance(node, SequenceNode):
            return [self._child(item, item, (*location, index)) for index, item in enumerate(node.value)]
        return _scalar(node)

    def _count(self, node: Node) -> None:
        self._values += 1
        self._characters += len(node.value) if isinstance(node, ScalarNode) else 0
        if self._values > MAX_VALUES or self._characters > MAX_BYTES:
            raise self._error(node, f"holds more than {MAX_VALUES:,} values or 32 MB once its aliases are expanded")

    def _child(self, start: Node, node: Node, location: Location) -> Any:
        self._document.lines[location] = start.start_mark.line + 1
        return self.value(node, location)

    def _pairs(self, mapping: Node) -> dict[str, tuple[Node, Node]]:
        """The key and value nodes by key, with those that `<<` merges in."""
        if not isinstance(mapping, MappingNode):
            raise self._error(mapping, "`<<` takes a mapping, or a list of mappings")
        merged: dict[str, tuple[Node, Node]] = {}
        own: dict[str, tuple[Node, Node]] = {}
        for key, item in mapping.value:
            self._count(key)
            if not isinstance(key, ScalarNode):
                raise self._error(key, "a key must be text. Put quotes around a value that begins with { or [")
            if key.value in own:
                raise self._error(key, f"the key '{key.value}' is given twice")
            if key.value == "<<" and not key.style:
                for source in item.value if isinstance(item, SequenceNode) else [item]:
                    self._count(source)
                    merged = self._pairs(source) | merged
            else:
                own[key.value] = (key, item)
        return merged | own

    def _error(self, node: Node, cause: str) -> FileError:
        return FileError(self._document.path, cause, node.start_mark.line + 1)


def _scalar(node: Any) -> Any:
    text = node.value
    if node.style or str(node.tag).endswith(":str"):
        return text
    if text.lower() in _WORDS:
        return _WORDS[text.lower()]
    if not _NUMBER.fullmatch(text) or len(text) == _SYS_ID_LENGTH:
        return text
    return int(text) if text.lstrip("+-").isdigit() else WrittenNumber(text)
