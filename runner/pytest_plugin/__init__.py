"""Lets pytest collect `*.metric.yaml`. Every pytest on the machine loads this, so it imports nothing until it must."""

from pathlib import Path

import pytest


def pytest_addoption(parser: pytest.Parser) -> None:
    """Adds `--metricrig-strict`."""
    parser.addoption("--metricrig-strict", action="store_true", help="fail a metric's case on any warning")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    """Collects a suite, or a file whose name just misses being one, which then fails."""
    if not file_path.name.lower().removesuffix(".txt").endswith((".metric.yaml", ".metric.yml")):
        return None
    from .items import SuiteFile

    return SuiteFile.from_parent(parent, path=file_path)
