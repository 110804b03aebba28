"""How a caller that shares a pool gives its work precedence, or calls it off."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager


class Cancelled(Exception):
    """Raised to whoever waits for results, once their ticket is cancelled or their pool is closed."""


class Ticket:
    """Stands for some work in a pool. Any thread may cancel it, and one ticket may serve several calls.

    Urgent work is taken before all other. If no worker is free, it interrupts other work, which then starts again.
    """

    def __init__(self, *, urgent: bool = False) -> None:
        self.urgent = urgent
        self.is_cancelled = False
        self._callbacks: list[Callable[[], None]] = []

    def cancel(self) -> None:
        """Drops the work that waits, and stops what is running, even an endless loop. It returns at once."""
        self.is_cancelled = True
        for callback in self._callbacks.copy():
            callback()

    def check(self) -> None:
        """Raises Cancelled if the ticket is cancelled."""
        if self.is_cancelled:
            raise Cancelled

    @contextmanager
    def on_cancel(self, callback: Callable[[], None]) -> Iterator[None]:
        """Within the block, `cancel` also calls this function."""
        self._callbacks.append(callback)
        try:
            yield
        finally:
            self._callbacks.remove(callback)
