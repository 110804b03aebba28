"""Adds cases to a suite's file as a person would: by typing them in, which leaves every other byte as it was."""

import io
import re
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from ruamel.yaml import YAML
from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent, ScalarEvent, SequenceStartEvent
from ruamel.yaml.nodes import MappingNode, Node, ScalarNode, SequenceNode

from metricrig.parser.common.errors import FileError, SeveralErrors
from metricrig.parser.common.files import decode, encode_like, read_bytes, read_text
from metricrig.parser.common.writing import fingerprint, write_bytes

from .file import SettingsFile, settings_in, settings_path
from .yaml_file import MAX_BYTES, YamlFile, parse_yaml

_LINE = 90
_CLOSED_LAYOUT = "is laid out so that a case can't be added safely."


class Addition(NamedTuple):
    """A settings file with cases added, which is yet to be saved."""

    file: SettingsFile
    """The settings as they will be. The new cases are the last."""
    data: bytes
    original: bytes

    def save(self) -> None:
        """Writes the file, whole or not at all. Raises FileChanged if something else has saved it meanwhile."""
        write_bytes(self.file.path, self.data, unchanged_since=fingerprint(self.original))


def append_case(path: Path, case: Mapping[str, Any]) -> int:
    """Adds a case after a suite's others, and returns its line. A settings file that isn't there is created.

    Args:
        path: The script, or its settings file.
        case: Plain data under a case's keys, such as `{"name": "refund", "execution": "logs", "expect": "snapshot"}`.

    Raises:
        MetricrigError: The case or the file has a mistake, or the file is laid out so that nothing can be added safely.
        FileChanged: Something else saved the file meanwhile.
    """
    addition = with_cases(path, [case])
    addition.save()
    return addition.file.line_of(max(addition.file.cases))


def with_cases(
    path: Path, cases: Sequence[Mapping[str, Any]], comments: Sequence[str] = (), *, opening: str = ""
) -> Addition:
    """A suite's file with cases after its others. Nothing is written.

    The file keeps its comments, layout, line ends and encoding. The new text is read back, and must mean what the old
    one did with these cases added.

    Args:
        path: The script, or its settings file.
        cases: Plain data under a case's keys.
        comments: A line to stand above each case. With these, cases are set apart, and each call or row takes a line.
        opening: What the file begins with, if it isn't there yet.

    Raises:
        MetricrigError: A case or the file has a mistake, or the file is laid out so that nothing can be added safely.
    """
    file = settings_path(path)
    original = read_bytes(file, MAX_BYTES) if file.exists() else b""
    text = decode(original, file) if original else opening
    before = parse_yaml(file, text)
    settings_in(parse_yaml(file, text), keep_invalid_cases=True)  # It changes its document, so it gets one of its own.
    data, is_converted = encode_like(_with_cases(text, cases, comments, escaped=False), original)
    if is_converted:
        data, _ = encode_like(_with_cases(text, cases, comments, escaped=True), original)
    if not (after := _read_back(file, decode(data, file), before, cases)):
        raise FileError(file, f"{_CLOSED_LAYOUT} Add it yourself:\n{_dumped(list(map(dict, cases)))}")
    first = len(after.data["cases"]) - len(cases)
    found = settings_in(after, keep_invalid_cases=True)
    if mistakes := [error for place, case in found.invalid_cases.items() if place >= first for error in case.errors]:
        raise SeveralErrors(FileError(file, f"can't take the case: {mistake.cause}") for mistake in mistakes)
    return Addition(found, data, original)


def refuse_closed_layout(path: Path) -> None:
    """Raises FileError for a settings file to which no case could be added, so that none is sought in vain."""
    if (file := settings_path(path)).exists():
        text, cases = read_text(file, MAX_BYTES), [{"name": "new"}]
        if not _read_back(file, _with_cases(text, cases, (), escaped=False), parse_yaml(file, text), cases):
            raise FileError(file, f"{_CLOSED_LAYOUT} Write `cases` as a plain list, with no anchor or alias.")


def case_text(case: Mapping[str, Any]) -> str:
    """A case as an item of `cases`, in which each call or row takes a line."""
    return _dumped([dict(case)], compact=True)


def _read_back(file: Path, text: str, before: YamlFile, cases: Sequence[Mapping[str, Any]]) -> YamlFile | None:
    """The new text's document, if it means what the old one did with these cases added."""
    settings = before.data or {}
    with suppress(FileError):
        after = parse_yaml(file, text)
        if after.data == {**settings, "cases": [*(settings.get("cases") or ()), *cases]}:
            return after
    return None


def _with_cases(text: str, cases: Sequence[Mapping[str, Any]], comments: Sequence[str], *, escaped: bool) -> str:
    """`escaped` spells the cases in ASCII, for a file whose encoding can't hold their characters."""
    if "\r" in text and "\n" not in text:
        return _with_cases(text.replace("\r", "\n"), cases, comments, escaped=escaped).replace("\n", "\r")
    line_end = "\r\n" if "\r\n" in text else "\n"
    text = _without_null(_with_key(text, line_end))
    events = list(events_of_cases(text))
    first = events[1]
    remarks = [f"\n# {comment.encode('ascii', 'replace').decode() if escaped else comment}\n" for comment in comments]
    items = list(zip(remarks or [""] * len(cases), map(dict, cases), strict=True))
    if isinstance(first, SequenceStartEvent) and first.flow_style:
        at = events[-2].end_mark.index  # After the last item, or after the `[`.
        added = ", ".join(remark + _dumped(case, escaped=escaped, flow=True).rstrip("\n") for remark, case in items)
        added = f"{', ' if len(events) > 3 else ''}{added}".replace(", \n", ",\n").replace("\n", f"{line_end}  ")
        return text[:at] + added + text[at:]
    added = "".join(remark + _dumped([case], escaped=escaped, compact=bool(remark)) for remark, case in items)
    if isinstance(first, SequenceStartEvent):
        at, added = _end_of_list(text, events), textwrap.indent(added, _margin(text, events[2].start_mark.index))
    else:
        at, added = end_of_line(text, events[0].end_mark.index), textwrap.indent(added.lstrip("\n"), "  ")
    if at and text[at - 1] != "\n":
        added = "\n" + added
    return text[:at] + added.replace("\n", line_end) + text[at:]


