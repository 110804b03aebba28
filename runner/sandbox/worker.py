"""The worker process: it evaluates the jobs that arrive on standard input, and replies on standard output.

Scripts run on the main thread, whose stack is large. The engine releases the GIL, so two other threads still run
during a hang in native code: one ends the process when the parent has gone, the other when a script's time is up.
Replies are made and sent several at a time, as Python code runs far slower just after the engine has had the caches.
"""

import os
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any

import quickjs

from .engine import Engine
from .jobs import Job, receive, send
from .units import prepare_script

STACK_BYTES = (1 if sys.platform == "win32" else 4) * 1024 * 1024
WATCH_INTERVAL = 0.02
REPLY_INTERVAL = 0.05
"""Seconds after which replies are sent, without waiting for the rest of their chunk."""

_OLD_ENGINE = (
    "The archived 'quickjs' package is installed, and hides 'quickjs-ng'. It hangs and crashes on ordinary scripts. "
    "Run: pip uninstall -y quickjs quickjs-ng && pip install quickjs-ng"
)


class _Worker:
    def __init__(self) -> None:
        self._chunks: SimpleQueue[Any] = SimpleQueue()
        self._replying = threading.Lock()
        self._running: Engine | None = None
        self._unsent: list[Engine] = []

    def serve(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        threading.Thread(target=self._keep_time, daemon=True).start()
        shared: dict[int, Any] = {}
        while True:
            forget, additions, chunk = self._chunks.get()
            shared = additions if forget else shared | additions
            jobs = [Job(shared[program], shared[instance], delivery) for program, instance, delivery in chunk]
            if additions:
                for job in jobs:
                    prepare_script(job.program.script, job.program.probes, job.instance.include_names)
                with self._replying:
                    self._send()  # No replies: it tells the parent that the scripts' own time begins.
            self._evaluate(jobs)

    def _evaluate(self, jobs: list[Job]) -> None:
        due = time.monotonic() + REPLY_INTERVAL
        for job in jobs:
            self._running = evaluation = Engine(job, STACK_BYTES)
            evaluation.run()
            with self._replying:
                self._running = None
                self._unsent.append(evaluation)
                if job is jobs[-1] or time.monotonic() > due:
                    self._send()
                    due = time.monotonic() + REPLY_INTERVAL

    def _send(self, *, goes_on: bool = True) -> None:
        send(sys.stdout.buffer, ([evaluation.reply() for evaluation in self._unsent], goes_on))
        self._unsent = []

    def _listen(self) -> None:
        try:
            while True:
                self._chunks.put(receive(sys.stdin.buffer))
        finally:
            os._exit(0)

    def _keep_time(self) -> None:
        while True:
            time.sleep(WATCH_INTERVAL)
            with self._replying:
                if self._running and self._running.overdue:
                    try:
                        self._unsent.append(self._running)
                        self._send(goes_on=False)
                    finally:
                        os._exit(0)


def main() -> None:
    """Says whether the engine is fit for use, then serves until the parent goes."""
    is_maintained_engine = quickjs.Context().eval("typeof queueMicrotask") == "function"
    send(sys.stdout.buffer, None if is_maintained_engine else _OLD_ENGINE)
    try:
        _Worker().serve()
    finally:
        os._exit(1)  # A normal exit would wait for the lock on standard input that the listener holds.


if __name__ == "__main__":
    main()
