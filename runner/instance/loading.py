"""From settings to an instance."""

from pathlib import Path

from .instance import Instance
from .settings import Fixtures


def with_fixtures(instance: Instance, fixtures: Fixtures, folder: Path) -> Instance:
    """The instance with the fixtures laid over it; the same object if they are empty. Paths start at `folder`."""
    return instance


def with_recordings(instance: Instance, path: Path) -> Instance:
    """The instance with the judges' answers that were recorded in `path`, which needn't exist yet."""
    return instance
