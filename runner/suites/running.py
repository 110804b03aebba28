"""Runs a suite's tests: the real evaluations first, then the probes beside them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby, islice

from ..results.result import Result
from ..results.warning import ScriptWarning
from ..scoring.checking import in_line_order
from ..scoring.scorer import Scorer
from ..settings.cases import Expectation
from .checks import Mismatch, disagreement, mismatches, snapshot_of, unexpected_warnings
from .suite import Suite, Test

_NOT_THE_SCRIPTS_ANSWER = ("timeout", "memory", "crash", "unrecorded-call", "syntax", "bad-input")
"""Failures that `--update` won't pin: a snapshot of one would pass while testing nothing."""


@dataclass(frozen=True, kw_only=True)
class TestResult:
    """How one test went."""

    test: Test
    result: Result
    """That of the first form that failed to run, or else of the first form."""
    mismatches: Sequence[Mismatch]
    milliseconds: float
    hits: Counter[str] = field(default_factory=Counter)
    """The coverage counters, over every form."""

    @property
    def passed(self) -> bool:
        """Whether all was as expected."""
        return not self.mismatches

    @property
    def warnings(self) -> Sequence[ScriptWarning]:
        """The warnings that the case doesn't itself expect."""
        expect = self.test.case.expect
        expected = (expect.warnings if isinstance(expect, Expectation) else None) or ()
        return [warning for warning in self.result.warnings if warning.code not in expected]


@dataclass(frozen=True, kw_only=True)
class SuiteRun:
    """How one suite went."""

    suite: Suite
    verdicts: Sequence[TestResult]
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
    verdicts = []
    for test, its_results in results.items():
        first = replace(its_results[0], warnings=in_line_order([one for its in its_results for one in its.warnings]))
        shown = next((one for one in [first, *its_results[1:]] if one.error), first)
        verdicts.append(
            TestResult(
                test=test,
                result=replace(shown, warnings=first.warnings),
                mismatches=mismatches(test, its_results, suite.snapshots.pinned)
                + unexpected_warnings(test, first, strict=strict),
                milliseconds=sum(result.duration_ms for result in its_results),
                hits=sum((Counter(one.hits) for one in done[test]), Counter()),
            )
        )
    return SuiteRun(suite=suite, verdicts=verdicts, notes=[*notes, *leftovers(suite)])


def leftovers(suite: Suite) -> Iterator[str]:
    """Notes on the snapshots and the rows of inputs that no test of the suite uses."""
    if unused := _unused_snapshots(suite):
        names = ", ".join(f"{case} [{execution}]" for case, execution in unused[:5]) + ", ..." * (len(unused) > 5)
        yield f"{suite.snapshots.path}: {len(unused)} unused, which --update removes: {names}"
    if suite.metric.inputs_file and (unmatched := suite.metric.inputs_file.unmatched()):
        yield unmatched


def _unused_snapshots(suite: Suite) -> list[tuple[str, str]]:
    return suite.snapshots.unused({key for test in suite.tests if (key := test.snapshot_key)})


def _update(suite: Suite, results: dict[Test, list[Result]]) -> Iterator[str]:
    snapshots, written = suite.snapshots, 0
    pinned: list[tuple[Test, Result]] = []
    for test, (result, *others) in results.items():
        is_answer = not result.error or result.error.kind not in _NOT_THE_SCRIPTS_ANSWER
        if (key := test.snapshot_key) and is_answer and not disagreement(test, [result, *others]):
            written += snapshots.pinned.get(key) != snapshot_of(test, result)
            snapshots.pinned[key] = snapshot_of(test, result)
            pinned.append((test, result))
    unused = _unused_snapshots(suite) if len(results) == len(suite.tests) else []
    for key in unused:
        del snapshots.pinned[key]
    snapshots.save()
    if written or unused:
        yield f"{snapshots.path}: {written} written, {len(unused)} removed. Review the change before you commit it."
    for name, group in groupby(pinned, key=lambda pair: pair[0].case.name):
        yield from _doubts(f"{suite.file}: warning: in '{name}',", [result for _, result in group])


def _doubts(opening: str, results: list[Result]) -> Iterator[str]:
    """Reasons to distrust what was just pinned."""
    scores = [result.pinned(justifications=False) for result in results]
    if len(scores) > 1 and all(one == scores[0] for one in scores):
        yield (
            f"{opening} all {len(scores)} records give the same result, {results[0].headline}, so the snapshots "
            "prove little. `metricrig run --explain` shows what the script reads."
        )
    elif failed := sum(result.error is not None for result in results):
        yield f"{opening} the script failed on {failed} of {len(results)} records, and those failures are now pinned."
