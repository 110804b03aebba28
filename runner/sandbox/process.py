"""The parent's handle on one worker process, which it replaces whenever it dies."""

import math
import sys
import threading
import time
from collections.abc import Sequence
from contextlib import suppress
from io import BufferedReader
from typing import IO, cast

from metricrig.parser.common.errors import MetricrigError

from .jobs import Job, Reply, failed, receive, send, timeout_message
from .launch import launch

GRACE = 1.5
"""Seconds past a script's deadline at which the parent kills a worker whose own watchdog didn't stop it."""
PREPARATION = 30.0
"""Seconds for a worker to start, or to take in a script or tables that it hasn't seen."""
MAX_SHARED = 256


class WorkerProcess:
    """Runs chunks of jobs, for one thread at a time. `kill_if_overdue` and `close` may come from any."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._closed = False
        self._deadline = math.inf
        self._start()

    def await_start(self) -> None:
        """Returns once the worker can take jobs, or has failed. `run` then tells which."""
        self._deadline = time.monotonic() + PREPARATION
        with suppress(OSError, ValueError):
            self._replies.peek()
        self._deadline = math.inf

    def run(self, jobs: Sequence[Job]) -> list[Reply]:
        """A reply for every job. One that kills the worker costs that job only."""
        replies: list[Reply] = []
        at_once = len(jobs)
        while len(replies) < len(jobs) and not self._closed:
            if self._process.poll() is not None:
                self._replace()
            chunk = jobs[len(replies) :][:at_once]
            try:
                self._exchange(chunk, replies)
            except (EOFError, OSError):
                if len(chunk) == 1:
                    replies.append(self._reply_for_death(chunk[0]))
                else:  # Unsent replies died with it, so only one job at a time can show which is to blame.
                    at_once = 1
                    self._replace()
            finally:
                self._deadline = math.inf
        return replies

    def kill_if_overdue(self) -> None:
        """Kills a worker that is past its deadline."""
        if time.monotonic() > self._deadline:
            self._process.kill()

    def close(self) -> None:
        """Ends the worker for good, whatever it is doing."""
        with self._lock:
            self._closed = True
            self._end()

    def _start(self) -> None:
        self._process = launch()
        self._requests = cast(IO[bytes], self._process.stdin)
        self._replies = cast(BufferedReader, self._process.stdout)
        self._is_checked = False
        self._shared: dict[int, object] = {}

    def _end(self) -> None:
        self._process.kill()
        self._process.wait()
        for pipe in (self._requests, self._replies):
            with suppress(OSError):
                pipe.close()

    def _replace(self) -> None:
        with self._lock:
            self._end()
            if not self._closed:
                self._start()

    def _check_start(self) -> None:
        try:
            problem = receive(self._replies)
        except EOFError:
            if self._process.wait() != 1:  # Killed, rather than unable to import: the next one may do better.
                raise
            problem = f"The sandbox can't start. To see why, run: {sys.executable} -c 'import metricrig.sandbox.worker'"
        if problem:
            raise MetricrigError(problem)
        self._is_checked = True

    def _exchange(self, jobs: Sequence[Job], replies: list[Reply]) -> None:
        """Sends the jobs and appends replies, until all are done or the worker says that it must end."""
        self._deadline = time.monotonic() + PREPARATION
        if not self._is_checked:
            self._check_start()
        forget = len(self._shared) > MAX_SHARED
        if forget:
            self._shared = {}
        # Holding each shared object keeps its id from being reused.
        additions = {id(one): one for job in jobs for one in (job.program, job.instance) if id(one) not in self._shared}
        self._shared |= additions
        send(self._requests, (forget, additions, [(id(job.program), id(job.instance), job.delivery) for job in jobs]))
        if additions:
            receive(self._replies)
        wanted = len(replies) + len(jobs)
        longest = max(job.program.timeout for job in jobs)
        while len(replies) < wanted:
            self._deadline = time.monotonic() + longest + GRACE
            more, goes_on = receive(self._replies)
            replies += more
            if not goes_on:
                self._replace()
                return

    def _reply_for_death(self, job: Job) -> Reply:
        overdue = time.monotonic() > self._deadline
        process = self._process
        self._replace()
        if overdue:
            return failed(job, "timeout", timeout_message(job.program))
        status = process.returncode
        cause = f"was killed by signal {-status}" if status < 0 else f"ended with status {status}"
        return failed(job, "crash", f"The sandbox's worker process {cause} while it ran the script.")
