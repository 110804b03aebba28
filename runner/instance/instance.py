"""The data behind the platform's API."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from metricrig.parser.rows import Row

from ..analysis.script import Script
from ..results.result import ToolCall


class Session:
    """The instance as one evaluation sees it."""

    def __init__(self) -> None:
        self.tools: list[ToolCall] = []
        self.unanswered: Any = None

    def handle(self, operation: str, arguments: dict[str, Any]) -> Any:
        """Answers a call from `js_stdlib`."""
        raise KeyError(operation)


@dataclass(frozen=True, kw_only=True, eq=False)
class Instance:
    """Everything that a script can ask the platform for. A worker is sent each one once."""

    includes: Mapping[str, Script] = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    """The files and folders that it was read from, for `--watch`."""

    @cached_property
    def include_names(self) -> frozenset[str]:
        """The identifiers through which a script can reach an include."""
        return frozenset(self.includes)

    def session(self, *, rows: Sequence[Row], scope: str, now: int) -> Session:
        """A fresh view for one evaluation, with the rows that its execution was built from."""
        return Session()
