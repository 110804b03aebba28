"""Which tables fill which part of the payload, and so what to do about a gap."""

import re
from collections.abc import Sequence

from .log_tables import AGENT, CALL_LOG, CALL_LOG_CAUSE, LINK, MEMBER, MESSAGE, PLAN, TASK, TOOL, USE_CASE
from .rows import Row

_TABLES = {
    "executionInputs.agenticWorkflow": (PLAN, USE_CASE),
    "executionInputs.description": (PLAN, USE_CASE),
    "executionInputs.instructions": (PLAN, USE_CASE),
    "executionInputs.utterance": (PLAN,),
    "executionInputs.agents": (PLAN, MEMBER, AGENT),
    "executionInputs.agents.*.name": (AGENT,),
    "executionInputs.agents.*.instructions": (AGENT,),
    "executionInputs.agents.*.tools": (LINK, TOOL),
    "executionOutputs": (TASK,),
    "executionMessages": (MESSAGE,),
    "executionPlanDetails": (PLAN,),
    "executionPlanDetails.builtInTools": (TASK,),
}


class GapNote(str):
    """A note on gaps, which each execution also lists itself."""


def tables_for(gap: str) -> tuple[str, ...]:
    """The tables to export to fill a dotted payload path; none for a path that no table fills."""
    path = re.sub(r"(?<=\.)\d+(?=\.|$)", "*", gap)
    while path and path not in _TABLES:
        path = path.rpartition(".")[0]
    return _TABLES.get(path, ())


def advice_for(gaps: Sequence[str], rows: Sequence[Row]) -> str:
    """How to fill these gaps of the execution that was built from `rows`: a sentence or two, without the last stop."""
    exported = {row.table for row in rows}
    if CALL_LOG in exported and any({TASK, MESSAGE}.intersection(tables_for(gap)) for gap in gaps):
        return CALL_LOG_CAUSE.removesuffix(".")
    tables = []
    for needed in map(tables_for, gaps):
        absent = [table for table in needed if table not in exported]
        tables += absent or [f"the missing rows of {table}" for table in needed[-1:]]
    *first, last = dict.fromkeys(tables or ["its other tables"])
    return f"Export {', '.join(first)} and {last} too" if first else f"Export {last} too"
