"""`compare`: the same metrics in two results folders. Did the agent get better?"""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from metricrig.parser.common.errors import FileError, MetricrigError

from ...executions.contrast.findings import Finding
from ...executions.contrast.traits import Traits
from ...results.numbers import percent
from ..figures.summary import json_data
from ..stored import CSV_REPORT, FILES, TRAITS, PassMarks, StoredBatch, read_complete_batch
from ..wording import value_text
from .changes import agent_changes
from .difference import MIN_PAIRS, FigureUnit, MetricComparison, compare_metric
from .likeness import differences
from .pairing import StoredResult, stored_result


@dataclass(frozen=True, kw_only=True)
class Comparison:
    """Two batches, metric by metric."""

    before: StoredBatch
    after: StoredBatch
    contrast: list[Finding] | None
    """What changed in the agent. None where a folder has no `traits.jsonl`."""
    traits: list[dict[str, Traits]] = field(repr=False)
    """For the earlier batch and then the later, the traits of each execution in the contrast, by its id."""
    metrics: list[MetricComparison]
    notes: list[str]
    """What the user should know about the two folders as a whole."""
    problems: list[str]
    """Why `compare` exits 1."""

    @property
    def paths(self) -> list[Path]:
        """The files of the two folders, and those that they name as their sources."""
        batches = self.before, self.after
        sources = [Path(name) for batch in batches for name in batch.sources if os.path.isfile(name)]  # noqa: PTH113
        return [batch.folder / name for batch in batches for name in FILES] + sources

    @property
    def worse_first(self) -> list[MetricComparison]:
        """The metrics as people are shown them. JSON keeps the batches' own order."""
        order = ("worse", "better", "unclear")
        return sorted(self.metrics, key=lambda metric: (order.index(metric.verdict), not metric.no_score.rose))

    @property
    def ok(self) -> bool:
        """Whether `metricrig compare` would exit 0."""
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """The comparison as `--json` prints it."""
        folders = {"before": str(self.before.folder), "after": str(self.after.folder)}
        found = {"contrast": json_data(self.contrast), "metrics": json_data(self.metrics)}
        return folders | found | {"notes": self.notes, "problems": self.problems}


def compare_folders(before_folder: Path, after_folder: Path, *, fail_on_worse: bool = False) -> Comparison:
    """Compares each metric that both folders hold.

    Raises:
        MetricrigError: a folder can't be read, they have no metric in common, or one's pass marks differ.
    """
    before, after = read_complete_batch(before_folder), read_complete_batch(after_folder)
    names = [name for name in before.marks if name in after.marks]
    if not names:
        held = "; ".join(f"{batch.folder} has {', '.join(batch.marks)}" for batch in (before, after))
        raise MetricrigError(f"The two folders have no metric in common: {held}.")
    for name in names:
        _require_same_marks(name, before, after)
    old, new = _results(before, names), _results(after, names)
    metrics = []
    for name in names:
        marks = after.marks[name]
        unit: FigureUnit = "points" if marks.exist else "mean"
        differing = differences(name, before, after)
        found = compare_metric(
            name,
            old[name],
            new[name],
            unit=unit,
            pass_at=marks.pass_at,
            use_groups=before.group_by == after.group_by,
            metric_differences=differing.of_metric,
        )
        found.data_differences = differing.of_data
        if not all(math.isfinite(figure) for figure in (found.difference or 0, *(found.interval or ()))):
            raise MetricrigError(f"The scores of {name} are too large to be compared.")
        found.sentence = _sentence(found)
        found.pairing_sentence = _pairing_sentence(found, after.group_by)
        found.cautions = [*_cautions(found, before, after), *_losses(found, before, after)]
        metrics.append(found)
    problems = list(_problems(metrics)) if fail_on_worse else []
    contrast, traits = agent_changes(before, old[names[0]], after, new[names[0]])
    notes = list(_notes(before, after))
    return Comparison(
        before=before, after=after, contrast=contrast, traits=traits, metrics=metrics, notes=notes, problems=problems
    )


