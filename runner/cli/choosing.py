"""The options by which a command chooses among executions."""

import click

PLAN = click.option("--plan", metavar="ID", help="Only this execution. A sys_id's first 8 digits will do.")
WHERE = click.option(
    "--where", multiple=True, metavar="QUERY", help='Only executions that match, as in "toolsLIKEcancel^trial<2".'
)
