"""Finds the cases that meet some goals. It reads no suite and writes nothing, so a caller can show a case first."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any, get_args

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.phrases import clipped, shared_start
from metricrig.parser.common.progress import tracked, working
from metricrig.parser.execution import Execution

from ...results.result import Failure
from ...sandbox.pool import CancelToken
from ...scoring.metric import Metric
from ...scoring.scorer import Scorer
from ...script.scopes import LOOPS, tree_of
from ...script.syntax import text_of
from ...settings.cases import Case
from ...settings.envelope import EnvelopeForm
from ..suite_run import TestResult
from .choosing import Choice, Chooser
from .expecting import expectation
from .findings import Finding, findings_in, harmless_outages
from .goals import Goal
from .lab import Lab, Run
from .naming import names_for
from .scenarios import Scenario, written
from .search import Search
from .seeds import real_scenarios, starting_scenarios
from .vocabulary import Vocabulary

DEFAULT_BUDGET = 7000
MARK = "Generated."
"""How the comment above a generated case begins."""
_FORM_SAMPLES = 12
_DIAGNOSED = 8
_QUOTE = 70
_NEVER_ENDS = (
    "runs out of time or memory even on the simplest executions, so no case can be written. "
    "Try it with `metricrig run`."
)


@dataclass(frozen=True, kw_only=True)
class NewCase:
    """A case that was found."""

    data: dict[str, Any]
    """The case's keys, as `settings.appending.with_cases` takes them."""
    comment: str
    """What the case is for."""
    goals: frozenset[Goal]


@dataclass(frozen=True)
class Found:
    """What a search found."""

    cases: Sequence[NewCase]
    findings: Sequence[Finding]
    refusals: Sequence[Failure]
    """For each line at which the emulation stopped the script, the first such failure."""


def find_cases(
    scorer: Scorer,
    metric: Metric,
    sources: Sequence[tuple[Execution, Case | None]],
    is_wanted: Callable[[Goal], bool] = lambda _: True,
    *,
    budget: int = DEFAULT_BUDGET,
    known: Iterable[TestResult] = (),
    token: CancelToken | None = None,
) -> Found:
    """Few and small cases that meet the wanted goals, and the faults that turned up on the way.

    The same arguments give the same cases on any machine. For one uncovered branch or one surviving mutant, pass
    `goal.__eq__`, with a goal from `Subject(script).points` or `goal_of`.

    Args:
        scorer: Runs the evaluations.
        metric: A suite's metric, perhaps `with_script` text that isn't saved.
        sources: A few real executions to start from, each with the case that runs it, if any. They are redacted here.
        is_wanted: Chooses the goals.
        budget: About how many evaluations the search may take. Cutting the cases down takes more.
        known: Tests that passed. A failure that one of them expects is no finding.
        token: Lets a server cancel the search.
    """
    lab = Lab(scorer, metric, token)
    vocabulary = Vocabulary(metric)
    real = real_scenarios(metric, sources, vocabulary)
    vocabulary.learn(real)
    seeds = list(starting_scenarios(metric, real, vocabulary))
    _refuse_if_it_never_ends(lab, seeds)
    suite_forms = lab.forms
    lab.forms = _working_forms(lab, seeds[:_FORM_SAMPLES])
    seeds += [seed | {"as": form} for form in get_args(EnvelopeForm) if form != lab.forms[0] for seed in seeds[:2]]
    search = Search(lab, vocabulary, is_wanted)
    with working(f"Searching for cases of {metric.name}", detail=lambda: f"{lab.spent:,} of at most {budget:,} tries"):
        search.run(seeds, budget)
        if harmless := harmless_outages(lab, search):
            lab.allow_outages()
            search.run([run.scenario for run in harmless], budget)

    drawn = [lab.diagnosed(run) for run in lab.runs([*seeds[:2], *real[:_DIAGNOSED]])] or [set()]
    chooser = Chooser(lab, vocabulary, search, set.intersection(*drawn))
    choices = sorted(chooser.fewest(list(tracked(chooser.choices(), "Cutting cases down"))), key=_reading_order)
    own_warnings = set().union(drawn[0] & drawn[-1], *drawn[2:]) - {"partial-score"}  # The case pins its cause.
    pinned: list[list[str]] = []
    cases = []
    for choice, name in zip(choices, names_for([choice.run.scenario for choice in choices]), strict=True):
        data: dict[str, Any] = {"name": name} | written(choice.run.scenario)
        if "as" not in data and set(forms := _agreeing_forms(lab, choice.run)) != set(suite_forms):
            data["as"] = forms[0] if len(forms) == 1 else forms
        data["expect"] = expectation(lab, choice, pinned)
        if (codes := lab.diagnosed(choice.run)) - own_warnings:
            data["expect"]["warnings"] = sorted(codes)
        cases.append(NewCase(data=data, comment=_comment(lab, choice), goals=frozenset(choice.goals)))
    errors = filter(None, (runs[0].result.error for runs in search.failures.values()))
    refusals = [error for error in errors if error.is_from_emulation and error.is_scripts_own]
    return Found(cases, findings_in(lab, vocabulary, search, suite_forms, known), refusals)


