"""Executions that aren't in the list, but are made on request: a case's, saved or not, or one that an audit damages."""

import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from pathlib import Path

from metricrig.parser.common.errors import MetricrigError

from ..audit.sample import Sample
from ..scoring.evaluation import Evaluation
from ..scoring.metric import Metric
from ..scoring.varying import description_of, nothing_to_change, varied
from ..settings.appending import case_text
from ..settings.file import settings_in
from ..settings.removing import case_as_written
from ..settings.yaml_file import parse_yaml
from ..suites.loading import suite_of
from ..suites.suite import Suite, Test
from ..variations.failed_calls import failed_calls_in
from ..variations.faults import FAULTS
from ..variations.guesses import GUESSES
from .data import LoadedExecutions
from .stamps import stamp_of
from .workspace import PageMetric, Workspace


@dataclass(frozen=True)
class SavedTest:
    """A test of the suite, by its name."""

    test: str


@dataclass(frozen=True)
class CaseData:
    """A case that no file has: its keys as JSON text."""

    data: str


@dataclass(frozen=True)
class Damaged:
    """An execution of the list, under a fault or a guess."""

    execution: str
    vary: str


Made = SavedTest | CaseData | Damaged


def evaluations_of(workspace: Workspace, draft: PageMetric, shown: str | Made) -> Sequence[Evaluation]:
    """The page's text on an execution, as the list, the audit or the suite runs it. A case may have several forms."""
    if isinstance(shown, SavedTest | CaseData):
        return [replace(form, depth="score") for form in _test(workspace, draft, shown).evaluations]
    metric, data = workspace.draft_metric(draft), workspace.data()
    if isinstance(shown, str):
        return [Evaluation(metric, data.execution(shown), use_test_values=True, in_batch=True)]
    if shown.vary not in FAULTS | GUESSES:
        raise MetricrigError(f"No fault or guess is named '{shown.vary}'.")
    logged = Evaluation(metric, data.execution(shown.execution), use_test_values=True)
    if not (evaluation := varied(logged, shown.vary, lambda: sample_of(data, metric.settings.seed).failures)):
        raise MetricrigError(nothing_to_change(shown.vary, shown.execution))
    return [evaluation]


def origin_of(workspace: Workspace, draft: PageMetric, made: Made) -> str:
    """How an execution came about: a case's YAML, or a sentence on the fault or the guess."""
    if isinstance(made, Damaged):
        return description_of(made.vary)
    if isinstance(made, CaseData):
        return case_text(json.loads(made.data))
    test = _test(workspace, draft, made)
    place = next(place for place, case in test.metric.file.cases.items() if case is test.case)
    return textwrap.dedent(case_as_written(test.metric.file.path, place))


@lru_cache(maxsize=1)
def sample_of(data: LoadedExecutions, seed: int) -> Sample:
    """The executions to audit, with the failed calls that a fault imitates: those of all the sources."""
    sample = Sample(data.executions.values(), seed)
    if data.where:
        sample.failures = failed_calls_in(data.sources, sample.executions)
    return sample


def _test(workspace: Workspace, draft: PageMetric, made: SavedTest | CaseData) -> Test:
    metric = workspace.metric(draft.metric)
    data, name = (made.data, None) if isinstance(made, CaseData) else (None, made.test)
    suite = _loaded(metric, data, stamp_of(metric.file.sources))
    if not (tests := [test for test in suite.tests if name in (None, test.name)]):
        broken = (case.message for case in suite.broken if name in (None, case.case))
        raise MetricrigError(next(broken, "The suite no longer has this case."))
    return replace(suite, tests=tests[:1]).with_script(draft.text).tests[0]


@lru_cache(maxsize=2)
def _loaded(metric: Metric, data: str | None, _stamp: str) -> Suite:
    """The metric's suite, or a suite of this one case. It is kept, so that typing reads no file again."""
    file = metric.file
    if data is not None:
        alone = parse_yaml(file.path, "cases:\n" + case_text(json.loads(data) | {"expect": "snapshot"}))
        file = replace(file, cases=settings_in(alone).cases, invalid_cases={})
    return suite_of(file, Path(metric.script.file), lambda _: None, metric.settings.flags)
