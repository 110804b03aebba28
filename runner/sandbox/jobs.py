"""What goes to a worker, and what comes back."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from metricrig.parser.rows import Row

from ..instance.instance import Instance
from ..results.result import ErrorKind, Failure, Result
from ..script.source import Script
from ..settings.envelope import EnvelopeForm

Probe = Literal["coverage", "watch"]


@dataclass(frozen=True, kw_only=True, eq=False)
class Program:
    """A script and the conditions that it runs under. A worker is sent each one once."""

    name: str
    script: Script
    scope: str
    now: int
    """Milliseconds since 1970."""
    seed: int
    timeout: float
    """Seconds of processor time."""
    memory: int
    """Megabytes."""
    probes: frozenset[Probe] = frozenset()


@dataclass(frozen=True, kw_only=True)
class Delivery:
    """What a script is given for one execution."""

    execution: str
    envelope: str | None
    """JSON text. None where the parser's output is missing."""
    form: EnvelopeForm
    inputs: str
    """`currentInputs`, as JSON text."""
    rows: Sequence[Row] = ()


@dataclass(frozen=True)
class Job:
    """One evaluation, as a worker is given it."""

    program: Program
    instance: Instance
    delivery: Delivery


class Observation(NamedTuple):
    """Something that the watch probe saw a script do.

    | kind | path | key | value |
    |---|---|---|---|
    | `read`, `write` | The object | The key | What a read gave; `{}` or `[]` for a container |
    | `miss` | The object | The key that it lacks | The keys that it has |
    | `text` | A string | The property that was read from it | Whether it is JSON that has that key |
    | `parse`, `serialise` | What went through `JSON` | | The start of the text that it became |
    | `coerce` | An object that was turned into text | | |
    | `compare`, `within` | | An agent's or tool's name | The text that it was compared with, or searched for |
    | `pattern` | | An agent's or tool's name | The regular expression that was tried on it, as `/source/flags` |
    | `word` | A status, a role or the like | Its text | The text that it was compared with |
    | `earlier-word` | The same, where that text has since been read elsewhere too | | |
    | `mistyped`, `typed` | | A value that was compared with itself in another type; then in its own | |
    """

    kind: str
    path: tuple[str | int, ...]
    """It starts at `context`, `inputs` or `envelope`."""
    key: str
    value: Any
    file: str
    line: int


@dataclass(frozen=True)
class Reply:
    """A result, and what else the sandbox saw."""

    result: Result
    hits: Mapping[str, int] = field(default_factory=dict)
    """How often each of the coverage probe's counters ran."""
    observations: Sequence[Observation] = ()
    """What the watch probe saw the script do."""
    includes: Sequence[str] = ()
    """The script includes that were loaded."""
    unanswered: Any = None
    """A judge's call that `--record` could answer."""


def failed(job: Job, kind: ErrorKind, message: str) -> Reply:
    """The reply for a job that the sandbox couldn't finish."""
    error = Failure(kind=kind, message=message, file=job.program.script.file)
    return Reply(Result(metric=job.program.name, execution=job.delivery.execution, error=error))


def timeout_message(program: Program) -> str:
    """What to say of a script that ran too long."""
    return (
        f"The script was stopped after {program.timeout:g} s. Look for an endless loop or a regular expression "
        "that backtracks, or allow more time with --timeout."
    )
