"""The result of running one metric on one execution.

These classes have no slots: every result crosses a pipe, and slots make a dataclass several times slower to pickle.
"""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal, NamedTuple, Self

from .judge_calls import JudgeCall, JudgeTally, JudgeUsage
from .numbers import score_text
from .warning import ScriptWarning

Outcome = Literal["scored", "unscored", "failed"]
State = Literal["passing", "not-passing", "scored", "incomplete", "unscored", "failed"]
"""A result's outcome and verdict in one word. `scored` has no pass mark, and `failed` is an error, never a verdict."""
ErrorKind = Literal["syntax", "exception", "timeout", "memory", "crash", "bad-result", "bad-input", "unrecorded-call"]
Status = Literal["completed", "error"]

PARSER_TOOL = "AgenticExecutionParserTool"


@dataclass(frozen=True, kw_only=True)
class Indicator:
    """One judgement that a script returned."""

    value: str
    """The justification."""
    score: float | None
    """A finite number. None only where the status is `error`."""
    status: Status
    additional_info: Any = field(default_factory=dict)

    @property
    def counted_score(self) -> float | None:
        """The score, or None where the script gave up, whatever number stood beside that status."""
        return self.score if self.status == "completed" else None

    @property
    def rank(self) -> float:
        """A key that sorts the worst indicator first: an error, then the lowest score."""
        return -math.inf if self.counted_score is None else self.counted_score


class Declared(NamedTuple):
    """An indicator as the settings name it. It has no pass mark where the metric's own decides the verdict."""

    name: str
    pass_at: float | None


@dataclass(frozen=True, kw_only=True)
class Failure:
    """Why an evaluation gave no result."""

    kind: ErrorKind
    message: str
    file: str | None = None
    line: int | None = None
    column: int | None = None
    source_line: str | None = None
    """The text of the line at fault."""
    lacks_recording: bool = field(default=False, compare=False, repr=False)
    """A judge's prompt had no recorded answer, and no model was asked. JSON leaves this out."""
    is_from_emulation: bool = field(default=False, compare=False, repr=False)
    """The emulation stopped the script, where the platform might have gone on. JSON leaves this out."""

    @property
    def summary(self) -> str:
        """The message's first line, which says what happened. Any later lines give details and advice."""
        return self.message.partition("\n")[0]

    @property
    def is_scripts_own(self) -> bool:
        """Whether the script itself threw or gave a bad result. A case that pinned any other failure tests nothing."""
        return self.kind in ("exception", "bad-result")

    @property
    def ran_away(self) -> bool:
        """Whether the script had to be stopped, or took its worker with it."""
        return self.kind in ("timeout", "memory", "crash")

    def to_dict(self) -> dict[str, Any]:
        """The failure as a result's JSON holds it."""
        return {key: getattr(self, key) for key in ("kind", "message", "file", "line", "column", "source_line")}


@dataclass(frozen=True)
class LogLine:
    """A line that the script logged."""

    level: str
    message: str


@dataclass(frozen=True, kw_only=True)
class ToolCall:
    """A call that Run Test lists under Tools: the parser, a skill or a REST message."""

    name: str
    request: Any
    response: Any
    judge_calls: Sequence[JudgeCall] = field(default=(), repr=False, compare=False)
    """The prompts that a request to skills was made into."""


