"""`--watch`: does a command's work again whenever one of its files changes."""

import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path

import click

from metricrig.parser.errors import FileError, MetricrigError

from ..reports.terminal import note
from ..suites.discovery import visible_tree


def once_or_watching(work: Callable[[list[Path]], int], *, watching: bool) -> None:
    """Exits with the status of `work`, or repeats it until Ctrl-C. It adds the paths that it reads to its list."""
    if not watching:
        raise click.exceptions.Exit(work([]))
    paths: list[Path] = []
    while True:
        started = time.time()
        click.clear()
        try:
            work(paths)
        except MetricrigError as error:
            note(f"Error: {error}")
            if isinstance(error, FileError):
                paths.append(Path(error.path))
        sys.stdout.flush()
        note("\nWatching for changes. Press Ctrl-C to stop.")
        paths = list(dict.fromkeys(paths))
        _wait_for_change(paths, since=started)


def _wait_for_change(paths: list[Path], since: float) -> None:
    from watchfiles import watch

    files = {path.resolve() for path in paths}
    folders = {folder for path in files for folder, _ in visible_tree(path)}

    def matters(path: Path) -> bool:
        return path in files or (path.parent in folders and path.suffix in (".js", ".yaml")) or path.parent in files

    def edited_during_the_work() -> Iterator[bool]:
        for path in filter(
            matters, {*files, *(file for path in files for _, names in visible_tree(path) for file in names)}
        ):
            with suppress(OSError):
                yield path.is_file() and since <= path.stat().st_mtime <= time.time()

    # Folders are watched rather than files, since many editors save by replacing the file.
    watched = folders | {path.parent for path in files if path.parent.is_dir()}
    changes = watch(
        *watched,
        watch_filter=lambda _, name: matters(Path(name)) and not os.path.basename(name).startswith("."),
        recursive=False,
        rust_timeout=100,
        yield_on_timeout=True,
    )
    if not next(changes) and not any(edited_during_the_work()):
        next(filter(None, changes))
    changes.close()
