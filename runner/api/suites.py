"""`metricrig test`, as a function."""

from collections.abc import Iterable
from pathlib import Path
from typing import Unpack

from metricrig.parser.common.errors import MetricrigError
from metricrig.parser.common.writing import write_text

from ..reports import suite_files
from ..settings.resolve import PathLike
from ..suites.discovery import find_suites
from ..suites.run import TestRequest, TestRun, run_tests
from ..suites.suite_run import SuiteRun
from .caller import Caller
from .options import CommandOptions, Paths, check_range, optional_path, paths_of, split_options, texts_of


def run_suites(
    paths: Paths | None = None,
    *,
    keywords: str | Iterable[str] | None = None,
    cases: str | Iterable[str] | None = None,
    update: bool = False,
    junit: PathLike | None = None,
    coverage: bool = False,
    min_coverage: float | None = None,
    lcov: PathLike | None = None,
    mutate: bool = False,
    mutate_includes: bool = False,
    min_mutation: float | None = None,
    strict: bool = False,
    caller: Caller | None = None,
    **options: Unpack[CommandOptions],
) -> TestRun:
    """Runs the cases of suites, as `metricrig test` does. The keywords are its options; `keywords` is `-k`.

    A failed case, a broken suite or a missed gate is in what it returns, and raises nothing.

    Args:
        paths: Folders, suites, scripts or script includes. The default is the current folder.

    Raises:
        MetricrigError: There is nothing to run, or an option can't be used.
    """
    metric_options, scorer_options = split_options(options)
    check_range(0, 100, min_coverage=min_coverage, min_mutation=min_mutation)
    named = [] if paths is None else paths_of(paths)
    if paths is not None and not named:  # A pattern that matched nothing mustn't pass on some other suites.
        raise MetricrigError("Name at least one suite, or leave out `paths` for those in this folder.")
    request = TestRequest(
        keywords=texts_of(keywords),
        cases=texts_of(cases),
        strict=strict,
        update=update,
        coverage=coverage or lcov is not None,
        min_coverage=min_coverage,
        mutate=mutate,
        mutate_includes=mutate_includes,
        min_mutation=min_mutation,
    )
    junit, lcov = optional_path(junit), optional_path(lcov)
    caller = caller or Caller()
    with caller, caller.scorer(scorer_options) as scorer:

        def suite_ended(run: SuiteRun) -> None:
            caller.suite_ended(run)
            for text in run.notes:
                caller.note(text)
            caller.note_other_models(run.suite.metric.name, run.judge, scorer_options)

        loaded = find_suites(named, metric_options, caller.note, root=Path())
        caller.paths += loaded.paths
        suite_files.check_outputs([path for path in (junit, lcov) if path], caller.paths)
        test_run = run_tests(scorer, loaded, request, suite_ended)
        caller.ended(test_run)
        if junit:
            write_text(junit, suite_files.junit_xml(test_run))
        if lcov:
            write_text(lcov, suite_files.lcov(test_run.coverage or ()))
        return test_run
