"""Runs trials. Every command, the Python API and the pytest plugin get their results here."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Self

from ..sandbox.jobs import Job, Reply
from ..sandbox.pool import Pool
from .trial import Trial

if TYPE_CHECKING:
    from ..instance.recorder import Recorder

MAX_RECORDED_CALLS = 100
"""In one evaluation. It keeps a script that asks its judge in an endless loop from spending without end."""


class Scorer:
    """A pool of workers and, where answers are to be recorded, the model that stands in for the platform's judge."""

    def __init__(self, jobs: int | None = None, recorder: "Recorder | None" = None) -> None:
        self._pool = Pool(jobs)
        self._recorder = recorder

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends the workers."""
        self._pool.close()

    def run(self, trials: Iterable[Trial], *, record: bool = True) -> Iterator[tuple[Trial, Reply]]:
        """Each trial with its reply, in order. Trials are taken only as fast as they are done."""
        for trial, reply in self._pool.run((trial, trial.job()) for trial in trials):
            if reply.unanswered is not None and record:
                reply = self._record(trial, reply)
            if warnings := [*trial.misspelt_inputs(), *reply.result.warnings, *trial.metric.miscounted(reply.result)]:
                reply = replace(reply, result=replace(reply.result, warnings=trial.metric.unsilenced(warnings)))
            yield trial, reply

    def _record(self, trial: Trial, reply: Reply) -> Reply:
        """Asks the model and evaluates again, so that the worker needs no network and the wait costs it no time."""
        job = trial.job()
        for _ in range(MAX_RECORDED_CALLS):
            if self._recorder is None or reply.unanswered is None or not isinstance(job, Job):
                break
            job = replace(job, instance=self._recorder.record(job.instance, reply.unanswered))
            ((_, reply),) = self._pool.run([(0, job)])
        return reply
