"""Takes a case out of a suite's file, and leaves every other byte as it was."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ruamel.yaml.events import CollectionEndEvent, CollectionStartEvent

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.files import decode, encode_like, read_bytes, read_text
from metricrig.parser.common.writing import FileChanged, fingerprint, write_bytes
from metricrig.parser.parts import member_at

from .appending import end_of_line, events_of_cases
from .yaml_file import MAX_BYTES, parse_yaml


@dataclass(frozen=True)
class Removal:
    """The text that was cut out of a file, and all that it takes to put it back."""

    text: str
    index: int
    fingerprint: str
    """The fingerprint of the file without the text."""


def remove_case(file: Path, name: str | None, line: int, own_comment: str) -> Removal:
    """Deletes a case, even one with a mistake, once there is a copy of the file. Comments above the case stay.

    Args:
        file: The settings file.
        name: The case's name, if it has one.
        line: Where the case begins. It is needed only if the name doesn't tell.
        own_comment: How a comment begins that is only about the case below it, and so goes with it.

    Raises:
        FileChanged: The file no longer has the case.
        FileError: The file is laid out so that the case can't be cut out safely.
    """
    original = read_bytes(file, MAX_BYTES)
    text = decode(original, file)
    document = parse_yaml(file, text)
    cases = document.data.get("cases") if isinstance(document.data, dict) else None
    named = [
        place
        for place, case in enumerate(cases if isinstance(cases, list) else ())
        if name is None or name in (document.spellings.get(("cases", place, "name")), member_at(case, "name"))
    ]
    places = named if name and len(named) == 1 else [at for at in named if document.lines["cases", at] == line]
    if len(places) != 1:
        raise FileChanged(file, "has changed since it was read, so no case was deleted.")
    (place,), rest = places, list(document.data["cases"])
    del rest[place]
    start, end = _span_of(text, place, own_comment)
    with suppress(FileError):
        after = parse_yaml(file, text[:start] + text[end:]).data
        if after in (document.data | {"cases": rest}, document.data | {"cases": rest or None}):
            data, _ = encode_like(text[:start] + text[end:], original)
            write_bytes(file, data, unchanged_since=fingerprint(original), keep="always")
            return Removal(text[start:end], start, fingerprint(data))
    cause = "this case can't be cut out safely, as when another uses its anchor. Delete it yourself."
    raise document.error(("cases", place), cause)


def put_back(file: Path, removal: Removal) -> None:
    """Undoes a removal. Raises FileChanged if the file has been saved since."""
    current = read_bytes(file, MAX_BYTES)
    text = decode(current, file)
    data, _ = encode_like(text[: removal.index] + removal.text + text[removal.index :], current)
    write_bytes(file, data, unchanged_since=removal.fingerprint)


def case_as_written(file: Path, place: int) -> str:
    """The text of the case at this position in a file's list."""
    text = read_text(file, MAX_BYTES)
    return re.sub(r"\r\n?", "\n", text[slice(*_span_of(text, place, None))])


def _span_of(text: str, place: int, own_comment: str | None) -> tuple[int, int]:
    """The start and the end of a case's text: whole lines or, inside `[...]`, the item with one comma."""
    text = re.sub(r"\r(?!\n)", "\n", text)  # To YAML, a carriage return alone ends a line too.
    _, opening, *events = events_of_cases(text)
    if not (items := list(_items(events))):  # The list is an alias.
        return 0, 0
    start, end = items[place]
    comment = rf"(?:(?<=\n)\r?\n)?(?<![^\n]) *# {re.escape(own_comment)}.*\n" if own_comment else ""
    if opening.flow_style:
        start = above.start() if (above := re.search(rf"{comment} *\Z", text[:start])) and own_comment else start
        if comma := re.compile(r"\s*,[ \t]*").match(text, end):
            return start, comma.end()
        is_after_comma = place and re.fullmatch(r"\s*,\s*", text[items[place - 1][1] : start])
        return items[place - 1][1] if is_after_comma else start, end
    dash = list(re.finditer(r"(?m)^( *)-(?=\s)", text[: start + 1]))[-1]
    above, end = re.search(rf"{comment}\Z", text[: dash.start()]), end_of_line(text, end - 1)
    while re.match(rf"{dash[1]} +#", text[end : end_of_line(text, end)]):  # A comment that is indented as its keys.
        end = end_of_line(text, end)
    return above.start() if above else dash.start(), end


def _items(events: list[Any]) -> Iterator[tuple[int, int]]:
    """Where each item of a list begins and ends, given the parser's events after the list's start."""
    depth = start = end = 0
    for event in events[:-1]:
        if not depth:
            start = end = event.start_mark.index
        if event.end_mark.index > event.start_mark.index:  # A block's end is placed at whatever comes next.
            end = event.end_mark.index
        depth += isinstance(event, CollectionStartEvent) - isinstance(event, CollectionEndEvent)
        if not depth:
            yield start, end
