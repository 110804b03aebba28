"""`metricrig test`."""

from pathlib import Path
from typing import Any

import click

from metricrig.parser.common.writing import write_text

from ..reports import github, suite_files
from ..reports.terminal.output import note, on_github, show
from ..reports.terminal.results import as_json
from ..reports.terminal.suites import suite_lines, summary_lines
from ..suites.discovery import find_suites
from ..suites.run import TestRequest, TestRun, run_tests
from ..suites.suite_run import SuiteRun
from .options import JOBS, PATH, PERCENT, Shared, shared_options
from .watch import once_or_watching


@click.command("test")
@click.argument("paths", metavar="[PATH]...", nargs=-1, type=PATH)
@click.option("-k", "keywords", multiple=True, metavar="TEXT", help="Only the cases whose metric or name holds this.")
@click.option("--case", "cases", multiple=True, metavar="NAME", help="Only the case with this name. Can be repeated.")
@click.option("--update", is_flag=True, help="Write the snapshots.")
@click.option("--junit", type=PATH, metavar="FILE", help="Write JUnit XML.")
@click.option("--coverage", is_flag=True, help="Measure line and branch coverage.")
@click.option("--min-coverage", type=PERCENT, metavar="PCT", help="Measure it, and fail when it is lower.")
@click.option("--lcov", type=PATH, metavar="FILE", help="Write the coverage as LCOV.")
@click.option("--mutate", is_flag=True, help="List changes to the script that no case notices.")
@click.option("--mutate-includes", is_flag=True, help="Mutate the script includes too.")
@click.option("--min-mutation", type=PERCENT, metavar="PCT", help="Mutate, and fail when fewer are noticed.")
@click.option("--watch", is_flag=True, help="Run again whenever a file changes.")
@JOBS
@click.option("--json", "json_output", is_flag=True, help="Print the results as JSON.")
@shared_options
def command(
    paths: tuple[Path, ...],
    junit: Path | None,
    lcov: Path | None,
    coverage: bool,
    watch: bool,
    jobs: int | None,
    json_output: bool,
    shared: Shared,
    **choices: Any,
) -> None:
    """Run the cases of every *.metric.yaml.

    A PATH is a folder, a suite, a script, or a script include, which stands for the suites that load it. The default is
    this folder.

    \b
    Examples:
      metricrig test
      metricrig test right_record.js -k "wrong record" --watch
      metricrig test --update
      metricrig test --strict --min-coverage 100 --junit junit.xml
      metricrig test --mutate
    """
    request = TestRequest(strict=shared.strict, coverage=coverage or lcov is not None, **choices)
    outputs = [path for path in (junit, lcov) if path]

    def on_suite(run: SuiteRun) -> None:
        if not json_output:
            show(suite_lines(run))
        for text in run.notes:
            note(text)
        shared.note_other_models(run.suite.metric.name, run.judge)

    with shared.scorer(jobs) as scorer:

        def work(watched: list[Path]) -> int:
            watched += [*(paths or [Path()]), *shared.paths]
            loaded = find_suites(paths, shared.options(), note, root=Path())
            watched += loaded.paths
            suite_files.check_outputs(outputs, loaded, shared.paths)
            test_run = run_tests(scorer, loaded, request, on_suite)
            _show(test_run, shared.flags, json_output=json_output)
            if junit:
                write_text(junit, suite_files.junit_xml(test_run))
            if lcov:
                write_text(lcov, suite_files.lcov(test_run.coverage or ()))
            return test_run.exit_status

        once_or_watching(work, watching=watch, outputs=outputs)


def _show(test_run: TestRun, flags: list[str], *, json_output: bool) -> None:
    if json_output:
        click.echo(as_json(suite_files.json_data(test_run)))
    else:
        show(summary_lines(test_run, flags))
    if mistakes := dict.fromkeys(one.message for one in test_run.not_run if one.is_broken):
        note("\n".join(mistakes), "Error:")
    if on_github():
        for line in suite_files.annotations(test_run):
            click.echo(line, err=json_output)
        github.append_summary(suite_files.job_summary(test_run))
