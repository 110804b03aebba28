"""`types`: TypeScript declarations of all that a metric script can reach, for `metricrig edit` and for VS Code."""

from collections.abc import Iterable
from pathlib import Path

from metricrig.parser.execution import Execution

from .tools import learn_tools
from .typescript import tool_call_type

_HEADER = """\
// What a metric script can reach. An editor reads this file to complete and check it; the platform doesn't need it.
// To learn each tool's real inputs and output, write it again: metricrig types LOGS --out metricrig.d.ts
"""
_PARTS = ("payload", "records", "dates", "system", "integrations")


def declarations(executions: Iterable[Execution] = (), *, examples: bool = False) -> str:
    """The text of a `.d.ts` file: the payload, the server API, and each tool as these executions show it.

    Args:
        executions: They give the tools' names, descriptions, keys and types.
        examples: Whether to show a real value beside each key. Leave it off for a file that will be shared.
    """
    written = [Path(__file__).with_name(f"{part}.d.ts").read_text("utf-8") for part in _PARTS]
    return "\n".join([_HEADER, tool_call_type(learn_tools(executions), examples=examples), *written])
