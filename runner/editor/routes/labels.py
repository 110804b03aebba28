"""Labels, and the totals that follow from them and from a batch's rows."""

import math
from dataclasses import dataclass
from pathlib import Path
from typing import TypedDict

from metricrig.parser.common.errors import FileError

from ...batch.labels.agreement import LabelledScore, agreement_of
from ...batch.labels.editing import editing_labels
from ...batch.labels.reading import SUFFIX, labels_beside
from ...batch.wording import kappa_text, mark_advice
from ...results.numbers import percent, score_text
from ...results.result import mean
from ...settings import file as settings_file
from ...web.result_view import LabelView
from ..endpoints import route
from ..folder import MetricFiles
from ..label_change import LabelChange, Word
from ..stamps import stamp_of
from ..workspace import Workspace


@dataclass(frozen=True)
class CountedResult:
    """A result that counts in the totals, with its execution's label. A partial result passes at no mark."""

    score: float
    passed: bool | None
    partial: bool
    label: bool | None


class LabelsReply(TypedDict):
    """The id and the label of each execution that has one."""

    labels: list[tuple[str, LabelView]]
    notes: list[str]
    isWhole: bool
    """False if the file was passed over, as for a misspelt header, so that it may hold labels."""


class LabelWritten(TypedDict):
    """What the user should know of how a label was written."""

    notes: list[str]


class Totals(TypedDict):
    """A batch's figures as `eval` prints them, with its advice and the mark that it would try. Any may be empty."""

    mean: str
    passRate: str
    labelled: int
    kappa: str
    strength: str
    advice: str
    bestMark: str


def labels_stamp(files: MetricFiles) -> str:
    """A value that changes with the metric's labels file."""
    return stamp_of([_labels_path(files)])


@route("labels")
def list_labels(workspace: Workspace, *, metric: str) -> LabelsReply:
    """The label of each execution that has one."""
    notes: list[str] = []
    labels, data = [], workspace.data()
    if file := labels_beside(workspace.metric(metric), data.all_executions, notes.append):
        found = {name: file.label_of(identity) for name, identity in data.identities.items()}
        labels = [(name, LabelView(word=label.word, note=label.note)) for name, label in found.items() if label]
        file.check(notes.append)
    return {"labels": labels, "notes": notes, "isWhole": file is not None or not notes}


@route("label")
def write_label(
    workspace: Workspace,
    *,
    metric: str,
    execution: str,
    label: Word | None,
    over: Word | None = None,
    digest: str = "",
    note: str = "",
    seen: str = "",
    only_note: bool = False,
    key: str = "",
) -> LabelWritten:
    """Makes one `LabelChange` in the metric's labels file.

    `digest` is the listed one, so that a label which had to wait never goes to a run that has taken its id.
    A change that is sent again with the same `key`, as when its answer was lost, only gets that answer again.
    """
    if key in workspace.labels_written:
        return {"notes": workspace.labels_written[key]}
    path, loaded = workspace.folder.writable(_labels_path(workspace.files(metric))), workspace.metric(metric)
    if path in loaded.paths:
        raise FileError(path, "is the metric's inputs file, so labels can't be kept in it. Rename it.")
    notes: list[str] = []
    data, change = workspace.data(), LabelChange(path.name, execution, label, note, over, seen, only_note)
    identity = data.identity(execution, digest)
    with editing_labels(path, notes.append) as table:
        file = labels_beside(loaded, data.all_executions, lambda _: None)
        now = file.label_of(identity) if file else None
        if refusal := change.refusal(now):
            notes.append(refusal)
        else:
            table.set(identity, change.made_over(now, notes.append), data.all_executions)
    if key:
        workspace.labels_written[key] = notes
    return {"notes": notes}


@route("totals")
def totals(workspace: Workspace, *, metric: str, results: list[CountedResult]) -> Totals:
    """The mean, the pass rate and the agreement."""
    loaded = workspace.metric(metric)
    settings, marks = loaded.settings, [loaded.settings.pass_at, *(named.pass_at for named in loaded.declared)]
    verdicts = [result.passed for result in results if result.passed is not None]
    agreement = agreement_of(
        (LabelledScore(-math.inf if row.partial else row.score, row.passed, row.label) for row in results),
        suggest_mark=settings.pass_at is not None or not settings.has_pass_mark,
    )
    advice, bands = mark_advice(agreement, settings.pass_at, "pass_at:"), settings.bands
    band_starts = bands.excellent, bands.good, bands.moderate
    return {
        "mean": score_text(mean([result.score for result in results]), *marks) if results else "",
        "passRate": percent(100 * sum(verdicts) / len(verdicts), band_starts) if verdicts else "",
        "labelled": agreement.labelled,
        "kappa": "" if agreement.kappa is None else kappa_text(agreement.kappa),
        "strength": agreement.strength or "",
        "advice": advice.sentence if advice else "",
        "bestMark": (advice and advice.mark) or "",
    }


def _labels_path(files: MetricFiles) -> Path:
    settings = settings_file.settings_path(files.source)
    return settings.with_name(settings.name.removesuffix(settings_file.SUFFIX) + SUFFIX)
