"""From settings files to the tests that they describe, or to every mistake in them at once."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from metricrig.parser.common.errors import FileError, MetricrigError, SeveralErrors
from metricrig.parser.execution import Execution
from metricrig.parser.sources import load_executions

from ..scoring.evaluation import NO_EXECUTION, Evaluation
from ..scoring.metric import Metric, load_metric
from ..settings.cases import Case
from ..settings.file import InvalidSettings, SettingsFile, read_settings, settings_path
from ..settings.model import listed
from ..settings.resolve import Options
from .snapshots import Key, Snapshots
from .variation import BadPaths, vary

SUITE_NOW = "2026-01-15T12:00:00Z"
"""Where the clock stands in a suite that doesn't set `now`."""

_Loader = Callable[..., list[Execution]]


@dataclass(frozen=True, kw_only=True, eq=False)
class Test:
    """One case on one execution."""

    __test__ = False  # Keeps pytest from collecting the class.

    name: str
    case: Case
    line: int
    evaluations: Sequence[Evaluation]
    """One for each envelope form. Only the first is diagnosed."""

    @property
    def metric(self) -> Metric:
        """The metric, with the case's own fixtures."""
        return self.evaluations[0].metric

    @property
    def snapshot_key(self) -> Key | None:
        """Where its result is pinned, if it is a snapshot case."""
        return (self.case.name, self.evaluations[0].execution.id) if isinstance(self.case.expect, str) else None


@dataclass(frozen=True, kw_only=True, eq=False)
class Suite:
    """One metric's tests."""

    metric: Metric
    tests: Sequence[Test]
    snapshots: Snapshots
    paths: Sequence[Path]
    """Every file and folder that it was made from."""

    @property
    def unused_snapshots(self) -> list[Key]:
        """The snapshots that belong to none of its tests."""
        used = {test.snapshot_key for test in self.tests}
        return [key for key in self.snapshots.pinned if key not in used]

    @property
    def file(self) -> str:
        """The settings file's name, as reports show it."""
        return self.metric.file.path.as_posix()

    def matching(self, text: str) -> list[Test]:
        """The tests whose metric and name hold the text, in any case."""
        return [test for test in self.tests if text.casefold() in f"{self.metric.name} {test.name}".casefold()]


def load_suites(paths: Sequence[Path], options: Options, note: Callable[[str], None]) -> list[Suite]:
    """The suites in these settings files."""
    load: _Loader = cache(partial(load_executions, note=note))
    suites, errors = [], []
    for path in paths:
        try:
            suites.append(_load_suite(path, options, load))
        except MetricrigError as error:
            errors.append(error)
    if errors:
        raise SeveralErrors(errors)
    return suites


def require_cases(suites: Sequence[Suite], named: Sequence[Path], note: Callable[[str], None]) -> None:
    """Refuses a metric that was asked for by name and has no cases. Any other that has none costs a note."""
    empty = [suite for suite in suites if not suite.tests]
    for suite in empty:
        if suite.metric.file.path in map(settings_path, named):
            raise FileError(suite.file, "has no `cases` to run.")
    if 0 < len(empty) < len(suites):
        note(f"Not tested, as they have no `cases`: {', '.join(suite.file for suite in empty)}")


def _load_suite(path: Path, options: Options, load: _Loader) -> Suite:
    errors: list[MetricrigError] = []
    metric = snapshots = None
    try:
        metric = load_metric(path, options, default_now=SUITE_NOW)
        file = metric.file
        snapshots = Snapshots(file.beside(".snapshots.json"))
    except InvalidSettings as error:
        errors, file = error.errors, error.remainder
    except MetricrigError as error:
        errors, file = [error], read_settings(path)
    tests: list[Test] = []
    for place, case in file.cases.items():
        try:
            executions = _executions(file, place, case, load)
            tests += _tests(metric, place, case, executions) if metric else ()
        except MetricrigError as error:
            errors.append(error)
    if errors or not metric or not snapshots:
        raise SeveralErrors(sorted(SeveralErrors(errors).errors, key=lambda error: getattr(error, "line", 0) or 0))
    sources = [file.resolve(source) for case in file.cases.values() for source in listed(case.execution)]
    fixtures = [path for test in tests for path in test.metric.paths]
    return Suite(metric=metric, tests=tests, snapshots=snapshots, paths=[*dict.fromkeys([*fixtures, *sources])])


def _executions(file: SettingsFile, place: int, case: Case, load: _Loader) -> list[Execution]:
    if not case.execution:
        return [NO_EXECUTION]
    try:
        executions = load(tuple(map(file.resolve, listed(case.execution))), plan=case.plan)
    except MetricrigError as error:
        raise file.error(("cases", place, "execution"), str(error)) from None
    varied = []
    problems: dict[object, FileError] = {}
    for execution in executions:
        try:
            varied.append(vary(execution, case))
        except BadPaths as bad:
            which = f" (in the execution {execution.id})" if len(executions) > 1 else ""
            for location, reason in bad.reasons.items():
                problems.setdefault(location, file.error(("cases", place, *location), reason + which))
    if problems:
        raise SeveralErrors(problems.values())
    return varied


def _tests(metric: Metric, place: int, case: Case, executions: list[Execution]) -> Iterator[Test]:
    file = metric.file
    try:
        metric = metric.for_case(case)
    except MetricrigError as error:
        raise file.error(("cases", place), str(error)) from None
    is_folder = any(file.resolve(source).is_dir() for source in listed(case.execution))
    for execution in executions:
        if metric.inputs_file:
            metric.inputs_file.row_for(execution.id)  # Marks the row as matched, even if -k leaves the test out.
        yield Test(
            name=f"{case.name} [{execution.id}]" if len(executions) > 1 or (is_folder and not case.plan) else case.name,
            case=case,
            line=file.error(("cases", place), "").line or 1,
            evaluations=[
                Evaluation(metric, execution, "score" if index else "diagnose", other_form=form, parser=case.parser)
                for index, form in enumerate(metric.settings.forms)
            ],
        )
