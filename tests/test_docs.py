"""The manual is true: its commands run, its links lead somewhere, and it leaves nothing out."""

import dataclasses
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import command_reference
import pytest
import tutorial
from support import ROOT

from metricrig.results.warning import CODES
from metricrig.settings.cases import Case, Expectation
from metricrig.settings.model import Settings

PAGES = [ROOT / "README.md", ROOT / "example_metrics/README.md", *sorted((ROOT / "docs").glob("*.md"))]
SET_UP = re.compile(r"python3 -m venv \.venv && \.venv/bin/pip install [^&]+ && \.venv/bin/")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text("utf-8"), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return [pytest.param(page, id=page.relative_to(ROOT).as_posix()) for page in PAGES if blocks(page, language)]


def run_beside_the_examples(*command):
    shutil.copytree(ROOT / "example_metrics", "example_metrics", dirs_exist_ok=True)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    done = subprocess.run(command, env={**os.environ, "PATH": path}, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout[-2000:] + done.stderr[-2000:]


@pytest.mark.skipif(sys.platform == "win32", reason="the commands are written for a Unix shell")
@pytest.mark.parametrize("page", [one for one in pages_with("sh") if one.values != (tutorial.PATH,)])
def test_the_commands_run(page):
    commands = SET_UP.sub("", "".join(blocks(page, "sh"))).replace("pytest -n auto\n", "")
    run_beside_the_examples("sh", "-exc", commands)


@pytest.mark.parametrize("page", ["chromium"], indirect=True)
def test_the_tutorial_can_be_followed(page):
    tutorial.follow(page)


@pytest.mark.parametrize("page", pages_with("python"))
def test_the_programs_run(page):
    run_beside_the_examples(sys.executable, "-c", "".join(blocks(page, "python")))


def test_ci_runs_the_readmes_test_command():
    (command,) = [block for block in blocks(PAGES[0], "sh") if "pytest" in block]
    assert command in (ROOT / ".ci/run").read_text("utf-8")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", target.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles]


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[2:] if f"(docs/{page.name})" not in PAGES[0].read_text("utf-8")] == []


def test_the_command_reference_is_current():
    assert command_reference.PATH.read_text("utf-8") == command_reference.reference()


@pytest.mark.parametrize(("page", "model"), [("settings", Settings), ("suites", Case), ("suites", Expectation)])
def test_every_setting_is_described(page, model):
    text = (ROOT / f"docs/{page}.md").read_text("utf-8")
    assert [field.name for field in dataclasses.fields(model) if f"`{field.name.rstrip('_')}`" not in text] == []


def test_every_warning_is_described_and_no_other():
    sources = [
        path
        for folder in ("runner", "js_stdlib")
        for kind in ("py", "js")
        for path in (ROOT / folder).rglob(f"*.{kind}")
    ]
    raising = re.compile(r"""(?:(?<!console\.)warn(?:ing)?\(|code[=:])\s*["']([a-z]+(?:-[a-z]+)*)["']""")
    raised = {code for path in sources for code in raising.findall(path.read_text("utf-8"))}
    described = re.findall(r"^\| `([a-z-]+)`", (ROOT / "docs/warnings.md").read_text("utf-8"), re.MULTILINE)
    assert set(described) == raised == CODES
