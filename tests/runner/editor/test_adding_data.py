"""Files that are dropped on the page, and the list that they join."""

import json
import shutil
from pathlib import Path

import pytest
from support import record, write
from support.editor import project

from metricrig.scaffold.samples import sample_executions

ROWS = ".row .request"


def listed(editor):
    return [execution["id"] for execution in editor.call("executions")["executions"]]


@pytest.mark.parametrize(
    ("folder", "arguments", "cases"),
    [
        ("logs", [], []),
        ("executions", [], []),
        ("data", ["--data", "data/runs.jsonl"], []),
        ("data", [], [{"name": "all", "execution": "data", "expect": "snapshot"}]),
    ],
)
def test_a_restart_lists_what_the_page_listed(edit, folder, arguments, cases):
    project(cases=cases)
    Path("logs").rename(folder)
    editor = edit(*arguments)
    editor.call("create", name="other", execution="one")
    for name in ("five", "six"):
        editor.send(f"/api/import?name={name}.json", json.dumps(record(name)).encode())
    before = listed(editor)
    editor.stop()
    assert set(before) >= {"one", "two", "three", "four", "five", "six"}
    assert listed(edit(*arguments)) == before


def test_a_file_dropped_beside_some_data_joins_no_other_and_may_be_deleted(edit):
    write("a.json", record("a"))
    write("b.json", record("b"))
    edit("--data", "a.json").send("/api/import?name=c.json", json.dumps(record("c")).encode())
    assert listed(edit("--data", "b.json")) == ["b"]
    shutil.rmtree("logs")
    assert edit("--data", "a.json").call("executions")["errors"] == []


def test_a_file_dropped_while_the_server_is_down_is_added_and_the_list_outlives_a_restart(edit, tab):
    project()
    Path("logs").rename("executions")
    editor = edit()
    tab.open(editor)
    tab.drop("first.json", json.dumps(record("first", "First")))
    tab.see(ROWS, "First")
    before = tab.texts(ROWS)
    editor.stop()
    tab.drop("second.json", json.dumps(record("second", "Second")))
    tab.see(".notice", "second.json will be added once")
    tab.switch_to(tab.new_tab(edit().address))
    tab.wait_for(ROWS, *before, "Second")
    assert (len(before), tab.texts(".notice.bad, .notice.warn")) == (5, [])


def test_a_real_drop_on_the_script_adds_files_and_refuses_a_script_and_a_folder(edit, tab):
    if tab.name != "chromium":
        pytest.skip("only Chromium lets a test drag files in from outside")
    project()
    dropped = [
        write("from/Zoë's export.json", record("dropped", "Dropped")),
        write("from/x.js", "var x;"),
        Path("from"),
    ]
    tab.open(edit())
    text, address = tab.text, tab.driver.current_url.partition("#")[0]
    data = {"items": [], "files": [str(path.absolute()) for path in dropped], "dragOperationsMask": 1}
    for kind in ("dragEnter", "dragOver", "drop"):
        assert kind != "drop" or tab.texts("body.dropping")
        tab.driver.execute_cdp_cmd("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})
    tab.see("#result .id", "dropped")
    tab.see(".notice.bad", "x.js is a script")
    tab.see(".notice.bad", "from can't be read. If it is a folder")
    assert (tab.text, tab.driver.current_url.partition("#")[0], tab.texts("body.dropping")) == (text, address, [])


def test_a_listing_that_comes_late_takes_no_added_file_off_the_list(edit, tab):
    tab.open_empty(edit())
    tab.hold_back("samples")
    tab.click("#start button", "Use the samples")
    tab.wait_until_held()
    tab.drop("more.json", json.dumps(record("more")))
    tab.run("return new Promise((resolve) => setTimeout(resolve, 500))")  # Time for the file to overtake them.
    tab.release()
    tab.see(".notice", "Saved as logs/more.json")
    tab.see("#start-data", f"{len(sample_executions().splitlines()) + 1} executions loaded")


def test_a_chosen_file_is_added(edit, tab):
    project()
    tab.open(edit())
    tab.run("document.querySelector('#file').hidden = false")
    tab.one("#file").send_keys(str(write("from/export.json", record("chosen")).absolute()))
    tab.see("#result .id", "chosen")


def test_a_file_that_one_tab_adds_is_listed_in_the_other(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    first = tab.new_tab(editor.address)
    tab.drop("more.json", json.dumps(record("more", "More")))
    tab.see(".notice", "1 new execution")
    tab.switch_to(first)
    tab.wait_for("#list-status", "5 executions")
    tab.settle()
    assert (tab.texts("#result .id"), tab.texts("#totals strong")[0]) == (["one"], "40.0%")


def test_executions_that_change_on_disk_are_offered_on_return_but_a_label_among_them_is_no_change(edit, tab):
    project()
    editor = edit("--data", ".")
    tab.open(editor)
    editor.call("label", metric=editor.metrics()["m"], execution="one", label="pass")
    assert editor.call("data-changed") is False
    write("logs/more.json", record("more", "More"))
    tab.come_back()
    tab.see(".notice", "The executions have changed on disk")
    tab.click(".notice button", "Reload")
    tab.see(ROWS, "More")
    assert not any("changed on disk" in text for text in tab.texts(".notice"))


def test_a_file_that_would_never_be_listed_is_refused(edit):
    project()
    status, text, _ = edit().send("/api/import?name=run.md", json.dumps(record("more")).encode())
    assert (status, "no .md file is read" in text, Path("logs/run.md").exists()) == (400, True, False)


def test_a_refusal_outlasts_the_drops_that_were_made_before_it_came(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    slow = """const real = window.fetch;
    window.fetch = async (address, options) => {
      if (address.endsWith('notes.json')) await new Promise((resolve) => (window.release = resolve));
      return real(address, options);
    };"""
    tab.run(slow)
    tab.drop("notes.json", "{broken")
    tab.wait_until_held()
    tab.drop("more.json", json.dumps(record("more")))
    tab.drop("other.json", "{broken")
    tab.release()
    tab.see(".notice", "Saved as logs/more.json")
    tab.see(".notice.bad", "other.json")
    assert "notes.json" in "".join(tab.texts(".notice.bad"))
    tab.drop("last.json", json.dumps(record("last")))
    tab.wait_for(".notice.bad")


def test_a_start_page_shows_what_another_tab_adds(edit, tab):
    editor = edit()
    tab.open_empty(editor)
    first = tab.driver.current_window_handle
    tab.driver.switch_to.new_window("tab")
    tab.open_empty(editor)
    tab.drop("more.json", json.dumps(record("more")))
    tab.see("#start-data", "1 execution loaded")
    tab.switch_to(first)
    tab.wait_for("#start-data", "✓ 1 execution loaded. Drop a file to add more.")


def test_a_tab_that_is_reloaded_with_an_old_token_returns_to_its_execution(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    tab.click(".row", "three")
    tab.see("#result", "three")
    editor.stop()
    editor = edit()
    tab.driver.refresh()
    tab.see(".notice.bad", "token")
    tab.switch_to(tab.new_tab(editor.address))
    tab.settle()
    assert "three" in tab.texts("#result")[0]
