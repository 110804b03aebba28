"""One metric's `generate`: measures its suite, finds the cases that it lacks, and measures it with them.

The search starts from the handwritten cases alone, and its outcome is fixed. So a second run finds the same cases
again, sees that the suite has them, and adds nothing.
"""

from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from metricrig.parser.common.errors import FileError, MetricrigError, Note
from metricrig.parser.common.files import read_text
from metricrig.parser.common.phrases import listed
from metricrig.parser.execution import Execution
from metricrig.parser.gaps import GapNote
from metricrig.parser.sources import readable

from ...executions.choosing import iter_with_errors
from ...results.warning import ScriptWarning
from ...sandbox.pool import CancelToken
from ...sandbox.syntax_check import syntax_failure
from ...scoring.evaluation import Evaluation
from ...scoring.scorer import Scorer
from ...script.rewrites.mutants import Mutant, mutants_of
from ...script.rewrites.switching import COPIED_BYTES_IN_A_SCRIPT, copied_bytes
from ...script.source import Script
from ...settings.appending import Addition, refuse_closed_layout, with_cases
from ...settings.cases import Case
from ...settings.file import read_settings, settings_in
from ...settings.yaml_file import MAX_BYTES, parse_yaml
from ..coverage import FileCoverage, measure_coverage, percent_covered, points_run
from ..loading import suite_of
from ..mutation import Mutation, mutation_of, points_around, run_mutants
from ..suite import Suite
from ..suite_run import SuiteRun, TestResult, run_suite
from .cases import MARK, NewCase, find_cases
from .findings import Finding
from .goals import Goal, Subject
from .seeds import MAX_FROM_CASES, most_varied

MAX_MUTANTS = 3000
MAX_COPIED_BYTES = 24 * COPIED_BYTES_IN_A_SCRIPT
"""The search switches between all the scripts that hold the mutants, and a worker keeps only 32 of them compiled."""
_NO_MISTAKES = ("partial-score", *(f"missing-{what}" for what in ("inputs", "table", "record", "property", "user")))
"""The warnings that a right script draws, as where it lacks a fixture that the cases bring."""


@dataclass(frozen=True, kw_only=True)
class Generation:
    """What `generate` found for one metric. Nothing is written until `save`."""

    metric: str
    file: str
    """The settings file."""
    executions: int
    """How many real executions the search started from."""
    added: Sequence[TestResult]
    """The new cases, with their results."""
    findings: Sequence[Finding]
    coverage: Sequence[FileCoverage]
    mutation: Mutation
    """With the new cases, over the script and its includes."""
    coverage_before: float
    mutation_before: float | None
    addition: Addition | None

    def save(self) -> None:
        """Appends the new cases to the settings file."""
        if self.addition:
            self.addition.save()

    def to_dict(self) -> dict[str, Any]:
        """The outcome as `generate --json` prints it."""
        survivors = [survivor.mutant for survivor in self.mutation.survivors]
        return {
            "metric": self.metric,
            "suite": self.file,
            "added": len(self.added),
            "coverage": [self.coverage_before, percent_covered(self.coverage)],
            "mutation": [self.mutation_before, self.mutation.percent],
            "findings": list(map(asdict, self.findings)),
            "cases": [{"name": new.test.name, "line": new.test.line, "score": new.result.score} for new in self.added],
            "uncovered": [
                {"file": file.file, "line": line} for file in self.coverage for line in _lines_with_gaps(file)
            ],
            "survivors": [
                {"file": mutant.script.file, "line": mutant.line, "before": mutant.before, "after": mutant.after}
                for mutant in survivors
            ],
        }


@dataclass(frozen=True)
class GenerationRun:
    """What `generate` found for each metric."""

    metrics: Sequence[Generation]

    @property
    def problems(self) -> list[str]:
        """A sentence for each finding."""
        found = (finding for generation in self.metrics for finding in generation.findings)
        return [f"{finding.file}{f':{finding.line}' if finding.line else ''}: {finding.message}" for finding in found]

    @property
    def ok(self) -> bool:
        """Whether `metricrig generate` would exit 0."""
        return not self.problems

    def to_dict(self) -> dict[str, Any]:
        """The outcome as `generate --json` prints it."""
        return {"metrics": [generation.to_dict() for generation in self.metrics]}


