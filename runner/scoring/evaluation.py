"""An evaluation: one metric on one execution, and how closely its result is to be checked."""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Literal

from metricrig.parser.execution import Execution, Unreadable

from ..results.contract import well_formed
from ..results.result import PARSER_TOOL, Failure, Result, ToolCall
from ..results.warning import ScriptWarning
from ..sandbox.jobs import Delivery, Job, Probe, Program, Reply
from ..script.likeness import nearly_equal
from ..script.source import Script
from ..settings.envelope import EnvelopeForm, ParserFault
from ..settings.inputs import PLAN_INPUT, BadInput, current_inputs
from .metric import Metric

if TYPE_CHECKING:
    from ..results.history import Conditions

Depth = Literal["score", "diagnose", "run-test"]
"""How closely a result is checked. Each depth adds to the one before it.

| Depth | Adds | Used by |
|---|---|---|
| `score` | The score, and the warnings that the script draws as it runs | `eval`, `score_all`, mutants |
| `diagnose` | Lint, and what a second, watched evaluation shows | `test`, the sample of `eval` |
| `run-test` | A try in the other envelope form; the request and the parser's own call | `run`, `score` |
"""

PROBE_SLOWDOWN = 4
"""How many times the script's own time an instrumented evaluation gets."""
ERROR_ENVELOPE = '{"status": "error", "payload": {}, "message": "The execution plan could not be parsed."}'
NO_EXECUTION = Execution(id="0" * 32, envelope=ERROR_ENVELOPE)
"""Stands in for the execution where a failed parser is tried, and the user gives no execution."""


