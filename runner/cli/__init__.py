"""The `metricrig` command. Each subcommand is a module that reads options, calls the library and prints."""

import atexit
import errno
import gc
import io
import os
import sys
from importlib import import_module

import click

from metricrig.parser.common.errors import MetricrigError, did_you_mean

from ..reports.terminal import note
from ..reports.windows_shells import VERBATIM
from ..sandbox.launch import start_early
from .repeats import dropped_values
from .windows_paths import expand_paths

COMMANDS = (
    "show",
    "run",
    "edit",
    "history",
    "init",
    "test",
    "eval",
    "compare",
    "lint",
    "parse",
    "pull",
    "extract",
    "schema",
    "types",
    "pack",
    "calibrate",
    "recordings",
)
_EARLY_WORKERS = {"run": 1, "test": 2, "eval": 2, "recordings": 1}
"""How many workers get ready while a command is still loading."""


class _LazyGroup(click.Group):
    """Imports only the subcommand that was asked for."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        command: click.Command = import_module(f"{__name__}.{cmd_name}").command
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not ctx.resilient_parsing:
            ctx.fail(f"No such command '{args[0]}'.{did_you_mean(args[0], COMMANDS)}")
        if args[0] in _EARLY_WORKERS and not ctx.resilient_parsing:
            start_early(_EARLY_WORKERS[args[0]])
        name, command, words = super().resolve_command(ctx, args)
        for sentence in dropped_values(command, words) if command and not ctx.resilient_parsing else ():
            note(sentence)
        return name, command, expand_paths(command, words) if command and sys.platform == "win32" else words

    def invoke(self, ctx: click.Context) -> None:
        try:
            super().invoke(ctx)
            sys.stdout.flush()
        except MetricrigError as error:
            note(error, "Error:")
            ctx.exit(2)
        except KeyboardInterrupt:
            click.echo("Interrupted.", err=True)
            ctx.exit(130)
        except OSError as error:
            _discard_output()
            if _is_closed_pipe(error):
                ctx.exit(141)
            note(f"{error.filename or 'output'}: {error.strerror}", "Error:")
            ctx.exit(2)


def _is_closed_pipe(error: OSError) -> bool:
    """Windows calls writing to a closed pipe an invalid argument."""
    is_invalid_write = sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None
    return isinstance(error, BrokenPipeError) or is_invalid_write


def _discard_output() -> None:
    """Keeps Python's last flush from failing again on an output that is closed or full."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(cls=_LazyGroup, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="metricrig")
def cli() -> None:
    """Run, test and explain ServiceNow Agentic Evaluations metric scripts locally.

    \b
    Start with:
      metricrig init my_metric
      metricrig test
    """


def main() -> None:
    """Runs the command line, writing UTF-8 and line feeds whatever the system."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    # Reading JSON makes many objects and no cycles, and nothing needs collecting on the way out.
    gc.set_threshold(50_000)
    atexit.register(gc.freeze)
    words = sys.argv[2:] if sys.argv[1:2] == [VERBATIM] else sys.argv[1:]
    cli(words, prog_name="metricrig")  # Given the words, click expands none of them.