def generate(scorer: Scorer, path: Path, data: Sequence[str], budget: int, note: Note, opening: str = "") -> Generation:
    """The cases that a script's suite lacks. `opening` is how the settings begin, if the script has none yet.

    Raises:
        MetricrigError: The suite or a source can't be read, the suite doesn't pass, or the script is too large.
    """
    file = read_settings(path)
    text = read_text(file.path, MAX_BYTES) if file.path.exists() else opening
    document = parse_yaml(file.path, text)
    suite = suite_of(file if file.path.exists() else settings_in(parse_yaml(file.path, text)), path, note)
    refuse_closed_layout(path)
    _refuse_unfit(suite.metric.script)
    before = _passing_run(scorer, suite)
    marked = {number + 1 for number, line in enumerate(text.split("\n"), 1) if line.lstrip().startswith(f"# {MARK}")}
    by_hand = [tested for tested in before.test_results if tested.test.line not in marked]

    tally = _Tally(scorer, before)
    tally.add(by_hand)
    met_by_hand = set(tally.met)
    sources = _sources(suite, data, by_hand, note)
    found = find_cases(
        scorer, suite.metric, sources, lambda goal: goal not in met_by_hand, budget=budget, known=before.test_results
    )
    for warning in _mistakes(scorer, suite, [execution for execution, case in sources if case is None]):
        where = f"{warning.file or suite.metric.script.file}{f':{warning.line}' if warning.line else ''}"
        note(f"{where}: {warning.code} on your executions, which the cases may not show. {warning.message}")
    tally.add([tested for tested in before.test_results if tested.test.line in marked])
    caught_before = tally.caught

    old = [case | {"name": ""} for case in (document.data or {}).get("cases") or ()]
    new = [case for case in found.cases if case.goals - tally.met and case.data | {"name": ""} not in old]
    addition, _, added = verified(scorer, suite, path, new, text)
    tally.add(added, counted_only=True)
    after = replace(before, test_results=[*before.test_results, *added])
    coverage, mutation = measure_coverage([after]), tally.mutation()
    for error in found.refusals:
        if any(_has_gap_at(file, error.line or 0) for file in coverage if file.file == error.file):
            note(f"{error.file}:{error.line}: no case runs all of this line. {error.summary}")
    covered_before = {file.file: file for file in measure_coverage([before])}
    return Generation(
        metric=suite.metric.name,
        file=suite.file,
        executions=len(sources),
        added=added,
        findings=found.findings,
        coverage=coverage,
        mutation=mutation,
        coverage_before=percent_covered(covered_before.get(file.file) or _unrun(file) for file in coverage),
        mutation_before=100 * caught_before / mutation.total if mutation.total else None,
        addition=addition,
    )


def _mistakes(scorer: Scorer, suite: Suite, executions: Sequence[Execution]) -> Iterable[ScriptWarning]:
    """The likely mistakes that `run` would warn of on real executions, once for each line.

    The search gives a script whatever it looks for, even a misspelt key, so the cases alone would hide them.
    """
    found: dict[object, ScriptWarning] = {}
    for execution in executions:
        evaluation = Evaluation(suite.metric, execution, depth="diagnose", use_test_values=True)
        result = scorer.score_one(evaluation, record=False).result
        for warning in result.warnings:
            is_about_script = not (warning.properties.is_about_one_execution or warning.code in _NO_MISTAKES)
            if is_about_script and warning.properties.bears_on_score:
                found.setdefault(warning.site, warning)
        if result.error and result.error.kind in ("timeout", "memory"):
            break
    return found.values()


def _lines_with_gaps(file: FileCoverage) -> list[int]:
    """The lines with a statement or a branch that no case runs."""
    return sorted({*file.uncovered_lines, *(branch.line for branch in file.uncovered_branches)})


def _has_gap_at(file: FileCoverage, line: int) -> bool:
    """Whether there is a gap on a line, or on one since the start of the last statement before it."""
    start = max((earlier for earlier in file.lines if earlier <= line), default=line)
    return any(start <= gap <= line for gap in _lines_with_gaps(file))


def _refuse_unfit(script: Script) -> None:
    """Refuses a script that has a syntax error, or on which the search would take many minutes."""
    if error := syntax_failure(script):
        raise MetricrigError(f"{script.file}:{error.line}: {error.message}")
    mutants = mutants_of(script)
    if len(mutants) > MAX_MUTANTS:
        cause = f"has {len(mutants):,} mutants, and generate takes at most {MAX_MUTANTS:,}."
        raise FileError(script.file, f"{cause} Split the metric, or write its cases yourself.")
    if sum(map(copied_bytes, mutants)) > MAX_COPIED_BYTES:
        cause = "this expression is too long for generate. Split it into several statements, or use a list and a loop."
        raise FileError(script.file, cause, max(mutants, key=copied_bytes).line)


def _passing_run(scorer: Scorer, suite: Suite) -> SuiteRun:
    if suite.broken:
        raise MetricrigError("\n".join(case.message for case in suite.broken))
    run = run_suite(scorer, suite, measure=True)
    if failed := [repr(tested.test.name) for tested in run.test_results if not tested.passed]:
        raise MetricrigError(
            f"{suite.file}: generate needs a suite that passes, and these fail: {listed(failed, 5)}. "
            f"To see why: metricrig test {suite.metric.script.file}"
        )
    return run


def sources_in(results: Sequence[TestResult]) -> list[tuple[Execution, Case]]:
    """The most varied executions of some tests, each with its case, for a search to start from."""
    tests = [tested.test for tested in results if not tested.test.case.parser]
    own: dict[str, list[Execution]] = {}
    for test in tests:
        if isinstance(execution := test.evaluations[0].execution, Execution):
            own.setdefault(test.case.name, []).append(execution)
    cases = {test.case.name: test.case for test in tests}
    return [(execution, cases[name]) for name in own for execution in most_varied(own[name])][:MAX_FROM_CASES]


