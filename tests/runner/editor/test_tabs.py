"""Unsaved text with several tabs, and with a server that stops."""

import shutil
from pathlib import Path

from support import ROOT, wait_until, write
from support.editor import COUNTS_WORDS, kept_drafts, project

ONE_TAB_IS_OPEN = "navigator.locks.query().then(({held}) => arguments[0](held.length == 1))"


def test_discarding_in_a_second_tab_leaves_the_first_tabs_text_and_every_draft_is_offered(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    tab.type_at(1, " // first")
    wait_until(lambda: "// first" in kept_drafts())
    first = tab.new_tab(editor.address)
    tab.see(".notice", "Another tab has unsaved text for m.js")
    assert (tab.text, "Discard it" in tab.texts(".notice button")) == (COUNTS_WORDS, False)
    tab.click(".notice button", "Use that text")
    assert "// first" in tab.text
    tab.paste(COUNTS_WORDS)
    tab.type_at(1, " // second")
    wait_until(lambda: "// second" in kept_drafts() and kept_drafts().count("// first") == 1)
    second = tab.switch_to(first)
    wait_until(lambda: not tab.asks_before_closing())
    tab.close_tab(then=second)
    tab.see(".notice", "There is other unsaved text for m.js, from")

    tab.new_tab(editor.address)
    assert "// first" in tab.text  # The text of the closed tab, and not that of the open one.
    tab.see(".notice", "Another tab has unsaved text")
    tab.click(".notice button", "Discard")
    wait_until(lambda: "// first" not in kept_drafts())
    assert "// second" in kept_drafts()


def test_text_that_is_taken_from_another_tab_and_edited_leaves_no_third_draft(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    tab.type_at(1, " // first")
    wait_until(lambda: "// first" in kept_drafts())
    tab.new_tab(editor.address)
    tab.click(".notice button", "Use that text")
    tab.type_at(1, " // second")
    wait_until(lambda: "// second" in kept_drafts() and not tab.asks_before_closing())
    assert kept_drafts().count("// first") == 2


def test_each_closed_tabs_text_is_offered_and_taking_one_keeps_the_other(edit, tab):
    project()
    editor = edit()
    metric = editor.metrics()["m"]
    base = editor.call("on-disk", metric=metric)["saved"]["version"]
    for name in "abc":
        editor.call("draft", metric=metric, tab=name, draft={"text": f"// tab {name}\n{COUNTS_WORDS}", "base": base})
    tab.open(editor)
    wait_until(lambda: sum("other unsaved text" in text for text in tab.texts(".notice")) == 2)
    assert tab.text.startswith("// tab c")
    tab.click(".notice button", "Use that text")
    assert tab.text.startswith("// tab b")
    wait_until(lambda: not tab.asks_before_closing() and kept_drafts().count("// tab") == 3)
    assert all(f"// tab {name}" in kept_drafts() for name in "abc")
    tab.click(".notice button", "Discard it")
    tab.click_again(".notice button", "Discard it")  # The other offer has moved under the pointer.
    wait_until(lambda: not tab.asks_before_closing() and kept_drafts().count("// tab") == 2)
    tab.see(".notice", "other unsaved text")
    assert "// tab b" in kept_drafts()


def test_a_draft_that_something_else_removes_is_put_back(edit, tab):
    project()
    tab.open(edit())
    tab.type_at(1, " // mine")
    wait_until(lambda: "// mine" in kept_drafts() and not tab.asks_before_closing())
    shutil.rmtree(".metricrig/drafts")
    wait_until(lambda: "// mine" in kept_drafts())


def test_a_draft_that_could_not_be_read_at_first_is_offered_once_it_can_be(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    tab.type_at(1, " // mine")
    wait_until(lambda: "// mine" in kept_drafts() and not tab.asks_before_closing())
    tab.driver.get("about:blank")
    (draft,) = Path(".metricrig/drafts").glob("*.json")
    whole = draft.read_bytes()
    draft.write_bytes(whole[:20])
    tab.open(editor)
    draft.write_bytes(whole)
    tab.click(".notice button", "Use that text")
    assert "// mine" in tab.text


def test_what_a_tab_types_and_closes_on_while_another_opens_the_script_is_offered(edit, tab):
    project()
    write("a.js", COUNTS_WORDS)
    editor = edit()
    tab.open(editor)
    tab.pick("#metrics", "m")
    tab.see("#totals", "50.0%")
    tab.type_at(1, " // first")
    wait_until(lambda: "// first" in kept_drafts())
    writer = tab.new_tab(editor.address)
    tab.hold_back("on-disk")  # The open script's, which keeps the page from asking for another.
    tab.wait_until_held()
    tab.hold_back("on-disk")
    tab.pick("#metrics", "m")
    tab.wait_until_held()
    reader = tab.switch_to(writer)
    tab.type_at(1, " // second")
    wait_until(lambda: "// second" in kept_drafts() and not tab.asks_before_closing())
    tab.close_tab(then=reader)
    wait_until(lambda: tab.driver.execute_async_script(ONE_TAB_IS_OPEN))
    tab.release()
    tab.see(".notice", "unsaved text for m.js")
    assert "// second" in kept_drafts()


def test_a_tab_that_was_cut_off_reconnects_and_hands_over_its_text_and_labels(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    editor.stop()
    tab.see(".notice.bad", "can't be reached")
    tab.type_at(4, " words = 7;")
    tab.click("#label-pass")
    assert tab.asks_before_closing()
    restarted = edit()
    assert (restarted.port, restarted.token == editor.token) == (editor.port, False)
    old = tab.new_tab(restarted.address)
    tab.click(".notice button", "Use that text")
    assert "words = 7" in tab.text
    tab.see(".row", "should pass")
    tab.switch_to(old)
    tab.see("#totals", "100.0% was 50.0%")
    assert tab.texts(".notice.bad") == []
    tab.control("s")
    wait_until(lambda: "words = 7" in Path("m.js").read_text())


def test_what_was_typed_with_the_server_down_outlives_its_tab(edit, tab):
    project()
    editor = edit()
    blank = tab.new_tab(editor.address)
    editor.stop()
    tab.type_at(4, " words = 7;")
    tab.click("#label-fail")
    tab.close_tab(then=blank)
    tab.open(edit())
    assert "words = 7" in tab.text
    wait_until(lambda: Path("m.labels.csv").exists() and b"one,fail" in Path("m.labels.csv").read_bytes())


def test_a_second_editor_on_a_folder_takes_another_port(edit):
    project()
    assert edit().port != edit().port


def test_a_draft_and_labels_of_0_2_0_open(edit, tab):
    stored = ROOT / "tests/stored/0.2.0"
    shutil.copytree(stored, ".", dirs_exist_ok=True)
    shutil.copytree("drafts", ".metricrig/drafts")
    tab.visit(edit().address)
    tab.see(".notice", "has changed on disk since you began")
    assert tab.text == "// Unsaved."
    tab.see(".row", "should")


def test_a_tab_that_is_reloaded_with_its_old_token_gets_its_text_back(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    editor.stop()
    tab.type_at(4, " words = 7;")
    restarted = edit()
    tab.driver.refresh()
    tab.see(".notice.bad", "isn't the running editor's")
    tab.hold_back("on-disk")  # The script is read before the draft reaches the server, and opens only afterwards.
    tab.switch_to(tab.new_tab(restarted.address))
    wait_until(lambda: "words = 7" in kept_drafts())
    tab.driver.execute_async_script("setTimeout(arguments[0], 300)")
    tab.release()
    tab.see("#totals", "100.0% was 50.0%")
    assert ("words = 7" in tab.text, tab.texts(".notice.bad")) == (True, [])


def test_an_offered_text_goes_to_its_own_script_among_two_of_one_name(edit, tab):
    project()
    write("sub/m.js", COUNTS_WORDS)
    editor = edit()
    tab.open(editor)
    tab.type_at(1, " // top")
    tab.pick("#metrics", "sub/m")
    tab.wait_for("#save-state", "Saved")
    tab.type_at(1, " // below")
    wait_until(lambda: "// top" in kept_drafts() and "// below" in kept_drafts())
    tab.new_tab(editor.address)
    tab.pick("#metrics", "sub/m")
    tab.see("#result", "scored")
    tab.click(".notice button", "Use that text")
    assert "// below" in tab.text


def test_a_restart_with_other_options_shows_in_the_old_tab(edit, tab):
    project(inputs={"word": {"test_value": "usual"}})
    editor = edit()
    tab.open(editor)
    editor.stop()
    tab.switch_to(tab.new_tab(edit("--input", "word=given").address))
    wait_until(lambda: tab.run("return document.querySelector('#inputs textarea').placeholder") == "given")
