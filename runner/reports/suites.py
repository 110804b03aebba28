"""`metricrig test` in the terminal."""

from collections.abc import Iterator, Sequence
from itertools import groupby, takewhile
from operator import eq

from ..results.warning import ScriptWarning
from ..suites.checks import Mismatch
from ..suites.coverage import FileCoverage, percent_covered
from ..suites.mutation import MutationRun, Survivor, mutation_score
from ..suites.running import SuiteRun, TestResult
from ..suites.suite import Suite, Test
from ..suites.test_run import TestRun, percentage
from .results import error_lines, excerpt_lines, heading, indicator_lines, log_lines, warning_lines
from .terminal import command_line, count, paint, safe, shorten, table_lines, width, wrap

MAX_FAILURES_SHOWN = 25
MAX_VALUE = 300


def suite_lines(run: SuiteRun) -> Iterator[str]:
    """A line for the suite, and one for each case. A case's passing executions share a line."""
    word = paint("PASS", "good") if all(one.passed for one in run.verdicts) else paint("FAIL", "bad")
    yield f"{word} {paint(run.suite.file, 'strong')}"
    for name, group in groupby(run.verdicts, key=lambda verdict: verdict.test.case.name):
        verdicts = list(group)
        passed = [verdict for verdict in verdicts if verdict.passed]
        if passed:
            shown = passed[0].test.name if len(passed) == 1 else f"{name} ({len(passed):,} executions)"
            yield f"  {paint('✓', 'good')} {safe(shown)}"
        yield from (f"  {paint('✗', 'bad')} {safe(one.test.name)}" for one in verdicts if not one.passed)


def session_lines(session: TestRun, flags: Sequence[str]) -> Iterator[str]:
    """The failures, the warnings, the coverage, the surviving mutants and the totals."""
    failures = [(run.suite, verdict) for run in session.runs for verdict in run.verdicts if not verdict.passed]
    for suite, verdict in failures[:MAX_FAILURES_SHOWN]:
        yield "\n" + paint(f"FAIL {suite.file}:{verdict.test.line}: {verdict.test.name}", "bad")
        yield from failure_lines(verdict)
        yield f"  Rerun: {safe(rerun_command(suite, verdict.test, flags))}"
    if len(failures) > MAX_FAILURES_SHOWN:
        yield f"\n{len(failures) - MAX_FAILURES_SHOWN:,} more failed. Choose some with -k, or see all with --json."
    told = {warning for _, verdict in failures[:MAX_FAILURES_SHOWN] for warning in _warnings_at_fault(verdict)}
    if warnings := {warning: tests for warning, tests in warnings_of(session).items() if warning not in told}:
        yield heading("Warnings")
    for warning, tests in warnings.items():
        others = f" and {len(tests) - 1} more" if len(tests) > 1 else ""
        yield from warning_lines(warning, "  ", f" (in '{shorten(tests[0].name, 60)}'{others})")
    if session.coverage is not None:
        yield from _coverage_lines(session.coverage)
    if session.mutation is not None:
        yield from _mutation_lines(session.mutation)
    elif session.plan.mutate:
        yield "\nMutation needs passing tests, so it was skipped."
    yield ""
    yield from (paint(sentence, "bad") for sentence in session.missed_gates())
    yield paint(totals(session), "bad" if session.failed else "good")


def totals(session: TestRun) -> str:
    """`3 passed, 1 failed`."""
    return f"{len(session.verdicts) - session.failed} passed, {session.failed} failed"


def warnings_of(session: TestRun) -> dict[ScriptWarning, list[Test]]:
    """Each warning once, with the tests that drew it."""
    found: dict[ScriptWarning, list[Test]] = {}
    for verdict in session.verdicts:
        for warning in verdict.warnings:
            found.setdefault(warning, []).append(verdict.test)
    return found