def _refuse_if_it_never_ends(lab: Lab, seeds: Sequence[Scenario]) -> None:
    """Refuses a script that the sandbox can't run, or that overruns on the plainest scenarios, as it would on all."""
    file = lab.metric.script.file
    for seed in [seed for seed in seeds if "parser" not in seed][:3]:
        run = lab.run(seed)
        if run and (error := run.result.error) and error.kind == "crash":
            raise FileError(file, error.message)
        if not run or not run.overran:
            return
    raise FileError(file, _NEVER_ENDS)


def _working_forms(lab: Lab, scenarios: Sequence[Scenario]) -> list[EnvelopeForm]:
    """The suite's envelope forms, with the one in which the script gets furthest first."""
    reach = {form: {point for run in lab.runs(scenarios, form) for point in run.counts} for form in lab.forms}
    most = max(map(len, reach.values()))
    return sorted(lab.forms, key=lambda form: len(reach[form]) < 0.8 * most)


def _agreeing_forms(lab: Lab, run: Run) -> list[EnvelopeForm]:
    twins = {form: lab.run(run.scenario, form) for form in lab.forms}
    return [form for form, twin in twins.items() if twin and twin.behaviour == run.behaviour]


def _reading_order(choice: Choice) -> tuple[object, ...]:
    """The runs that are scored come first, the simplest of them first of all."""
    run = choice.run
    return "parser" in run.scenario, run.oddness, run.result.score is None, run.size


def _comment(lab: Lab, choice: Choice) -> str:
    goal = next(iter(choice.goals))
    subject = lab.subjects[goal.file]
    if goal.change is None:
        return f"{MARK} Runs `{_short(subject.script.line(goal.line))}`"
    mutant = subject.mutants[goal]
    before, after, whole = mutant.before, mutant.after, subject.script.line(goal.line)
    line = _short(_from_near(whole, mutant.column - 1))
    around = tree_of(mutant.syntax).parent(mutant.node)
    if not after:
        return f"{MARK} Fails without `{_short(before)}`"
    if mutant.node.type in LOOPS and after.startswith("for "):  # Else it is changed as the body of another loop.
        return f"{MARK} Fails if this loop runs the other way: `{line}`"
    if around.type in LOOPS and mutant.node == around.child_by_field_name("body"):
        return f"{MARK} Fails if this loop stops after one turn: `{_short(text_of(around).splitlines()[0])}`"
    if len(before) < 12:
        context = f"after `{_short(subject.script.line(max(goal.line - 1, 1)))}`" if line == before else f"in `{line}`"
        return f"{MARK} Fails if `{before}` becomes `{_short(after)}` {context}"
    alike = shared_start(before, after)
    if alike > 45:  # Clipping would hide where they part.
        before, after = f"...{before[alike - 20 :]}", f"...{after[alike - 20 :]}"
    return f"{MARK} Fails if `{_short(before)}` becomes `{_short(after)}`"


def _from_near(line: str, index: int) -> str:
    """A line from a little before a place in it, if clipping would hide that place."""
    if len(line.strip()) <= _QUOTE or len(line[:index].lstrip()) < _QUOTE // 2:
        return line
    lead = line[index - _QUOTE // 2 : index]
    return f"...{lead.split(' ', 1)[-1]}{line[index:]}"


def _short(code: str) -> str:
    return clipped("".join(filter(str.isprintable, " ".join(code.split()))), _QUOTE)
