"""What an audit found. Its examples hold their evaluations, so that a damaged execution can be opened or run again."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from ..diagnosis.observations import Caught
from ..results.judge_calls import JudgeUsage
from ..results.result import Result
from ..results.warning import ScriptWarning
from ..scoring.evaluation import Evaluated

TrialOutcome = Literal["caught", "missed", "unscored", "failed", "unjudged", "changed", "same", "incomplete"]
"""`incomplete`: the script used a gap, or log rows that no longer fit, so the trial tells nothing and isn't counted."""
_FAULT_OUTCOMES: tuple[TrialOutcome, ...] = ("caught", "missed", "unscored", "unjudged", "failed", "incomplete")
_GUESS_OUTCOMES: tuple[TrialOutcome, ...] = ("changed", "unjudged", "incomplete")
_WORST_FIRST: tuple[TrialOutcome, ...] = ("failed", "unscored", "missed", "changed")


class Trial(NamedTuple):
    """One metric on one execution: as it was logged, and under a fault or a guess."""

    before: Evaluated
    after: Evaluated


class Place(NamedTuple):
    """A line of a script or an include."""

    file: str
    line: int


@dataclass
class Tally:
    """How one metric's trials of one fault or guess came out."""

    counts: Counter[TrialOutcome] = field(default_factory=Counter)
    examples: dict[TrialOutcome, Trial] = field(default_factory=dict, repr=False)
    """The first trial with each outcome."""
    place: Place | None = None
    """For a guess that changed a score: the line that most likely depends on it."""

    def add(self, outcome: TrialOutcome, trial: Trial) -> None:
        """Counts a trial."""
        self.counts[outcome] += 1
        self.examples.setdefault(outcome, trial)

    @property
    def tried(self) -> int:
        """The number of trials that count."""
        return self.counts.total() - self.counts["incomplete"]

    def example(self, outcomes: Sequence[TrialOutcome] = _WORST_FIRST) -> Trial | None:
        """A trial with the first of these outcomes that any had."""
        return next((self.examples[outcome] for outcome in outcomes if outcome in self.examples), None)

    def to_dict(self, outcomes: Sequence[TrialOutcome], example: Trial | None) -> dict[str, Any]:
        """The counts of these outcomes, and the id of an example's execution."""
        counts: dict[str, int] = {outcome: self.counts[outcome] for outcome in outcomes}
        return {"tried": self.tried, **counts, "example": example.before.result.execution if example else None}


@dataclass(frozen=True)
class FaultFinding:
    """What each metric made of a fault."""

    name: str
    description: str
    metrics: Mapping[str, Tally]

    @property
    def caught_by(self) -> list[str]:
        """The metrics that catch the fault in at least half of their trials."""
        return [name for name, tally in self.metrics.items() if 2 * tally.counts["caught"] >= tally.tried > 0]

    @property
    def was_tried(self) -> bool:
        """Whether the fault changed any execution that a metric passes."""
        return any(tally.tried for tally in self.metrics.values())

    def to_dict(self) -> dict[str, Any]:
        """The fault as `audit --json` prints it."""
        metrics = {
            name: tally.to_dict(_FAULT_OUTCOMES, tally.example((*_WORST_FIRST, "unjudged")))
            for name, tally in self.metrics.items()
        }
        return {"name": self.name, "description": self.description, "caught_by": self.caught_by, "metrics": metrics}


@dataclass(frozen=True)
class GuessFinding:
    """Whose scores a guess moves. A metric is left out if its settings say what the guess would."""

    name: str
    description: str
    advice: str
    metrics: Mapping[str, Tally]

    def to_dict(self) -> dict[str, Any]:
        """The guess as `audit --json` prints it."""
        metrics = {
            name: tally.to_dict(_GUESS_OUTCOMES, tally.example())
            | (tally.place._asdict() if tally.place else dict.fromkeys(Place._fields))
            for name, tally in self.metrics.items()
        }
        return {"name": self.name, "description": self.description, "advice": self.advice, "metrics": metrics}


class UnreadField(NamedTuple):
    """An input or an output of a tool that varies between executions, and that no metric reads."""

    tool: str
    path: str
    executions: int
    """How many of the sampled executions have the field."""


@dataclass(frozen=True, kw_only=True)
class MetricBasis:
    """What a metric makes of the sampled executions as they were logged."""

    metric: str
    passes: int
    """The executions that faults can be made in: those that pass or, with no pass mark, that score other than 0."""
    states: Counter[str]
    """How many results are in each state. `unjudged` stands for a failure to find a judge's answer."""
    examples: Sequence[Result] = field(repr=False)
    """A result in each state, the commonest first."""
    missing_tables: Sequence[ScriptWarning]
    """For each score that rests on a table with no fixture, the warning that says so."""
    absent_data: Sequence[ScriptWarning]
    """The first warning of a gap, and the first of a table with no fixture."""
    gives_up: bool
    """Whether the script gives up on every execution, apart from those that its judge wouldn't be asked about."""
    caught: Caught | None
    """Under `strict`, if the script `gives_up`: an error of broken code that it caught."""

    @property
    def example(self) -> Result:
        """A result in the commonest state."""
        return self.examples[0]

    @property
    def cannot_score(self) -> bool:
        """Whether no execution gets a complete score, and not only because the script chooses to give up."""
        if any(result.score is not None and not result.incomplete for result in self.examples):
            return False
        return not self.gives_up or self.caught is not None

    @property
    def never_runs(self) -> bool:
        """Whether the script fails on every execution, and not for want of an input or an answer."""
        error = self.example.error
        return self.states.keys() == {"failed"} and error is not None and error.kind != "bad-input"


@dataclass(frozen=True, kw_only=True)
class Audit:
    """What some metrics would let through."""

    executions: int
    sampled: int
    metrics: Sequence[MetricBasis]
    faults: Sequence[FaultFinding]
    guesses: Sequence[GuessFinding]
    unread: Sequence[UnreadField]
    with_failed_calls: int
    """How many of the sampled executions have a failed call."""
    passed_with_failed_calls: Sequence[str]
    judge: JudgeUsage | None
    strict: bool

    @property
    def problems(self) -> list[str]:
        """Under `strict`, a sentence for each script that fails or can't score, and each guess that moves a score."""
        found = [
            basis.metric + (" fails on every execution." if basis.never_runs else " can't score any execution.")
            for basis in self.metrics
            if basis.cannot_score
        ]
        for fault in self.faults:
            found += [f"{fault.name} makes {name} fail." for name in metrics_with(fault, "failed")]
        for guess in self.guesses:
            found += [f"{guess.name} changes a score of {name}." for name in metrics_with(guess, "changed")]
        return found if self.strict else []

    @property
    def ok(self) -> bool:
        """Whether `metricrig audit` would exit 0."""
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """The audit as `audit --json` prints it."""
        return {
            "executions": self.executions,
            "sampled": self.sampled,
            "metrics": [
                {"metric": basis.metric, "passes": basis.passes, "states": dict(basis.states)} for basis in self.metrics
            ],
            "faults": [fault.to_dict() for fault in self.faults],
            "guesses": [guess.to_dict() for guess in self.guesses],
            "unread": [unread._asdict() for unread in self.unread],
            "passed_with_failed_calls": list(self.passed_with_failed_calls),
            "judge": self.judge.to_dict() if self.judge else None,
            "problems": self.problems,
        }


def metrics_with(finding: FaultFinding | GuessFinding, outcome: TrialOutcome) -> dict[str, Tally]:
    """The metrics that had a trial with this outcome."""
    return {name: tally for name, tally in finding.metrics.items() if tally.counts[outcome]}
