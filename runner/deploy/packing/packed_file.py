"""The file that `pack --out` writes and `--check` reads."""

from collections.abc import Sequence
from pathlib import Path

from metricrig.parser.common.errors import FileError
from metricrig.parser.common.input_guard import InputGuard

from ...script.source import read_script
from ...settings.file import settings_path


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    """Refuses a file that the packed script was made from, or that is the source of another metric."""
    InputGuard(inputs).check(path)
    if path.is_dir():
        raise FileError(path, "is a folder. Give --out the name of a file, such as dist/packed.js.")
    if path.exists() and settings_path(path).exists():
        raise FileError(path, f"belongs to {settings_path(path).name}, so it won't be replaced. Choose another --out.")


def is_up_to_date(path: Path, text: str) -> bool:
    """Whether the file holds this script, in whichever line endings Git has checked it out."""
    return path.is_file() and read_script(path).text == text
