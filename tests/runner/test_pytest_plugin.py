import subprocess
import sys

import pytest
from support import record, script, write

SUITE = """cases:
- {name: right, execution: run.json, expect: {score: 1}}
- {name: wrong, execution: run.json, expect: {score: 0}}
"""


def run_pytest(*arguments):
    write("pytest.ini", "[pytest]")
    return subprocess.run(
        [sys.executable, "-m", "pytest", *arguments], capture_output=True, text=True, check=False
    ).stdout


@pytest.fixture(autouse=True)
def _metric(_in_an_empty_folder):
    write("m.js", script("payload.nothing;"))
    write("run.json", record())
    write("m.metric.yaml", SUITE)


@pytest.mark.parametrize("flags", [[], ["-n", "2"]])
def test_each_case_is_an_item(flags):
    output = run_pytest(*flags)
    assert "FAILED m.metric.yaml::wrong" in output
    assert "expected: 0" in output
    assert "1 failed, 1 passed" in output


def test_a_warning_fails_only_when_strict():
    assert "1 passed, 1 warning" in run_pytest("m.metric.yaml::right")
    assert "1 failed" in run_pytest("m.metric.yaml::right", "--metricrig-strict")


def test_a_malformed_suite_is_a_collection_error():
    write("m.metric.yaml", "caes: []")
    assert "m.metric.yaml:1: unknown key 'caes'" in run_pytest()


def test_another_project_pays_for_two_small_modules():
    write(
        "other/test_it.py",
        "import sys\ndef test_it(): print(sorted(m for m in sys.modules if m.startswith('metricrig')))",
    )
    assert "['metricrig', 'metricrig.pytest_plugin']" in run_pytest(
        "-s", "--rootdir", "other", "--confcutdir", "other", "other"
    )
