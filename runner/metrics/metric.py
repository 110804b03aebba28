"""A metric: its script, its settings and the caller's options, resolved once into what will be done."""

import os
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import Any, TypedDict, get_args

from metricrig.parser.errors import FileError, MetricrigError

from ..analysis.script import Script, read_script
from ..analysis.silencing import is_silenced
from ..instance.instance import Instance
from ..instance.loading import with_fixtures, with_recordings
from ..instance.settings import Fixtures
from ..results.result import Notice, Result
from ..sandbox.jobs import Form, Program
from .inputs import InputsFile
from .settings import InputSettings, Settings, instant, listed, problem_with
from .settings_file import SettingsFile, read_settings

PathLike = str | os.PathLike[str]


class Options(TypedDict, total=False):
    """What a caller can choose. Each wins over the metric's settings."""

    inputs: Mapping[str, Any]
    inputs_file: PathLike
    form: Form
    timeout: float
    memory: int
    now: str | datetime
    seed: int
    scope: str
    tables: PathLike | Sequence[PathLike]
    includes: PathLike | Sequence[PathLike]
    pass_at: float


@dataclass(frozen=True, kw_only=True, eq=False)
class Metric:
    """A metric, ready to run."""

    file: SettingsFile
    options: Options
    program: Program
    instance: Instance
    inputs_file: InputsFile | None

    @property
    def name(self) -> str:
        """Its name in results."""
        return self.program.name

    @property
    def script(self) -> Script:
        """Its source."""
        return self.program.script

    @property
    def settings(self) -> Settings:
        """What its settings file says."""
        return self.file.settings

    @cached_property
    def declared_inputs(self) -> dict[str, InputSettings]:
        """The inputs that the settings declare."""
        return {name: declared or InputSettings() for name, declared in self.settings.inputs.items()}

    @cached_property
    def form(self) -> Form:
        """The envelope form for a single run."""
        forms: list[Form] = listed(self.options.get("form") or self.settings.as_)
        return forms[0] if forms else "object"

    @cached_property
    def pass_at(self) -> float | None:
        """The pass mark for the score, if there is one."""
        return self.options.get("pass_at", self.settings.pass_at)

    @cached_property
    def has_pass_mark(self) -> bool:
        """Whether a result can be said to pass."""
        return self.pass_at is not None or any(one.pass_at is not None for one in self.settings.indicators)

    @property
    def paths(self) -> list[Path]:
        """Every file and folder that it was made from."""
        inputs = [self.inputs_file.path] if self.inputs_file else []
        return [Path(self.script.file), self.file.path, *self.instance.files, *inputs]

    def passes(self, result: Result) -> bool | None:
        """Whether a result passes. None where it has no score, or the metric no pass mark."""
        if not self.has_pass_mark or (score := result.score) is None:
            return None
        if any(one.status == "error" for one in result.indicators):
            return False
        if self.pass_at is not None:
            return _reaches(score, self.pass_at)
        marks = [one.pass_at for one in self.settings.indicators]
        return len(marks) == len(result.indicators) and all(
            mark is None or _reaches(one.score or 0, mark) for one, mark in zip(result.indicators, marks, strict=True)
        )

    def miscounted(self, result: Result) -> list[Notice]:
        """A warning where the settings' indicators can't be matched with the script's."""
        declared, given = len(self.settings.indicators), len(result.indicators)
        if not declared or declared == given or result.outcome != "scored":
            return []
        message = f"The settings list {declared} indicators, but the script returned {given}, so it can't pass by them."
        return [Notice(code="indicator-count", message=message)]

    def unsilenced(self, warnings: Sequence[Notice]) -> list[Notice]:
        """The warnings that neither `allow` nor a comment silences, each once."""
        scripts = {script.file: script for script in self.instance.includes.values()}
        return [
            warning
            for warning in dict.fromkeys(warnings)
            if warning.code not in listed(self.settings.allow)
            and not is_silenced(scripts.get(warning.file or "", self.script), warning.code, warning.line)
        ]


def load_metric(path: Path, options: Options, *, default_now: str | None = None) -> Metric:
    """The metric of a script or a settings file. The clock stands at this moment unless something sets it."""
    _check(options)
    file = read_settings(path)
    settings = file.settings
    script_path = file.script_path if path == file.path else path
    if path == file.path and not script_path.is_file():
        raise file.error(("script",), f"its script, {script_path}, isn't there. Name the right one with `script`.")
    script = read_script(script_path)
    now = options.get("now") or settings.now or default_now
    program = Program(
        name=file.name,
        script=script,
        scope=options.get("scope", settings.scope),
        now=instant(now) if now else round(time.time() * 1000),
        seed=options.get("seed", settings.seed) % 2**32,
        timeout=options.get("timeout", settings.timeout),
        memory=options.get("memory", settings.memory),
    )
    from_options = Fixtures(tables=[*_paths(options.get("tables", ()))], includes=_paths(options.get("includes", ())))
    instance = with_recordings(Instance(), file.beside(".recordings.json"))
    instance = with_fixtures(with_fixtures(instance, settings, file.path.parent), from_options, Path())
    inputs_path = options.get("inputs_file") or (settings.inputs_file and file.resolve(settings.inputs_file))
    inputs_file = InputsFile(Path(inputs_path), settings.inputs) if inputs_path else None
    return Metric(file=file, options=options, program=program, instance=instance, inputs_file=inputs_file)


def load_metrics(paths: Sequence[Path], options: Options) -> list[Metric]:
    """Metrics that share one clock, and whose results can be told apart by name."""
    now = datetime.now().astimezone().isoformat()
    metrics: dict[str, Metric] = {}
    for path in dict.fromkeys(paths):
        metric = load_metric(path, options, default_now=now)
        if metrics.setdefault(metric.name, metric) is not metric:
            raise FileError(path, f"has the same name as {metrics[metric.name].script.file}. Rename one of them.")
    return list(metrics.values())


def _check(options: Options) -> None:
    for key, value in options.items():
        if key not in Options.__annotations__:
            raise TypeError(f"unknown option '{key}'; the options are {', '.join(Options.__annotations__)}")
        if problem := problem_with(key, value):
            raise MetricrigError(f"--{key.replace('_', '-')} {problem}.")
    if options.get("form", "object") not in get_args(Form):
        raise MetricrigError(f"The form must be one of: {', '.join(get_args(Form))}.")


def _paths(given: PathLike | Sequence[PathLike]) -> list[str]:
    return [os.fspath(path) for path in ([given] if isinstance(given, str | os.PathLike) else given)]


def _reaches(score: float, mark: float) -> bool:
    """A mean such as (0.7 + 0.1) / 2 can fall a hair short of the mark that it equals."""
    return score >= mark - abs(mark) * 1e-12
