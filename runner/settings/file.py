"""Finding and reading `NAME.metric.yaml`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from metricrig.parser.common.errors import FileError, SeveralErrors

from .cases import Case
from .model import Settings

SUFFIX = ".metric.yaml"

_MISSPELT_SUFFIXES = (".metric.yml", ".metrics.yaml", ".metrics.yml")


@dataclass(frozen=True)
class SettingsFile:
    """A metric's settings, and where they came from. The file needn't exist."""

    path: Path
    settings: Settings
    error: Callable[[tuple[str | int, ...], str], FileError]
    """Makes an error at the line of a key or item."""
    cases: Mapping[int, Case] = field(default_factory=dict)
    """The valid cases, by their position in the file's list."""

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
        return self.resolve(self.settings.script) if self.settings.script else self.beside(".js")

    def resolve(self, written: str) -> Path:
        """A path as written in the file, on any system."""
        return self.path.parent / written.replace("\\", "/")


class InvalidSettings(SeveralErrors):
    """The mistakes in a settings file. `remainder` holds the settings and cases that are valid."""

    def __init__(self, errors: Sequence[FileError], remainder: SettingsFile) -> None:
        super().__init__(sorted(errors, key=lambda error: error.line or 0))
        self.remainder = remainder


def settings_path(path: Path) -> Path:
    """The settings file of a script; or the path itself, if it is one."""
    return path if path.name.endswith(SUFFIX) else path.parent / (path.stem + SUFFIX)


def refuse_misnamed(path: Path) -> None:
    """Refuses a settings file that would be passed over for a slip in its name: this one, or this script's."""
    for suffix in _MISSPELT_SUFFIXES:
        name = path.stem if path.suffix == ".js" else path.name.removesuffix(suffix)
        misnamed = path.parent / (name + suffix)
        is_ours = suffix == ".metric.yml" or (path.parent / f"{name}.js").exists()
        if (path.suffix == ".js" or misnamed == path) and is_ours and misnamed.exists():
            raise FileError(misnamed, f"isn't read under this name. Rename it to {name}{SUFFIX}.")


def read_settings(path: Path) -> SettingsFile:
    """The settings for a script, or in a settings file. A script that has none gets the defaults."""
    file = settings_path(path)
    if file != path and not file.exists():
        refuse_misnamed(path)
        return SettingsFile(file, Settings(), lambda _, cause: FileError(path, cause))
    from .validation import validate
    from .yaml_file import read_yaml

    document = read_yaml(file)
    settings, cases, errors = validate(document)
    found = SettingsFile(file, settings, document.error, cases)
    if errors:
        raise InvalidSettings(errors, found)
    return found
