"""`metricrig test` for other programs: JSON, JUnit XML, LCOV and GitHub."""

import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import click

from ..suites.coverage import FileCoverage, percent_covered
from ..suites.mutation import Survivor
from ..suites.run import TestRun, percentage
from ..suites.suite_run import TestResult
from .github import annotation, markdown_text
from .suites import failure_lines, survivor_text, totals, warnings_of
from .terminal import safe, shorten

MAX_SUMMARY_ROWS = 100


def json_data(test_run: TestRun) -> dict[str, Any]:
    """What `test --json` prints."""
    cases = [
        {
            "suite": run.suite.file,
            "line": tested.test.line,
            "name": tested.test.name,
            "passed": tested.passed,
            "mismatches": [asdict(mismatch) for mismatch in tested.mismatches],
            "result": tested.result.to_dict(brief=True),
        }
        for run in test_run.suite_runs
        for tested in run.test_results
    ]
    failed = len(test_run.failures)
    data: dict[str, Any] = {"passed": len(cases) - failed, "failed": failed, "cases": cases}
    data |= {"coverage": None, "mutation": None, "problems": list(test_run.missed_gates())}
    if test_run.coverage is not None:
        files = list(map(_file_data, test_run.coverage))
        data["coverage"] = {"percent": percent_covered(test_run.coverage), "files": files}
    if mutation := test_run.mutation:
        survivors = list(map(_survivor_data, mutation.survivors))
        data["mutation"] = {"percent": mutation.percent, "total": mutation.total, "survivors": survivors}
    return data


def _survivor_data(survivor: Survivor) -> dict[str, Any]:
    mutant = survivor.mutant
    place = {"file": mutant.script.file, "line": mutant.line, "column": mutant.column}
    return place | {"before": mutant.before, "after": mutant.after, "was_run": survivor.was_run}


def _file_data(file: FileCoverage) -> dict[str, Any]:
    return {
        "file": file.file,
        "lines": len(file.lines),
        "branches": len(file.branches),
        "uncovered_lines": file.uncovered_lines,
        "uncovered_branches": [{"line": one.line, "message": one.missed} for one in file.uncovered_branches],
    }


def junit_xml(test_run: TestRun) -> str:
    """A `testsuite` for each suite and a `testcase` for each test."""
    root = ET.Element("testsuites", name="metricrig", attrib=_counts(test_run.test_results))
    for run in test_run.suite_runs:
        suite = ET.SubElement(root, "testsuite", name=_xml(run.suite.file), attrib=_counts(run.test_results))
        for tested in run.test_results:
            case = ET.SubElement(
                suite,
                "testcase",
                classname=_xml(run.suite.metric.name),
                name=_xml(tested.test.name),
                file=_xml(run.suite.file),
                line=str(tested.test.line),
                time=f"{tested.milliseconds / 1000:.4f}",
            )
            if not tested.passed:
                failure = ET.SubElement(case, "failure", message=_xml(_first_mismatch(tested)))
                failure.text = _xml(plain_failure(tested))
    ET.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'


def _counts(test_results: Sequence[TestResult]) -> dict[str, str]:
    seconds = sum(tested.milliseconds for tested in test_results) / 1000
    failures = sum(not tested.passed for tested in test_results)
    return {"tests": str(len(test_results)), "failures": str(failures), "errors": "0", "time": f"{seconds:.4f}"}


def _xml(text: str) -> str:
    """XML 1.0 can't hold most control characters, even as references."""
    return safe(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def plain_failure(tested: TestResult) -> str:
    """Why a test failed, without colour."""
    return click.unstyle("\n".join(failure_lines(tested)))


def _first_mismatch(tested: TestResult) -> str:
    first = tested.mismatches[0]
    return f"{first.subject}: expected {shorten(first.expected, 120)}, got {shorten(first.actual, 120)}"


def lcov(files: Sequence[FileCoverage]) -> str:
    """An LCOV tracefile."""
    lines = []
    for file in files:
        lines += ["TN:", f"SF:{safe(file.file)}"]
        lines += [f"BRDA:{branch.line},0,{number},{branch.runs}" for number, branch in enumerate(file.branches)]
        lines += [f"BRF:{len(file.branches)}", f"BRH:{len(file.branches) - len(file.uncovered_branches)}"]
        lines += [f"DA:{line},{runs}" for line, runs in file.lines.items()]
        lines += [f"LF:{len(file.lines)}", f"LH:{len(file.lines) - len(file.uncovered_lines)}", "end_of_record"]
    return "\n".join(lines) + "\n"


def annotations(test_run: TestRun) -> Iterator[str]:
    """GitHub's workflow commands for the failures, warnings, surviving mutants and missed gates."""
    for run in test_run.suite_runs:
        for tested in (one for one in run.test_results if not one.passed):
            test = tested.test
            yield annotation("error", plain_failure(tested), file=run.suite.file, line=test.line, title=test.name)
    for warning in warnings_of(test_run):
        yield annotation("warning", warning.message, file=warning.file, line=warning.line, title=warning.code)
    for survivor in test_run.mutation.survivors if test_run.mutation else ():
        file, line = survivor.mutant.script.file, survivor.mutant.line
        yield annotation("warning", survivor_text(survivor), file=file, line=line, title="No case noticed this change")
    yield from (annotation("error", sentence) for sentence in test_run.missed_gates())


def job_summary(test_run: TestRun) -> str:
    """GitHub's job summary, in Markdown."""
    lines = [f"### metricrig: {totals(test_run)}", "", "| Suite | Passed | Failed |", "|---|--:|--:|"]
    for run in test_run.suite_runs:
        passed = sum(tested.passed for tested in run.test_results)
        lines.append(f"| {markdown_text(run.suite.file)} | {passed} | {len(run.test_results) - passed} |")
    if test_run.failures:
        lines += ["", "| Metric | Failed case | Why |", "|---|---|---|"]
    for tested in test_run.failures[:MAX_SUMMARY_ROWS]:
        cells = (tested.test.metric.name, tested.test.name, _first_mismatch(tested))
        lines.append(f"| {' | '.join(map(markdown_text, cells))} |")
    if test_run.coverage is not None:
        lines += ["", f"Coverage: {percentage(percent_covered(test_run.coverage))}"]
    if test_run.mutation is not None:
        lines += ["", f"Mutation score: {percentage(test_run.mutation.percent)}"]
    lines += (f"\n**{sentence}**" for sentence in test_run.missed_gates())
    return "\n".join(lines) + "\n"
