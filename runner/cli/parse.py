"""`metricrig parse`: shows or saves executions as a metric script receives them."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import click

from metricrig.parser.common import json_text as jsontext
from metricrig.parser.common.errors import MetricrigError
from metricrig.parser.common.files import safe_name, write_text
from metricrig.parser.execution import Execution, Unreadable
from metricrig.parser.formats.captures import record_text
from metricrig.parser.shape import MAX_PROBLEMS, shape_problems
from metricrig.parser.sources import combined, load_executions, nothing_found, read_sources
from metricrig.parser.tree import tree_lines

from ..reports import terminal


@click.command("parse")
@click.argument("sources", nargs=-1, required=True, metavar="SOURCE...")
@click.option("--plan", metavar="ID", help="Only the execution with this id.")
@click.option("--tree", is_flag=True, help="Print a readable tree instead of JSON.")
@click.option(
    "--out",
    type=click.Path(file_okay=False, path_type=Path),
    metavar="DIR",
    help="Write one indented file for each execution.",
)
@click.option("--redact", is_flag=True, help="Replace e-mail addresses, phone numbers and tokens with stand-ins.")
@click.option(
    "--redact-pattern",
    "patterns",
    multiple=True,
    metavar="REGEX",
    help="Replace this too. Implies --redact, and can be repeated.",
)
def command(
    sources: tuple[str, ...], plan: str | None, tree: bool, out: Path | None, redact: bool, patterns: tuple[str, ...]
) -> None:
    """Turn logs into the payloads that a metric script receives.

    A SOURCE is a file, a folder or - for standard input. It can hold exports of the sn_aia tables (JSON, XML, update
    sets, CSV or workbooks), payloads copied from Run Test, or chat transcripts. Each execution is printed as one line
    of JSON, which every command reads back.

    \b
    Examples:
      metricrig parse exports/ --tree
      metricrig parse exports/ > executions.jsonl
      metricrig parse update_set.xml --redact --out executions/
    """
    errors: list[MetricrigError] = []
    if plan is None:
        executions: Iterable[Execution] = _readable(read_sources(sources, note=_note), errors)
    else:
        executions = load_executions(sources, plan=plan, note=_note)
    if redact or patterns:
        from metricrig.parser.redact import Redactor

        executions = map(Redactor(patterns).execution, executions)
    total = 0
    told: set[str] = set()
    for total, execution in enumerate(executions, 1):
        _note_shape(execution, told)
        if out:
            write_text(out / f"{safe_name(execution.id)}.json", jsontext.indent(record_text(execution)) + "\n")
        if tree:
            _print_tree(execution, first=total == 1)
        elif not out:
            click.echo(jsontext.escape_controls(record_text(execution)))
    if out and total:
        _note(f"Wrote {terminal.count(total, 'execution')} to {out}")
    if errors or not total:
        raise combined(errors) if errors else nothing_found(sources)


def _readable(items: Iterable[Execution | Unreadable], errors: list[MetricrigError]) -> Iterator[Execution]:
    for item in items:
        if isinstance(item, Unreadable):
            errors.append(item.error)
        else:
            yield item


def _note_shape(execution: Execution, told: set[str]) -> None:
    """Tells each problem once, at the first execution that has it."""
    if execution.rows or len(told) >= 2 * MAX_PROBLEMS:
        return
    for problem in shape_problems(execution.envelope):
        if problem not in told:
            told.add(problem)
            _note(f"Warning: {execution.id}: {problem}")


def _print_tree(execution: Execution, *, first: bool) -> None:
    own = {"inputs": dict(execution.inputs), "gaps": list(execution.gaps)}
    shown = json.loads(execution.envelope) | {key: value for key, value in own.items() if value}
    click.echo(("" if first else "\n") + terminal.paint(f"Execution {execution.id}", "strong"))
    terminal.show(map(terminal.safe, tree_lines(shown, width=terminal.width())))


def _note(text: str) -> None:
    terminal.note(terminal.wrap(text))
