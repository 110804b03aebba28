"""Which tables fill which part of the payload."""

import re

from .log_tables import AGENT, LINK, MEMBER, MESSAGE, PLAN, TASK, TOOL, USE_CASE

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
