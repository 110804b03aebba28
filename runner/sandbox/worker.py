"""The worker process: it evaluates the jobs that arrive on standard input, and replies on standard output.

Scripts run on the main thread, whose stack is large. The engine releases the GIL, so two other threads still run
during a hang in native code: one ends the process when the parent has gone, the other when a script's time is up.
"""

import os
import sys
import threading
import time
from queue import SimpleQueue
from typing import Any

import quickjs

from .evaluation import Evaluation
from .jobs import Job, receive, send

STACK_BYTES = (1 if sys.platform == "win32" else 4) * 1024 * 1024
WATCH_INTERVAL = 0.02

_OLD_ENGINE = (
    "The archived 'quickjs' package is installed, and hides 'quickjs-ng'. It hangs and crashes on ordinary scripts. "
    "Run: pip uninstall -y quickjs quickjs-ng && pip install quickjs-ng"
)


class _Worker:
    def __init__(self) -> None:
        self._batches: SimpleQueue[Any] = SimpleQueue()
        self._replying = threading.Lock()
        self._running: Evaluation | None = None

    def serve(self) -> None:
        threading.Thread(target=self._listen, daemon=True).start()
        threading.Thread(target=self._keep_time, daemon=True).start()
        shared: dict[int, Any] = {}
        while True:
            forget, news, jobs = self._batches.get()
            shared = news if forget else shared | news
            for program, instance, delivery in jobs:
                self._running = Evaluation(Job(shared[program], shared[instance], delivery), STACK_BYTES)
                reply = self._running.run()
                with self._replying:
                    self._running = None
                    send(sys.stdout.buffer, (reply, True))

    def _listen(self) -> None:
        try:
            while True:
                self._batches.put(receive(sys.stdin.buffer))
        finally:
            os._exit(0)

    def _keep_time(self) -> None:
        while True:
            time.sleep(WATCH_INTERVAL)
            with self._replying:
                if self._running and self._running.overdue:
                    try:
                        send(sys.stdout.buffer, (self._running.timed_out(), False))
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
