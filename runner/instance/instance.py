"""The data behind the platform's API, and one evaluation's view of it.

Every worker imports this module, so the services that answer a script's calls are imported on first use.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, Any

from metricrig.parser.rows import Row

from ..results.result import ToolCall
from ..script.source import Script
from .signals import NeedsScript, Stop, Thrown

if TYPE_CHECKING:
    from ..settings.fixtures import RestAnswer, RestMessage, SkillAnswer, User
    from .dates.clock import Clock
    from .judges.recordings import Question
    from .tables.database import Database
    from .tables.table import Table

_SERVICES = {
    **{name: f"tables.{name}" for name in ("aggregates", "fields", "glide_query", "records")},
    "dates": "dates.service",
    "rest": "judges.rest",
    "skills": "judges.skills",
    "system": "system",
    "text": "text",
}
_MAX_WARNINGS = 100
_MAX_WARNING_LENGTH = 1000


@dataclass(frozen=True, kw_only=True, eq=False)
class Instance:
    """Everything that a script can ask the platform for. A worker is sent each one once."""

    tables: Mapping[str, Table] = field(default_factory=dict, repr=False)
    includes: Mapping[str, Script] = field(default_factory=dict)
    """By `scope.Name`, or by `Name` alone for a file that doesn't tell its scope. A stub is `name.stub`."""
    private_includes: frozenset[str] = frozenset()
    """Those that only their own scope may call."""
    properties: Mapping[str, str | None] = field(default_factory=dict)
    user: User | None = None
    skills: Mapping[str, Sequence[SkillAnswer]] = field(default_factory=dict)
    rest: Sequence[RestAnswer] = ()
    rest_messages: Mapping[str, Mapping[str, RestMessage]] = field(default_factory=dict)
    recordings: Mapping[str, str] = field(default_factory=dict, repr=False)
    """A model's answers, by the key of the question."""
    recordings_file: Path | None = None
    files: tuple[Path, ...] = ()
    """The files and folders that it was read from, for `--watch`."""

    @cached_property
    def include_names(self) -> frozenset[str]:
        """The identifiers through which a script can reach an include."""
        return frozenset(part for name in self.includes for part in name.split("."))

    def session(self, *, rows: Sequence[Row], scope: str, now: int) -> Session:
        """A fresh view for one evaluation, with the rows that its execution was built from."""
        return Session(self, rows, scope, now)


class Session:
    """The instance as one evaluation sees it. What the script changes is kept here, and goes when it ends."""

    def __init__(self, instance: Instance, rows: Sequence[Row], scope: str, now: int) -> None:
        self.instance = instance
        self.rows = rows
        self.scope = scope
        self.now = now
        self.tools: list[ToolCall] = []
        self.tool_bytes = 0
        self.unanswered: Question | None = None
        self.scripts: Mapping[str, str] = {}
        """The results of the `javascript:` values in the current call."""
        self.changed_properties: dict[str, str] = {}
        self._warnings: dict[tuple[str, str], None] = {}

    def handle(self, operation: str, arguments: dict[str, Any]) -> dict[str, Any]:
        """Answers `service.function` from `js_stdlib/runtime/bridge.js`, which describes the reply."""
        service, _, name = operation.partition(".")
        if (
            service not in _SERVICES
            or name not in (module := import_module(f"{__package__}.{_SERVICES[service]}")).__all__
        ):
            raise KeyError(operation)
        self.scripts = arguments.pop("scripts", {})
        warned = len(self._warnings)
        reply: dict[str, Any]
        try:
            reply = {"value": getattr(module, name)(self, **arguments)}
        except NeedsScript as need:
            reply = {"script": str(need)}
        except Thrown as error:
            reply = {"thrown": str(error)}
        except Stop as stop:
            reply = {"failure": {"kind": stop.kind, "message": str(stop)}}
        return reply | {"warnings": list(self._warnings)[warned:]}

    def warn(self, code: str, message: str) -> None:
        """Adds a warning, the first time that it arises."""
        if len(self._warnings) < _MAX_WARNINGS:
            self._warnings[code, message[:_MAX_WARNING_LENGTH]] = None

    def setting(self, name: str) -> str | None:
        """A system property's value."""
        return self.changed_properties.get(name, self.instance.properties.get(name))

    @cached_property
    def user(self) -> User:
        """Whom the script runs as."""
        from ..settings.fixtures import User

        return self.instance.user or User()

    @cached_property
    def clock(self) -> Clock:
        """The time, in the user's zone and formats."""
        from .dates.clock import Clock

        return Clock.of(self)

    @cached_property
    def database(self) -> Database:
        """The tables, with the execution's rows and the script's writes."""
        from .tables.database import Database

        return Database(self)
