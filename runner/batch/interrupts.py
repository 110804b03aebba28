"""Holds Ctrl-C back while an execution is being counted, so that every report has the same executions."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Self


class InterruptGuard:
    """Handles Ctrl-C for the length of a `with` block. Off the main thread, which gets no signals, it does nothing."""

    def __enter__(self) -> Self:
        self._holding = self._interrupted = False
        is_main = threading.current_thread() is threading.main_thread()
        self._previous = signal.signal(signal.SIGINT, self._interrupt) if is_main else None
        return self

    def __exit__(self, *_: object) -> None:
        if self._previous is not None:
            signal.signal(signal.SIGINT, self._previous)

    @contextmanager
    def uninterrupted(self) -> Iterator[None]:
        """A block that runs to its end. A Ctrl-C that comes during it is raised afterwards."""
        self._holding = True
        yield
        self._holding = False
        if self._interrupted:
            raise KeyboardInterrupt

    def _interrupt(self, *_: object) -> None:
        self._interrupted = True
        if not self._holding:
            raise KeyboardInterrupt