def _results(batch: StoredBatch, names: list[str]) -> dict[str, list[StoredResult]]:
    results = defaultdict(list)
    for line in batch.lines():
        if line.result.metric in names:
            if batch.lacks_verdict(line.result):
                cause = f"has no verdict for {line.result.execution}, in its results or in {CSV_REPORT}"
                raise FileError(batch.folder, f"{cause}. Write it again with `eval --out`.")
            results[line.result.metric].append(stored_result(line))
    return results


def _require_same_marks(name: str, before: StoredBatch, after: StoredBatch) -> None:
    old, new = before.marks[name], after.marks[name]
    both_list_theirs = old.of_indicators is not None and new.of_indicators is not None
    if (old.exist, old.pass_at) != (new.exist, new.pass_at) or (both_list_theirs and old != new):
        raise MetricrigError(
            f"{name} has {_marks_text(old)} in {before.folder}, but {_marks_text(new)} in {after.folder}, so a "
            "difference wouldn't be the agent's. Run `eval` on both with the same."
        )


def _marks_text(marks: PassMarks) -> str:
    if marks.pass_at is not None:
        return f"the pass mark {value_text(marks.pass_at)}"
    if marks.of_indicators:
        return f"the indicators' pass marks {', '.join(map(value_text, marks.of_indicators))}"
    return "a pass mark for each indicator" if marks.exist else "no pass mark"


def _sentence(found: MetricComparison) -> str:
    """The verdict, for a reader who knows no statistics."""
    if found.difference is None:
        return "Unclear: nothing has a score in both batches, so there is nothing to compare."
    subject = "the pass rate" if found.unit == "points" else "the mean"
    old, new = found.figure(found.before), found.figure(found.after)
    movement = (
        "stayed at " + old
        if not found.difference
        else f"{'rose' if found.difference > 0 else 'fell'} from {old} to {new}"
    )
    if found.interval is None:
        needed = "pairs" if found.paired_by else "tasks or executions on each side"
        return f"Unclear: {subject} {movement}, but it takes {MIN_PAIRS} {needed} to tell a change from chance."
    if found.is_gain and found.metric_differences:
        return (
            f"Unclear: {subject} {movement}, but the metric has changed too. "
            "Run `eval` on both with the same metric, and compare again."
        )
    if found.gain_rests_on_errors:
        return (
            f"Unclear: {subject} {movement}, but only because the executions with no score are left out. "
            "Mend those, and compare again."
        )
    if found.verdict != "unclear":
        return f"{found.verdict.capitalize()}: {subject} {movement}, which is more than chance would explain."
    if not found.difference:
        return f"Unclear: {subject} {movement}, so nothing shows a change."
    return f"Unclear: {subject} {movement}, but chance alone could do that. It takes more executions to tell."


def _pairing_sentence(found: MetricComparison, group_by: str | None) -> str:
    weights = "\nEach task counts once, however often it ran, so the figures can differ from a batch's own."
    weights *= found.is_by_task
    if not found.paired_by:
        return (
            "Not paired: the batches share few or no groups or ids, and a position in a file is no id. If they ran "
            f"the same tasks, give `eval` a --group-by for both, which sharpens the answer.{weights}"
        )
    what = f"group ({group_by})" if found.paired_by == "group" and group_by else found.paired_by
    fell = sum(pair.difference < 0 for pair in found.all_pairs)
    rose = sum(pair.difference > 0 for pair in found.all_pairs)
    pairs = "1 pair" if found.pairs == 1 else f"{found.pairs:,} pairs"
    same = found.pairs - rose - fell
    return f"Paired by {what}, in {pairs}: {rose:,} rose, {fell:,} fell and {same:,} stayed the same.{weights}"


