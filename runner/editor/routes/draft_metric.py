"""A metric as the page has it: perhaps unsaved, and with the inputs that were typed there."""

from dataclasses import replace

from ...scoring.metric import Metric
from ...settings.envelope import EnvelopeForm
from ...settings.resolve import Options, resolve
from ..endpoints import ApiRequest
from ..workspace import Workspace


class MetricRequest(ApiRequest):
    """A request about one metric."""

    metric: str


class DraftRequest(MetricRequest):
    """A request about the text in the page."""

    text: str
    inputs: dict[str, str]
    """They win over any other value, as `--input` does."""
    form: EnvelopeForm | None = None


def draft_metric(workspace: Workspace, asked: DraftRequest) -> Metric:
    """The metric with the page's text, inputs and envelope form."""
    metric = workspace.metric(asked.metric).with_script(asked.text)
    flags: Options = {**workspace.options, "inputs": {**workspace.options.get("inputs", {}), **asked.inputs}}
    if asked.form:
        flags["form"] = asked.form
    return replace(metric, settings=replace(resolve(metric.file, flags), now=metric.settings.now))
