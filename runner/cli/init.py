"""`metricrig init`."""

import click

from ..reports.terminal.output import command_line, note
from ..scaffold.files import initialise
from .choosing import PLAN, WHERE


@click.command("init")
@click.argument("target", metavar="NAME|EXISTING.js")
@click.option("--from", "sources", multiple=True, metavar="SOURCE", help="Your own executions, in place of a sample.")
@click.option("--samples", is_flag=True, help="Write ten made-up executions to logs/, and start on those.")
@PLAN
@WHERE
def command(target: str, sources: tuple[str, ...], samples: bool, plan: str | None, where: tuple[str, ...]) -> None:
    """Start a metric, or a suite for one that you have.

    Given a NAME, writes a script, its suite, an execution, and the files that guide VS Code and coding assistants.
    Given a script, writes only its suite. Nothing is overwritten.

    \b
    Examples:
      metricrig init right_tool
      metricrig init right_tool --samples
      metricrig init right_tool --from export.xml
      metricrig init published_metric.js --from logs/
    """
    if samples and sources:
        raise click.UsageError("--samples is for when you have no executions, so give it or --from.")
    if (plan or where) and not sources:
        raise click.UsageError("--plan and --where choose among the executions of --from, so give that too.")
    scaffold = initialise(target, sources, note, plan=plan, where=where, samples=samples)
    for path in scaffold.written:
        note(f"Wrote {path}")
    note("\nNext:")
    for words in scaffold.next_commands:
        note(f"  {command_line(words)}")
