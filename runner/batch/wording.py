"""A batch's findings in plain sentences, which the terminal and the page share."""

import json
from typing import Any

from .figures.rounding import percent, rounded
from .figures.summary import MetricSummary
from .labels.agreement import STRENGTHS, Agreement

FEW_LABELS = 30
WORTHWHILE_GAIN = 0.05
"""The rise in kappa for which another pass mark is advised."""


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
            usual, its_share = (
                "pass" if agreement.should_pass > should_fail else "fail",
                max(agreement.should_pass, should_fail),
            )
            sentences.append(f"Always saying {usual} would be right for {percent(100 * its_share / labelled)}.")
        kappa = kappa_text(agreement.kappa, min_kappa)
        sentences.append(f"Agreement is {agreement.strength}: kappa is {kappa}, where 0 is guessing and 1 is perfect.")
        if labelled < FEW_LABELS:
            sentences.append(f"With under {FEW_LABELS} labels, that is only a first impression.")
    if agreement.left_out:
        sentences.append(f"Labelled, but left out as unscored, failed or incomplete: {agreement.left_out:,}.")
    return sentences


def mark_sentence(agreement: Agreement, pass_at: float | None) -> str | None:
    """Whether another pass mark would help. Its figure comes only from labels that didn't choose it."""
    if agreement.best_pass_at is None or agreement.best_kappa is None or agreement.kappa == 1:
        return None
    if agreement.best_kappa <= 0:
        return "No pass mark does better than guessing, so change the script. A higher score should mean better."
    if agreement.kappa is not None and agreement.kappa >= agreement.best_kappa:
        return "No other pass mark fits the labels better, so to agree more, change the script."
    mark, expected = value_text(agreement.best_pass_at), agreement.best_kappa_held_out
    if expected is None:
        return f"A pass mark of {mark} fits these labels best, but they are too few to say if it would hold."
    sentence = (
        f"A pass mark of {mark} fits the labels best. On new executions, expect a kappa near {kappa_text(expected)}"
    )
    if agreement.kappa is not None and expected < agreement.kappa + WORTHWHILE_GAIN:
        return f"{sentence}, which is no real gain: change the script, not the mark."
    return f"{sentence}. Try --pass-at {mark}{'' if pass_at is None else f' in place of {value_text(pass_at)}'}."


def band_sentence(metric: MetricSummary) -> str | None:
    """The band with the platform's advice; or with the reason that there is none."""
    if not metric.band_range:
        return None
    if metric.advice:
        return f"{metric.band}: {metric.advice}"
    low, high = metric.band_range
    if metric.agreement and metric.agreement.is_weak:
        return f"{low if low == high else f'{low} to {high}'}, but too many verdicts are wrong to act on that"
    return f"{low} to {high}: it takes more executions to say which"


def incomplete_sentence(metric: MetricSummary) -> str | None:
    """What it means that some results are incomplete, if any are."""
    if not metric.incomplete:
        return None
    return (
        f"Incomplete: {metric.incomplete:,} of the {metric.scored:,} scores. The script used data that the source "
        "lacks, so they are left out of every figure. Do as the warning says, or count them as they are with "
        "`allow: [missing-source]` in the settings."
    )


def value_text(value: Any) -> str:
    """A pass mark, a group or a value of `--by` as people read it. A number keeps all its digits."""
    if value is None or value == "":
        return "(none)" if value is None else "(empty)"
    if isinstance(value, float) and value.is_integer() and abs(value) < 2**53:
        value = int(value)
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
