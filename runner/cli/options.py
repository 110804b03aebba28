"""The options that every command that runs a script takes."""

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import TYPE_CHECKING, Any, cast, get_args

import click

from metricrig.parser.common.files import read_text

from ..reports.terminal.output import note
from ..scoring.scorer import Scorer
from ..settings.envelope import EnvelopeForm
from ..settings.resolve import Options

if TYPE_CHECKING:
    from ..results.judge_calls import Receipt


class _Percent(click.FloatRange):
    """Click's range lets NaN through, which would switch a gate off."""

    def convert(self, value: Any, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        number = super().convert(value, param, ctx)
        if math.isnan(number):
            self.fail(f"{value} is not a percentage.", param, ctx)
        if param and 0 < number < 1:
            note(f"{param.opts[0]} takes a percentage, so {value} means {value}%, not {number * 100:g}%.")
        return number


PATH = click.Path(path_type=Path)
PERCENT = _Percent(0, 100)
JOBS = click.option("--jobs", type=click.IntRange(1, 256), metavar="N", help="Worker processes. Default: one a core.")

_METRIC = [
    click.option("--input", "inputs", multiple=True, metavar="NAME=VALUE", help="An input; NAME=@FILE reads a file."),
    click.option(
        "--inputs",
        "inputs_file",
        multiple=True,
        type=PATH,
        metavar="FILE",
        help="CSV or workbook of inputs by execution id.",
    ),
    click.option(
        "--as",
        "form",
        type=click.Choice(get_args(EnvelopeForm)),
        metavar="FORM",
        help="[wrapped-]object or [wrapped-]string.",
    ),
    click.option("--timeout", type=float, metavar="SECONDS", help="Processor time for one evaluation. Default: 5."),
    click.option("--memory", type=int, metavar="MB", help="Heap for one evaluation. Default: 256."),
    click.option("--now", metavar="ISO", help="The instant at which the clock stands."),
    click.option("--seed", type=int, metavar="N", help="The seed of Math.random. Default: 0."),
    click.option("--scope", metavar="NAME", help="The application scope. Default: global."),
    click.option(
        "--tables", multiple=True, type=PATH, metavar="PATH", help="Rows for GlideRecord, such as incident.csv."
    ),
    click.option("--include", "includes", multiple=True, type=PATH, metavar="PATH", help="Script includes."),
]
_RECORDING = [
    click.option("--record", is_flag=True, help="Ask a model for judges' missing answers, and store them."),
    click.option("--judge-url", metavar="URL", help="The OpenAI-compatible endpoint for --record."),
    click.option("--judge-model", metavar="NAME", help="The model for --record."),
    click.option("--judge-jobs", type=click.IntRange(1, 256), metavar="N", help="Calls at a time. Default: 4."),
    click.option("--max-calls", type=click.IntRange(0), metavar="N", help="Ask the model at most this many calls."),
    click.option("--refresh", is_flag=True, help="With --record, also ask again for the calls that have answers."),
]
_STRICT = click.option("--strict", is_flag=True, help="Fail on any warning that the settings don't allow.")


@dataclass(frozen=True, kw_only=True)
class Shared:
    """The values of the options that `run`, `test`, `eval` and other commands share."""

    given: dict[str, Any]
    strict: bool = False
    record: bool = False
    judge_url: str | None = None
    judge_model: str | None = None
    judge_jobs: int | None = None
    max_calls: int | None = None
    refresh: bool = False

    def options(self) -> Options:
        """The metric's options. Input files are read at each call, for `--watch`."""
        inputs = {name: _input_value(value) for name, value in pairs(self.given.get("inputs", ()), "--input").items()}
        return cast(Options, {**self.given, "inputs": inputs})

    @property
    def paths(self) -> list[Path]:
        """The files that the options name."""
        values = pairs(self.given.get("inputs", ()), "--input").values()
        named = [path for option in ("tables", "includes", "inputs_file") for path in self.given.get(option, ())]
        return [*named, *(Path(value[1:]) for value in values if _names_a_file(value))]

    @property
    def flags(self) -> list[str]:
        """The options that bear on a result, as they would be typed again."""
        names = {"inputs": "input", "inputs_file": "inputs", "form": "as", "includes": "include"}
        words = []
        for key, value in self.given.items():
            for one in value if isinstance(value, tuple) else [value]:
                words += [f"--{names.get(key, key)}", str(one)]
        return [*words, "--strict"] if self.strict else words

    def scorer(self, jobs: int | None) -> Scorer:
        """A scorer with so many workers, which asks a model for missing answers under `--record`."""
        if self.refresh and not self.record:
            raise click.UsageError("--refresh asks the model again, so it needs --record.")
        if not self.record:
            return Scorer(jobs)
        from ..instance.judges.model import Model
        from ..instance.judges.recorder import DEFAULT_JOBS, Recorder
        from ..reports.terminal.recording import ProgressLine

        model = Model(self.judge_url, self.judge_model)
        recorder = Recorder(
            model,
            max_calls=self.max_calls,
            jobs=self.judge_jobs or DEFAULT_JOBS,
            refresh=self.refresh,
            on_progress=ProgressLine(model.name).show,
        )
        return Scorer(jobs, recorder)

    def note_other_models(self, metric: str, receipt: "Receipt | None") -> None:
        """Says so where answers were replayed from another model than the one that is named."""
        if receipt:
            from ..instance.judges.model import Model
            from ..reports.terminal.receipt import other_models_sentence

            if sentence := other_models_sentence(receipt, Model(self.judge_url, self.judge_model).name):
                note(f"{metric}: {sentence}")


def shared_options(command: Callable[..., None]) -> Callable[..., None]:
    """Adds the options to a command, which receives them as `shared`."""
    return _with_options(command, [*_METRIC, *_RECORDING, _STRICT])


def metric_options(command: Callable[..., None]) -> Callable[..., None]:
    """Gives a command only the shared options that bear on how a script runs."""
    return _with_options(command, _METRIC)


def _with_options(command: Callable[..., None], options: list[Callable[..., Any]]) -> Callable[..., None]:
    @functools.wraps(command)
    def with_shared(**values: Any) -> None:
        given = {key: values.pop(key) for key in Options.__annotations__ if key in values}
        rest = {one.name: values.pop(one.name) for one in fields(Shared) if one.name in values}
        command(shared=Shared(given={k: v for k, v in given.items() if v not in (None, ())}, **rest), **values)

    decorated: Callable[..., None] = with_shared
    for option in reversed(options):
        decorated = option(decorated)
    return decorated


def pairs(given: tuple[str, ...], option: str) -> dict[str, str]:
    """The values of a repeated NAME=VALUE option, by name."""
    for text in given:
        if "=" not in text[1:]:
            raise click.BadParameter(f"'{text}' has no '='. Write NAME=VALUE.", param_hint=option)
    return dict(text.split("=", 1) for text in given)


def _names_a_file(value: str) -> bool:
    return value.startswith("@") and not value.startswith("@@")


def _input_value(value: str) -> str:
    """`@FILE` is the file's text, without the line end that editors add; `@@` stands for a leading `@`."""
    if _names_a_file(value):
        return read_text(Path(value[1:])).replace("\r\n", "\n").removesuffix("\n")
    return value.removeprefix("@")
