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
from ..settings.cases import Expectation
from .checks import mismatches
from .running import SuiteRun, TestResult
from .snapshots import Key
from .suite import Test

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
class MutationRun:
    """How one suite did."""

    total: int
    survivors: Sequence[Survivor]


def mutation_score(runs: Sequence[MutationRun]) -> float:
    """The percentage of changes that were noticed."""
    total = sum(run.total for run in runs)
    return 100 * (total - sum(len(run.survivors) for run in runs)) / total if total else 100


def run_mutants(scorer: Scorer, run: SuiteRun) -> MutationRun:
    """Tries every mutant on the tests that reach it. `run` must have passed, with coverage measured."""
    metric = run.suite.metric
    points = points_of(metric.script.syntax)
    verdicts = [verdict for verdict in run.verdicts if verdict.result.ran_to_an_end]
    slowest = max((verdict.result.duration_ms for verdict in verdicts), default=0)
    timeout = min(metric.program.timeout, MIN_TIMEOUT + SLOWDOWN * slowest / 1000)
    mutants = mutants_of(metric.script)
    programs = {mutant: replace(metric.program, script=mutant.script, timeout=timeout) for mutant in mutants}
    reaching = {mutant: _tests_reaching(mutant, points, verdicts) for mutant in mutants}

    # In rounds, since most mutants fall to their first test, and one that loops should cost one timeout.
    alive, done, rounds = mutants, 0, 0
    while any(len(reaching[mutant]) > done for mutant in alive):
        share = 1 + rounds // 4 * rounds
        work = [(mutant, test) for mutant in alive for test in reaching[mutant][done : done + share]]
        noticed = _noticed(scorer, run, work, programs)
        alive, done, rounds = [mutant for mutant in alive if mutant not in noticed], done + share, rounds + 1
    return MutationRun(len(mutants), [Survivor(mutant, bool(reaching[mutant])) for mutant in alive])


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
    allowed = test.case.expect.warnings if isinstance(test.case.expect, Expectation) else None
    is_warned = allowed is not None and any(warning.code not in allowed for warning in results[0].warnings)
    return is_warned or bool(mismatches(test, results, pinned))


def _tests_reaching(mutant: Mutant, points: list[Point], verdicts: Sequence[TestResult]) -> list[Test]:
    around = [number for number, point in enumerate(points) if point.start <= mutant.offset < point.end]
    innermost = min(around, key=lambda number: points[number].end - points[number].start, default=None)
    return [
        verdict.test for verdict in verdicts if innermost is None or f"{innermost}:{mutant.script.file}" in verdict.hits
    ]
