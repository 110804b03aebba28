"""What a judge's answers cost, or would cost, in the terminal."""

from collections.abc import Iterable, Iterator

from ...results.judge_calls import Receipt
from .output import count, paint, wrap


def receipt_lines(receipt: Receipt, label: str) -> Iterator[str]:
    """The receipt, and the estimate where answers are missing. Further lines are indented to the label's end."""
    indent = " " * len(label)
    models = f"; answers by {', '.join(receipt.models)}" if receipt.models else ""
    counts = f"{receipt.replayed:,} replayed, {receipt.asked:,} asked, {receipt.missing:,} missing{models}"
    yield label + wrap(counts, indent).lstrip()
    if receipt.prompt_tokens or receipt.completion_tokens:
        yield f"{indent}Tokens: {receipt.prompt_tokens:,} in prompts, {receipt.completion_tokens:,} in answers"
    if receipt.missing:
        size = f"{count(receipt.missing, 'prompt')}, of {count(receipt.missing_characters, 'character')} in all"
        yield paint(wrap(f"--record would send {size}, and any that the script makes next.", indent), "warn")


def other_models_sentence(receipt: Receipt, named: str) -> str | None:
    """A sentence if the answers aren't all by the model that is named or, where none is, by one model."""
    if named and (others := [model for model in receipt.models if model != named]):
        return (
            f"answers by {_listed(others)} were replayed, though the model is '{named}'. "
            "To ask that one instead, run with --record --refresh."
        )
    if len(receipt.models) > 1:
        return f"the answers are by several models: {_listed(receipt.models)}. --record --refresh asks one for all."
    return None


def _listed(models: Iterable[str]) -> str:
    return ", ".join(f"'{model}'" for model in models)
