"""Finds and reads `NAME.metric.yaml`, and lays it over the files that it extends."""

import glob
import os
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from pathlib import Path, PureWindowsPath
from typing import TYPE_CHECKING, Any

from metricrig.parser.common.errors import FileError, SeveralErrors

from .cases import Case
from .fixtures import Fixtures, path_in
from .model import Settings, as_list

if TYPE_CHECKING:
    from .yaml_file import YamlFile

SUFFIX = ".metric.yaml"

_NEAR_SUFFIX = re.compile(r"(?P<name>.+?)\.metric(?P<plural>s?)(\.ya?ml)+(\.txt)?", re.IGNORECASE)


@dataclass(frozen=True)
class InvalidCase:
    """A case that has mistakes."""

    name: str | None
    """None where the case has no name."""
    errors: Sequence[FileError]


@dataclass(frozen=True)
class SettingsFile:
    """A metric's settings, and where they came from. The file needn't exist."""

    path: Path
    settings: Settings
    """The file's settings, laid over those that it extends. The shared fixtures are kept apart, in `shared`."""
    error: Callable[[tuple[str | int, ...], str], FileError]
    """Makes an error at the line of a key or item."""
    cases: Mapping[int, Case] = field(default_factory=dict)
    """The valid cases, by their position in the file's list."""
    invalid_cases: Mapping[int, InvalidCase] = field(default_factory=dict)
    shared: Sequence[tuple[Fixtures, Path]] = ()
    """The fixtures of each extended file, lowest first, with that file's path."""
    given: frozenset[str] = frozenset()
    """The settings that are written in the file or in one that it extends, and so aren't defaults."""

    @property
    def name(self) -> str:
        """The metric's name."""
        return self.path.name.removesuffix(SUFFIX)

    def beside(self, suffix: str) -> Path:
        """The metric's file with this suffix, such as `.snapshots.json`."""
        return self.path.with_name(self.name + suffix)

    @property
    def script_path(self) -> Path:
        """The script that these settings are for."""
        return self.resolve(self.settings.script) if self.settings.script else script_named(self.path.parent, self.name)

    def script_for(self, named: Path) -> Path:
        """The script to run when a command names this file, or the script beside it."""
        if named == self.path:
            if not self.script_path.is_file():
                for other in self.path.parent.glob("*.[Jj][Ss]"):
                    if other.stem.lower() == self.name.lower():
                        refuse_misnamed_beside(other)
                cause = f"its script, {self.script_path}, isn't there. Name the right one with `script`."
                raise self.error(("script",), cause)
            return self.script_path
        if self.settings.script and named.exists() and named.resolve() != self.script_path.resolve():
            cause = f"these settings are for {self.script_path}, not {named}. Remove `script`, or name {self.path}."
            raise self.error(("script",), cause)
        return named

    def resolve(self, written: str) -> Path:
        """A path as written in the file, on any system."""
        return path_in(self.path.parent, written)

    @property
    def sources(self) -> list[Path]:
        """The files and folders in which the cases find their executions."""
        return [self.resolve(source) for case in self.cases.values() for source in as_list(case.execution)]

    def line_of(self, place: int) -> int:
        """The line on which the case at this position begins."""
        return self.error(("cases", place), "").line or 1


def settings_path(path: Path) -> Path:
    """The settings file of a script; or the path itself, if it is one."""
    return path if path.name.endswith(SUFFIX) else path.parent / (path.stem + SUFFIX)


def script_named(folder: Path, name: str) -> Path:
    """`NAME.js` in a folder, with the ending in whichever letter case it has, as Windows would find it."""
    paths = [folder / f"{name}.{ending}" for ending in ("js", "JS", "Js", "jS")]
    return next(filter(os.path.lexists, paths), paths[0])


def refuse_misnamed(path: Path) -> None:
    """Refuses a settings file that would be passed over for a slip in its name, such as `NAME.metric.yaml.txt`."""
    near = None if path.name.endswith(SUFFIX) else _NEAR_SUFFIX.fullmatch(path.name)
    if near is None:
        return
    # Other tools have files such as `server.metrics.yaml`, so that name counts only beside a script.
    has_script = script_named(path.parent, near["name"]).exists()
    if has_script or not near["plural"]:
        raise FileError(path, f"isn't read under this name. Rename it to {near['name']}{SUFFIX}.")


def read_settings(path: Path, *, keep_invalid_cases: bool = False) -> SettingsFile:
    """The settings for a script, or in a settings file. A script that has none gets the defaults.

    Raises:
        MetricrigError: Names every mistake. With `keep_invalid_cases`, those in cases alone raise nothing.
    """
    file = settings_path(path)
    if file != path and not os.path.lexists(file):
        refuse_misnamed_beside(path)
        return SettingsFile(file, Settings(), lambda _, cause: FileError(path, cause))
    from .yaml_file import read_yaml  # A metric with no settings file needs neither YAML nor pydantic.

    if file.is_symlink() and not file.exists():
        raise FileError(file, f"is a link to {file.readlink()}, which isn't there.")
    return settings_in(read_yaml(file), keep_invalid_cases=keep_invalid_cases)


