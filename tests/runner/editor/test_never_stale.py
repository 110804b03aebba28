"""What the page shows follows what it was worked out from, and an error lasts no longer than its cause."""

import json
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

from selenium.webdriver import Keys
from support import ROOT, cli, record, script, wait_until, write
from support.editor import project

SAYS_CONDITIONS = script(
    score="3",
    value="currentInputs.word + ' ' + typeof context['AgenticExecutionParserTool.output'] + ' ' + envelope.status",
)
WORD = {"word": {"test_value": "usual"}}


def controls(tab):
    return tab.run("return [...document.querySelectorAll('#inputs textarea, #parser, #form')].map(({value}) => value)")


def test_a_suite_is_out_of_date_once_any_of_its_files_changes(edit, tab):
    write("Word.js", "var Word = 'shared';")
    case = {"name": "one", "execution": "logs", "plan": "one", "expect": {"value": "shared"}}
    project(script(value="Word"), includes="Word.js", cases=[case])
    tab.open(edit())
    tab.click("[role=tab]", "Suite")
    for file in map(Path, ("m.metric.yaml", "Word.js", "logs/runs.jsonl")):
        tab.click("#run-suite")
        tab.see("#suite-summary", "1 passed, 0 failed")
        file.write_bytes(file.read_bytes() + b"\n")
        tab.see("#suite-summary", "Out of date")
        assert (tab.texts("#suite-count"), tab.lines_with("covered")) == ([""], [])
    write("Word.js", "var Word = 'other';")
    tab.click("#run-suite")
    tab.see("#suite-summary", "0 passed, 1 failed")


def test_a_suite_is_out_of_date_once_its_server_has_been_replaced(edit, tab):
    write("case.json", record("one", "Help"))
    project(cases=[{"name": "one", "execution": "case.json", "expect": {"score": 1}}])
    editor = edit()
    tab.open(editor)
    tab.click("[role=tab]", "Suite")
    tab.click("#run-suite")
    tab.see("#suite-summary", "1 passed, 0 failed")
    editor.stop()
    write("case.json", record("one", "Help me"))
    tab.switch_to(tab.new_tab(edit().address))
    tab.see("#suite-summary", "Out of date")


def test_an_error_goes_once_its_action_succeeds(edit, tab):
    tab.open_empty(edit())
    tab.drop("notes.json", "{broken")
    tab.see(".notice.bad", "notes.json")
    tab.click("#start button", "Use the samples")
    tab.see("#start", "10 executions loaded")
    assert tab.texts(".notice.bad") == []
    tab.one("#start-name").send_keys("/path", Keys.ENTER)
    tab.see(".notice.bad", "is a path")
    tab.one("#start-name").send_keys(Keys.BACKSPACE * 5, Keys.ENTER)
    tab.settle()
    assert tab.texts(".notice.bad") == []


def test_a_script_that_is_put_in_an_empty_folder_opens(edit, tab):
    tab.visit(edit().address)
    tab.see("#start", "Drop an export")
    write("m.js", script("// Copied in."))
    tab.come_back()
    tab.see(".view-line", "Copied in.")


def test_a_list_of_metrics_that_comes_late_takes_no_newer_metric_away(edit, tab):
    project()
    tab.open(edit())
    tab.hold_back("metrics")
    tab.come_back()
    tab.wait_until_held()
    write("n.js", script())
    tab.come_back()
    tab.driver.execute_async_script("setTimeout(arguments[0], 500)")  # Time for a second answer to overtake the first.
    tab.release()
    tab.wait_for("#metrics option", "m", "n")


def test_no_figures_are_shown_before_the_labels_are_read(edit, tab):
    project()
    shutil.copy("m.js", "n.js")
    write("n.metric.yaml", "pass_at: 4")
    write("n.labels.csv", "execution,label\none,fail\nfour,pass\n")
    tab.open(edit())
    tab.hold_back("labels")
    tab.pick("#metrics", "n")
    tab.wait_for(".row .outcome:first-child", "not passing 1", "not passing 2", "not passing 3", "passing 4")
    tab.driver.execute_async_script("setTimeout(arguments[0], 500)")  # Time for the figures to come.
    assert tab.texts("#totals strong") == []
    tab.release()
    tab.see("#totals", "Kappa, 2 labels 1.00")


def test_labels_that_could_not_be_read_are_shown_once_they_can(edit, tab):
    project()
    write("m.labels.csv", "execution,label\none,pass\n")
    tab.open(edit())
    tab.run("""const real = window.fetch;
    window.isHeld = true;
    window.fetch = async (address, options) => address.endsWith('/labels') && window.isHeld
      ? new Response('{"error": "Another program has it open."}', {status: 400}) : real(address, options);""")
    write("m.labels.csv", "execution,label\none,pass\ntwo,fail\n")
    tab.see(".notice.bad", "Another program has it open")
    tab.run("window.isHeld = false")
    tab.wait_for("#label-count", "2 labelled, 2 to go")
    assert tab.texts(".notice") == []