def _losses(found: MetricComparison, before: StoredBatch, after: StoredBatch) -> Iterator[str]:
    if found.carried_over:
        new = after.executions - found.carried_over
        yield (
            f"{found.carried_over:,} of the executions in {after.folder} are in {before.folder} too, "
            f"so only the other {new:,} are compared with it."
        )
    if found.repeats:
        yield (
            f"{found.repeats:,} of the executions in {after.folder} equal one in {before.folder}, and are taken for "
            "tasks that were run again. If they are the old runs themselves, they can hide a change: leave them out."
        )
    if found.may_hide_a_fall and found.verdict != "worse":
        yield "Without them, the rest do worse than before. With no ids, there is no telling which reading is right."
    if found.no_score.rose:
        earlier, later = percent(found.no_score.before or 0), percent(found.no_score.after or 0)
        yield f"The share with no score rose from {earlier} to {later}, which is more than chance would explain."
    for batch, other, left_out in ((before, after, found.left_out["before"]), (after, before, found.left_out["after"])):
        causes = {
            "unscored, failed or incomplete": left_out.no_score,
            f"with no scored pair in {other.folder}": left_out.no_pair,
        }
        if total := sum(causes.values()):
            each = "; ".join(f"{count:,} {cause}" for cause, count in causes.items() if count)
            yield f"Left out: {total:,} of the {batch.executions:,} executions in {batch.folder} ({each})."


def _cautions(found: MetricComparison, before: StoredBatch, after: StoredBatch) -> Iterator[str]:
    if found.metric_differences:
        yield f"The metric differs, so a change may not be the agent's: {', '.join(found.metric_differences)}."
    if found.data_differences:
        yield f"What the metric was given differs: {', '.join(found.data_differences)}."
    for batch in (before, after):
        if "parts" not in (version := batch.version_of(found.metric)):
            unknown = f"{'' if version else 'script, '}includes, properties and prompts"
            yield f"{batch.folder} doesn't say what its {unknown} were. They are taken to be the same."
        if allowed := batch.allowed[found.metric]:
            yield f"{batch.folder} counts scores that rest on made-up data, as it allows {', '.join(allowed)}."
        if doubts := batch.doubts[found.metric]:
            yield f"Warnings put the figure of {batch.folder} in doubt: {', '.join(doubts)}. Its report has them."
        marks = batch.marks[found.metric]
        if marks.exist and marks.pass_at is None and marks.of_indicators is None:
            yield f"{batch.folder} doesn't say what its indicators' pass marks were. They are taken to be the same."


def _notes(before: StoredBatch, after: StoredBatch) -> Iterator[str]:
    for batch, other in ((before, after), (after, before)):
        if alone := [name for name in batch.marks if name not in other.marks]:
            yield f"Only in {batch.folder}, so not compared: {', '.join(alone)}."
        if not (batch.folder / TRAITS).is_file():
            yield f"{batch.folder} has no {TRAITS}, so what changed in the agent isn't known. Run `eval --out` again."
        if batch.executions_with_gaps and not batch.provenance:
            yield f"{batch.folder} is from a release that didn't find incomplete results, so all its scores count."
    if before.group_by != after.group_by:
        ways = [f"is grouped by {name}" if name else "has no groups" for name in (before.group_by, after.group_by)]
        yield f"{before.folder} {ways[0]}, but {after.folder} {ways[1]}, so groups can't be paired."


def _problems(metrics: list[MetricComparison]) -> Iterator[str]:
    for found in metrics:
        if found.verdict == "worse":
            yield f"{found.metric} got worse."
        elif found.difference is None and not _only_adds_a_few_unscored(found):
            yield f"{found.metric} has nothing to compare, so it can't be shown not to have got worse."
        elif found.no_score.rose:
            yield f"{found.metric} left more executions with no score, which may hide that the agent got worse."
        elif found.is_sliver:
            yield f"{found.metric} has lost most of its scores, and too few are left to show whether it got worse."
        elif found.may_hide_a_fall:
            yield (
                f"{found.metric} got worse if the {found.repeats:,} executions that both batches share are old runs, "
                "and that can't be told. Give each execution an `id`, or leave the old runs out of the later batch."
            )


def _only_adds_a_few_unscored(found: MetricComparison) -> bool:
    """Whether the later batch is the earlier one, which has scores, and a few new executions that have none."""
    old, new = found.left_out["before"], found.left_out["after"]
    had_scores = found.before is not None or old.no_pair > 0
    return found.carried_over > 0 and had_scores and not new.no_pair and new.no_score < MIN_PAIRS
