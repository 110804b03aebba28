"""`metricrig extract`."""

import difflib
from pathlib import Path

import click

from metricrig.parser.common.files import read_text, write_text
from metricrig.parser.extract import ExtractedScript, lines_of, scripts_in, state_of

from ..reports.terminal import Tone, count, note, paint, safe

_WRITTEN = {"same": "unchanged", "different": "replaced", "missing": "created"}
_DIFF_TONES: dict[str, Tone] = {"-": "bad", "+": "good"}


@click.command("extract")
@click.argument("update_set", type=Path, metavar="UPDATE_SET.xml")
@click.option("--out", required=True, type=Path, metavar="DIR", help="The folder for the scripts.")
@click.option("--check", is_flag=True, help="Write nothing, and exit 1 if a file is missing or differs.")
def command(update_set: Path, out: Path, check: bool) -> None:
    """Write an update set's metrics and script includes as .js files.

    Metrics go in DIR, and script includes in DIR/includes, ready for --include. A file that differs is replaced.

    \b
    Examples:
      metricrig extract update_set.xml --out metrics
      metricrig extract update_set.xml --out metrics --check
    """
    scripts = scripts_in(update_set, note)
    states = [state_of(script, out) for script in scripts]
    for script, state in zip(scripts, states, strict=True):
        if not check and state != "same":
            write_text(out / script.path, script.text)
        click.echo(f"{state if check else _WRITTEN[state]:<10} {safe(out / script.path)}")
        if check and state == "different":
            _show_difference(script, out / script.path, update_set)
    if check and (stale := len(states) - states.count("same")):
        note(f"Out of step with {update_set}: {stale:,} of {count(len(states), 'script')}.")
        raise click.exceptions.Exit(1)


def _show_difference(script: ExtractedScript, path: Path, update_set: Path) -> None:
    ours, theirs = lines_of(read_text(path)), lines_of(script.text)
    for line in difflib.unified_diff(ours, theirs, str(path), str(update_set), lineterm="", n=2):
        click.echo(f"  {paint(line, _DIFF_TONES.get(line[0], 'faint'))}")
