"""Mutation testing: reruns a suite on each changed script, and keeps the changes that no test noticed."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any

from ..results.result import Result
from ..sandbox.jobs import Program
from ..scoring.evaluation import Evaluation
from ..scoring.scorer import Scorer
from ..script.rewrites.coverage import Point, points_of
from ..script.rewrites.mutants import Mutant, mutants_of
from .checks import mismatches
from .snapshots import Key
from .suite import Test
from .suite_run import SuiteRun, TestResult

MIN_TIMEOUT = 0.25
SLOWDOWN = 10
"""A mutant is taken to loop once it has run this many times longer than the slowest test, plus MIN_TIMEOUT."""


@dataclass(frozen=True)
class Survivor:
    """A change that no test noticed."""

    mutant: Mutant
    was_run: bool
    """False where no test even reaches it."""


@dataclass(frozen=True)
class Mutation:
    """How many mutants were tried, and those that survived."""

    total: int
    survivors: Sequence[Survivor]

    @property
    def percent(self) -> float:
        """The mutation score: the percentage of mutants that a test noticed."""
        return 100 * (self.total - len(self.survivors)) / self.total if self.total else 100


def run_mutants(scorer: Scorer, runs: Sequence[SuiteRun]) -> Mutation:
    """Tries every mutant on the tests that reach it. The suites must have passed, with coverage measured."""
    each = [_mutate_suite(scorer, run) for run in runs]
    return Mutation(sum(one.total for one in each), [survivor for one in each for survivor in one.survivors])


def _mutate_suite(scorer: Scorer, run: SuiteRun) -> Mutation:
    metric = run.suite.metric
    points = points_of(metric.script.syntax)
    test_results = [tested for tested in run.test_results if tested.result.ran_to_an_end]
    slowest = max((tested.result.duration_ms for tested in test_results), default=0)
    timeout = min(metric.program.timeout, MIN_TIMEOUT + SLOWDOWN * slowest / 1000)
    mutants = mutants_of(metric.script)
    programs = {mutant: replace(metric.program, script=mutant.script, timeout=timeout) for mutant in mutants}
    reaching = {mutant: _tests_reaching(mutant, points, test_results) for mutant in mutants}

    # In rounds, since most mutants fall to their first test, and one that loops should cost one timeout.
    alive, done, rounds = mutants, 0, 0
    while any(len(reaching[mutant]) > done for mutant in alive):
        share = 1 + rounds // 4 * rounds
        work = [(mutant, test) for mutant in alive for test in reaching[mutant][done : done + share]]
        noticed = _noticed(scorer, run, work, programs)
        alive, done, rounds = [mutant for mutant in alive if mutant not in noticed], done + share, rounds + 1
    return Mutation(len(mutants), [Survivor(mutant, bool(reaching[mutant])) for mutant in alive])


def _noticed(
    scorer: Scorer, run: SuiteRun, work: list[tuple[Mutant, Test]], programs: dict[Mutant, Program]
) -> set[Mutant]:
    """Runs each test's first form, and its others only where that passed."""

    def mutated(mutant: Mutant, evaluation: Evaluation) -> Evaluation:
        return replace(evaluation, depth="score", metric=replace(evaluation.metric, program=programs[mutant]))

    pinned = run.suite.snapshots.pinned
    replies = scorer.score((mutated(mutant, test.evaluations[0]) for mutant, test in work), record=False)
    firsts = [(mutant, test, done.result) for (mutant, test), done in zip(work, replies, strict=True)]
    noticed = {mutant for mutant, test, first in firsts if _fails(test, [first] * len(test.evaluations), pinned)}
    firsts = [one for one in firsts if one[0] not in noticed]
    replies = scorer.score(
        (mutated(mutant, evaluation) for mutant, test, _ in firsts for evaluation in test.evaluations[1:]), record=False
    )
    for mutant, test, first in firsts:
        if _fails(test, [first, *(done.result for done in islice(replies, len(test.evaluations) - 1))], pinned):
            noticed.add(mutant)
    return noticed


def _fails(test: Test, results: list[Result], pinned: Mapping[Key, Mapping[str, Any]]) -> bool:
    """Mutants aren't diagnosed, so of the warnings only a new one can be told."""
    allowed = test.case.expected_warnings
    is_warned = allowed is not None and any(warning.code not in allowed for warning in results[0].warnings)
    return is_warned or bool(mismatches(test, results, pinned))


def _tests_reaching(mutant: Mutant, points: list[Point], test_results: Sequence[TestResult]) -> list[Test]:
    around = [number for number, point in enumerate(points) if point.start <= mutant.offset < point.end]
    innermost = min(around, key=lambda number: points[number].end - points[number].start, default=None)
    return [one.test for one in test_results if innermost is None or f"{innermost}:{mutant.script.file}" in one.hits]
