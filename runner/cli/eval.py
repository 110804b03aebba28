"""`metricrig eval`."""

import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, nullcontext
from itertools import chain
from pathlib import Path
from typing import Any, get_args

import click

from metricrig.parser.common.files import MEGABYTE
from metricrig.parser.execution import Execution, Unreadable

from ..batch.gates import FailOn, Gates, strictest
from ..batch.inputs import scripts_and_data
from ..batch.options import BatchOptions
from ..batch.run import Batch
from ..reports.terminal.output import note, show
from ..reports.terminal.results import as_json
from ..reports.terminal.summary import summary_lines
from ..scoring.metric import load_metrics
from .choosing import PLAN, WHERE
from .options import JOBS, PATH, PERCENT, Shared, pairs, shared_options

LOOK_AHEAD = 64 * MEGABYTE
_Command = Callable[..., None]
_Read = Execution | Unreadable


def _single_option(name: str, **settings: Any) -> Callable[[_Command], _Command]:
    """An option that refuses a second value, where click would drop the first without a word."""

    def only(_: click.Context, __: click.Parameter, values: tuple[Any, ...]) -> Any:
        if len(set(values)) > 1:
            raise click.BadParameter("it takes one value, but was given several.")
        return values[0] if values else None

    return click.option(name, multiple=True, callback=only, **settings)


@click.command("eval")
@click.argument("scripts", metavar="METRIC.js...", nargs=-1, required=True, type=PATH)
@click.option("--data", multiple=True, required=True, metavar="SOURCE", help="The executions to score. Repeatable.")
@WHERE
@PLAN
@click.option("--map", "maps", multiple=True, metavar="NAME=PATH", help="Take an input from an execution's own.")
@click.option("--pass-at", type=float, metavar="N", help="An execution passes at this score or above.")
@click.option("--group-by", metavar="FIELD", help="What the repeated executions of a task share.")
@_single_option("--by", metavar="FIELD", help="Break each figure down by this field.")
@_single_option("--labels", type=PATH, metavar="FILE", help="Which should pass. Default: NAME.labels.csv.")
@_single_option("--truth", metavar="QUERY", help="Executions that match should pass, as in reward=1.")
@click.option("--out", type=PATH, metavar="DIR", help="Write the results and the CSV and HTML reports here.")
@click.option("--baseline", type=PATH, metavar="DIR", help="Compare with the --out of an earlier batch.")
@click.option(
    "--fail-on", multiple=True, type=click.Choice(get_args(FailOn)), help="What fails --baseline. Default: change."
)
@click.option("--fail-under", type=PERCENT, metavar="PCT", help="Fail when a pass rate is lower.")
@click.option("--max-unscored", type=PERCENT, metavar="PCT", help="Fail when more is unscored. With --fail-under: 5.")
@click.option("--min-kappa", type=float, metavar="K", help="Fail when agreement with the labels is lower.")
@JOBS
@click.option("--json", "json_output", is_flag=True, help="Print the summary as JSON.")
@shared_options
def command(
    scripts: tuple[Path, ...],
    data: tuple[str, ...],
    maps: tuple[str, ...],
    out: Path | None,
    fail_on: tuple[FailOn, ...],
    fail_under: float | None,
    max_unscored: float | None,
    min_kappa: float | None,
    jobs: int | None,
    json_output: bool,
    shared: Shared,
    **choices: Any,
) -> None:
    """Score many executions with one or more metrics, on all cores.

    A folder of metrics stands for the .js files in it. --strict also diagnoses the first 100 executions.

    \b
    Examples:
      metricrig eval *.js --data logs/ --out results
      metricrig eval tone.js --data logs/ --pass-at 0.8 --fail-under 90
      metricrig eval tone.js --data logs/ --baseline results --fail-on drop
      metricrig eval tone.js --data logs/ --labels reviewed.csv --by workflow
      metricrig eval won.js --data chats.json --map earned=reward --group-by task
    """
    if fail_on and not choices["baseline"]:
        raise click.UsageError("--fail-on needs a --baseline to compare with.")
    paths, data = scripts_and_data(scripts, data)
    gates = Gates(
        fail_under=fail_under,
        max_unscored=max_unscored,
        min_kappa=min_kappa,
        fail_on=strictest(fail_on),
        strict=shared.strict,
    )
    options = BatchOptions(sources=data, mapping=pairs(maps, "--map"), gates=gates, **choices)
    with shared.scorer(jobs) as scorer, ExitStack() as files:
        metrics = load_metrics(paths, shared.options())
        batch, folder = Batch(metrics, options, note), None
        if out:
            from ..reports.results_folder import ResultsFolder

            folder = files.enter_context(ResultsFolder(out, batch, shared.paths))
        with _progress_bar(batch.executions(), is_recording=shared.record) as executions:
            summary = batch.score(scorer, executions, folder.add if folder else lambda _: None)
        scorer.close()
        try:
            if folder:
                folder.finish(summary, note)
        finally:
            if json_output:
                click.echo(as_json(summary.to_dict()))
            else:
                show(summary_lines(summary))
    for figures in summary.metrics:
        shared.note_other_models(figures.metric, figures.judge)
    if not summary.complete:
        raise KeyboardInterrupt
    raise click.exceptions.Exit(1 if summary.problems else 0)


def _progress_bar(executions: Iterator[_Read], *, is_recording: bool) -> AbstractContextManager[Iterable[_Read]]:
    """A bar, on a terminal. Sources stream, so it has an end only where all of them fit in LOOK_AHEAD."""
    if is_recording or not sys.stderr.isatty():  # --record draws a line of its own.
        return nullcontext(executions)
    ahead, size = [], 0
    while size <= LOOK_AHEAD and (execution := next(executions, None)):
        ahead.append(execution)
        size += len(execution.envelope) if isinstance(execution, Execution) else 0
    length = None if size > LOOK_AHEAD else len(ahead)
    return click.progressbar(chain(ahead, executions), length, "Scoring", show_pos=True, file=sys.stderr)
