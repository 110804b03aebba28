"""Matches one metric's results in two batches, so that each task is compared with itself."""

import math
from array import array
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, Literal

from metricrig.parser.identity import is_positional

from ...results.result import State, mean
from ..figures.summary import MAX_REASON
from ..scored import brief_reason_of
from ..stored import StoredLine
from ..values import group_key, plain_value

PairedBy = Literal["group", "id"]

_TELLING_STEPS = 10
"""How often a sequence of runs must step to another run before two batches can't share it by chance or by sorting."""


@dataclass(frozen=True, slots=True, kw_only=True)
class StoredResult:
    """What a comparison keeps of a result."""

    execution: str
    source: str | None
    group: Any
    state: State
    score: float | None
    reason: str
    digest: str | None = None
    """The digest by which runs are told apart. Empty for a plan, whose id is enough, and None before 0.3.0."""
    content_digest: str | None = None
    """The digest of what happened in the execution, even if it is a plan. None before 0.3.0."""


@dataclass(frozen=True, slots=True)
class Match:
    """The results of one group, or of one id, in each batch."""

    key: Any
    before: list[StoredResult]
    after: list[StoredResult]


def stored_result(line: StoredLine) -> StoredResult:
    """A line of `results.jsonl`, without its bulk."""
    result = line.result
    return StoredResult(
        execution=result.execution,
        source=line.source,
        digest=line.digest,
        content_digest=line.content_digest,
        group=plain_value(line.group),
        state=result.state,
        score=result.score,
        reason=brief_reason_of(result, MAX_REASON),
    )


def new_results(
    before: Sequence[StoredResult], after: Sequence[StoredResult], *, use_groups: bool
) -> Sequence[StoredResult]:
    """The later batch's results, without those of executions that it only carries over from the earlier one.

    A carried-over execution scores as it did before, so it would hide what the new ones show. All results are kept:

    - if no execution is new;
    - if a task was run again, since a run that came out the same is then evidence;
    - if more old executions have another result than there are new ones, as after a change to a table.
    """
    has_digests = all(result.digest is not None for result in (*before, *after))

    def identity(result: StoredResult) -> Hashable:
        # In a folder with no digests, only its result tells an execution from another run under the same id.
        return (id_key(result), result.digest) if has_digests else (result.execution, result.score, result.reason)

    def task(result: StoredResult) -> str | None:
        return id_key(result) or (_group_key(result) if use_groups else None)

    kept = _kept_by_a_log(list(map(identity, before)), list(map(identity, after)))
    # A run with no id that a log dropped for its age wasn't run again, and a new run that equals it is still new.
    before = [result for index, result in enumerate(before) if index in kept or id_key(result)]
    unseen, new = Counter(map(identity, before)), []
    for result in after:
        unseen[identity(result)] -= 1
        if unseen[identity(result)] < 0:
            new.append(result)
    gone_tasks = {task(result) for result in before if unseen[identity(result)] > 0}
    was_run_again = None in gone_tasks or not gone_tasks.isdisjoint(map(task, new))
    earlier = {(identity(result), result.score, result.state) for result in before}
    rescored = sum((identity(result), result.score, result.state) not in earlier for result in after) - len(new)
    return new if new and not was_run_again and rescored <= len(new) else after


def share_a_run_with_no_id(before: Sequence[StoredResult], after: Sequence[StoredResult]) -> bool:
    """Whether a later run has no id, and equals an earlier one. It is far quicker to tell than an `Overlap`."""
    earlier = {result.digest for result in before if result.digest}
    return any(result.digest in earlier and not id_key(result) for result in after)


