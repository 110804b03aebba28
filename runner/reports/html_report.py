"""`report.html`."""

from collections.abc import Sequence
from pathlib import Path

from ..evaluation.run import Record
from ..evaluation.summary import Summary
from ..metrics.metric import Metric


class HtmlReport:
    """Gathers what the page shows, within a bounded size."""

    def __init__(self, metrics: Sequence[Metric]) -> None:
        self._metrics = metrics

    def add(self, record: Record) -> None:
        """Takes in one record."""

    def write(self, path: Path, summary: Summary) -> None:
        """Writes the page."""
