"""`report.csv`: a row for each execution, as in the platform's export, that Excel opens correctly."""

import codecs
import csv
import io
from collections.abc import Iterable, Sequence

from ..batch.run import ScoredExecution
from ..scoring.metric import Metric
from .terminal import safe

MAX_CELL = 16000
"""Characters. Excel's limit is 32,767, and it counts an emoji as two."""


def csv_header(metrics: Sequence[Metric]) -> bytes:
    """The first row, after the byte order mark without which Excel doesn't read UTF-8."""
    columns = ["execution"]
    for metric in metrics:
        indicators = [f"{one.name} score" for one in metric.settings.indicators]
        columns += [f"{metric.name} {column}" for column in ("score", "outcome", "passed", "reason", *indicators)]
    return codecs.BOM_UTF8 + _line(columns)


def csv_row(metrics: Sequence[Metric], scored: ScoredExecution) -> bytes:
    """One execution's row."""
    cells: list[str | float | None] = [scored.execution.id]
    for metric, result in zip(metrics, scored.results, strict=True):
        reasons = [indicator.value for indicator in result.indicators]
        reason = f"{result.error.kind}: {result.error.message}" if result.error else "\n".join(reasons)
        cells += [result.score, result.outcome, {True: "yes", False: "no", None: ""}[result.passed], reason]
        scores = {n: one.score for n, one in enumerate(result.indicators) if one.status == "completed"}
        cells += map(scores.get, range(len(metric.settings.indicators)))
    return _line(cells)


def _line(cells: Iterable[str | float | None]) -> bytes:
    text = io.StringIO()
    inert = [_inert(cell) if isinstance(cell, str) else cell for cell in cells]
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerow(inert)
    return text.getvalue().encode()


def _inert(text: str) -> str:
    """Text that no spreadsheet takes for a formula."""
    text = safe(text[:MAX_CELL]) + "..." * (len(text) > MAX_CELL)
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith("\t") else text
