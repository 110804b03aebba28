"""`metricrig compare`."""

from pathlib import Path

import click

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.input_guard import InputGuard

from ..batch.compare.comparison import compare_folders
from ..reports.terminal.comparison import comparison_lines
from ..reports.terminal.output import note, show
from ..reports.terminal.results import as_json
from .options import PATH


@click.command("compare")
@click.argument("before", type=PATH)
@click.argument("after", type=PATH)
@click.option("--fail-on", type=click.Choice(["worse"]), help="Fail when a metric is worse by more than chance.")
@click.option("--out", type=PATH, metavar="FILE.html", help="Write the comparison as a page.")
@click.option("--json", "json_output", is_flag=True, help="Print the comparison as JSON.")
def command(before: Path, after: Path, fail_on: str | None, out: Path | None, json_output: bool) -> None:
    """Say whether the agent got better, from two `eval --out` folders.

    \b
    Examples:
      metricrig eval won.js --data old.json --group-by task --out before
      metricrig eval won.js --data new.json --group-by task --out after
      metricrig compare before after --fail-on worse
    """
    comparison = compare_folders(before, after, fail_on_worse=fail_on == "worse")
    if out:
        InputGuard(comparison.paths).check(out)
        if out.is_file() and out.suffix.lower() not in (".html", ".htm"):
            raise FileError(out, "isn't a page, so it wasn't replaced. Give --out a name that ends in .html.")
    if json_output:
        click.echo(as_json(comparison.to_dict()))
    else:
        show(comparison_lines(comparison))
    if out:
        from ..reports.html.comparison import write_comparison

        write_comparison(out, comparison)
        note(f"Wrote {out}.")
    raise click.exceptions.Exit(1 if comparison.problems else 0)
