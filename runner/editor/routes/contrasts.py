"""What the wrong verdicts, and the executions that don't pass, have in common."""

import random
from dataclasses import dataclass
from functools import lru_cache
from typing import TypedDict, get_args

from ...batch.contrasts import Side, VerdictContrasts, candidate_of
from ...batch.grouping import GroupingField
from ...batch.scored import Label
from ...executions.contrast.findings import Candidate
from ..data import LoadedExecutions
from ..endpoints import route
from ..workspace import Workspace


@dataclass(frozen=True)
class GivenVerdict:
    """Whether an execution passes, and whether its label says that it should."""

    execution: str
    passed: bool
    label: bool | None


class TraitView(TypedDict):
    """A trait, how often each group has it, and the query that lists its executions."""

    text: str
    counts: tuple[str, str, str, str]
    """This side's count, the word that joins the two, the others' count, and an ending."""
    isRarer: bool
    """Whether it is the others that have it more often."""
    where: str


class ContrastView(TypedDict):
    """What sets `these` executions of one side apart from the `others` that they are compared with."""

    side: Side
    these: int
    others: int
    traits: list[TraitView]


class Contrasts(TypedDict):
    """A contrast for each side."""

    contrasts: list[ContrastView]
    notes: list[str]


@route("contrasts")
def contrasts(workspace: Workspace, *, verdicts: list[GivenVerdict], group_by: str = "") -> Contrasts:
    """The contrasts that `eval` gives for these verdicts. `group_by` is the field that a task's repeats share."""
    candidates, notes = _candidates(workspace.data(), group_by.strip())
    given = {verdict.execution: verdict for verdict in verdicts}
    compared = VerdictContrasts()
    for candidate in candidates:
        if verdict := given.get(candidate.id):
            compared.add(candidate, verdict.passed, None if verdict.label is None else Label(verdict.label))
    return {"contrasts": [_view(compared, side) for side in get_args(Side)], "notes": notes}


@lru_cache(maxsize=1)
def _candidates(data: LoadedExecutions, group_by: str) -> tuple[list[Candidate], list[str]]:
    """Each execution, which keeps its traits once they are read; and what there is to say of the field."""
    tasks, draws, notes = GroupingField(group_by) if group_by else None, random.Random(0), list[str]()
    found = [candidate_of(run, tasks.value(run) if tasks else None, draws) for run in data.executions.values()]
    if tasks:
        tasks.check(notes.append)
    return found, notes


def _view(compared: VerdictContrasts, side: Side) -> ContrastView:
    traits = [
        TraitView(
            text=found.text,
            counts=found.counts_words(),
            isRarer=found.is_rarer,
            where=found.where,
        )
        for found in compared.findings(side)
    ]
    these, others = compared.sizes(side)
    return {"side": side, "these": these, "others": others, "traits": traits}
