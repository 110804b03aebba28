"""`--explain`: what a script read and queried, and which of its lines didn't run."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..sandbox.observation import KeyPath, Observation
from ..script.rewrites.coverage import counter_of, points_of
from ..script.source import Script
from .evidence import as_code


@dataclass(frozen=True, kw_only=True)
class Read:
    """The first read of a path."""

    path: str
    found: bool
    value: Any
    """A text is cut at 200 characters, and an object or a list is shown empty."""
    serialised: bool
    """Whether the script took it through `JSON.stringify`. The value is then the text that it got."""
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class QueryRun:
    """A query that a line ran, once or several times with the same answer."""

    table: str
    query: str
    """As an encoded query. Empty where it asks for every row."""
    rows: int
    times: int
    file: str
    line: int


@dataclass(frozen=True, kw_only=True)
class UnrunLine:
    """A line with a statement that didn't run."""

    file: str
    line: int
    text: str
    ran_in_part: bool


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """How a script came to its result."""

    files: list[str]
    """The metric's script, and then each include that it loaded."""
    reads: list[Read]
    queries: list[QueryRun]
    unrun: list[UnrunLine]

    def to_dict(self) -> dict[str, Any]:
        """The explanation as `run --explain --json` prints it."""
        return {
            "reads": [asdict(read) for read in self.reads],
            **self._unrun_in(self.files[0]),
            "queries": [asdict(query) for query in self.queries],
            "includes": [{"file": file, **self._unrun_in(file)} for file in self.files[1:]],
        }

    def _unrun_in(self, file: str) -> dict[str, list[int]]:
        lines = [one for one in self.unrun if one.file == file]
        return {
            "lines_not_run": [one.line for one in lines if not one.ran_in_part],
            "lines_run_in_part": [one.line for one in lines if one.ran_in_part],
        }


def explain(scripts: Sequence[Script], observations: Sequence[Observation], hits: Mapping[str, int]) -> Explanation:
    """The explanation of an evaluation. `scripts` are the metric's own, and then the includes that it loaded."""
    asked = Counter(
        QueryRun(table=one.key, query=one.value[0], rows=one.value[1], times=1, file=one.file, line=one.line)
        for one in observations
        if one.kind == "query"
    )
    return Explanation(
        files=[script.file for script in scripts],
        reads=_reads(observations),
        queries=[replace(query, times=times) for query, times in asked.items()],
        unrun=[line for script in scripts for line in _unrun_lines(script, hits)],
    )


def _reads(observations: Sequence[Observation]) -> list[Read]:
    """The reads, without those that were only a step on the way to another."""
    looks: dict[KeyPath, Observation] = {}
    for look in observations:
        if look.kind in ("read", "miss", "text", "serialise") and look.path != ("context",):
            path = (*look.path, look.key) if look.key else look.path
            if path not in looks or (look.kind == "serialise" and isinstance(looks[path].value, dict | list)):
                looks[path] = look
    steps = {path[:length] for path in looks for length in range(len(path))}
    return [
        Read(
            path=as_code(path),
            found=look.kind in ("read", "serialise"),
            value=look.value if look.kind in ("read", "serialise") else None,
            serialised=look.kind == "serialise",
            file=look.file,
            line=look.line,
        )
        for path, look in looks.items()
        if path not in steps or look.kind == "text" or not isinstance(look.value, dict | list)
    ]


def _unrun_lines(script: Script, hits: Mapping[str, int]) -> list[UnrunLine]:
    ran: dict[int, list[bool]] = defaultdict(list)
    for number, point in enumerate(points_of(script.syntax)):
        if not point.branch:
            ran[point.line].append(counter_of(number, script.file) in hits)
    return [
        UnrunLine(file=script.file, line=line, text=script.line(line), ran_in_part=any(ran[line]))
        for line in sorted(ran)
        if not all(ran[line])
    ]
