"""`metricrig lint`."""

from dataclasses import asdict
from pathlib import Path
from typing import cast

import click

from metricrig.parser.common.errors import MetricrigError, SeveralErrors

from ..lint import Finding
from ..lint.files import lint_file, scripts_in
from ..reports.findings import as_annotation, as_text, tally
from ..reports.results import as_json
from ..reports.terminal import note, on_github
from ..settings.model import Mode
from ..settings.resolve import Options


@click.command("lint")
@click.argument("paths", nargs=-1, required=True, type=Path, metavar="METRIC.js...")
@click.option("--mode", type=click.Choice(["es5", "es2021"]), help="The JavaScript mode. Default: es2021.")
@click.option("--scope", metavar="NAME", help="The application scope. Default: global.")
@click.option("--strict", is_flag=True, help="Exit 1 on a warning too.")
@click.option("--json", "json_output", is_flag=True, help="Print the findings as a JSON list.")
@click.option("--github", is_flag=True, help="Add GitHub annotations. On by itself in GitHub Actions.")
def command(
    paths: tuple[Path, ...], mode: Mode | None, scope: str | None, strict: bool, json_output: bool, github: bool
) -> None:
    """Find what the platform would refuse, or run differently.

    Nothing is run. A folder stands for the .js files in it. The mode, the scope and the codes to allow come from
    NAME.metric.yaml beside NAME.js; flags win. It exits 1 if it finds an error.

    \b
    To silence a finding, end its line with:
      // metricrig-ignore CODE

    \b
    Examples:
      metricrig lint right_record.js
      metricrig lint metrics --mode es5 --scope x_acme_evals --strict
    """
    options = cast(Options, {name: value for name, value in (("mode", mode), ("scope", scope)) if value})
    scripts = scripts_in(paths)
    findings: list[Finding] = []
    unreadable: list[MetricrigError] = []
    for script in scripts:
        try:
            findings += lint_file(script, options)
        except MetricrigError as error:
            unreadable.append(error)

    for line in [as_json([asdict(one) for one in findings])] if json_output else map(as_text, findings):
        click.echo(line)
    if github or on_github():
        for finding in findings:
            click.echo(as_annotation(finding), err=json_output)  # GitHub reads both streams.
    if unreadable:
        raise SeveralErrors(unreadable)
    note(tally(findings, len(scripts)))
    if any(strict or finding.severity == "error" for finding in findings):
        raise SystemExit(1)