@dataclass(frozen=True, slots=True)
class Evaluation:
    """One metric on one execution, yet to run. `Scorer.score` runs it."""

    metric: Metric
    execution: Execution | Unreadable
    depth: Depth = "score"
    coverage: bool = False
    """Whether to count the statements and branches that run."""
    other_form: EnvelopeForm | None = None
    """The envelope form, where it isn't the first that the settings give."""
    parser: ParserFault | None = None
    mapped_inputs: Mapping[str, Any] = field(default_factory=dict)
    use_test_values: bool = False
    in_batch: bool = False
    """Whether the result is meant as evidence of the agent, which scripted answers and typed rows are not."""
    needs_tables: bool = False
    """Whether a score is incomplete if the script used a table with no fixture, as it always is in a batch."""
    probes: frozenset[Probe] = frozenset()
    what_if: str = ""
    """A behaviour to change, as in `Program.what_if`. `diagnosis/suspicions.py` and `scorer.py` list the names."""
    mutants: tuple[Sequence[int], int] | None = None
    """Where the metric holds many mutants: the numbers of those that are on, and how many turns loops may take."""

    @property
    def form(self) -> EnvelopeForm:
        """The form in which the script is given the parser's output."""
        return self.other_form or self.metric.settings.forms[0]

    @property
    def conditions(self) -> "Conditions":
        """What the history keeps, beside the result, of how the script was run."""
        inputs = current_inputs({}, self.metric.settings.given_inputs)
        return {"inputs": inputs, "form": self.form, "parser": self.parser}

    @property
    def envelope(self) -> str | None:
        """The parser's output as JSON text, or None where it is missing."""
        if self.parser == "missing" or isinstance(self.execution, Unreadable):
            return None
        return ERROR_ENVELOPE if self.parser else self.execution.envelope

    def probed(self, *probes: Probe) -> "Evaluation":
        """The same evaluation, instrumented. It is run beside the real one, so that it can't change a score."""
        return replace(self, probes=frozenset(probes))

    def inputs(self) -> dict[str, Any]:
        """What the script gets as `currentInputs`. Raises BadInput."""
        metric, declared = self.metric, self.metric.settings.declared_inputs
        own, source = (
            (self.execution.inputs, self.execution.source) if isinstance(self.execution, Execution) else ({}, "")
        )
        return current_inputs(
            declared,
            metric.settings.given_inputs,
            metric.inputs_file.row_for(self.execution.id, source) if metric.inputs_file else {},
            self.mapped_inputs,
            {name: own.get(name) for name in declared},
            {PLAN_INPUT: self.execution.id},
            {name: declared[name].test_value for name in declared} if self.use_test_values else {},
        )

    def input_names(self) -> list[str]:
        """The inputs that this metric can be given, whether or not this execution has a value for each."""
        columns = self.metric.inputs_file.names.values() if self.metric.inputs_file else ()
        return [PLAN_INPUT, *self.metric.settings.declared_inputs, *columns, *self.mapped_inputs]

    def input_warnings(self) -> list[ScriptWarning]:
        """Warns of inputs that were given under a name that is slightly off, and of what an inputs file lacks."""
        settings, file = self.metric.settings, self.metric.inputs_file
        warnings = []
        if declared := settings.declared_inputs:
            names = (*settings.given_inputs, *(file.names.values() if file else ()), *self.mapped_inputs)
            warnings += _misspelt(self.metric.script, names, tuple(declared))
        if file and not self.parser:
            given = [*settings.given_inputs, *self.mapped_inputs]
            # Among many executions, some may rightly have no row. So a suite warns of that only if all lack one.
            if self.depth == "run-test" or (self.depth == "diagnose" and file.is_unused):
                warnings += file.missing_row(self.execution.id, given)
            warnings += file.cell_errors(self.execution.id, given)
        return warnings

    def job(self) -> Job | Reply:
        """The job; or, where the script can't be given what it needs, the reply that says so."""
        if isinstance(self.execution, Unreadable):
            return self._refused(str(self.execution.error))
        try:
            inputs = json.dumps(self.inputs())
        except BadInput as problem:
            return self._refused(str(problem))
        delivery = Delivery(
            execution=self.execution.id,
            envelope=self.envelope,
            form=self.form,
            inputs=inputs,
            rows=self.execution.rows,
            lost_tables=self.execution.lost_tables,
            gaps=() if self.parser or self.probes else tuple(self.execution.gaps),
            mutants=self.mutants,
        )
        program = self.metric.program
        if self.probes or self.what_if:
            program = _with_probes(program, self.probes, self.what_if)
        return Job(program, self.metric.instance, delivery)

    def with_request(self, result: Result) -> Result:
        """The result with what Run Test shows beside it: the request, and the parser's own call."""
        try:
            inputs = self.inputs()
        except BadInput:
            inputs = {PLAN_INPUT: self.execution.id}
        response = {"output": json.loads(self.envelope)} if self.envelope else None
        call = ToolCall(name=PARSER_TOOL, request={PLAN_INPUT: self.execution.id}, response=response)
        return replace(result, request={"currentInputs": inputs}, tools=[call, *result.tools])

    def _refused(self, message: str) -> Reply:
        error = Failure(kind="bad-input", message=well_formed(message))
        return Reply(Result(metric=self.metric.name, execution=self.execution.id, error=error))


@dataclass(frozen=True, slots=True)
class Evaluated:
    """An evaluation with its finished result."""

    evaluation: Evaluation
    result: Result
    hits: Mapping[str, int] = field(default_factory=dict)
    """The coverage counters, if the evaluation asked for them."""
    watched: Reply | None = None
    """What the watched evaluation saw, if the depth has one and it ran to its end."""


def run_test_of(
    metric: Metric, execution: Execution, parser: ParserFault | None, *, explain: bool = False
) -> Evaluation:
    """The evaluation that the platform's Run Test makes. Only here do inputs fall back on their test values."""
    return Evaluation(metric, execution, "run-test", coverage=explain, parser=parser, use_test_values=True)


@lru_cache(maxsize=64)
def _misspelt(script: Script, given: tuple[str, ...], declared: tuple[str, ...]) -> list[ScriptWarning]:
    return [
        ScriptWarning(
            code="near-miss", message=f"The input '{name}' was given, but the metric declares '{meant}'. Use that."
        )
        for name in given
        for meant in declared
        if name not in declared and nearly_equal(name, meant) and name not in script.syntax.words
    ]


@lru_cache(maxsize=64)
def _with_probes(program: Program, probes: frozenset[Probe], what_if: str) -> Program:
    """The program, instrumented. It is the same object each time, so that a worker is sent it once."""
    return replace(program, probes=probes, what_if=what_if, timeout=program.timeout * PROBE_SLOWDOWN)
