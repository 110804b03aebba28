"""The folder that `eval --out` writes."""

import json
import shutil
import tempfile
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from metricrig.parser.common.errors import FileError, SeveralErrors
from metricrig.parser.common.files import replacing, write_text

from ..batch.baseline import RESULTS, SUMMARY
from ..batch.run import ScoredExecution
from ..batch.summary import Summary
from ..scoring.metric import Metric
from .csv_report import csv_header, csv_row
from .html.report import HtmlReport


class ResultsFolder(ExitStack):
    """Gathers results on disk. The folder's earlier files stay whole until `finish` replaces them."""

    def __init__(self, path: Path, metrics: Sequence[Metric]) -> None:
        super().__init__()
        self.path, self._metrics = path, metrics
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._results = self.enter_context(tempfile.TemporaryFile(dir=path))  # noqa: SIM115
            self._csv = self.enter_context(tempfile.TemporaryFile(dir=path))  # noqa: SIM115
        except OSError as error:
            raise FileError(path, f"can't be used as the folder for results: {error.strerror}.") from None
        self._csv.write(csv_header(metrics))
        self._html = HtmlReport(metrics)

    def add(self, scored: ScoredExecution) -> None:
        """Adds an execution to every report."""
        try:
            for result in scored.results:
                line = json.dumps(result.to_dict(brief=True), allow_nan=False)
                self._results.write(line.encode() + b"\n")
            self._csv.write(csv_row(self._metrics, scored))
        except OSError as error:
            raise FileError(self.path, f"the results can't be written: {error.strerror}.") from None
        self._html.add(scored)

    def finish(self, summary: Summary, baseline: Path | None, note: Callable[[str], None]) -> None:
        """Writes the four files. One that can't be written doesn't cost the reports after it."""
        _keep(self._results, self.path / RESULTS)
        writers: list[Callable[[], None]] = [
            lambda: write_text(self.path / SUMMARY, json.dumps(summary.to_dict(), indent=2) + "\n"),
            lambda: _keep(self._csv, self.path / "report.csv"),
            lambda: self._html.write(self.path / "report.html", summary),
        ]
        errors = []
        for write in writers:
            try:
                write()
            except FileError as error:
                errors.append(error)
        if errors:
            raise SeveralErrors(errors)
        if baseline and summary.changes and baseline.resolve() == self.path.resolve():
            note("These results have replaced the baseline, so a second batch will show no change.")
        note(f"Wrote the results to {self.path}. The report is {self.path / 'report.html'}.")


def _keep(draft: IO[bytes], path: Path) -> None:
    with replacing(path) as file:
        draft.seek(0)
        shutil.copyfileobj(draft, file)
