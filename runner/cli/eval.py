"""`metricrig eval`."""

import sys
from collections.abc import Iterator
from contextlib import ExitStack
from itertools import chain
from pathlib import Path
from typing import Literal

import click

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.files import MEGABYTE
from metricrig.parser.execution import Execution, Unreadable
from metricrig.parser.sources import read_sources

from ..batch.gates import Gates, require_pass_marks
from ..batch.run import Batch
from ..reports.results import as_json
from ..reports.terminal import note, show
from ..scoring.metric import load_metrics
from ..script.source import DATA_SUFFIXES
from .options import JOBS, PATH, PERCENT, Shared, pairs, shared_options

LOOK_AHEAD = 64 * MEGABYTE


@click.command("eval")
@click.argument("scripts", metavar="METRIC.js...", nargs=-1, required=True, type=PATH)
@click.option("--data", multiple=True, required=True, metavar="SOURCE", help="The executions to score. Repeatable.")
@click.option("--map", "maps", multiple=True, metavar="NAME=PATH", help="Take an input from each record's own.")
@click.option("--pass-at", type=float, metavar="N", help="A record passes at this score or above.")
@click.option("--group-by", metavar="PATH", help="The record's own input that groups runs, for pass^k.")
@click.option("--out", type=PATH, metavar="DIR", help="Write the results and the CSV and HTML reports here.")
@click.option("--baseline", type=PATH, metavar="DIR", help="Compare with the --out of an earlier run.")
@click.option("--fail-on", type=click.Choice(["change", "drop"]), help="What fails --baseline. Default: change.")
@click.option("--fail-under", type=PERCENT, metavar="PCT", help="Fail when a pass rate is lower.")
@click.option("--max-unscored", type=PERCENT, metavar="PCT", help="Fail when more is unscored. With --fail-under: 5.")
@JOBS
@click.option("--json", "json_output", is_flag=True, help="Print the summary as JSON.")
@shared_options
def command(
    scripts: tuple[Path, ...],
    data: tuple[str, ...],
    maps: tuple[str, ...],
    group_by: str | None,
    out: Path | None,
    baseline: Path | None,
    fail_on: Literal["change", "drop"] | None,
    fail_under: float | None,
    max_unscored: float | None,
    jobs: int | None,
    json_output: bool,
    shared: Shared,
) -> None:
    """Score many executions with one or more metrics, on all cores.

    A folder of metrics stands for the .js files in it. --strict also diagnoses the first 100 records.

    \b
    Examples:
      metricrig eval *.js --data logs/ --out results
      metricrig eval tone.js --data logs/ --pass-at 0.8 --fail-under 90
      metricrig eval tone.js --data logs/ --baseline results --fail-on drop
      metricrig eval won.js --data chats.json --map earned=reward --group-by task
    """
    if fail_on and not baseline:
        raise click.UsageError("--fail-on needs a --baseline to compare with.")
    # A shell turns `--data logs/*.xml` into one value and further arguments.
    data += tuple(str(path) for path in scripts[1:] if path.suffix.lower() in DATA_SUFFIXES)
    scripts = (scripts[0], *(path for path in scripts[1:] if path.suffix.lower() not in DATA_SUFFIXES))
    gates = Gates(fail_under=fail_under, max_unscored=max_unscored, fail_on=fail_on or "change", strict=shared.strict)
    with ExitStack() as stack:
        scorer = stack.enter_context(shared.scorer(jobs))
        metrics = load_metrics(_scripts_in(scripts), shared.options())
        if fail_under is not None or group_by:
            require_pass_marks(metrics, "--group-by" if fail_under is None else "--fail-under")
        earlier = folder = None
        if out or baseline:
            from ..reports.results_folder import ResultsFolder, read_baseline

            earlier = read_baseline(baseline, metrics, note) if baseline else None
            folder = stack.enter_context(ResultsFolder(out, metrics)) if out else None
        run = Batch(metrics, mapping=pairs(maps, "--map"), group_by=group_by, baseline=earlier, strict=shared.strict)
        records = read_sources(data, note=note)
        with ExitStack() as progress:
            if sys.stderr.isatty():
                records = _with_progress_bar(records, progress)
            summary = run.score(scorer, records, folder.add if folder else lambda _: None)
        scorer.close()
        summary.problems = gates.problems(summary)
        for text in run.notes() if summary.complete else ():
            note(text)
        try:
            if folder:
                folder.finish(summary)
                if baseline and summary.changes and baseline.resolve() == folder.path.resolve():
                    note("These results have replaced the baseline, so a second run will show no change.")
                note(f"Wrote the results to {folder.path}. The report is {folder.path / 'report.html'}.")
        finally:
            if json_output:
                click.echo(as_json(summary.to_dict()))
            else:
                from ..reports.summary import summary_lines

                show(summary_lines(summary))
    if not summary.complete:
        raise KeyboardInterrupt
    raise click.exceptions.Exit(1 if summary.problems else 0)


def _scripts_in(paths: tuple[Path, ...]) -> list[Path]:
    """A folder stands for the `.js` files right inside it."""
    for path in paths:
        if path.is_dir() and not any(path.glob("*.js")):
            raise FileError(path, "holds no .js file. Give each folder of executions its own --data.")
    return [script for path in paths for script in (sorted(path.glob("*.js")) if path.is_dir() else [path])]


def _with_progress_bar(records: Iterator[Execution | Unreadable], stack: ExitStack) -> Iterator[Execution | Unreadable]:
    """Sources stream, so the bar has an end only where all of them fit in a modest look ahead."""
    ahead, size = [], 0
    for record in records:
        ahead.append(record)
        size += len(record.envelope) if isinstance(record, Execution) else 0
        if size > LOOK_AHEAD:
            break
    length = None if size > LOOK_AHEAD else len(ahead)
    bar = click.progressbar(chain(ahead, records), length, "Scoring", show_pos=True, file=sys.stderr)
    return iter(stack.enter_context(bar))