def refuse_misnamed_beside(script: Path) -> None:
    """Refuses a settings file that is meant for this script, but has a slip in its name."""
    for path in sorted(script.parent.glob(f"{glob.escape(script.stem)}.[Mm][Ee][Tt]*")):
        refuse_misnamed(path)
    meant = script.stem + SUFFIX
    for path in sorted(script.parent.glob(f"*{SUFFIX}")):
        is_like = path.name.lower() == meant.lower() and not os.path.lexists(script.with_name(meant))
        if is_like and script.exists() and not script_named(path.parent, path.name.removesuffix(SUFFIX)).exists():
            raise FileError(
                path, f"differs from {script.name} in letter case, which counts here. Rename it to {meant}."
            )


def settings_in(document: "YamlFile", *, keep_invalid_cases: bool = False) -> SettingsFile:
    """The settings in a YAML document that has been read already."""
    file, _ = _read_layers(document, ())
    if file.invalid_cases and not keep_invalid_cases:
        raise SeveralErrors.in_line_order(error for case in file.invalid_cases.values() for error in case.errors)
    return file


def _read_layers(document: "YamlFile", extenders: Sequence[Path]) -> tuple[SettingsFile, dict[str, Any]]:
    """The file's settings, and the same as plain data. `extenders` are the files whose `extends` led to this one."""
    from .places import restore_text
    from .validation import validate

    data = {} if document.data is None else document.data
    if not isinstance(data, dict):
        raise document.error((), "should be a mapping of settings, such as `pass_at: 1` and `cases:`")
    restore_text(document)
    for key in ("cases", "script") if extenders else ():
        if key in data:
            raise document.error((key,), f"`{key}` belongs to one metric, but {extenders[-1]} extends this file.")
    shared: list[tuple[Fixtures, Path]] = []
    if isinstance(written := data.get("extends"), str):
        base, base_data = _read_layers(_extended(document, written, extenders), [*extenders, document.path])
        data = _laid_over(base_data, data, re.sub(r"[^/\\]*$", "", written))
        dropped = {key: default for key, default in vars(Fixtures()).items() if key in data and data[key] is None}
        shared = [(replace(layer, **dropped), path) for layer, path in (*base.shared, (base.settings, base.path))]
    settings, cases, mistakes = validate(document, data)
    invalid = {place: InvalidCase(_name_of(data["cases"][place]), errors) for place, errors in mistakes.items()}
    given = frozenset(key for key, value in data.items() if value is not None)
    return SettingsFile(document.path, settings, document.error, cases, invalid, shared, given), data


def _laid_over(shared: dict[str, Any], own: dict[str, Any], shared_folder: str) -> dict[str, Any]:
    """Two files' settings as one, as if the file that extends the other had written them all.

    The shared fixtures are left out: they stay a layer of their own, which the instance lays the others over.

    Args:
        shared: The valid settings of the shared file.
        own: The settings of the file that extends it. A null there puts back the default.
        shared_folder: The way from this file's folder to the shared file's, ending in `/` unless it is empty.
    """
    layered = {fixture.name for fixture in fields(Fixtures)}
    merged = {key: value for key, value in shared.items() if key not in layered and value is not None}
    if "inputs_file" in merged:
        merged["inputs_file"] = _rebased(merged["inputs_file"], shared_folder)
    # A pass mark of either kind replaces one of the other, since a file can't have both.
    if isinstance(own.get("indicators"), list) and any(_has_mark(indicator) for indicator in own["indicators"]):
        merged.pop("pass_at", None)
    if _has_mark(own) and "indicators" in merged:
        merged["indicators"] = [indicator | {"pass_at": None} for indicator in merged["indicators"]]
    for key, value in own.items():
        if key == "allow" and value is not None:
            merged[key] = [*as_list(value), *as_list(merged.get(key))]
        elif isinstance(value, dict) and isinstance(merged.get(key), dict):
            merged[key] = merged[key] | value
        else:
            merged[key] = value
    return merged


def _has_mark(settings: object) -> bool:
    return isinstance(settings, dict) and settings.get("pass_at") is not None


def _rebased(written: str, folder: str) -> str:
    return written if PureWindowsPath(written).anchor else folder + written


def _extended(document: "YamlFile", written: str, extenders: Sequence[Path]) -> "YamlFile":
    from .yaml_file import read_yaml

    path = path_in(document.path.parent, written)
    if not path.is_file():
        raise document.error(("extends",), f"`extends` names {path}, but there is no such file.")
    if any(path.samefile(file) for file in (*extenders, document.path) if file.exists()):
        raise document.error(("extends",), f"`extends` goes round in a circle, back to {path}.")
    return read_yaml(path)


def _name_of(case: object) -> str | None:
    name = case.get("name") if isinstance(case, dict) else None
    return name if isinstance(name, str) else None
