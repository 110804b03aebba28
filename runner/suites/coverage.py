"""Which lines and branches of the scripts the tests ran."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from ..script.rewrites.coverage import points_of
from ..script.source import Script
from .suite_run import SuiteRun


@dataclass(frozen=True)
class Branch:
    """One way through a condition."""

    line: int
    missed: str
    """What to say if it never ran, such as "the condition was never true"."""
    runs: int


@dataclass(frozen=True)
class FileCoverage:
    """The coverage of one script or include."""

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
    """The percentage of lines and branches, counted together, that ran."""
    runs = [count for file in files for count in (*file.lines.values(), *(branch.runs for branch in file.branches))]
    return 100 * sum(map(bool, runs)) / len(runs) if runs else 100


def measure_coverage(runs: Iterable[SuiteRun]) -> list[FileCoverage]:
    """The coverage of each metric's script, and of each include that a test loaded, over all the suites."""
    counters: dict[Script, Counter[int]] = defaultdict(Counter)
    for tested in (tested for run in runs for tested in run.test_results):
        metric = tested.test.metric
        scripts = {
            script.file: _by_plain_name(script) for script in (*metric.instance.includes.values(), metric.script)
        }
        counters.setdefault(scripts[metric.script.file], Counter())
        for counter, count in tested.hits.items():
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
