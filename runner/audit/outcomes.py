"""Which executions a fault or a guess is tried on, and what each trial shows."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from itertools import zip_longest

from ..diagnosis.observations import Caught, observations_of
from ..results.result import Result, ToolCall, lowest_passing
from ..results.warning import ScriptWarning
from ..sandbox.jobs import Reply
from ..scoring.evaluation import Evaluated
from .findings import Trial, TrialOutcome

_WARNINGS_OF_ABSENT_DATA = ("missing-source", "missing-table")
_ERRORS_OF_BROKEN_CODE = ("TypeError", "ReferenceError", "RangeError")


def passing(logged: Sequence[Evaluated]) -> list[Evaluated]:
    """A metric's results that a fault could spoil: those that pass or, with no pass mark, the best first and no 0."""
    if logged[0].evaluation.metric.settings.has_pass_mark:
        return [done for done in logged if done.result.passed]
    scored = [done for done in logged if done.result.score and not done.result.incomplete]
    return sorted(scored, key=lambda done: -(done.result.score or 0))


def unalike(logged: Sequence[Evaluated], with_failed_calls: Collection[str]) -> list[Evaluated]:
    """A metric's results that a guess could change, one for each score in turn, so that a rare score comes early."""
    groups: dict[object, list[Evaluated]] = defaultdict(list)
    for done in logged:
        if not (result := done.result).error and not _rests_on_a_gap(result):
            groups[result.headline, result.execution in with_failed_calls].append(done)
    return [done for turn in zip_longest(*groups.values()) for done in turn if done]


def outcome_of_fault(trial: Trial) -> TrialOutcome:
    """Whether the metric caught the fault. A scripted answer to a new request is no judgement of it."""
    before, after = trial.before.result, trial.after.result
    if _uses_absent_data(before, after):
        return "incomplete"
    if after.error:
        return "unjudged" if lacks_answer(after) else "failed"
    if any(not call.judge_calls or len(call.judge_calls) < _size(call) for call in new_requests(trial)):
        return "unjudged"
    if after.score is None:
        return "unscored"
    fell = after.score < lowest_passing(before.score or 0) if after.passed is None else not after.passed
    return "caught" if fell else "missed"


def outcome_of_guess(trial: Trial) -> TrialOutcome:
    """Whether the guess changed a score or a status. It is `unjudged` if it changed what a judge is sent.

    Where a table has no fixture a change still counts, but no change proves nothing: the rows might have led to one.
    """
    before, after = trial.before.result, trial.after.result
    if _uses_absent_data(before, after):
        return "incomplete"
    if new_requests(trial) and (not after.error or lacks_answer(after)):
        return "unjudged"
    if after.pinned(justifications=False) != before.pinned(justifications=False):
        return "changed"
    return "incomplete" if missing_table(after) else "same"


def new_requests(trial: Trial) -> list[ToolCall]:
    """The calls to skills and endpoints that the script didn't make on the execution as it was logged."""
    earlier = [call.request for call in trial.before.result.tools]
    return [call for call in trial.after.result.tools if call.request not in earlier]


def lacks_answer(result: Result) -> bool:
    """Whether the script stopped for want of a judge's answer."""
    return result.error is not None and result.error.kind == "unrecorded-call"


def asks_a_judge(result: Result) -> bool:
    """Whether the script sent a judge a request, answered or not."""
    return bool(result.judge_calls) or lacks_answer(result)


def hangs(result: Result) -> bool:
    """Whether the script ran out of time, or of memory, which can take as long."""
    return result.error is not None and result.error.kind in ("timeout", "memory")


def missing_table(result: Result) -> ScriptWarning | None:
    """The first warning that the script used a table which has no fixture."""
    return next((warning for warning in result.warnings if warning.code == "missing-table"), None)


def absent_data(results: Sequence[Result]) -> list[ScriptWarning]:
    """The first warning that the script read a gap, and the first that it used a table which has no fixture."""
    last_first = [warning for result in results for warning in result.warnings][::-1]
    firsts = {warning.code: warning for warning in last_first}
    return [firsts[code] for code in _WARNINGS_OF_ABSENT_DATA if code in firsts]


def hidden_errors(watched: Reply) -> list[Caught]:
    """The errors of broken code that a script caught.

    Scripts catch a failed `JSON.parse` as a matter of course, so a SyntaxError counts only if the result tells of it.
    """
    return [
        error
        for error in observations_of(watched.events)
        if isinstance(error, Caught)
        if error.message.startswith(_ERRORS_OF_BROKEN_CODE)
        or (error.message.startswith("SyntaxError") and watched.result.tells_of(error.message))
    ]


def _rests_on_a_gap(result: Result) -> bool:
    return result.incomplete and "missing-source" in result.made_up


def _size(call: ToolCall) -> int:
    """How many skills a request asks."""
    return len(call.request.get("executionRequests", ()))


def _uses_absent_data(before: Result, after: Result) -> bool:
    drawn = {warning for warning in after.warnings if warning.code in _WARNINGS_OF_ABSENT_DATA}
    wants_lost_rows = after.error is not None and after.error.kind == "bad-input"
    return _rests_on_a_gap(after) or wants_lost_rows or bool(drawn.difference(before.warnings))
