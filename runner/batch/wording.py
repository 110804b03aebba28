"""A batch's findings in plain sentences, which the terminal and the pages share."""

import json
from collections.abc import Iterator
from typing import Any, NamedTuple

from metricrig.parser.common.phrases import listed

from ..results.numbers import percent, rounded, score_text, seconds_text
from ..results.warning import MADE_UP
from .figures.summary import MetricSummary, Summary
from .labels.agreement import STRENGTHS, Agreement
from .scored import Change, Scores

MIN_ALIKE = 5
"""How many executions must have one score for that to be remarked on."""
FEW_LABELS = 30
WORTHWHILE_GAIN = 0.05
"""The rise in kappa for which another pass mark is advised."""


class MarkAdvice(NamedTuple):
    """Whether another pass mark would agree better with the labels."""

    sentence: str
    mark: str | None = None
    """The mark to try. None where the script is what must change."""


def kappa_text(kappa: float, min_kappa: float | None = None) -> str:
    """Kappa to two places, never rounded onto or over a gate, or the start of a word for it."""
    return rounded(kappa, 2, [*STRENGTHS, 1, *([] if min_kappa is None else [min_kappa])])


def agreement_sentences(agreement: Agreement, min_kappa: float | None = None) -> list[str]:
    """How often the verdicts are right, what kappa says of that, and what to bear in mind."""
    labelled, sentences = agreement.labelled, []
    should_fail = labelled - agreement.should_pass
    if not labelled:
        sentences.append("No labelled execution has a score that counts, so the verdicts can't be checked.")
    elif agreement.accuracy is None:
        sentences.append(f"Labelled: {labelled:,}. With no pass mark, there are no verdicts to check against them.")
    else:
        right = (agreement.true_pass or 0) + (agreement.true_fail or 0)
        sentences.append(f"The verdict is right for {right:,} of {labelled:,} ({percent(100 * right / labelled)}).")
    if labelled and not (agreement.should_pass and should_fail):
        usual, other = ("pass", "fail") if agreement.should_pass else ("fail", "pass")
        sentences.append(
            f"Every label is {usual}, so a script that always said {usual} would do as well, and there is no kappa. "
            f"Label some executions that should {other}."
        )
    if agreement.kappa is not None:
        if agreement.kappa < 1:
            usual = "pass" if agreement.should_pass > should_fail else "fail"
            its_share = max(agreement.should_pass, should_fail)
            sentences.append(f"Always saying {usual} would be right for {percent(100 * its_share / labelled)}.")
        kappa = kappa_text(agreement.kappa, min_kappa)
        sentences.append(f"Agreement is {agreement.strength}: kappa is {kappa}, where 0 is guessing and 1 is perfect.")
        if labelled < FEW_LABELS:
            sentences.append(f"With under {FEW_LABELS} labels, that is only a first impression.")
    if agreement.left_out:
        sentences.append(f"Labelled, but left out as unscored, failed or incomplete: {agreement.left_out:,}.")
    if agreement.unmatched:
        sentences.append(f"Left out, as a label fits no execution or --truth can't tell: {agreement.unmatched:,}.")
    return sentences


def mark_advice(agreement: Agreement, pass_at: float | None, option: str = "--pass-at") -> MarkAdvice | None:
    """What to do about the pass mark, which `option` sets. The kappa is from labels that didn't choose the mark."""
    if agreement.best_pass_at is None or agreement.best_kappa is None or agreement.kappa == 1:
        return None
    if agreement.best_kappa <= 0:
        return MarkAdvice(
            "No pass mark does better than guessing, so change the script. A higher score should mean better."
        )
    if agreement.kappa is not None and agreement.kappa >= agreement.best_kappa:
        return MarkAdvice("No other pass mark fits the labels better, so to agree more, change the script.")
    mark, expected = value_text(agreement.best_pass_at), agreement.best_kappa_held_out
    if expected is None:
        doubt = "but they are too few to say if it would hold"
        return MarkAdvice(f"A pass mark of {mark} fits these labels best, {doubt}.", mark)
    fit = f"A pass mark of {mark} fits the labels best. On new executions, expect a kappa near {kappa_text(expected)}"
    if agreement.kappa is not None and expected < agreement.kappa + WORTHWHILE_GAIN:
        return MarkAdvice(f"{fit}, which is no real gain: change the script, not the mark.")
    instead = "" if pass_at is None else f" in place of {value_text(pass_at)}"
    return MarkAdvice(f"{fit}. Try {option} {mark}{instead}.", mark)