class Overlap:
    """The runs that two batches share. One with no id may be the old run itself, or its task run again."""

    def __init__(self, before: Sequence[StoredResult], after: Sequence[StoredResult]) -> None:
        self._results = {self._key(result): result for result in (*before, *after)}
        self._old, self._new = Counter(map(self._key, before)), Counter(map(self._key, after))
        self.added = [self._results[key] for key in (self._new - self._old).elements()]
        """The later batch without the shared runs."""
        shared = self._old & self._new
        without_ids = sum(count for (id, digest, *_), count in shared.items() if digest and not id)
        self.doubtful = without_ids if self.added else 0
        """How many shared runs have no id. 0 if nothing was added, since they can then hide nothing."""
        # Runs that all differ are seldom shared by chance, so it takes less to doubt them than a few common ones.
        self._errors_of_chance = 1 if _mostly_differ(shared) else 2

    def shift(self, value_of: Callable[[StoredResult], float | None]) -> int:
        """1 or -1 if the added runs are higher or lower than the runs that are gone, by more than chance. Otherwise 0.

        The added runs alone would mislead: where only the hard tasks vary, they are poor, but so are the runs that
        they replace. Chance could have put each run's surplus on either side, and its variance is at most that of
        drawing all its copies at random, in whole trials if every run is repeated alike.
        """
        both = self._old + self._new
        values = {key: value for key in both if (value := value_of(self._results[key])) is not None}
        centre = mean([values[key] for key in both.elements() if key in values]) or 0
        trials = math.gcd(*self._old.values(), *self._new.values())
        moved, errors = 0.0, []
        for key, value in values.items():
            surplus = self._new[key] - self._old[key]
            moved += surplus * (value - centre)
            errors.append(min(abs(surplus), math.sqrt(trials * both[key])) * (value - centre))
        margin = self._errors_of_chance * math.hypot(*errors)
        return (moved > margin) - (moved < -margin)

    @staticmethod
    def _key(result: StoredResult) -> tuple[Any, ...]:
        return id_key(result), result.digest, result.score, result.state, _group_key(result)


def _kept_by_a_log(before: Sequence[Hashable], after: Sequence[Hashable]) -> range:
    """The earlier runs that a log kept, if it lost runs at one end and gained some at the other. Otherwise all.

    The kept runs end one batch and begin the other. Chance or sorting can do that too, so over four fifths of the
    shared runs must be in that overlap, and they must mostly differ from each other, or come in a telling order.
    """
    shared = Counter(before) & Counter(after)
    total, numbers = shared.total(), {run: number for number, run in enumerate(shared, 1)}
    # These slice without copying, which keeps the search quick on a long log of equal runs.
    earlier = memoryview(array("l", [numbers.get(run, 0) for run in before]))
    later = memoryview(array("l", [numbers.get(run, -1) for run in after]))
    for size in range(total, total * 4 // 5, -1):
        for old, new in ((len(before) - size, 0), (0, len(after) - size)):
            if (kept := earlier[old : old + size]) == later[new : new + size]:
                is_log = _mostly_differ(shared) or sum(run != then for run, then in pairwise(kept)) >= _TELLING_STEPS
                return range(old, old + size) if is_log else range(len(before))
    return range(len(before))


def _mostly_differ(runs: Counter[Any]) -> bool:
    return len(runs) > max(1, runs.total() / 2)


def matches_of(
    before: Sequence[StoredResult], after: Sequence[StoredResult], *, use_groups: bool
) -> tuple[PairedBy | None, list[Match]]:
    """The groups that both batches have; else the ids that both have, apart from positional ones; else nothing."""
    if use_groups and (matches := _shared(before, after, _group_key)):
        return "group", [Match(old[0].group, old, new) for old, new in matches]
    if matches := _shared(before, after, id_key):
        return "id", [Match(old[0].execution, old, new) for old, new in matches]
    return None, []


def by_task(results: Sequence[StoredResult]) -> list[list[StoredResult]]:
    """The results of each group. One that is in no group is a task of its own."""
    return [*_by_key(results, _group_key).values(), *([result] for result in results if result.group is None)]


def _shared(
    before: Sequence[StoredResult], after: Sequence[StoredResult], key_of: Callable[[StoredResult], str | None]
) -> list[tuple[list[StoredResult], list[StoredResult]]]:
    """The results of each key that both batches have. Empty if that is under half of each, since a few can mislead."""
    later = _by_key(after, key_of)
    shared = [(results, later[key]) for key, results in _by_key(before, key_of).items() if key in later]
    covers_half = any(
        2 * sum(len(pair[side]) for pair in shared) >= len(whole) for side, whole in enumerate((before, after))
    )
    return shared if covers_half else []


def _by_key(
    results: Sequence[StoredResult], key_of: Callable[[StoredResult], str | None]
) -> dict[str, list[StoredResult]]:
    found: dict[str, list[StoredResult]] = defaultdict(list)
    for result in results:
        if (key := key_of(result)) is not None:
            found[key].append(result)
    return found


def _group_key(result: StoredResult) -> str | None:
    return None if result.group is None else group_key(result.group)


def id_key(result: StoredResult) -> str | None:
    """The id by which a result is paired. None for a position in a file, which names no task."""
    return None if is_positional(result.execution, result.source) else result.execution