@dataclass(frozen=True, kw_only=True)
class Result:
    """What one metric made of one execution. It has either indicators or an error."""

    metric: str
    execution: str
    indicators: Sequence[Indicator] = ()
    generated_response: Any = None
    error: Failure | None = None
    warnings: Sequence[ScriptWarning] = ()
    passed: bool | None = field(default=None, compare=False)
    """The verdict: whether the score reaches the pass mark. None with no score, no mark or an incomplete score."""
    incomplete: bool = field(default=False, compare=False)
    """Whether the score rests on made-up data, such as a gap. Such a score has no verdict, and is in no figure."""
    made_up: Sequence[str] = field(default=(), compare=False, repr=False)
    """The codes of the warnings that make the score incomplete. If all were silenced, the silenced codes."""
    missed_lookups: Sequence[str] = field(default=(), compare=False, repr=False)
    """An exported table's name for each number or sys_id that was looked up in it, and that it lacks."""
    typed_tables: Sequence[str] = field(default=(), compare=False, repr=False)
    """The tables that the script used, and whose rows are typed into the settings."""
    pass_at: float | None = field(default=None, compare=False)
    """The metric's pass mark. None also where each indicator has its own."""
    declared: Sequence[Declared] = field(default=(), compare=False, repr=False)
    """The indicators that the settings name. Only the history stores them."""
    logs: Sequence[LogLine] = ()
    duration_ms: float = 0
    request: Mapping[str, Any] = field(default_factory=dict, repr=False)
    tools: Sequence[ToolCall] = field(default=(), repr=False)

    @cached_property
    def score(self) -> float | None:
        """The mean of the completed indicators. An error is never a 0."""
        return mean([score for indicator in self.indicators if (score := indicator.counted_score) is not None])

    @property
    def outcome(self) -> Outcome:
        """`scored`; `unscored` where the script declined; or `failed`."""
        if self.error:
            return "failed"
        return "scored" if any(indicator.status == "completed" for indicator in self.indicators) else "unscored"

    @property
    def state(self) -> State:
        """The outcome and the verdict in one word, as every output names them."""
        if self.passed is None:
            return "incomplete" if self.incomplete else self.outcome
        return "passing" if self.passed else "not-passing"

    @property
    def marks(self) -> list[float | None]:
        """Every pass mark that bears on the verdict. No score is rounded onto one."""
        return [self.pass_at, *(indicator.pass_at for indicator in self.declared)]

    def score_text(self, score: float | None, digits: int = 4) -> str:
        """The result's score, or an indicator's, as every output shows it."""
        return score_text(score, *self.marks, digits=digits)

    def tells_of(self, error: str) -> bool:
        """Whether the script logged an error's message, or gave it as a justification. Its type may be left off."""
        texts = [*(line.message for line in self.logs), *(indicator.value for indicator in self.indicators)]
        return any((error.partition(": ")[2] or error) in text for text in texts)

    @property
    def is_partial(self) -> bool:
        """Whether an indicator could not be evaluated, so that the result passes at no mark."""
        return any(indicator.status == "error" for indicator in self.indicators)

    @property
    def ran_to_an_end(self) -> bool:
        """Whether the script started and ended by itself, so that it can safely be run again with a probe."""
        return not self.error or self.error.is_scripts_own or self.error.kind == "unrecorded-call"

    @property
    def judge_calls(self) -> list[JudgeCall]:
        """The calls that recordings answered, or would have, up to the first request that lacked one."""
        return [call for tool in self.tools for call in tool.judge_calls]

    def with_verdict(self, passed: bool | None, pass_at: float | None, declared: Sequence[Declared] = ()) -> Self:
        """What `replace` would give, in a tenth of the time, and with the score not worked out again."""
        result = object.__new__(type(self))
        vars(result).update(vars(self), passed=passed, pass_at=pass_at, declared=declared)
        return result

    def pinned(self, *, justifications: bool = True) -> dict[str, Any]:
        """What must stay the same for two results to be the same: never logs, lines or timings."""
        if self.error:
            return {"outcome": self.outcome, "error": self.error.kind}
        indicators = [
            {"score": indicator.score, "status": indicator.status}
            | ({"value": indicator.value} if justifications else {})
            | ({"additionalInfo": indicator.additional_info} if justifications and indicator.additional_info else {})
            for indicator in self.indicators
        ]
        return {"outcome": self.outcome, "score": self.score, "indicators": indicators}

    @property
    def headline(self) -> str:
        """The result in a word or two: `0.5`, `unscored`, `failed (timeout)`."""
        if self.error:
            return f"failed ({self.error.kind})"
        return self.outcome if self.score is None else self.score_text(self.score, digits=10)

    def to_dict(self, *, brief: bool = False) -> dict[str, Any]:
        """The result as `run --json` prints it. A brief one has no `request` or `tools`."""
        data = {
            "metric": self.metric,
            "execution": self.execution,
            "outcome": self.outcome,
            "score": self.score,
            "passed": self.passed,
            "incomplete": self.incomplete,
            "pass_at": self.pass_at,
            "indicators": [
                {
                    "value": indicator.value,
                    "score": indicator.score,
                    "status": indicator.status,
                    "additionalInfo": indicator.additional_info,
                }
                for indicator in self.indicators
            ],
            "generated_response": self.generated_response,
            "error": self.error.to_dict() if self.error else None,
            "warnings": [warning.to_dict() for warning in self.warnings],
            "logs": [{"level": line.level, "message": line.message} for line in self.logs],
            "duration_ms": self.duration_ms,
        }
        if brief:
            return data
        tools = [{"name": call.name, "request": call.request, "response": call.response} for call in self.tools]
        return {**data, "request": self.request, "tools": tools}

    @classmethod
    def from_dict(cls, data: Mapping[str, Any]) -> Self:
        """Reads back what `to_dict` wrote, in this release or an earlier one."""
        # History before 0.3.0, and the results of 0.1.0, show an incomplete score only by this warning.
        used_a_gap = any(warning["code"] == "missing-source" for warning in data["warnings"])
        return cls(
            metric=data["metric"],
            execution=data["execution"],
            indicators=[
                Indicator(
                    value=indicator["value"],
                    score=indicator["score"],
                    status=indicator["status"],
                    additional_info=indicator["additionalInfo"],
                )
                for indicator in data["indicators"]
            ],
            generated_response=data["generated_response"],
            error=Failure(**data["error"]) if data["error"] else None,
            warnings=[ScriptWarning(**warning) for warning in data["warnings"]],
            passed=data.get("passed"),
            incomplete=data.get("incomplete", used_a_gap and data["score"] is not None),
            pass_at=data.get("pass_at"),
            declared=[Declared(*indicator) for indicator in data.get("declared", ())],
            logs=[LogLine(**line) for line in data["logs"]],
            duration_ms=data["duration_ms"],
            request=data.get("request", {}),
            tools=[ToolCall(**call) for call in data.get("tools", ())],
        )


def name_and_mark(declared: Sequence[Declared], index: int) -> Declared:
    """An indicator's name and its own pass mark, by its place. The settings need not name it."""
    return declared[index] if index < len(declared) else Declared(f"Indicator {index + 1}", None)


def usage_of(results: Iterable[Result]) -> JudgeUsage | None:
    """The sum of the results' calls to judges. None if there are none."""
    if not (calls := [call for result in results for call in result.judge_calls]):
        return None
    tally = JudgeTally()
    tally.add(calls)
    return tally.usage()


def lowest_passing(mark: float) -> float:
    """The lowest score that reaches a pass mark. A mean such as (0.7 + 0.1) / 2 falls a hair short of 0.4."""
    return mark - abs(mark) * 1e-12


def mean(scores: Sequence[float]) -> float | None:
    """The mean, as an int where it is whole so that JSON shows `1`, as JavaScript would. None with no scores."""
    if not scores:
        return None
    try:
        value = math.fsum(scores) / len(scores)
    except OverflowError:
        value = math.fsum(score / len(scores) for score in scores)
    return int(value) if value.is_integer() and abs(value) < 2**53 else value
