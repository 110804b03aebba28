"""Mutation testing: reruns the suites on each changed script, and keeps the changes that no test noticed."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from ..results.result import Result
from ..sandbox.tickets import Ticket
from ..scoring.evaluation import Evaluated, Evaluation
from ..scoring.metric import Metric
from ..scoring.scorer import Scorer
from ..script.rewrites.coverage import Point, points_of
from ..script.rewrites.mutants import Mutant, mutants_of
from ..script.source import Script
from .checks import mismatches
from .coverage import plainly_named, points_run
from .snapshots import Key, Pinned
from .suite import Test
from .suite_run import SuiteRun

MIN_TIMEOUT = 0.25
SLOWDOWN = 10
"""A mutant is taken to loop once it has run this many times longer than the slowest test, plus MIN_TIMEOUT."""
SECONDS_PER_CHARACTER = 5e-5
"""More time for each include that is loaded, since a changed one is prepared afresh while the script's clock runs."""
MUTANTS_AT_ONCE = 32
"""Few enough that a worker still has a mutant prepared when its next test comes."""

_Score = Callable[[Iterable[Evaluation]], Iterator[Evaluated]]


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
    def percent(self) -> float | None:
        """The mutation score: the percentage of mutants that a test noticed. None where there were no mutants."""
        return 100 * (self.total - len(self.survivors)) / self.total if self.total else None


@dataclass(frozen=True)
class _Witness:
    """A test that runs some script, with what it takes to run it on a mutant of that script."""

    test: Test
    snapshots: Mapping[Key, Pinned]
    file: str
    """The name under which the test's metric knows the script."""
    timeout: float
    points: frozenset[int]
    """The statements and branches of the script that it ran."""

    def fails(self, results: list[Result]) -> bool:
        """Mutants aren't diagnosed, so of the warnings only a new one can be told."""
        allowed = self.test.case.expected_warnings
        is_warned = allowed is not None and any(warning.code not in allowed for warning in results[0].warnings)
        return is_warned or bool(mismatches(self.test, results, self.snapshots))


@dataclass(eq=False)
class _Trial:
    """A mutant, and the tests that reach it."""

    mutant: Mutant
    witnesses: Sequence[_Witness]
    _changed: dict[object, Any] = field(default_factory=dict)
    """The programs and instances that hold the mutant. A worker is sent each object once, so they are reused."""

    def evaluations(self, witness: _Witness) -> list[Evaluation]:
        """The test's evaluations, one for each envelope form, with the mutant in the script's place."""
        metric = self._mutated(witness)
        return [replace(one, depth="score", metric=metric) for one in witness.test.evaluations]

    def _mutated(self, witness: _Witness) -> Metric:
        metric, text = witness.test.metric, self.mutant.script.text
        program, instance = replace(metric.program, timeout=witness.timeout), metric.instance
        if witness.file == metric.script.file:
            program = replace(program, script=self.mutant.script)
        else:
            changed = {key: one.with_text(text) for key, one in instance.includes.items() if one.file == witness.file}
            instance = self._changed.setdefault(instance, replace(instance, includes={**instance.includes, **changed}))
        program = self._changed.setdefault((metric.program, witness.timeout), program)
        return replace(metric, program=program, instance=instance)


def run_mutants(
    scorer: Scorer, runs: Sequence[SuiteRun], *, includes: bool = False, ticket: Ticket | None = None
) -> Mutation:
    """Tries every mutant on the tests that reach it. The suites must have passed, with coverage measured.

    With `includes`, the script includes that a test loaded are mutated too. One that several suites share is counted
    once, and a test of any of them may notice its mutant.
    """
    score = partial(scorer.score, record=False, ticket=ticket)
    total = 0
    survivors: list[Survivor] = []
    for script, witnesses in _scripts(runs, includes=includes):
        trials = _trials(script, witnesses)
        while some := list(islice(trials, MUTANTS_AT_ONCE)):
            total += len(some)
            survivors += [Survivor(trial.mutant, bool(trial.witnesses)) for trial in _surviving(score, some)]
    return Mutation(total, survivors)


def _scripts(runs: Sequence[SuiteRun], *, includes: bool) -> list[tuple[Script, list[_Witness]]]:
    """Each script to mutate, with the tests that run it."""
    found: dict[object, tuple[Script, list[_Witness]]] = {}
    for run in runs:
        metric = run.suite.metric
        _, own = found.setdefault(run.suite, (metric.script, []))
        ended = [tested for tested in run.test_results if tested.result.ran_to_an_end]
        slowest = max((tested.result.duration_ms for tested in ended), default=0)
        for tested in ended:
            ran = points_run(tested)
            in_own = frozenset(ran.pop(metric.script))
            preparing = SECONDS_PER_CHARACTER * sum(len(include.text) for include in ran)
            timeout = min(metric.program.timeout, MIN_TIMEOUT + SLOWDOWN * slowest / 1000 + preparing)
            own.append(_Witness(tested.test, run.suite.snapshots.pinned, metric.script.file, timeout, in_own))
            for script, points in ran.items() if includes else ():
                _, witnesses = found.setdefault(Path(script.file).resolve(), (plainly_named(script), []))
                witnesses.append(replace(own[-1], file=script.file, points=frozenset(points)))
    return list(found.values())


def _trials(script: Script, witnesses: Sequence[_Witness]) -> Iterator[_Trial]:
    """The mutants are in the order of the text, so one sweep finds the innermost statement or branch around each."""
    waiting = sorted(enumerate(points_of(script.syntax)), key=lambda pair: (-pair[1].start, pair[1].end, pair[0]))
    around: list[tuple[int, Point]] = []
    for mutant in mutants_of(script):
        while waiting and waiting[-1][1].start <= mutant.offset:
            around.append(waiting.pop())
        while around and around[-1][1].end <= mutant.offset:
            around.pop()
        yield _Trial(mutant, [one for one in witnesses if not around or around[-1][0] in one.points])


def _surviving(score: _Score, trials: list[_Trial]) -> list[_Trial]:
    """Works in rounds, since most mutants fall to their first test, and one that loops should cost one timeout."""
    alive, done, rounds = trials, 0, 0
    while any(len(trial.witnesses) > done for trial in alive):
        share = 1 + rounds // 4 * rounds
        noticed = _noticed(score, [(trial, one) for trial in alive for one in trial.witnesses[done : done + share]])
        alive, done, rounds = [trial for trial in alive if trial not in noticed], done + share, rounds + 1
    return alive


def _noticed(score: _Score, work: list[tuple[_Trial, _Witness]]) -> set[_Trial]:
    """Runs each test's first form, and its others only where that passed."""
    planned = [(trial, witness, trial.evaluations(witness)) for trial, witness in work]
    firsts = [done.result for done in score(forms[0] for _, _, forms in planned)]
    tried = list(zip(planned, firsts, strict=True))
    noticed = {trial for (trial, witness, forms), first in tried if witness.fails([first] * len(forms))}
    tried = [((trial, witness, forms), first) for (trial, witness, forms), first in tried if trial not in noticed]
    others = score(one for (_, _, forms), _ in tried for one in forms[1:])
    for (trial, witness, forms), first in tried:
        if witness.fails([first, *(done.result for done in islice(others, len(forms) - 1))]):
            noticed.add(trial)
    return noticed