def band_sentence(metric: MetricSummary) -> str | None:
    """The band with the platform's advice; or with the reason that there is none."""
    if not metric.band_range:
        return None
    if metric.advice:
        return f"{metric.band}: {metric.advice}"
    low, high = metric.band_range
    bands = low if low == high else f"{low} to {high}"
    if metric.advice_withheld_by:
        return f"{bands}, but warnings put that in doubt: {', '.join(metric.advice_withheld_by)}"
    if metric.agreement and metric.agreement.is_weak:
        return f"{bands}, but too many verdicts are wrong to act on that"
    return f"{low} to {high}: it takes more executions to say which"


def alike_sentence(metric: MetricSummary) -> str | None:
    """A remark where all scores are the same, since the script may not be looking at the right thing."""
    if metric.only_score == 0 or (metric.only_score is not None and metric.counted >= MIN_ALIKE):
        return f"Every execution scored {metric.score_text(metric.only_score)}."
    return None


def basis_sentences(metric: MetricSummary) -> Iterator[str]:
    """Which scores rest on made-up data, whether they are counted, and how many look-ups missed an export."""
    if causes := metric.incomplete_by:
        yield (
            f"Incomplete: {metric.incomplete:,} of the {metric.scored:,} scores. They rest on "
            f"{' or '.join(MADE_UP[code] for code in causes)}, so they are left out of every figure. Do as the warning "
            f"says, or count them as they are with `allow: [{', '.join(causes)}]` in the settings."
        )
    for code, count in metric.allowed.items():
        yield f"Counted, since {code} is allowed: {count:,} of the {metric.counted:,} scores rest on {MADE_UP[code]}."
    if typed := metric.typed_tables:
        tables = listed((f"{count:,} on {table}" for table, count in typed.items()), 5)
        yield (
            f"Scores that rest on rows typed into the settings: {tables}. They hold only if the instance has no other "
            "row that the script would find. To be sure, give an export with --tables."
        )
    if metric.stubs and metric.counted:
        yield f"Stubs stood in for the platform, so a score that used one rests on it: {listed(metric.stubs, 5)}."
    if missed := metric.missed_lookups:
        tables = listed((f"{count:,} in {table}" for table, count in missed.items()), 5)
        yield f"Look-ups by number or sys_id that found no row: {tables}. The scores take the export to be whole."


def times_sentence(summary: Summary) -> str | None:
    """How long the runs took, where their logs tell."""
    if not (seconds := summary.seconds):
        return None
    low, median, high = (seconds_text(seconds[key]) for key in ("min", "median", "max"))
    which = "A run" if seconds["timed"] == summary.records else f"Of the {seconds['timed']:,} with times, a run"
    return f"{which} took {median}" + ("." if low == high else f" at the median, from {low} to {high}.")


def side_texts(change: Change) -> tuple[str, str]:
    """The scores before and after a change, with more digits where rounding would hide the difference."""

    def text(side: Scores | None, digits: int) -> str:
        if not side or side.get("score") is None:
            return side["outcome"] + (f" ({side['error']})" if "error" in side else "") if side else "-"
        each = [
            score_text(item["score"], *change.marks, digits=digits) if item["status"] == "completed" else "error"
            for item in side["indicators"]
        ]
        details = f" [{', '.join(each)}]" * (len(each) > 1) + " (incomplete)" * ("incomplete" in side)
        return score_text(side["score"], *change.marks, digits=digits) + details

    pairs = ((text(change.before, digits), text(change.after, digits)) for digits in range(4, 17))
    short = next(pairs)
    return short if short[0] != short[1] else next((pair for pair in pairs if pair[0] != pair[1]), short)


def value_text(value: Any) -> str:
    """A pass mark, a group or a value of `--by` as people read it. A number keeps all its digits."""
    if value is None or value == "":
        return "(none)" if value is None else "(empty)"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
