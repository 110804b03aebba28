"""`metricrig audit`."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from ..api.audits import audit_metrics
from ..audit.findings import Audit
from ..batch.inputs import scripts_and_data
from ..reports.terminal.audit import audit_lines
from ..reports.terminal.output import show, show_data
from .choosing import PLAN, WHERE
from .options import JOBS, Shared, options_without_strict
from .paths import PATH
from .terminal import Terminal


@click.command("audit")
@click.argument("scripts", metavar="METRIC.js...", nargs=-1, required=True, type=PATH)
@click.option("--data", multiple=True, required=True, metavar="SOURCE", help="The executions to damage. Repeatable.")
@WHERE
@PLAN
@JOBS
@click.option("--json", "json_output", is_flag=True, help="Print every count as JSON.")
@click.option(
    "--strict",
    is_flag=True,
    help="Exit 1 if a fault makes a script fail, a guess changes a score, or a metric can't score any execution.",
)
@options_without_strict
def command(
    scripts: tuple[Path, ...], data: tuple[str, ...], json_output: bool, shared: Shared, **choices: Any
) -> None:
    """Find what your metrics would let through.

    Damages executions in the ways that agents fail, makes each guess about the platform the other way, and lists what
    no metric reads. A folder stands for its .js files.

    \b
    Examples:
      metricrig audit *.js --data logs/
      metricrig audit tone.js --data logs/ --strict
      metricrig audit judged.js --data logs/ --record --max-calls 100
    """

    def show_audit(audit: Audit) -> None:
        if json_output:
            show_data(audit.to_dict())
        else:
            show(audit_lines(audit, scripts_and_data(scripts, data)[1], replace(shared, strict=False).flags))

    audit = audit_metrics(scripts, data, caller=Terminal(show_audit), **choices, **shared.keywords())
    raise click.exceptions.Exit(0 if audit.ok else 1)
