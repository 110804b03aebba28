"""The main operation. Every command, the Python API and the pytest plugin get their results from `Scorer.score`."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING, Self

from ..sandbox.jobs import Job, Reply
from ..sandbox.pool import Pool
from ..sandbox.tickets import Ticket
from .evaluation import Evaluated, Evaluation

if TYPE_CHECKING:
    from ..diagnosis.line_values import LineValues
    from ..instance.judges.recorder import Recorder

MAX_RECORDED_CALLS = 100
"""In one evaluation. It keeps a script that asks its judge in an endless loop from spending without end."""
MAX_AWAITING_CHECKS = 256
"""How many results wait for their second evaluations, which then run side by side."""


class Scorer:
    """A pool of workers and, where answers are to be recorded, the model that stands in for the platform's judge.

    Several threads may share one. A server gives each call a `Ticket`, to cancel it or to put it first:

        scorer = Scorer(spares=1)
        draft = metric.with_script(unsaved_text)
        chosen = scorer.score_one(Evaluation(draft, execution), record=False, ticket=Ticket(urgent=True))
    """

    def __init__(self, jobs: int | None = None, recorder: "Recorder | None" = None, *, spares: int = 0) -> None:
        """`spares` are workers beyond `jobs` that stand ready, for when one is killed with the script that it ran."""
        self._pool = Pool(jobs, spares=spares)
        self._recorder = recorder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the workers."""
        self._pool.close()

    def score(
        self, evaluations: Iterable[Evaluation], *, record: bool = True, ticket: Ticket | None = None
    ) -> Iterator[Evaluated]:
        """Each evaluation with its finished result, in order. They are taken only as fast as they are done.

        A finished result has its verdict, and the warnings of its depth that the author hasn't silenced.
        With `record` off, no model is asked, even under `--record`. Raises Cancelled once the ticket is cancelled.
        """
        waiting: list[Evaluated] = []
        for done in self._scored(evaluations, ticket, record=record):
            if not waiting and done.evaluation.depth == "score" and not done.evaluation.coverage:
                yield done
                continue
            waiting.append(done)
            if len(waiting) >= MAX_AWAITING_CHECKS:
                yield from self.check(waiting, ticket)
                waiting = []
        if waiting:
            yield from self.check(waiting, ticket)

    def score_one(self, evaluation: Evaluation, *, record: bool = True, ticket: Ticket | None = None) -> Evaluated:
        """One evaluation with its finished result. The options are those of `score`."""
        (done,) = self.score([evaluation], record=record, ticket=ticket)
        return done

    def check(self, scored: Sequence[Evaluated], ticket: Ticket | None = None) -> Iterator[Evaluated]:
        """Takes plain scores to the depth that their evaluations ask for. It never changes a score."""
        from .checking import checked, second_evaluations  # A plain batch never pays for loading the linter.

        planned = [second_evaluations(done) for done in scored]
        replies = self._pool.run(((one, one.job()) for seconds in planned for one in seconds), ticket)
        for done, seconds in zip(scored, planned, strict=True):
            yield checked(done, list(islice(replies, len(seconds))), lambda one: self._reply_to(one, ticket))

    def line_values(self, scored: Evaluated, ticket: Ticket | None = None) -> "list[LineValues] | None":
        """What each declaration, assignment, condition and return gave, in the script and the includes that it loaded.

        They come from a second evaluation, which can't change the score. None where that doesn't end as the first did.
        """
        from .checking import line_values_of

        return line_values_of(scored, lambda one: self._reply_to(one, ticket))

    def _reply_to(self, evaluation: Evaluation, ticket: Ticket | None) -> Reply:
        ((_, reply),) = self._pool.run([(evaluation, evaluation.job())], ticket)
        return reply

    def _scored(self, evaluations: Iterable[Evaluation], ticket: Ticket | None, *, record: bool) -> Iterator[Evaluated]:
        for evaluation, reply in self._pool.run(((one, one.job()) for one in evaluations), ticket):
            if reply.unanswered is not None and record:
                reply = self._record(evaluation, reply, ticket)
            metric, result = evaluation.metric, reply.result
            warnings = [*evaluation.input_warnings(), *result.warnings, *metric.indicator_warnings(result)]
            if (passed := metric.passes(result)) is not None or warnings:
                result = replace(result, passed=passed, warnings=metric.unsilenced(warnings))
            yield Evaluated(evaluation, result)

    def _record(self, evaluation: Evaluation, reply: Reply, ticket: Ticket | None) -> Reply:
        """Asks the model and evaluates again, so that the worker needs no network and the wait costs it no time."""
        job = evaluation.job()
        for _ in range(MAX_RECORDED_CALLS):
            if self._recorder is None or reply.unanswered is None or not isinstance(job, Job):
                break
            job = replace(job, instance=self._recorder.record(job.instance, reply.unanswered))
            ((_, reply),) = self._pool.run([(0, job)], ticket)
        return reply