def _sources(
    suite: Suite, data: Sequence[str], by_hand: Sequence[TestResult], note: Note
) -> list[tuple[Execution, Case | None]]:
    """The executions of the handwritten cases, and of `data`. With neither, those in `logs/`."""
    if not data and not any(tested.test.case.execution and not tested.test.case.parser for tested in by_hand):
        folders = (suite.metric.file.path.parent / "logs", Path("logs"))
        data = [str(folder) for folder in folders if folder.is_dir()][:1]
    # A case is whole whatever its execution lacked, so gaps need no note.
    items = iter_with_errors(data, note=lambda text: None if isinstance(text, GapNote) else note(text))
    real = readable(items, data, skipped=note) if data else ()
    return [*((execution, None) for execution in most_varied(real)), *sources_in(by_hand)]


class Verified(NamedTuple):
    """New cases that pass, under names that the suite doesn't have, and the settings file with them."""

    addition: Addition | None
    cases: Sequence[NewCase]
    results: Sequence[TestResult]


def verified(
    scorer: Scorer,
    suite: Suite,
    path: Path,
    cases: Sequence[NewCase],
    opening: str = "",
    token: CancelToken | None = None,
) -> Verified:
    """The cases that pass on the suite's script when `test` reads them from the file. Nothing is written."""
    metric = suite.metric
    while cases:
        named = _with_distinct_names(cases, {case.name for case in metric.file.cases.values()})
        addition = with_cases(path, [case.data for case in named], [case.comment for case in cases], opening=opening)
        only_new = replace(addition.file, cases=dict(list(addition.file.cases.items())[-len(cases) :]))
        trial = suite_of(only_new, path, lambda _: None, metric.settings.flags).with_script(metric.script.text)
        results = run_suite(scorer, trial, measure=True, token=token).test_results
        passed = {tested.test.name for tested in results if tested.passed}
        if len(passed) == len(cases):
            return Verified(addition, named, results)
        cases = [case for case, twin in zip(cases, named, strict=True) if twin.data["name"] in passed]
    return Verified(None, [], [])


def _with_distinct_names(cases: Iterable[NewCase], taken: set[str]) -> list[NewCase]:
    named = []
    for case in cases:
        names = (case.data["name"] + f" ({number})" * (number > 1) for number in count(1))
        named.append(replace(case, data=case.data | {"name": next(name for name in names if name not in taken)}))
        taken.add(named[-1].data["name"])
    return named


def _unrun(file: FileCoverage) -> FileCoverage:
    branches = [replace(branch, runs=0) for branch in file.branches]
    return replace(file, lines=dict.fromkeys(file.lines, 0), branches=branches)


class _Tally:
    """The goals that a suite's tests meet, as `test --coverage --mutate-includes` would find."""

    def __init__(self, scorer: Scorer, run: SuiteRun) -> None:
        self._scorer, self._run = scorer, run
        self._subjects = {run.suite.metric.script.text: Subject(run.suite.metric.script)}
        """The script and its includes by their text, since `test` and the metric may name an include differently."""
        self.met: set[Goal] = set()

    @property
    def caught(self) -> int:
        """How many of the mutants that count are caught so far."""
        return sum(len((self.met & subject.mutants.keys()) - subject.fine) for subject in self._subjects.values())

    def add(self, results: Sequence[TestResult], *, counted_only: bool = False) -> None:
        """Takes in more tests, and tries them on the mutants that are still alive."""
        for script, points in (found for tested in results for found in points_run(tested).items()):
            subject = self._subjects.setdefault(script.text, Subject(script))
            self.met.update(subject.points[number] for number in points)
        tried: dict[Mutant, Goal] = {}

        def alive(script: Script) -> list[Mutant]:
            subject = self._subjects[script.text]
            goals = [g for g in subject.mutants if g not in self.met and not (counted_only and g in subject.fine)]
            tried.update({subject.mutants[goal]: goal for goal in goals})
            return [subject.mutants[goal] for goal in goals]

        run = replace(self._run, test_results=results)
        survivors = {found.mutant for found in run_mutants(self._scorer, [run], includes=True, chosen=alive).survivors}
        self.met.update(goal for mutant, goal in tried.items() if mutant not in survivors)

    def mutation(self) -> Mutation:
        """The mutation score of all the tests so far."""
        outcomes = []
        for subject in self._subjects.values():
            counted = {mutant: goal for goal, mutant in subject.mutants.items() if goal not in subject.fine}
            around = zip(counted, points_around(list(counted)), strict=True)
            reached = {mutant for mutant, point in around if point is None or subject.points[point] in self.met}
            outcomes.append((list(counted), reached, {mutant for mutant in reached if counted[mutant] not in self.met}))
        return mutation_of(outcomes)
