"""Writes docs/commands.md from each command's --help."""

import click
from support import ROOT

from metricrig.cli import COMMANDS, cli

PATH = ROOT / "docs/commands.md"
OPENING = "# Commands\n\nThis is what `metricrig COMMAND --help` prints. [Exit statuses](ci.md) are the same for all.\n"


def reference():
    root = click.Context(cli, info_name="metricrig", terminal_width=78, **cli.context_settings)
    sections = [OPENING]
    for name in COMMANDS:
        command = cli.get_command(root, name)
        sections.append(f"## {name}\n\n```text\n{command.get_help(click.Context(command, root, name))}\n```\n")
    return "\n".join(sections)


if __name__ == "__main__":
    PATH.write_bytes(reference().encode())
