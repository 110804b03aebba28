"""A contrast: the few traits that set one group of executions apart from another by more than chance."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from ...results.numbers import percent
from .chance import Strength, by_chance
from .traits import Trait, Traits, called, text_of, trait_masks

MAX_FINDINGS = 5
MAX_EXAMPLES = 3
_SAYS_MORE = 4
"""Where calling a tool is a finding, another trait of the tool is told only if it is this strong among its callers."""
_TELLING_ORDER = ("tools", "failed_tools", "retried_tools", "repeated_tools", "input_keys", "output_keys")


class Candidate(NamedTuple):
    """An execution, as a contrast sees it."""

    id: str
    traits: Traits
    task: Hashable = None
    """What the repeats of a task share. They count as one piece of evidence."""
    rank: float = 0
    """A random number that decides whether a sample keeps the execution."""


@dataclass(frozen=True, kw_only=True)
class Finding:
    """A trait, or several that the same executions have, that one group has more often than the other."""

    text: str
    where: str
    """The query that lists the executions that have it."""
    these: tuple[int, int]
    """How many of the first group have it, and the size of that group."""
    others: tuple[int, int]
    examples: list[str]
    """Ids of executions that have it: the first group's, unless that has none."""
    sampled: bool = False
    """Whether the counts are of a sample of a large group."""

    @property
    def is_rarer(self) -> bool:
        """Whether the first group has it less often than the second."""
        return self.these[0] * self.others[1] < self.others[0] * self.these[1]

    def counts_text(self, *, is_a_change: bool = False) -> str:
        """The counts in words. A change is told as the first group, AFTER, against the second."""
        return "{}, {} {}{}".format(*self.counts_words(is_a_change=is_a_change))

    def counts_words(self, *, is_a_change: bool = False) -> tuple[str, str, str, str]:
        """The parts of `counts_text`: the first group's count, what joins them, the second's, and any ending."""
        these, others = (
            f"{count:,} of {size:,} ({percent(100 * count / size, places=0)})"
            for count, size in (self.these, self.others)
        )
        against = ("down from" if self.is_rarer else "up from") if is_a_change else "against"
        return these, against, others, ", in a sample" * self.sampled


def contrast(these: Sequence[Candidate], others: Sequence[Candidate]) -> list[Finding]:
    """Up to five findings, in either direction, the strongest first. Chance alone gives any in under 1 of 20."""
    if not these or not others:
        return []
    members = [*these, *others]
    first, everyone = (1 << len(these)) - 1, (1 << len(members)) - 1
    masks = trait_masks([member.traits for member in members])
    alike: dict[int, list[Trait]] = defaultdict(list)
    for trait, mask in masks.items():
        if mask != everyone:
            alike[mask].append(trait)
    if not alike:
        return []
    strength = Strength(len(members))
    strengths = {mask: strength.of(mask, first, everyone) for mask in alike}
    needed = by_chance(alike, first, [member.task for member in members], strength, max(strengths.values()))
    strong = {mask: alike[mask] for mask in alike if strengths[mask] > needed}

    def says_more(trait: Trait, mask: int) -> bool:
        among = masks.get(called(trait.tool), mask)
        return among == mask or among not in strong or strength.of(mask, first, among) >= _SAYS_MORE

    telling = {mask: traits for mask, traits in strong.items() if any(says_more(trait, mask) for trait in traits)}
    # Of two that are as strong, such as a key and the one that replaced it, what these have comes first.
    ranked = sorted(telling, key=lambda mask: (-strengths[mask], -(mask & first).bit_count() / mask.bit_count()))
    own_fields = {name for member in members for name in member.traits.own_fields}
    return [
        Finding(
            text=text_of(traits),
            where=traits[0].query(own_fields),
            these=((mask & first).bit_count(), len(these)),
            others=((mask & ~first).bit_count(), len(others)),
            examples=list(islice(_ids(members, mask & first or mask), MAX_EXAMPLES)),
        )
        for mask, traits in islice(_best_thresholds(ranked, telling), MAX_FINDINGS)
    ]


def _best_thresholds(ranked: Sequence[int], traits: Mapping[int, list[Trait]]) -> Iterator[tuple[int, list[Trait]]]:
    """Each set of executions with its traits, the plainest trait first. Only a number's first threshold is kept."""
    told: set[str] = set()
    for mask in ranked:
        if new := [trait for trait in traits[mask] if trait.field not in told]:
            told.update(trait.field for trait in new if trait.is_threshold)
            yield mask, sorted(new, key=_plainness)


def _plainness(trait: Trait) -> tuple[bool, int]:
    return not trait.tool, (*_TELLING_ORDER, trait.field).index(trait.field)


def _ids(members: Sequence[Candidate], mask: int) -> Iterator[str]:
    return (member.id for place, member in enumerate(members) if mask >> place & 1)
