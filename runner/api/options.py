"""The keywords that the commands' functions share, and the checks that the command line's own types would make."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from datetime import datetime
from numbers import Integral, Real
from pathlib import Path
from typing import Any, TypedDict, cast

from metricrig.parser.common.errors import MetricrigError, did_you_mean

from ..settings.resolve import Options, PathLike

MAX_JOBS = 256
_TYPES: dict[str, tuple[Any, str]] = {
    **dict.fromkeys(("memory", "seed", "jobs", "judge_jobs", "max_calls"), (Integral, "a whole number")),
    **dict.fromkeys(("timeout", "pass_at", "judge_timeout", "min_kappa"), (Real, "a number")),
    **dict.fromkeys(("plan", "group_by", "by", "truth"), (str, "one text")),
    "now": (str | datetime, "text or a datetime"),
    **dict.fromkeys(("inputs", "map"), (Mapping, "a dict")),
}

Paths = PathLike | Iterable[PathLike]
"""One path, or several."""


class ScorerOptions(TypedDict, total=False):
    """How many workers run the scripts, and whether a model is asked for judges' missing answers."""

    jobs: int | None
    record: bool
    judge_url: str | None
    judge_model: str | None
    judge_jobs: int | None
    judge_timeout: float | None
    max_calls: int | None
    refresh: bool


class CommandOptions(Options, ScorerOptions, total=False):
    """The options of every command that scores many executions."""


def given_options(options: Mapping[str, Any], known: Collection[str] = Options.__annotations__) -> Options:
    """The options that aren't None. An iterator, such as `Path.glob` gives, is read now, as each metric needs it."""
    for name in options:
        if name not in known:
            raise TypeError(f"unknown option '{name}'.{did_you_mean(name, known)}")
    check_types(**options)
    given = {name: tuple(value) if isinstance(value, Iterator) else value for name, value in options.items()}
    given = {name: value for name, value in given.items() if value is not None}
    for name in given.keys() & {"inputs_file", "tables", "includes"}:
        paths_of(given[name])  # Only to check them.
    return cast(Options, given)


def split_options(options: Mapping[str, Any]) -> tuple[Options, ScorerOptions]:
    """A metric's options and the scorer's."""
    given: dict[str, Any] = dict(given_options(options, CommandOptions.__annotations__))
    of_scorer = {name: given.pop(name) for name in ScorerOptions.__annotations__ if name in given}
    check_range(1, MAX_JOBS, jobs=of_scorer.get("jobs"), judge_jobs=of_scorer.get("judge_jobs"))
    check_range(1, 86_400, judge_timeout=of_scorer.get("judge_timeout"))
    if of_scorer.get("max_calls", 0) < 0:
        raise MetricrigError("--max-calls can't be negative.")
    if of_scorer.get("refresh") and not of_scorer.get("record"):
        raise MetricrigError("--refresh asks the model again, so it needs --record.")
    return cast(Options, given), cast(ScorerOptions, of_scorer)


def check_types(**values: object) -> None:
    """Refuses a keyword's value that is of the wrong type, by the keyword's name."""
    for name, value in values.items():
        if value is not None and name in _TYPES and not isinstance(value, _TYPES[name][0]):
            raise TypeError(f"{name} takes {_TYPES[name][1]}, not {value!r}")


def check_range(least: int, most: int, **numbers: float | None) -> None:
    """Refuses a number outside a range. That includes NaN, which would switch a gate off."""
    for name, number in numbers.items():
        if number is not None and not (isinstance(number, Real) and least <= number <= most):
            raise MetricrigError(f"--{name.replace('_', '-')} takes a number from {least} to {most}, not {number!r}.")


def check_choices(flag: str, given: Iterable[str], choices: tuple[str, ...]) -> None:
    """Refuses a word that an option doesn't take."""
    for word in given:
        if word not in choices:
            raise MetricrigError(f"{flag} takes {' or '.join(choices)}, not {word!r}.")


def texts_of(given: str | Iterable[str] | None) -> list[str]:
    """The values of a repeatable option, which a program may give as one text."""
    return [given] if isinstance(given, str) else list(given or ())


def names_of(given: Paths) -> list[str]:
    """The paths as they were written, which is how reports name them."""
    paths = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    for path in paths:
        if not isinstance(path, str | os.PathLike):
            raise TypeError(f"expected a path, or a list of paths, not {type(path).__name__}")
    return [os.fspath(path) for path in paths]


def paths_of(given: Paths) -> list[Path]:
    """One path or several, as a list."""
    return list(map(path_of, names_of(given)))


def optional_path(given: PathLike | None) -> Path | None:
    """The path of an option that may be left out."""
    return None if given is None else path_of(given)


def path_of(given: PathLike) -> Path:
    """One path. An empty one is refused, since it would stand for the current folder."""
    if given == "":
        raise MetricrigError("A path is empty. For the current folder, give a dot.")
    return Path(given)
