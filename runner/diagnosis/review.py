"""Adds the diagnosis and the lint errors to results. Watching happens in an evaluation of its own."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from metricrig.parser.execution import Execution
from metricrig.parser.shape import shape_problems

from ..analysis.forms import form_of
from ..analysis.script import Script
from ..analysis.syntax import Syntax
from ..lint import lint_script
from ..metrics.scorer import Scorer
from ..metrics.settings import Mode
from ..metrics.trial import Trial
from ..results.result import Notice, Result
from ..sandbox.jobs import Form, Reply
from .comparisons import wrong_types, wrong_words
from .evidence import Evidence
from .explanation import Explanation
from .explanation import explain as explanation_of
from .keys import missing_keys, missing_sources, undeclared_inputs, wrong_wrapping
from .names import near_names
from .tool_data import near_input_keys, near_output_keys, never_found, object_outputs, text_outputs

_RULES = (
    missing_keys,
    undeclared_inputs,
    near_names,
    near_input_keys,
    wrong_words,
    wrong_types,
    object_outputs,
    near_output_keys,
    wrong_wrapping,
    text_outputs,
    never_found,
    missing_sources,
)
_ABOUT_ONE_RECORD = ("missing-source", "unknown-shape", "never-found", "object-output")
_BEAR_ON_THE_SCORE = ("engine-differs", "field-object", "condition-assigns", "loop-key")
_OTHER_FORM: dict[Form, Form] = {
    "object": "string",
    "string": "object",
    "wrapped-object": "wrapped-string",
    "wrapped-string": "wrapped-object",
}


@dataclass(frozen=True)
class Review:
    """A result with its warnings and, if it was asked for, its explanation."""

    result: Result
    explanation: Explanation | None = None


def run_test(scorer: Scorer, trial: Trial, *, explain: bool = False) -> Review:
    """Scores one execution, and looks into why it scored so."""
    ((_, reply),) = scorer.run([trial])
    result, explanation = reply.result, None
    if not is_worth_probing(result):
        return Review(trial.with_request(reviewed(trial, result, None)))
    watched = trial.probed("watch", "coverage") if explain else trial.probed("watch")
    (_, probe), (other, twin) = scorer.run([watched, replace(trial, form=_OTHER_FORM[trial.form])])
    if is_worth_probing(twin.result) and twin.result.pinned() != result.pinned():
        result = replace(result, warnings=[*result.warnings, _delivery_differs(trial, result, other, twin.result)])
    if explain and is_worth_probing(probe.result):
        explanation = explanation_of(trial.metric.script, probe.observations, probe.hits)
    return Review(trial.with_request(reviewed(trial, result, probe)), explanation)


def script_warnings(scorer: Scorer, scored: Sequence[tuple[Trial, Result]]) -> list[Notice]:
    """What lint and diagnosis find in the script over some of its records: one warning for each code and line."""
    scored = [(trial, result) for trial, result in scored if is_worth_probing(result)]
    probes = scorer.run((trial.probed("watch") for trial, _ in scored), record=False)
    found: dict[object, Notice] = {}
    for (trial, result), (_, probe) in zip(scored, probes, strict=True):
        for warning in reviewed(trial, result, probe).warnings:
            if warning.code not in _ABOUT_ONE_RECORD:
                found.setdefault((warning.code, warning.file, warning.line), warning)
    return list(found.values())


def is_worth_probing(result: Result) -> bool:
    """Whether the script ran, and would end if it were run again."""
    return not result.error or result.error.kind in ("exception", "bad-result", "unrecorded-call")


def cut_short(probe: Reply) -> list[Notice]:
    """A warning if an instrumented evaluation didn't end, since what it would have shown is then missing."""
    if is_worth_probing(probe.result):
        return []
    message = (
        f"The second evaluation, for diagnosis or coverage, {probe.result.headline}, so those are incomplete. "
        "The score stands. Raise --timeout or --memory, or try a smaller execution."
    )
    return [Notice(code="not-diagnosed", message=message)]


def reviewed(trial: Trial, result: Result, probe: Reply | None) -> Result:
    """The result with the warnings of the linter, and of a watched evaluation of the same trial."""
    metric = trial.metric
    found = list(_lint(metric.script, metric.settings.mode, metric.program.scope))
    if result.error and result.error.kind == "syntax":
        advice = [one.message for one in found if one.code == "rhino-syntax" and result.error.file == one.file]
        return replace(result, error=replace(result.error, message="\n".join([result.error.message, *advice[:1]])))
    for name in probe.includes if probe else ():  # An include has its own mode and scope: assume the most lenient.
        found += _lint(metric.instance.includes[name], "es2021", "global", is_include=True)
    raised = {(warning.code, warning.file, warning.line) for warning in result.warnings}
    found = [warning for warning in found if (warning.code, warning.file, warning.line) not in raised]
    if isinstance(trial.execution, Execution):
        found += _unknown_shape(trial, trial.execution)
        found += cut_short(probe) if probe else ()
        # A probe that changed the result watched some other run than the one in question.
        if probe and probe.result.pinned(justifications=False) == result.pinned(justifications=False):
            evidence = Evidence(trial, trial.execution, result, probe.observations)
            found += [warning for rule in _RULES for warning in rule(evidence)]
    warnings = sorted(metric.unsilenced([*result.warnings, *found]), key=lambda warning: warning.line or 0)
    return replace(result, warnings=warnings)


@lru_cache(maxsize=64)
def _lint(script: Script, mode: Mode, scope: str, *, is_include: bool = False) -> Sequence[Notice]:
    """What would keep the platform from giving this result, or is certainly a mistake."""
    syntax = Syntax(script.text)
    entry = form_of(syntax).entry
    uncalled = ("never-called", syntax.line(entry)) if entry else None
    shown = [*_BEAR_ON_THE_SCORE, *(["mode-unsupported"] if mode == "es5" else [])]
    return [
        Notice(code=found.code, message=found.message, file=found.file, line=found.line)
        for found in lint_script(script, mode=mode, scope=scope, is_include=is_include)
        if found.severity == "error" or found.code in shown or (found.code, found.line) == uncalled
    ]


def _unknown_shape(trial: Trial, execution: Execution) -> Iterator[Notice]:
    if not trial.parser and (problems := shape_problems(execution.envelope)):
        lines = "".join(f"\n- {problem}" for problem in problems)
        message = f"This execution isn't shaped as the platform's are, so a score on it proves little:{lines}"
        yield Notice(code="unknown-shape", message=message)


def _delivery_differs(trial: Trial, result: Result, other: Trial, other_result: Result) -> Notice:
    found = (
        f"The result is {result.headline} with --as {trial.form}, but {other_result.headline} with --as {other.form}."
        if result.headline != other_result.headline
        else f"The indicators differ between --as {trial.form} and --as {other.form}."
    )
    message = (
        f"{found} The platform sends either. After reading the parser's output, add:\n"
        "    if (typeof out == 'string') out = JSON.parse(out);"
    )
    return Notice(code="delivery-differs", message=message)