def _with_key(text: str, line_end: str) -> str:
    """The settings with the key `cases` after their other keys, unless they have it."""
    if any(events_of_cases(text)):
        return text
    events = list(YAML(typ="safe", pure=True).parse(text))
    if len(events) > 4 and getattr(events[2], "flow_style", False):
        at = events[-4].end_mark.index  # After the last value, or after the `{`.
        return f"{text[:at]}{', ' if len(events) > 6 else ''}cases: []{text[at:]}"
    at = events[-2].start_mark.index if getattr(events[-2], "explicit", False) else len(text)  # Before any `...`.
    gap = line_end if at and text[at - 1] != "\n" else ""
    return f"{text[:at]}{gap}cases:{line_end}{text[at:]}"


def _without_null(text: str) -> str:
    """The settings without the null of `cases: null`. Inside `{...}`, an empty list takes its place."""
    _, value, *_ = events_of_cases(text)
    if not (isinstance(value, ScalarEvent) and value.value):
        return text
    before, after = text[: value.start_mark.index], text[value.end_mark.index :]
    return f"{before}[]{after}" if after.lstrip().startswith((",", "}")) else before.rstrip(" ") + after


def events_of_cases(text: str) -> Iterator[Any]:
    """The parser's events for the key `cases` and its value. Unlike a node, an alias's event has its own position."""
    depth = nodes = 0
    inside = False
    for event in YAML(typ="safe", pure=True).parse(text):
        if isinstance(event, CollectionEndEvent):
            depth -= 1
        elif depth == 1:
            if nodes % 2 == 0:
                inside = isinstance(event, ScalarEvent) and event.value == "cases"
            nodes += 1
        if inside and depth >= 1:
            yield event
        depth += isinstance(event, CollectionStartEvent)


def _end_of_list(text: str, events: Sequence[Any]) -> int:
    """The end of the last line that holds a part of the list, or an indented comment straight after it."""
    # A block's end has no text of its own, and nor has a blank value. Both are placed at whatever comes next.
    written = [event for event in events if event.end_mark.index > event.start_mark.index]
    at = end_of_line(text, written[-1].end_mark.index - 1)
    while re.match(r"[ \t]+#", line := text[at : end_of_line(text, at)]):
        at += len(line)
    return at


def end_of_line(text: str, index: int) -> int:
    """The index after the line break that ends the line with this index."""
    return text.find("\n", index) + 1 or len(text)


def _margin(text: str, first_item: int) -> str:
    """The spaces before the dash of a list's first item."""
    dashes = re.findall(r"(?m)^( *)-(?=\s)", text[:first_item])
    return str(dashes[-1]) if dashes else ""


def _dumped(data: object, *, escaped: bool = False, flow: bool = False, compact: bool = False) -> str:
    yaml = YAML(typ="safe", pure=True)
    yaml.default_flow_style = flow
    yaml.allow_unicode = not escaped
    yaml.width = 2**30
    yaml.brace_single_entry_mapping_in_flow_sequence = True
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.representer.ignore_aliases = lambda _: True
    yaml.dump(data, stream := io.StringIO())
    if not (compact or flow):
        return stream.getvalue()
    node = yaml.compose(stream.getvalue())
    for part in [node] if flow else [part for _, part in node.value[0].value]:
        _lay_out(part, is_flow=flow)
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.serialize(node, stream := io.StringIO())
    return textwrap.dedent(stream.getvalue())


def _lay_out(node: ScalarNode | MappingNode | SequenceNode, *, is_flow: bool) -> None:
    """Puts what is short on one line, and each call, message or row too. Elsewhere a text keeps its line breaks."""
    if isinstance(node, ScalarNode):
        if re.search(r"[\n\x85\u2028\u2029]", node.value):
            is_plain = all(line and line == line.rstrip() and line.isprintable() for line in node.value.split("\n"))
            node.style = "|" if is_plain and not is_flow and node.value[0] != " " else '"'
        elif is_flow and str(node.tag).endswith(":str") and re.search(r"[:?]", node.value) and node.value.isprintable():
            node.style = '"' if "'" in node.value else "'"  # Left bare, the reader would take some such texts apart.
        return
    node.flow_style = is_flow or _length(node) <= _LINE
    for member in node.value:
        is_row = isinstance(member, MappingNode)
        _lay_out(member[1] if isinstance(member, tuple) else member, is_flow=node.flow_style or is_row)


def _length(node: Node | tuple[Node, Node]) -> int:
    """About how long a node is on one line. A line break, or a longer list of mappings, adds a whole line."""
    if isinstance(node, ScalarNode):
        return len(node.value) + 2 + _LINE * ("\n" in node.value)
    members = node if isinstance(node, tuple) else node.value
    has_rows = isinstance(node, SequenceNode) and any(isinstance(member, MappingNode) for member in members)
    length = sum(map(_length, members))
    return length + _LINE * (has_rows and length > _LINE // 2)
