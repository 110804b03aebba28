"""Many evaluations at once, with replies in the order of their jobs."""

import os
import threading
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor, wait
from queue import LifoQueue
from typing import Self, TypeVar

from .jobs import Job, Reply
from .process import WorkerProcess

Tag = TypeVar("Tag")

MAX_CHUNK_JOBS = 32
MAX_CHUNK_BYTES = 1024 * 1024
CHUNKS_AHEAD = 3
"""For each worker. It bounds the memory that waiting jobs and replies take."""


def usable_cores() -> int:
    """The cores that this process may run on."""
    affinity = getattr(os, "sched_getaffinity", None)
    return len(affinity(0)) if affinity else os.cpu_count() or 1


class Pool:
    """Worker processes. They start at once, so that they get ready while the caller reads its input."""

    def __init__(self, size: int | None = None) -> None:
        self._workers = [WorkerProcess() for _ in range(size or usable_cores())]
        self._idle: LifoQueue[WorkerProcess] = LifoQueue()
        self._threads = ThreadPoolExecutor(len(self._workers))
        for worker in self._workers:
            self._threads.submit(self._add_when_ready, worker)
        self._closed = threading.Event()
        threading.Thread(target=self._supervise, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Ends every worker, busy or not."""
        self._closed.set()
        self._threads.shutdown(wait=False, cancel_futures=True)
        for worker in self._workers:
            worker.close()

    def run(self, work: Iterable[tuple[Tag, Job | Reply]]) -> Iterator[tuple[Tag, Reply]]:
        """Each tag with its job's reply, in order. A reply given in place of a job keeps its place in the order."""
        pending: deque[tuple[list[Tag], Future[list[Reply]]]] = deque()
        for chunk in self._chunks(work):
            pending.append(([tag for tag, _ in chunk], self._threads.submit(self._run, [job for _, job in chunk])))
            while pending and (len(pending) > CHUNKS_AHEAD * len(self._workers) or pending[0][1].done()):
                yield from _finished(*pending.popleft())
        while pending:
            yield from _finished(*pending.popleft())

    def _chunks(self, work: Iterable[tuple[Tag, Job | Reply]]) -> Iterator[list[tuple[Tag, Job | Reply]]]:
        """Chunks grow with the work done, so that a few jobs still spread over every worker."""
        chunk, size = [], 0
        for done, (tag, job) in enumerate(work):
            chunk.append((tag, job))
            size += len(job.delivery.envelope or "") if isinstance(job, Job) else 0
            if len(chunk) >= min(MAX_CHUNK_JOBS, done // (4 * len(self._workers))) or size > MAX_CHUNK_BYTES:
                yield chunk
                chunk, size = [], 0
        if chunk:
            yield chunk

    def _add_when_ready(self, worker: WorkerProcess) -> None:
        """A worker that is still starting gets no job, as the replies after it would have to wait."""
        worker.await_start()
        self._idle.put(worker)

    def _run(self, chunk: Sequence[Job | Reply]) -> list[Reply]:
        worker = self._idle.get()
        try:
            replies = iter(worker.run([job for job in chunk if isinstance(job, Job)]))
        finally:
            self._idle.put(worker)
        return [next(replies) if isinstance(job, Job) else job for job in chunk]

    def _supervise(self) -> None:
        while not self._closed.wait(0.2):
            for worker in self._workers:
                worker.kill_if_overdue()


def _finished(tags: list[Tag], future: Future[list[Reply]]) -> Iterator[tuple[Tag, Reply]]:
    while not future.done():
        wait([future], timeout=0.2)  # On Windows, Ctrl-C can't break into a wait that has no timeout.
    return zip(tags, future.result(), strict=True)
