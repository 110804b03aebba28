"""`metricrig test` for other programs: JSON, JUnit XML, LCOV and GitHub."""

import xml.etree.ElementTree as ET
from collections.abc import Iterator, Sequence
from dataclasses import asdict
from typing import Any

import click

from ..suites.coverage import FileCoverage, percent_covered
from ..suites.mutation import mutation_score
from ..suites.running import TestResult
from ..suites.test_run import TestRun, percentage
from .github import annotation, markdown_text
from .suites import failure_lines, survivor_text, totals, warnings_of
from .terminal import safe, shorten

MAX_SUMMARY_ROWS = 100


def session_data(session: TestRun) -> dict[str, Any]:
    """What `test --json` prints."""
    cases = [
        {
            "suite": run.suite.file,
            "line": verdict.test.line,
            "name": verdict.test.name,
            "passed": verdict.passed,
            "mismatches": [asdict(mismatch) for mismatch in verdict.mismatches],
            "result": verdict.result.to_dict(brief=True),
        }
        for run in session.runs
        for verdict in run.verdicts
    ]
    data: dict[str, Any] = {"passed": len(cases) - session.failed, "failed": session.failed, "cases": cases}
    data |= {"coverage": None, "mutation": None, "problems": list(session.missed_gates())}
    if session.coverage is not None:
        data["coverage"] = {
            "percent": percent_covered(session.coverage),
            "files": list(map(_file_data, session.coverage)),
        }
    if session.mutation is not None:
        survivors = [
            {"file": one.mutant.script.file, "line": one.mutant.line, "column": one.mutant.column}
            | {"before": one.mutant.before, "after": one.mutant.after, "was_run": one.was_run}
            for run in session.mutation
            for one in run.survivors
        ]
        total = sum(run.total for run in session.mutation)
        data["mutation"] = {"percent": mutation_score(session.mutation), "total": total, "survivors": survivors}
    return data


def _file_data(file: FileCoverage) -> dict[str, Any]:
    return {
        "file": file.file,
        "lines": len(file.lines),
        "branches": len(file.branches),
        "uncovered_lines": file.uncovered_lines,
        "uncovered_branches": [{"line": one.line, "message": one.missed} for one in file.uncovered_branches],
    }


def junit_xml(session: TestRun) -> str:
    """A `testsuite` for each suite and a `testcase` for each test."""
    root = ET.Element("testsuites", name="metricrig", attrib=_counts(session.verdicts))
    for run in session.runs:
        suite = ET.SubElement(root, "testsuite", name=_xml(run.suite.file), attrib=_counts(run.verdicts))
        for verdict in run.verdicts:
            case = ET.SubElement(
                suite,
                "testcase",
                classname=_xml(run.suite.metric.name),
                name=_xml(verdict.test.name),
                file=_xml(run.suite.file),
                line=str(verdict.test.line),
                time=f"{verdict.milliseconds / 1000:.4f}",
            )
            if not verdict.passed:
                ET.SubElement(case, "failure", message=_xml(_first_mismatch(verdict))).text = _xml(
                    plain_failure(verdict)
                )
    ET.indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{ET.tostring(root, encoding="unicode")}\n'


def _counts(verdicts: Sequence[TestResult]) -> dict[str, str]:
    seconds = sum(verdict.milliseconds for verdict in verdicts) / 1000
    failures = sum(not verdict.passed for verdict in verdicts)
    return {"tests": str(len(verdicts)), "failures": str(failures), "errors": "0", "time": f"{seconds:.4f}"}


def _xml(text: str) -> str:
    """XML 1.0 can't hold most control characters, even as references."""
    return safe(text).replace("\ufffe", "\ufffd").replace("\uffff", "\ufffd")


def plain_failure(verdict: TestResult) -> str:
    """Why a test failed, without colour."""
    return click.unstyle("\n".join(failure_lines(verdict)))


def _first_mismatch(verdict: TestResult) -> str:
    first = verdict.mismatches[0]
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


def annotations(session: TestRun) -> Iterator[str]:
    """GitHub's workflow commands for the failures, warnings, surviving mutants and missed gates."""
    for run in session.runs:
        for verdict in (one for one in run.verdicts if not one.passed):
            test = verdict.test
            yield annotation("error", plain_failure(verdict), file=run.suite.file, line=test.line, title=test.name)
    for warning in warnings_of(session):
        yield annotation("warning", warning.message, file=warning.file, line=warning.line, title=warning.code)
    for survivor in (one for mutation in session.mutation or () for one in mutation.survivors):
        file, line = survivor.mutant.script.file, survivor.mutant.line
        yield annotation("warning", survivor_text(survivor), file=file, line=line, title="No case noticed this change")
    yield from (annotation("error", sentence) for sentence in session.missed_gates())


def job_summary(session: TestRun) -> str:
    """GitHub's job summary, in Markdown."""
    lines = [f"### metricrig: {totals(session)}", "", "| Suite | Passed | Failed |", "|---|--:|--:|"]
    for run in session.runs:
        passed = sum(verdict.passed for verdict in run.verdicts)
        lines.append(f"| {markdown_text(run.suite.file)} | {passed} | {len(run.verdicts) - passed} |")
    if session.failed:
        lines += ["", "| Metric | Failed case | Why |", "|---|---|---|"]
    for verdict in [one for one in session.verdicts if not one.passed][:MAX_SUMMARY_ROWS]:
        cells = (verdict.test.metric.name, verdict.test.name, _first_mismatch(verdict))
        lines.append(f"| {' | '.join(map(markdown_text, cells))} |")
    if session.coverage is not None:
        lines += ["", f"Coverage: {percentage(percent_covered(session.coverage))}"]
    if session.mutation is not None:
        lines += ["", f"Mutation score: {percentage(mutation_score(session.mutation))}"]
    lines += (f"\n**{sentence}**" for sentence in session.missed_gates())
    return "\n".join(lines) + "\n"
