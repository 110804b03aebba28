"""Writes docs/commands.md from each command's --help."""

import os

from support import ROOT, cli

from metricrig.cli import COMMANDS

PATH = ROOT / "docs/commands.md"
OPENING = "# Commands\n\nThis is what `metricrig COMMAND --help` prints. [Exit statuses](ci.md) are the same for all.\n"


def reference():
    helps = {name: cli(name, "--help", env={**os.environ, "COLUMNS": "80"}).stdout for name in COMMANDS}
    return OPENING + "".join(f"\n## {name}\n\n```text\n{text}```\n" for name, text in helps.items())


if __name__ == "__main__":
    PATH.write_bytes(reference().encode())
