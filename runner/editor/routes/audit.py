"""The audit of the page's text: the faults that it lets through, the guesses that move it, and what it doesn't read."""

from collections.abc import Iterator, Sequence
from typing import TypedDict

from metricrig.parser.common.errors import MetricrigError

from ...audit.findings import Audit, Tally, TrialOutcome
from ...audit.run import Auditor
from ...results.warning import ScriptWarning
from ...sandbox.pool import CancelToken
from ..endpoints import route
from ..made import sample_of
from ..progress import with_progress
from ..workspace import PageMetric, Workspace
from .scoring import ListRow, row_of
from .writing import refuse_syntax_error


class OutcomeView(TypedDict):
    """How many trials had an outcome, and the first of them: its execution, and its result before and after."""

    outcome: TrialOutcome
    count: int
    execution: str
    before: str
    after: str


class VariationView(TypedDict):
    """What the metric made of a fault or a guess."""

    name: str
    description: str
    tried: int
    outcomes: list[OutcomeView]


class FaultView(VariationView):
    """A fault. It is noticed if the metric catches it in at least half of the trials."""

    isNoticed: bool


class GuessView(VariationView):
    """A guess, with its remedy, and the place that most likely depends on it."""

    advice: str
    file: str | None
    line: int | None


class MissingTableView(TypedDict):
    """How many executions get no faults since a table has no fixture, and the first warning that says so."""

    count: int
    file: str | None
    line: int | None
    message: str


class AuditView(TypedDict):
    """One metric's audit. `commonest` is the usual result, which says why no execution passes, if none does."""

    executions: int
    sampled: int
    passes: int
    commonest: ListRow
    missingTable: MissingTableView | None
    faults: list[FaultView]
    guesses: list[GuessView]
    unread: list[tuple[str, list[str]]]
    withFailedCalls: int
    passedWithFailedCalls: list[str]


class Audited(TypedDict, total=False):
    """How far the audit has come; and, in the last message, what it found."""

    progress: str
    audit: AuditView


@route("audit")
def audit(workspace: Workspace, token: CancelToken, *, draft: PageMetric) -> Iterator[Audited]:
    """What `metricrig audit` finds for this metric alone. No model is asked."""

    def work() -> Audited:
        metric = workspace.draft_metric(draft)
        refuse_syntax_error(metric.script)
        if not (sample := sample_of(workspace.data(), metric.settings.seed)).total:
            raise MetricrigError("An audit damages real executions, and there are none. Add data first.")
        return {"audit": _audit_view(Auditor(sample, workspace.scorer, token=token).audit([metric]))}

    yield (yield from with_progress(work, lambda said: Audited(progress=said)))


def _audit_view(found: Audit) -> AuditView:
    (basis,) = found.metrics
    unread: dict[str, list[str]] = {}
    for field in found.unread:
        unread.setdefault(field.tool, []).append(field.path)
    faults: list[FaultView] = [
        {
            **_variation_view(fault.name, fault.description, fault.metrics[basis.metric]),
            "isNoticed": bool(fault.caught_by),
        }
        for fault in found.faults
    ]
    guesses: list[GuessView] = [
        {
            **_variation_view(guess.name, guess.description, tally),
            "advice": guess.advice,
            "file": tally.place.file if tally.place else None,
            "line": tally.place.line if tally.place else None,
        }
        for guess in found.guesses
        for tally in guess.metrics.values()
    ]
    return {
        "executions": found.executions,
        "sampled": found.sampled,
        "passes": basis.passes,
        "commonest": row_of(basis.example),
        "missingTable": _missing_table_view(basis.missing_tables) if basis.missing_tables else None,
        "faults": faults,
        "guesses": guesses,
        "unread": list(unread.items()),
        "withFailedCalls": found.with_failed_calls,
        "passedWithFailedCalls": list(found.passed_with_failed_calls),
    }


def _missing_table_view(warnings: Sequence[ScriptWarning]) -> MissingTableView:
    first = warnings[0]
    return {"count": len(warnings), "file": first.file, "line": first.line, "message": first.message}


def _variation_view(name: str, description: str, tally: Tally) -> VariationView:
    outcomes: list[OutcomeView] = [
        {
            "outcome": outcome,
            "count": tally.counts[outcome],
            "execution": before.result.execution,
            "before": before.result.headline,
            "after": after.result.headline,
        }
        for outcome, (before, after) in tally.examples.items()
    ]
    return {"name": name, "description": description, "tried": tally.tried, "outcomes": outcomes}
