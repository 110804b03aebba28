"""Runs one suite's tests, and updates its snapshots when asked."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from ..results.result import Result
from ..results.warning import ScriptWarning
from ..scoring.checking import in_line_order
from ..scoring.evaluation import Evaluated
from ..scoring.scorer import Scorer
from .checks import Mismatch, disagreement, mismatches, snapshot_of, unexpected_warnings
from .suite import Suite, Test

_NEVER_PINNED = ("timeout", "memory", "crash", "unrecorded-call", "syntax", "bad-input")
"""Failures that `--update` won't pin: a snapshot of one would pass while testing nothing."""


@dataclass(frozen=True, kw_only=True)
class TestResult:
    """A test with its result, and the ways in which that isn't what the case expects."""

    __test__ = False

    test: Test
    result: Result
    """The result in the first envelope form in which the script failed, or else in the first form."""
    mismatches: Sequence[Mismatch]
    milliseconds: float
    hits: Counter[str] = field(default_factory=Counter)
    """The coverage counters, over every form."""

    @property
    def passed(self) -> bool:
        """Whether the result is what the case expects."""
        return not self.mismatches

    @property
    def warnings(self) -> Sequence[ScriptWarning]:
        """The warnings that the case doesn't itself expect."""
        expected = self.test.case.expected_warnings or ()
        return [warning for warning in self.result.warnings if warning.code not in expected]


@dataclass(frozen=True, kw_only=True)
class SuiteRun:
    """The results of a suite's tests, with notes for the user on its snapshots and inputs."""

    suite: Suite
    test_results: Sequence[TestResult]
    notes: Sequence[str]


def run_suite(
    scorer: Scorer,
    suite: Suite,
    tests: Sequence[Test],
    *,
    strict: bool = False,
    update: bool = False,
    measure: bool = False,
) -> SuiteRun:
    """Runs some or all of a suite's tests. `update` rewrites their snapshots first; `measure` gathers coverage."""
    scored = scorer.score(replace(one, coverage=measure) for test in tests for one in test.evaluations)
    done = {test: list(islice(scored, len(test.evaluations))) for test in tests}
    results = {test: [one.result for one in done[test]] for test in tests}
    notes = list(_update(suite, results)) if update else []
    test_results = [_checked(suite, test, done[test], strict=strict) for test in tests]
    return SuiteRun(suite=suite, test_results=test_results, notes=[*notes, *unused_notes(suite)])


def _checked(suite: Suite, test: Test, done: Sequence[Evaluated], *, strict: bool) -> TestResult:
    results = [one.result for one in done]
    warnings = in_line_order([warning for result in results for warning in result.warnings])
    shown = replace(next((result for result in results if result.error), results[0]), warnings=warnings)
    return TestResult(
        test=test,
        result=shown,
        mismatches=mismatches(test, results, suite.snapshots.pinned) + unexpected_warnings(test, shown, strict=strict),
        milliseconds=sum(result.duration_ms for result in results),
        hits=sum((Counter(one.hits) for one in done), Counter()),
    )


def unused_notes(suite: Suite) -> Iterator[str]:
    """Notes on the snapshots and the rows of inputs that no test of the suite uses."""
    if unused := suite.unused_snapshots:
        names = ", ".join(f"{case} [{execution}]" for case, execution in unused[:5]) + ", ..." * (len(unused) > 5)
        yield f"{suite.snapshots.path}: {len(unused)} unused, which --update removes: {names}"
    if suite.metric.inputs_file and (unmatched := suite.metric.inputs_file.unmatched()):
        yield unmatched


def _update(suite: Suite, results: dict[Test, list[Result]]) -> Iterator[str]:
    snapshots, written = suite.snapshots, 0
    by_case: dict[str, list[Result]] = defaultdict(list)
    for test, (result, *others) in results.items():
        can_pin = not result.error or result.error.kind not in _NEVER_PINNED
        if (key := test.snapshot_key) and can_pin and not disagreement(test, [result, *others]):
            written += snapshots.pinned.get(key) != snapshot_of(test, result)
            snapshots.pinned[key] = snapshot_of(test, result)
            by_case[test.case.name].append(result)
    unused = suite.unused_snapshots if len(results) == len(suite.tests) else []
    for key in unused:
        del snapshots.pinned[key]
    snapshots.save()
    if written or unused:
        yield f"{snapshots.path}: {written} written, {len(unused)} removed. Review the change before you commit it."
    for name, pinned in by_case.items():
        yield from _weak_snapshot_warnings(f"{suite.file}: warning: in '{name}',", pinned)


def _weak_snapshot_warnings(opening: str, results: list[Result]) -> Iterator[str]:
    """Warnings that a case's new snapshots prove little."""
    scores = [result.pinned(justifications=False) for result in results]
    if len(scores) > 1 and all(one == scores[0] for one in scores):
        yield (
            f"{opening} all {len(scores)} records give the same result, {results[0].headline}, so the snapshots "
            "prove little. `metricrig run --explain` shows what the script reads."
        )
    elif failed := sum(result.error is not None for result in results):
        yield f"{opening} the script failed on {failed} of {len(results)} records, and those failures are now pinned."
