"""`metricrig init`."""

import click

from ..reports.terminal import command_line, note
from ..scaffold.files import initialise


@click.command("init")
@click.argument("target", metavar="NAME|EXISTING.js")
@click.option("--from", "sources", multiple=True, metavar="SOURCE", help="Your own executions, in place of a sample.")
def command(target: str, sources: tuple[str, ...]) -> None:
    """Start a metric, or a suite for one that you have.

    Given a NAME, writes a script, its suite, an execution, and the files that guide VS Code and coding assistants.
    Given a script, writes only its suite. Nothing is overwritten.

    \b
    Examples:
      metricrig init right_tool
      metricrig init right_tool --from export.xml
      metricrig init published_metric.js --from logs/
    """
    scaffold = initialise(target, sources, note)
    for path in scaffold.written:
        note(f"Wrote {path}")
    note("\nNext:")
    for words in scaffold.next_commands:
        note(f"  {command_line(words)}")