def test_no_word_of_a_stopped_server_is_left_once_it_is_back(edit, tab):
    project()
    tab.open(edit())
    tab.run("""const real = window.fetch;
    Object.assign(window, {isDown: true, failed: []});
    window.fetch = async (address, options) => {
      if (!/on-disk|label$/.test(address)) return real(address, options);
      if (!window.isDown) return new Promise(() => {});  // So that no second try clears what the first left.
      window.failed.push(address);
      throw new TypeError('Failed to fetch');
    };
    document.querySelector('#label-pass').click();""")
    wait_until(lambda: {"/api/on-disk", "/api/label"} <= set(tab.run("return window.failed")))
    tab.see(".notice.bad", "Your text stays in this tab")
    tab.run("window.isDown = false")
    tab.come_back()
    tab.wait_for(".notice")


def test_broken_settings_are_not_said_to_have_no_inputs(edit, tab):
    project(inputs=WORD)
    tab.open(edit())
    tab.click("[role=tab]", "Inputs")
    write("m.metric.yaml", "pas_at: 3")
    tab.wait_for("#inputs", "The inputs are shown once the settings are read.")


def test_the_history_gains_a_run_that_was_made_in_a_terminal(edit, tab):
    project()
    tab.open(edit())
    tab.click("[role=tab]", "History")
    tab.see("#history", "Each Run Test is kept here")
    cli("run", "m.js", "logs", "--plan", "two")
    tab.come_back()
    tab.see("#history", "m on two")


def test_typed_inputs_the_form_and_the_parser_belong_to_their_metric_and_last(edit, tab):
    project(SAYS_CONDITIONS, inputs=WORD)
    shutil.copy("m.js", "n.js")
    shutil.copy("m.metric.yaml", "n.metric.yaml")
    tab.open(edit())
    tab.click("[role=tab]", "Inputs")
    tab.one("#inputs textarea").send_keys("typed")
    tab.pick("#form", "string")
    tab.pick("#parser", "fails")
    tab.pick("#metrics", "n")
    tab.see("#result", "usual object success")
    wait_until(lambda: controls(tab) == ["", "", "object"])  # The inputs and the result come in either order.
    tab.pick("#metrics", "m")
    for _ in range(2):
        tab.see("#result", "typed string success")
        wait_until(lambda: (controls(tab), tab.texts("#input-count")) == (["typed", "error", "string"], ["1 typed"]))
        tab.driver.refresh()
    write("m.metric.yaml", "pass_at: 3")
    tab.see("#result", "undefined string success")  # An input that has no box any more doesn't count unseen.


def test_ctrl_enter_in_the_middle_of_typing_an_input_runs_with_it(edit, tab):
    project(SAYS_CONDITIONS, inputs=WORD)
    tab.open(edit())
    tab.click("[role=tab]", "Inputs")
    tab.one("#inputs textarea").send_keys("typed", Keys.CONTROL, Keys.ENTER)
    tab.see("#result", "typed object")
    tab.settle()
    tab.see("#test-result .indicator", "typed object")
    assert tab.texts(".when-tested")[0].startswith("Run at")


def test_a_run_test_from_the_history_has_its_verdict_inputs_form_and_parser(edit, tab):
    project(SAYS_CONDITIONS, inputs=WORD)
    cli("run", "m.js", "logs", "--plan", "two", "--input", "word=past", "--as", "string")
    tab.open(edit())
    tab.pick("#parser", "fails")
    tab.control(Keys.ENTER)
    tab.see(".conditions", "The parser failed, as object")
    tab.click("[role=tab]", "Inputs")
    tab.one("#inputs textarea").send_keys("now")
    tab.click("[role=tab]", "History")
    tab.click("#history .entry:nth-child(2) button")
    tab.see(".when-tested", "From the history: m")
    assert tab.texts("#test-result .verdict, .conditions") == [
        "passing 3",
        "The parser worked, as string · word = past",
    ]
    wait_until(lambda: (controls(tab), tab.texts("#result .id")) == (["past", "", "string"], ["two"]))
    tab.click(".notice button", "Undo")
    wait_until(lambda: controls(tab) == ["now", "error", "object"])
    assert len(json.loads(cli("history", "--json").stdout)) == 2


def test_a_run_test_that_0_2_0_kept_opens(edit, tab):
    project()
    Path(".metricrig").mkdir()
    with closing(sqlite3.connect(".metricrig/history.sqlite3")) as database:
        database.executescript((ROOT / "tests/stored/0.2.0/history.sql").read_text("utf-8"))
    tab.open(edit())
    tab.click("[role=tab]", "History")
    tab.click("#history button")
    wait_until(lambda: tab.texts("#test-result .verdict"))
    tab.see(".conditions", "weren't kept")


def test_the_undo_of_a_past_runs_conditions_is_not_offered_for_another_metric(edit, tab):
    project()
    shutil.copy("m.js", "n.js")
    shutil.copy("m.metric.yaml", "n.metric.yaml")
    cli("run", "m.js", "logs", "--plan", "three")
    tab.open(edit())
    tab.pick("#form", "string")
    tab.click("[role=tab]", "History")
    tab.click("#history .entry button")
    tab.see(".notice", "those of that Run Test")
    tab.pick("#metrics", "n")
    tab.wait_for(".notice")
