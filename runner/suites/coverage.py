"""Which lines and branches of the scripts the tests ran."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..script.rewrites.coverage import points_of
from ..script.source import Script
from .running import SuiteRun


@dataclass(frozen=True)
class Branch:
    """One way through a condition."""

    line: int
    missed: str
    """What it means that it never ran."""
    runs: int


@dataclass(frozen=True)
class FileCoverage:
    """One script or include."""

    file: str
    lines: dict[int, int]
    """For each line on which statements begin, the runs of the one that ran least."""
    branches: Sequence[Branch]

    @property
    def uncovered_lines(self) -> list[int]:
        """The lines with a statement that never ran."""
        return [line for line, runs in self.lines.items() if not runs]

    @property
    def uncovered_branches(self) -> list[Branch]:
        """The branches that were never taken."""
        return [branch for branch in self.branches if not branch.runs]


def percent_covered(files: Iterable[FileCoverage]) -> float:
    """Lines and branches together."""
    runs = [count for file in files for count in (*file.lines.values(), *(branch.runs for branch in file.branches))]
    return 100 * sum(map(bool, runs)) / len(runs) if runs else 100


def measure_coverage(runs: Iterable[SuiteRun]) -> list[FileCoverage]:
    """Each metric's script, and each include that a test loaded. One that several suites share is counted once."""
    counters: dict[Script, Counter[int]] = defaultdict(Counter)
    for verdict in (verdict for run in runs for verdict in run.verdicts):
        metric = verdict.test.metric
        scripts = {
            script.file: _by_plain_name(script) for script in (*metric.instance.includes.values(), metric.script)
        }
        counters.setdefault(scripts[metric.script.file], Counter())
        for counter, count in verdict.hits.items():
            number, _, file = counter.partition(":")
            counters[scripts[file]][int(number)] += count
    return [_of_script(script, counts) for script, counts in counters.items()]


def _by_plain_name(script: Script) -> Script:
    name = os.path.normpath(script.file).replace(os.sep, "/")
    return script if name == script.file else Script(name, script.text)


def _of_script(script: Script, counts: Counter[int]) -> FileCoverage:
    lines: dict[int, int] = {}
    branches = []
    for number, point in enumerate(points_of(script.syntax)):
        if point.branch:
            branches.append(Branch(point.line, point.branch, counts[number]))
        else:
            lines[point.line] = min(counts[number], lines.get(point.line, counts[number]))
    return FileCoverage(script.file, dict(sorted(lines.items())), sorted(branches, key=lambda branch: branch.line))
