"""Which tables fill which part of the payload, and so what to do about a gap."""

import re

from .execution import Execution
from .log_tables import AGENT, CALL_LOG, CALL_LOG_CAUSE, LINK, MEMBER, MESSAGE, PLAN, TASK, TOOL, USE_CASE

_SET_UP = "executionInputs.agents"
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


def tables_for(gap: str) -> tuple[str, ...]:
    """The tables to export to fill a dotted payload path; none for a path that no table fills."""
    path = re.sub(r"(?<=\.)\d+(?=\.|$)", "*", gap)
    while path and path not in _TABLES:
        path = path.rpartition(".")[0]
    return _TABLES.get(path, ())


def advice_for(gap: str, execution: Execution) -> str:
    """How to fill one of an execution's gaps, as a sentence or two without the last full stop."""
    if execution.turns:
        return "List the agent's 'tools' in the transcript" if gap.startswith(_SET_UP) else "Add its earlier turns"
    exported = {row.table for row in execution.rows}
    if CALL_LOG in exported and {TASK, MESSAGE}.intersection(tables_for(gap)):
        return CALL_LOG_CAUSE.removesuffix(".")
    lacking = [table for table in tables_for(gap) if table not in exported]
    lacking = lacking or [f"the missing rows of {table}" for table in tables_for(gap)[-1:]]
    tables = " and ".join(filter(None, [", ".join(lacking[:-1]), *lacking[-1:]])) or "its other tables"
    return f"Export {tables} too"
