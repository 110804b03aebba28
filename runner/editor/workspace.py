"""All that the editor's routes share: the folder, its metrics as they are on disk now, the data and the workers."""

import secrets
import threading
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from metricrig.parser.common.errors import MetricrigError

from ..instance.judges.model import Model
from ..scoring.metric import Metric, metric_of
from ..scoring.scorer import Scorer
from ..settings.envelope import EnvelopeForm
from ..settings.file import read_settings, settings_path
from ..settings.resolve import Options, resolve
from ..suites.suite import Suite
from .data import LoadedExecutions
from .drafts import Drafts
from .folder import Folder, MetricFiles
from .sources import Sources
from .stamps import Watched, stamp_of


@dataclass(frozen=True)
class PageMetric:
    """A metric as the page has it: its id, its text, and the typed inputs, which win over any other value."""

    metric: str
    text: str
    inputs: dict[str, str]
    form: EnvelopeForm | None


class _Loaded(NamedTuple):
    metric: Metric
    stamp: str | None
    """None if a file changed while the metric was being loaded, so that it is loaded again."""


class Workspace:
    """One run of the editor. Every method may be called from any thread."""

    def __init__(
        self,
        folder: Folder,
        scorer: Scorer,
        model: Model,
        *,
        options: Options,
        sources: Sequence[Path],
        where: Sequence[str],
    ) -> None:
        """`model` records a judge's answers on request. With no `sources`, the folder's are used."""
        self.id = secrets.token_hex(8)
        """Tells this run from an earlier one, which may have had other options."""
        self.model = model
        self.folder = folder
        self.scorer = scorer
        self.options = options
        self.drafts = Drafts(folder)
        self.recording = threading.Lock()
        """Held from the start of a recording until the last of its answers has come."""
        self.labels_written: dict[str, list[str]] = {}
        """What the user was told of each change to a label, by the key that the page gave it."""
        self.sources = Sources(folder, sources)
        self._where = where
        self._files: dict[str, MetricFiles] = {}
        self._loaded: dict[str, _Loaded] = {}
        self._suite_files: defaultdict[str, Watched] = defaultdict(Watched)
        self._data: LoadedExecutions | None = None
        self._reading_data = threading.Lock()

    def find_metrics(self) -> list[MetricFiles]:
        """Looks through the folder again. A metric whose script was deleted stays known, so that it can be saved."""
        found = self.folder.find_metrics()
        self._files = self._files | {files.id: files for files in found}
        return found

    def files(self, metric_id: str) -> MetricFiles:
        """Where the metric with this id is."""
        if metric_id not in self._files:
            self.find_metrics()
        if metric_id not in self._files:
            raise MetricrigError("This folder has no such metric. Reload the page.")
        return self._files[metric_id]

    def metric(self, metric_id: str) -> Metric:
        """The metric as its files now describe it. It is loaded again only when one of them has changed."""
        files, stamp = self.files(metric_id), self.stamp(metric_id)
        loaded = self._loaded.get(metric_id)
        if loaded is None or loaded.stamp != stamp:
            metric = metric_of(read_settings(files.source, keep_invalid_cases=True), files.source, self.options)
            new_stamp = stamp_of(_inputs_of(metric))
            was_saved_meanwhile = self.stamp(metric_id) != stamp
            loaded = self._loaded[metric_id] = _Loaded(metric, None if was_saved_meanwhile else new_stamp)
        return loaded.metric

    def draft_metric(self, draft: PageMetric) -> Metric:
        """The metric with the page's text, inputs and envelope form."""
        metric = self.metric(draft.metric).with_script(draft.text)
        flags: Options = {**self.options, "inputs": {**self.options.get("inputs", {}), **draft.inputs}}
        if draft.form:
            flags["form"] = draft.form
        return replace(metric, settings=replace(resolve(metric.file, flags), now=metric.settings.now))

    def stamp(self, metric_id: str) -> str:
        """A value that changes with the metric's settings, fixtures and recordings, but not with its script."""
        loaded = self._loaded.get(metric_id)
        return stamp_of(_inputs_of(loaded.metric) if loaded else [settings_path(self.files(metric_id).source)])

    def watch_suite(self, metric_id: str, suite: Suite) -> None:
        """Takes note of the files that the metric's suite has just been made from."""
        script = Path(suite.metric.script.file)
        self._suite_files[metric_id].changes(watch_next=[path for path in suite.paths if path != script])

    def suite_changes(self, metric_id: str) -> int:
        """A count that grows when a file changes that the suite was last made from, other than its script."""
        return self._suite_files[metric_id].changes()

    def data(self) -> LoadedExecutions:
        """The executions, which are read on first use."""
        with self._reading_data:
            if self._data is None:
                self._data = LoadedExecutions(self.sources.paths(), self._where)
            return self._data

    def data_version(self) -> str:
        """The version of the executions, or "" until they are read. It never waits for them."""
        return data.version if (data := self._data) else ""

    def read_data_again(self) -> LoadedExecutions:
        """The executions, as their sources now hold them."""
        with self._reading_data:
            self._data = None
        return self.data()


def _inputs_of(metric: Metric) -> list[Path]:
    script = Path(metric.script.file)
    return [path for path in metric.paths if path != script]
