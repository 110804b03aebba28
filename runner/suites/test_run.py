"""One `metricrig test`: the chosen tests of every suite, then coverage, mutation and the gates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from metricrig.parser.common.errors import MetricrigError

from ..scoring.scorer import Scorer
from ..settings.file import SUFFIX
from .coverage import FileCoverage, measure_coverage, percent_covered
from .mutation import MutationRun, mutation_score, run_mutants
from .running import SuiteRun, TestResult, run_suite
from .suite import Suite, Test


@dataclass(frozen=True, kw_only=True)
class Plan:
    """What the user asked for."""

    keyword: str = ""
    case: str | None = None
    strict: bool = False
    update: bool = False
    coverage: bool = False
    min_coverage: float | None = None
    mutate: bool = False
    min_mutation: float | None = None

    def chosen(self, suite: Suite) -> list[Test]:
        """The suite's tests that are to run."""
        return [test for test in suite.matching(self.keyword) if self.case in (None, test.name, test.case.name)]


@dataclass(frozen=True, kw_only=True)
class TestRun:
    """What came of it."""

    plan: Plan
    runs: Sequence[SuiteRun]
    coverage: Sequence[FileCoverage] | None
    mutation: Sequence[MutationRun] | None

    @property
    def verdicts(self) -> list[TestResult]:
        """Every test's."""
        return [verdict for run in self.runs for verdict in run.verdicts]

    @property
    def failed(self) -> int:
        """How many tests failed."""
        return sum(not verdict.passed for verdict in self.verdicts)

    def missed_gates(self) -> Iterator[str]:
        """A sentence for each."""
        least = self.plan.min_coverage
        if least is not None and (covered := percent_covered(self.coverage or ())) < least:
            yield f"Coverage is {percentage(covered)}, under --min-coverage {least:g}."
        least = self.plan.min_mutation
        if least is not None and self.mutation is not None and (score := mutation_score(self.mutation)) < least:
            yield f"The mutation score is {percentage(score)}, under --min-mutation {least:g}."


def percentage(value: float) -> str:
    """Rounded down, so that only all is 100%."""
    return f"{int(value * 10 + 1e-9) / 10:g}%"


def run_session(scorer: Scorer, suites: Sequence[Suite], plan: Plan, on_suite: Callable[[SuiteRun], None]) -> TestRun:
    """Runs the plan, and hands over each suite as it ends. Nothing to run is an error, never a pass."""
    chosen = [(suite, tests) for suite in suites if (tests := plan.chosen(suite))]
    if not chosen:
        raise MetricrigError(_nothing_to_run(suites, plan))
    runs = []
    for suite, tests in chosen:
        measure = plan.coverage or plan.mutate
        runs.append(run_suite(scorer, suite, tests, strict=plan.strict, update=plan.update, measure=measure))
        on_suite(runs[-1])
    all_passed = all(verdict.passed for run in runs for verdict in run.verdicts)
    return TestRun(
        plan=plan,
        runs=runs,
        coverage=measure_coverage(runs) if plan.coverage else None,
        mutation=[run_mutants(scorer, run) for run in runs] if plan.mutate and all_passed else None,
    )


def _nothing_to_run(suites: Sequence[Suite], plan: Plan) -> str:
    if not suites:
        return f"No *{SUFFIX} file was found. To write one: metricrig init NAME"
    if total := sum(len(suite.tests) for suite in suites):
        return f"None of the {total} tests matches '{plan.case or plan.keyword}'."
    return f"There are no `cases` in {', '.join(suite.file for suite in suites)}."
