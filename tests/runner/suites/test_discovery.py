"""Which suites some paths stand for."""

import os
from pathlib import Path

import pytest
from support import cli, run, script, write
from support.suite_runs import run_suites, write_suite

from metricrig import MetricrigError

CASE = "name: a, execution: run.json, expect: {score: 1}"

needs_links = pytest.mark.skipif(os.name == "nt", reason="links need a privilege on Windows")


def suites_run(*paths):
    return [run.suite.file for run in run_suites(*paths).suite_runs]


@pytest.mark.parametrize(
    "name", ["b.metric.YAML", "b.Metric.yaml", "b.metric.yaml.txt", "b.metric.yaml.yaml", "b.yaml", "b_metric.yml"]
)
def test_a_suite_with_a_slip_in_its_name_is_refused(name):
    write_suite(CASE)
    write_suite(CASE, name="b")
    Path("b.metric.yaml").rename("moved").rename(name)  # Wine ignores a renaming that changes only the case.
    with pytest.raises(MetricrigError, match=r"Rename it to b\.metric\.yaml"):
        run_suites()


@pytest.mark.parametrize("given", ["calls: []", "messages: []"])
def test_a_misnamed_suite_whose_cases_name_no_execution_is_refused(given):
    write_suite(CASE)
    write("b.js", script())
    write("b.yaml", f"cases: [{{name: a, {given}, expect: {{score: 9}}}}]")
    with pytest.raises(MetricrigError, match=r"Rename it to b\.metric\.yaml"):
        run_suites()


def test_a_copy_of_a_suite_is_named_and_other_yaml_isnt():
    write_suite(CASE)
    for name in ("m.metric (1).yaml", "m.metric.yaml.bak"):
        write(name, Path("m.metric.yaml").read_text())
    write("m.yaml", "cases: [another tool's]")
    notes = []
    assert run_suites(note=notes.append).exit_status == 0
    assert [text.partition(",")[0] for text in notes] == ["m.metric (1).yaml looks like a suite"]


@pytest.mark.parametrize(("settings", "message"), [(None, "c: holds no"), ("pass_at: 1", "c: has no `cases`")])
def test_a_folder_that_was_named_must_have_something_to_run(settings, message):
    write_suite(CASE, name="a/m")
    write("c/n.js", script())
    if settings:
        write("c/n.metric.yaml", settings)
    with pytest.raises(MetricrigError, match=message):
        run_suites("a", "c", min_coverage=100)


@needs_links
def test_links_are_followed_and_a_dangling_one_is_named():
    write_suite(CASE, name="here/m")
    write_suite(CASE, name="there/far")
    Path("here/linked").symlink_to("../there")
    write("here/twin.js", script(score="0"))
    Path("here/twin.metric.yaml").symlink_to("m.metric.yaml")
    assert suites_run("here", "there") == ["here/m.metric.yaml", "here/twin.metric.yaml", "here/linked/far.metric.yaml"]
    Path("m.metric.yaml").symlink_to("gone.yaml")
    (broken,) = run_suites().not_run
    assert broken.message == "m.metric.yaml: is a link to gone.yaml, which isn't there."
    with pytest.raises(MetricrigError, match="is a link"):
        run(script())


def test_settings_for_another_script_arent_taken_for_the_one_beside_them():
    write_suite(CASE, head="script: old.js")
    write("old.js", script())
    for attempt in (lambda: run_suites("m.js"), lambda: run(script())):
        with pytest.raises(MetricrigError, match=r"m\.metric\.yaml:1: these settings are for old\.js, not m\.js"):
            attempt()
    assert suites_run("old.js") == suites_run("m.metric.yaml") == ["m.metric.yaml"]


def test_an_include_stands_for_the_suites_that_load_it():
    write("lib/Limit.js", "var Limit = {most: 1};")
    write("lib/Rules.js", "var Rules = {most: Limit.most};")
    write("lib/Unused.js", "var Unused = 1;")
    write_suite(CASE, name="direct", source=script(score="Limit.most"), head="includes: lib")
    write_suite(CASE, name="deep/through", source=script(score="Rules.most"), head="includes: ../lib")
    write_suite(f"{CASE}, includes: lib/Limit.js", name="in_a_case", source=script(score="Limit.most"))
    write_suite(CASE, name="unrelated", source=script("// Limit"), head="includes: lib")
    assert suites_run("lib/Limit.js") == ["direct.metric.yaml", "in_a_case.metric.yaml", "deep/through.metric.yaml"]
    assert suites_run("lib/Rules.js") == ["deep/through.metric.yaml"]
    with pytest.raises(MetricrigError, match="no suite here loads it"):
        run_suites("lib/Unused.js")
    write_suite(CASE, name="computed", source=script(score="globalThis['Un' + 'used']"), head="includes: lib")
    assert suites_run("lib/Unused.js") == ["computed.metric.yaml"]
    write("unknown.metric.yaml", "includes: [")
    assert run_suites("lib/Rules.js").exit_status == 2


@pytest.mark.parametrize("ending", ["JS", "Js"])
def test_settings_find_a_script_whose_ending_is_in_capitals(ending):
    write_suite(CASE, name="Bad")
    Path("Bad.js").rename("moved").rename(f"Bad.{ending}")
    assert [run_suites(*paths).exit_status for paths in ([], [f"Bad.{ending}"])] == [0, 0]
    Path("Bad.metric.yaml").rename("Bad.yaml")
    with pytest.raises(MetricrigError, match=r"Rename it to Bad\.metric\.yaml"):
        run_suites()


@pytest.mark.parametrize("command", [["test"], ["test", "bad.js"], ["eval", "bad.js", "--data", "run.json"]])
def test_settings_whose_name_differs_from_the_scripts_in_letter_case_are_not_passed_over(command):
    write_suite(CASE, name="Bad")
    if Path("bad.js").exists():
        pytest.skip("this file system ignores letter case")
    Path("Bad.js").rename("bad.js")
    assert "in letter case, which counts here. Rename it to bad.metric.yaml" in cli(*command, status=2).stderr
    write("Bad.js", script())
    cli("eval", "bad.js", "--data", "run.json")
