"""The main operation. Every command, the Python API and the pytest plugin get their results from `Scorer.score`."""

import atexit
import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice
from typing import TYPE_CHECKING, Self

from metricrig.parser.common.progress import working

from ..results.result import Result
from ..sandbox.jobs import Reply
from ..sandbox.pool import CancelToken, Pool
from .evaluation import Evaluated, Evaluation

if TYPE_CHECKING:
    from ..diagnosis.line_values import LineValues
    from ..instance.judges.recorder import Recorder

MAX_AWAITING_CHECKS = 256
"""How many results wait for their second evaluations, which then run side by side."""
_OTHER_ANSWERS = {"json-path": ("json-path-array", "json-path-throws"), "nil": ("nil-array",)}
"""For a warning's doubt, what else the platform may give. `js_stdlib/system/` gives these on request."""


class Scorer:
    """A pool of workers and, where answers are to be recorded, the model that stands in for the platform's judge.

    Several threads may share a scorer. A server gives each call a `CancelToken`, to cancel it or to put it first:

        scorer = Scorer(spares=1)
        draft = metric.with_script(unsaved_text)
        chosen = scorer.score_one(Evaluation(draft, execution), record=False, token=CancelToken(urgent=True))
    """

    def __init__(self, jobs: int | None = None, recorder: "Recorder | None" = None, *, spares: int = 0) -> None:
        """`spares` are workers beyond `jobs` that stand ready, for when one is killed with the script that it ran."""
        self._pool = Pool(jobs, spares=spares)
        self._recorder = recorder
        self._refusals: dict[tuple[str, str], str] = {}
        """Why a model gave no answer, by the recordings' folder and the call's key. Later evaluations repeat it."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the workers, and the asking of a model."""
        self._pool.close()
        if self._recorder:
            self._recorder.stop()

    def score(
        self, evaluations: Iterable[Evaluation], *, record: "bool | Recorder" = True, token: CancelToken | None = None
    ) -> Iterator[Evaluated]:
        """Each evaluation with its finished result, in order. Evaluations are taken only as fast as they finish.

        A finished result has its verdict, and the warnings of its depth that the author hasn't silenced.
        With `record` off, no model is asked, even under `--record`; a recorder given there takes the scorer's place.
        Raises Cancelled once the token is cancelled.
        """
        recorder = self._recorder if record is True else record or None
        waiting: list[Evaluated] = []
        for done in self._scored(evaluations, recorder, token):
            if not waiting and done.evaluation.depth == "score" and not done.evaluation.coverage:
                yield done
                continue
            waiting.append(done)
            if len(waiting) >= MAX_AWAITING_CHECKS:
                yield from self.check(waiting, token)
                waiting = []
        if waiting:
            yield from self.check(waiting, token)

    def score_one(self, evaluation: Evaluation, *, record: bool = True, token: CancelToken | None = None) -> Evaluated:
        """One evaluation with its finished result. The options are those of `score`."""
        with working(f"Running {evaluation.metric.name}"):
            (done,) = self.score([evaluation], record=record, token=token)
        return done

    def check(self, scored: Sequence[Evaluated], token: CancelToken | None = None) -> Iterator[Evaluated]:
        """Takes plain scores to the depth that their evaluations ask for, and never changes a score."""
        from .checking import checked, second_evaluations  # A plain batch never pays for loading the linter.

        planned = [second_evaluations(done) for done in scored]
        replies = self._pool.run(((second, second.job()) for seconds in planned for second in seconds), token)
        with working("Diagnosing", len(scored)) as task:
            for done, seconds in zip(scored, planned, strict=True):
                finished = checked(done, list(islice(replies, len(seconds))), partial(self._reply_to, token=token))
                task.done += 1
                yield finished

    def line_values(self, scored: Evaluated, token: CancelToken | None = None) -> "list[LineValues] | None":
        """What each declaration, assignment, condition and return gave, in the script and the includes that it loaded.

        The values come from a second evaluation, which can't change the score. None if that one's result differs.
        """
        from .checking import line_values_of

        return line_values_of(scored, partial(self._reply_to, token=token))

    def replies(self, evaluations: Iterable[Evaluation], token: CancelToken | None = None) -> Iterator[Reply]:
        """What the sandbox and its probes saw in each evaluation, in order. The results are unfinished."""
        return (reply for _, reply in self._pool.run(((None, evaluation.job()) for evaluation in evaluations), token))

    def _reply_to(self, evaluation: Evaluation, token: CancelToken | None) -> Reply:
        (reply,) = self.replies([evaluation], token)
        return reply

    def _results(
        self, evaluations: Iterable[Evaluation], token: CancelToken | None
    ) -> Iterator[tuple[Evaluation, Result]]:
        for evaluation, reply in self._pool.run(((evaluation, evaluation.job()) for evaluation in evaluations), token):
            yield evaluation, reply.result

    def _scored(
        self, evaluations: Iterable[Evaluation], recorder: "Recorder | None", token: CancelToken | None
    ) -> Iterator[Evaluated]:
        results = self._results(evaluations, token)
        if recorder:
            from .recording import recorded

            results = recorded(results, lambda again: self._results(again, token), recorder, token)
        for evaluation, result in results:
            if result.error and result.error.kind == "unrecorded-call" and (recorder or self._refusals):
                from .recording import with_refusal

                result = with_refusal(evaluation, result, self._refusals)
            yield Evaluated(evaluation, _finished(evaluation, self._drop_harmless_warning(evaluation, result, token)))

    def _drop_harmless_warning(self, evaluation: Evaluation, result: Result, token: CancelToken | None) -> Result:
        """Drops a warning of an unknown answer, if the script gives the same result on each that the platform may."""
        for doubt, answers in _OTHER_ANSWERS.items():
            others = [warning for warning in result.warnings if warning.doubt != doubt]
            if len(others) < len(result.warnings) and result.ran_to_an_end:
                replies = (self._reply_to(replace(evaluation, what_if=answer), token) for answer in answers)
                if all(reply.result.pinned() == result.pinned() for reply in replies):
                    result = replace(result, warnings=others)
        return result