def failure_lines(verdict: TestResult) -> Iterator[str]:
    """Expected beside actual, then what the script itself said."""
    for mismatch in verdict.mismatches:
        expected, actual = _from_first_difference(mismatch)
        yield f"  {safe(mismatch.subject)}"
        yield f"    expected: {paint(shorten(expected, MAX_VALUE), 'good')}"
        yield f"    actual:   {paint(shorten(actual, MAX_VALUE), 'bad')}"
    if verdict.result.error:
        yield from error_lines(verdict.result.error, "  ")
    elif not any(mismatch.subject.endswith(("value", "warnings")) for mismatch in verdict.mismatches):
        yield from indicator_lines(verdict.result, "  ", [one.name for one in verdict.test.metric.settings.indicators])
    yield from (line for warning in _warnings_at_fault(verdict) for line in warning_lines(warning, "  "))
    yield from log_lines(verdict.result.logs, "  ", 10)


def rerun_command(suite: Suite, test: Test, flags: Sequence[str]) -> str:
    """The command that runs just this test."""
    choice = "-k" if len(suite.matching(test.name)) == 1 else "--case"
    return command_line(["test", suite.file, choice, test.name, *flags])


def survivor_text(survivor: Survivor) -> str:
    """The change."""
    change = f"{shorten(survivor.mutant.before, 60)} -> {shorten(survivor.mutant.after, 60)}"
    return change if survivor.was_run else f"{change} (no case runs this)"


def _warnings_at_fault(verdict: TestResult) -> Sequence[ScriptWarning]:
    return verdict.warnings if any(mismatch.subject == "warnings" for mismatch in verdict.mismatches) else ()


def _from_first_difference(mismatch: Mismatch) -> tuple[str, str]:
    """Two long texts that begin alike start near where they part, so that shortening can't hide it."""
    alike = sum(takewhile(bool, map(eq, mismatch.expected, mismatch.actual)))
    if alike < MAX_VALUE // 2:
        return mismatch.expected, mismatch.actual
    return f"...{mismatch.expected[alike - 40 :]}", f"...{mismatch.actual[alike - 40 :]}"


def _coverage_lines(files: Sequence[FileCoverage]) -> Iterator[str]:
    yield heading(f"Coverage: {percentage(percent_covered(files))} of lines and branches")
    rows = [
        (
            file.file,
            f"{len(file.lines) - len(file.uncovered_lines)}/{len(file.lines)}",
            f"{len(file.branches) - len(file.uncovered_branches)}/{len(file.branches)}",
            _ranges(file),
        )
        for file in files
    ]
    yield from table_lines(("File", "Lines", "Branches", "Uncovered lines"), rows, "  ")
    for file in files:
        for branch in file.uncovered_branches:
            if file.lines.get(branch.line, 1):
                yield f"  {safe(file.file)}:{branch.line}: {branch.missed}"


def _ranges(file: FileCoverage) -> str:
    """`4, 9-12`, where a range may span lines with no statement."""
    spans = [list(lines) for ran, lines in groupby(file.lines, key=lambda line: bool(file.lines[line])) if not ran]
    return ", ".join(str(span[0]) if len(span) == 1 else f"{span[0]}-{span[-1]}" for span in spans)


def _mutation_lines(runs: Sequence[MutationRun]) -> Iterator[str]:
    survivors = [survivor for run in runs for survivor in run.survivors]
    total = sum(run.total for run in runs)
    yield heading(f"Mutation score: {percentage(mutation_score(runs))} ({total - len(survivors)} of {total} noticed)")
    if survivors:
        yield wrap(f"No case noticed {count(len(survivors), 'change')}:", "  ")
    for survivor in survivors:
        where, text = f"{safe(survivor.mutant.script.file)}:{survivor.mutant.line}", survivor_text(survivor)
        gap = "  " if len(where + text) + 4 <= width() else "\n    "
        yield f"  {paint(where, 'warn')}{gap}{text}"
        if (mutant := survivor.mutant).before.replace(".", "").isdigit() or mutant.before in ("true", "false"):
            yield from excerpt_lines(mutant.source_line, mutant.line, mutant.column, "    ")
