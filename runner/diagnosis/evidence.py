"""What the rules have to go on."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any

from metricrig.parser.execution import Execution

from ..results.result import Result
from ..results.warning import ScriptWarning
from ..sandbox.jobs import Observation
from ..script.source import Script
from ..settings.envelope import EnvelopeForm
from .source import Source, source_of

Path = tuple[str | int, ...]

PAYLOAD: Path = ("envelope", "payload")


class Evidence:
    """One evaluation: what it was given, what it gave, and what the script did in between."""

    def __init__(
        self,
        *,
        script: Script,
        includes: Iterable[Script],
        execution: Execution,
        form: EnvelopeForm,
        inputs: Mapping[str, Any],
        input_names: Sequence[str],
        settings_file: str,
        result: Result,
        observations: Sequence[Observation],
    ) -> None:
        self.script = script
        self.execution = execution
        self.form = form
        self.inputs = inputs
        self.input_names = input_names
        """The inputs that the metric can be given, with or without a value this time."""
        self.settings_file = settings_file
        self.result = result
        self._by_kind: dict[str, list[Observation]] = defaultdict(list)
        self._scripts = {one.file: one for one in (*includes, script)}
        for one in observations:
            self._by_kind[one.kind].append(one._replace(line=self.source(one).line_of(one.key, one.line)))
        self.keys_read: dict[Path, set[str]] = defaultdict(set)
        """The keys that the script found on each object."""
        self.reads_of_text: dict[str, list[Observation]] = defaultdict(list)
        """The reads that gave each text."""
        for read in self.of("read"):
            if isinstance(read.value, str):
                self.reads_of_text[read.value].append(read)
            self.keys_read[read.path].add(read.key)

    def of(self, *kinds: str) -> list[Observation]:
        """The observations of these kinds."""
        return [observation for kind in kinds for observation in self._by_kind[kind]]

    @cached_property
    def own_keys(self) -> set[str]:
        """Keys that the script itself puts on the payload's objects."""
        return {write.key for write in self.of("write")}

    @cached_property
    def payload(self) -> Any:
        """The payload, as Python data."""
        return self.execution.payload

    def source(self, observation: Observation) -> Source:
        """The script or include in which something happened."""
        return source_of(self._scripts[observation.file])

    def is_spelt(self, word: str, observation: Observation) -> bool:
        """Whether the author wrote the word, in the metric or in the include that used it."""
        return self.source(observation).spells(word) or source_of(self.script).spells(word)

    def tools(self, part: str) -> Iterator[dict[str, Any]]:
        """The declared tools of `executionInputs`, or the calls of `executionOutputs`."""
        return (tool for agent in self.agents(part) for tool in _objects(agent, "tools"))

    def agents(self, part: str) -> list[dict[str, Any]]:
        """The agents of one part of the payload."""
        return _objects(self.payload.get(part) if isinstance(self.payload, dict) else None, "agents")


def warning(code: str, observation: Observation, message: str) -> ScriptWarning:
    """A warning at the line of an observation."""
    return ScriptWarning(code=code, message=message, file=observation.file, line=observation.line)


def spelled(path: Path, *, indexes: bool = True) -> str:
    """A path as JavaScript, from the payload where it lies inside it."""
    steps = path[1:] if path[:2] == PAYLOAD else path
    text = "currentInputs" if steps[0] == "inputs" else str(steps[0])
    for step in steps[1:]:
        if isinstance(step, int) or step.isdecimal():
            text += f"[{step if indexes else 'i'}]"
        else:
            text += f".{step}" if step.isidentifier() else f"[{step!r}]"
    return text


def quoted(words: Iterable[str], limit: int = 20) -> str:
    """A list of names for a sentence."""
    unique = list(dict.fromkeys(words))
    return ", ".join(unique[:limit]) + (f" and {len(unique) - limit} more" if len(unique) > limit else "")


def _objects(holder: Any, key: str) -> list[dict[str, Any]]:
    items = holder.get(key) if isinstance(holder, dict) else None
    return [item for item in items if isinstance(item, dict)] if isinstance(items, list) else []
