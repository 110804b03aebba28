"""NAME.recordings.json: what a model answered, kept so that later runs need no network."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.files import read_bytes, write_text

FORMAT = 1

Entries = dict[str, dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Question:
    """A call to a skill that has a prompt."""

    key: str
    """A digest of the whole request and the prompt, so that no change to either finds an old answer."""
    request: Mapping[str, Any]
    prompt: str

    @classmethod
    def of(cls, request: Mapping[str, Any], prompt: str) -> Self:
        """The question for a request to one capability."""
        return cls(hashlib.sha256(json.dumps([request, prompt], sort_keys=True).encode()).hexdigest(), request, prompt)


def read_entries(path: Path) -> Entries:
    """The recorded calls by key; none if the file doesn't exist."""
    if not path.exists():
        return {}
    advice = "Restore it from version control, or delete it and record again."
    try:
        content = json.loads(read_bytes(path))
    except (ValueError, RecursionError) as error:
        raise FileError(path, f"isn't JSON. {advice}", getattr(error, "lineno", None)) from None
    version = content.get("format") if isinstance(content, dict) else None
    if isinstance(version, int) and version > FORMAT:
        raise FileError(
            path, f"was recorded in format {version}, and this metricrig knows {FORMAT}. Upgrade metricrig."
        )
    entries = content.get("calls") if version == FORMAT else None
    if not isinstance(entries, dict) or not all(map(_is_entry, entries.values())):
        raise FileError(path, f"isn't a file of recordings. {advice}")
    return entries


def add_entry(path: Path, question: Question, model: str, answer: str) -> Entries:
    """Adds an answer to the file as it is now, and returns all that the file holds."""
    entries = read_entries(path)
    entry = {"model": model, "request": question.request, "prompt": question.prompt.split("\n"), "answer": answer}
    entries.setdefault(question.key, entry)
    content = {"format": FORMAT, "calls": dict(sorted(entries.items()))}
    write_text(path, json.dumps(content, indent=2, ensure_ascii=False) + "\n")
    return entries


def answers_in(entries: Entries) -> dict[str, str]:
    """Each call's answer, by key."""
    return {key: entry["answer"] for key, entry in entries.items()}


def _is_entry(entry: object) -> bool:
    return isinstance(entry, dict) and isinstance(entry.get("answer"), str)