def _finished(evaluation: Evaluation, result: Result) -> Result:
    """The result with what the sandbox couldn't know. Only here are `passed` and `incomplete` decided."""
    metric = evaluation.metric
    if result.error and result.error.lacks_recording:
        from .recording import with_difference

        result = with_difference(evaluation, result)
    drawn = [*evaluation.input_warnings(), *result.warnings, *metric.indicator_warnings(result)]
    if not drawn:
        if not (metric.settings.has_pass_mark or metric.declared):
            return result
        return result.with_verdict(metric.passes(result), metric.settings.pass_at, metric.declared)
    if not evaluation.in_batch:
        drawn = [warning for warning in drawn if warning.doubt != "test-data"]
    warnings = metric.unsilenced(drawn)
    is_evidence = evaluation.in_batch or evaluation.needs_tables
    made_up = [warning for warning in drawn if result.score is not None and warning.is_made_up(in_batch=is_evidence)]
    unallowed = [warning for warning in made_up if warning in warnings]
    return replace(
        result,
        passed=None if unallowed else metric.passes(result),
        incomplete=bool(unallowed),
        made_up=[*dict.fromkeys(warning.code for warning in unallowed or made_up)],
        pass_at=metric.settings.pass_at,
        declared=metric.declared,
        warnings=warnings,
    )


def shared_scorer() -> Scorer:
    """This process's scorer of one worker. It starts on first use, and ends with the program."""
    return _scorer_of(os.getpid())


@cache
def _scorer_of(process: int) -> Scorer:
    """A forked child must neither use nor end its parent's worker."""
    scorer = Scorer(1)
    atexit.register(lambda: scorer.close() if os.getpid() == process else None)
    return scorer
