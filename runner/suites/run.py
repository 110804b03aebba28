"""One `metricrig test`: the chosen tests of every suite, then coverage, mutation and the gates."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from metricrig.parser.common.errors import MetricrigError

from ..scoring.scorer import Scorer
from ..settings.file import SUFFIX
from .coverage import FileCoverage, measure_coverage, percent_covered
from .mutation import Mutation, run_mutants
from .suite import Suite, Test
from .suite_run import SuiteRun, TestResult, run_suite


@dataclass(frozen=True, kw_only=True)
class TestRequest:
    """Which tests to run, what to measure and which gates to apply: the options of `metricrig test`."""

    __test__ = False

    keyword: str = ""
    case: str | None = None
    strict: bool = False
    update: bool = False
    coverage: bool = False
    min_coverage: float | None = None
    mutate: bool = False
    min_mutation: float | None = None

    @property
    def mutates(self) -> bool:
        """Whether mutation is asked for, by itself or by its gate."""
        return self.mutate or self.min_mutation is not None

    def chosen(self, suite: Suite) -> list[Test]:
        """The suite's tests that are to run."""
        return [test for test in suite.matching(self.keyword) if self.case in (None, test.name, test.case.name)]


@dataclass(frozen=True)
class TestRun:
    """The results of every suite that ran, with the coverage and the mutation score where they were measured."""

    __test__ = False

    request: TestRequest
    suite_runs: Sequence[SuiteRun]
    coverage: Sequence[FileCoverage] | None
    mutation: Mutation | None

    @property
    def test_results(self) -> list[TestResult]:
        """The result of each test, suite after suite."""
        return [tested for run in self.suite_runs for tested in run.test_results]

    @property
    def failures(self) -> list[TestResult]:
        """The results of the tests that failed."""
        return [tested for tested in self.test_results if not tested.passed]

    @property
    def passed(self) -> bool:
        """Whether every test passed and every gate was reached."""
        return not self.failures and not any(self.missed_gates())

    def missed_gates(self) -> Iterator[str]:
        """A sentence for each of `--min-coverage` and `--min-mutation` that wasn't reached."""
        least = self.request.min_coverage
        if least is not None and (covered := percent_covered(self.coverage or ())) < least:
            yield f"Coverage is {percentage(covered)}, under --min-coverage {least:g}."
        least = self.request.min_mutation
        if least is not None and self.mutation and self.mutation.percent < least:
            yield f"The mutation score is {percentage(self.mutation.percent)}, under --min-mutation {least:g}."


def percentage(value: float) -> str:
    """A percentage as text, rounded down so that 100% means all."""
    return f"{int(value * 10 + 1e-9) / 10:g}%"


def run_tests(
    scorer: Scorer, suites: Sequence[Suite], request: TestRequest, on_suite: Callable[[SuiteRun], None]
) -> TestRun:
    """Runs the chosen tests, and hands over each suite as it ends. Nothing to run is an error, never a pass."""
    chosen = [(suite, tests) for suite in suites if (tests := request.chosen(suite))]
    if not chosen:
        raise MetricrigError(_nothing_to_run(suites, request))
    covers = request.coverage or request.min_coverage is not None
    measure = covers or request.mutates
    runs = []
    for suite, tests in chosen:
        runs.append(run_suite(scorer, suite, tests, strict=request.strict, update=request.update, measure=measure))
        on_suite(runs[-1])
    all_passed = all(tested.passed for run in runs for tested in run.test_results)
    mutation = run_mutants(scorer, runs) if request.mutates and all_passed else None
    return TestRun(request, runs, measure_coverage(runs) if covers else None, mutation)


def _nothing_to_run(suites: Sequence[Suite], request: TestRequest) -> str:
    if not suites:
        return f"No *{SUFFIX} file was found. To write one: metricrig init NAME"
    if total := sum(len(suite.tests) for suite in suites):
        return f"None of the {total} tests matches '{request.case or request.keyword}'."
    return f"There are no `cases` in {', '.join(suite.file for suite in suites)}."
