"""The folder that `eval --out` writes, and that `--baseline` reads back."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Self

from metricrig.parser.common.errors import FileError, MetricrigError, SeveralErrors
from metricrig.parser.common.files import read_text, replacing, write_text

from ..batch.baseline import Baseline
from ..batch.run import ScoredExecution
from ..batch.summary import FORMAT, Summary
from ..results.result import Result
from ..scoring.metric import Metric
from .csv_report import csv_header, csv_row
from .html.report import HtmlReport

RESULTS = "results.jsonl"
SUMMARY = "summary.json"


class ResultsFolder:
    """Gathers records on disk. The folder's earlier files stay whole until `finish` replaces them."""

    def __init__(self, path: Path, metrics: Sequence[Metric]) -> None:
        self.path = path
        self._metrics = metrics
        self._files = ExitStack()
        try:
            path.mkdir(parents=True, exist_ok=True)
            self._results = self._files.enter_context(tempfile.TemporaryFile(dir=path))  # noqa: SIM115
            self._csv = self._files.enter_context(tempfile.TemporaryFile(dir=path))  # noqa: SIM115
        except OSError as error:
            raise FileError(path, f"can't be used as the folder for results: {error.strerror}.") from None
        self._csv.write(csv_header(metrics))
        self._html = HtmlReport(metrics)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._files.close()

    def add(self, record: ScoredExecution) -> None:
        """Adds a record to every report."""
        try:
            for result in record.results:
                line = json.dumps(result.to_dict(brief=True), allow_nan=False)
                self._results.write(line.encode() + b"\n")
            self._csv.write(csv_row(self._metrics, record))
        except OSError as error:
            raise FileError(self.path, f"the results can't be written: {error.strerror}.") from None
        self._html.add(record)

    def finish(self, summary: Summary) -> None:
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


def _keep(draft: IO[bytes], path: Path) -> None:
    with replacing(path) as file:
        draft.seek(0)
        shutil.copyfileobj(draft, file)


def read_baseline(folder: Path, metrics: Sequence[Metric], note: Callable[[str], None]) -> Baseline:
    """The results of an earlier, complete run of at least one of these metrics."""
    if not (folder / SUMMARY).is_file():
        raise FileError(folder, f"has no {SUMMARY}. A baseline is a folder that `metricrig eval --out` wrote.")
    try:
        summary = json.loads(read_text(folder / SUMMARY))
        if summary["format"] > FORMAT:
            raise FileError(folder, "was written by a newer metricrig. Upgrade to read it.")
        if not summary["complete"]:
            raise FileError(folder, "holds a run that was interrupted, so it can't be a baseline.")
        expected = summary["records"] * len(summary["metrics"])
    except (ValueError, KeyError, TypeError):
        raise FileError(folder / SUMMARY, "isn't a summary that metricrig wrote.") from None
    baseline = Baseline(_stored_results(folder / RESULTS))
    names = {metric.name for metric in metrics}
    if names.isdisjoint(baseline.metrics):
        held = ", ".join(sorted(baseline.metrics)) or "none"
        raise MetricrigError(
            f"The baseline {folder} has no results for {', '.join(sorted(names))}. Its metrics: {held}."
        )
    if baseline.size != expected:
        raise FileError(folder / RESULTS, f"holds {baseline.size:,} results, but its run had {expected:,}.")
    if left_out := baseline.metrics - names:
        note(f"Not in this run, so not compared with the baseline: {', '.join(sorted(left_out))}.")
    return baseline


def _stored_results(path: Path) -> Iterator[Result]:
    number = 0
    try:
        with path.open("rb") as file:
            for number, line in enumerate(file, 1):  # noqa: B007 (the error below names it)
                if line.strip():
                    yield Result.from_dict(json.loads(line))
    except OSError as error:
        raise FileError(path, f"can't be read: {error.strerror}.") from None
    except (ValueError, KeyError, TypeError):
        raise FileError(path, "this line isn't a result that metricrig wrote.", number) from None
