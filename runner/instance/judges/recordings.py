"""NAME.recordings.json: what a model answered, kept so that later runs need no network."""

import hashlib
import json
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from metricrig.parser.common.stored import StoredFormat
from metricrig.parser.common.writing import locked

_RECORDINGS = StoredFormat("a file of recordings", 1, "Restore it from version control, or delete it and record again.")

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
    return _RECORDINGS.read(path, _entries_in) if path.exists() else {}


def add_entry(path: Path, question: Question, model: str, answer: str) -> Entries:
    """Adds an answer to the file as it is now, and returns all that the file holds."""
    entry = {"model": model, "request": question.request, "prompt": question.prompt.split("\n"), "answer": answer}
    with locked(path):
        entries = read_entries(path)
        entries.setdefault(question.key, entry)
        _RECORDINGS.write(path, {"calls": dict(sorted(entries.items()))})
    return entries


def answers_in(entries: Entries) -> dict[str, str]:
    """Each call's answer, by key."""
    return {key: entry["answer"] for key, entry in entries.items()}


def _entries_in(content: dict[str, Any]) -> Entries:
    if not all(isinstance(answer, str) for answer in answers_in(content["calls"]).values()):
        raise TypeError("an answer isn't text")
    return dict(content["calls"])
