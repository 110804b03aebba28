"""`--explain`: what a script read, and which of its lines didn't run."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from ..sandbox.observation import Observation
from ..script.rewrites.coverage import points_of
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


@dataclass(frozen=True)
class UnrunLine:
    """A line with a statement that didn't run."""

    line: int
    text: str
    ran_in_part: bool


@dataclass(frozen=True, kw_only=True)
class Explanation:
    """How a script came to its result."""

    reads: list[Read]
    unrun: list[UnrunLine]

    def to_dict(self) -> dict[str, Any]:
        """As `run --explain --json` prints it."""
        return {
            "reads": [asdict(read) for read in self.reads],
            "lines_not_run": [one.line for one in self.unrun if not one.ran_in_part],
            "lines_run_in_part": [one.line for one in self.unrun if one.ran_in_part],
        }


def explain(script: Script, observations: Sequence[Observation], hits: Mapping[str, int]) -> Explanation:
    """Lists the reads, without those that were only a step on the way to another."""
    looks: dict[tuple[str | int, ...], Observation] = {}
    for look in observations:
        if look.kind in ("read", "miss", "text", "serialise") and look.path != ("context",):
            path = (*look.path, look.key) if look.key else look.path
            if path not in looks or (look.kind == "serialise" and isinstance(looks[path].value, dict | list)):
                looks[path] = look
    steps = {path[:length] for path in looks for length in range(len(path))}
    reads = [
        Read(
            path=as_code(path),
            found=look.kind in ("read", "serialise"),
            value=look.value if look.kind in ("read", "serialise") else None,
            serialised=look.kind == "serialise",
            file=look.file,
            line=look.line,
        )
        for path, look in looks.items()
        if path not in steps or not isinstance(look.value, dict | list)
    ]
    ran: dict[int, list[bool]] = defaultdict(list)
    for number, point in enumerate(points_of(script.syntax)):
        if not point.branch:
            ran[point.line].append(f"{number}:{script.file}" in hits)
    lines = [UnrunLine(line, script.line(line), any(ran[line])) for line in sorted(ran) if not all(ran[line])]
    return Explanation(reads=reads, unrun=lines)
