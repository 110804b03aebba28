"""Unsaved text and files on disk, in real browsers."""

from pathlib import Path

from selenium.webdriver import Keys
from support import kept_copies, script, wait_until, write
from support.editor import COUNTS_WORDS, kept_drafts, project

PRESS = """document.activeElement.dispatchEvent(
  new KeyboardEvent('keydown', {bubbles: true, cancelable: true, ...arguments[0]}))"""


def test_unsaved_text_outlives_a_reload_and_a_restart(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    tab.type_at(4, " words = 7;")
    wait_until(lambda: "words = 7" in kept_drafts())
    tab.settle()
    tab.driver.refresh()
    tab.see("#totals", "100.0% was 50.0%")
    editor.stop()
    tab.see(".notice.bad", "Your text stays in this tab")
    tab.open(edit())
    assert ("words = 7" in tab.text, tab.texts("#save-state")) == (True, ["Not saved"])
    tab.click(".notice button", "Discard")
    wait_until(lambda: not list(Path(".metricrig/drafts").glob("*.json")))
    assert tab.text == Path("m.js").read_text() == COUNTS_WORDS


def test_an_old_tab_cannot_save_into_another_folder(edit, tab):
    project()
    write("other/m.js", COUNTS_WORDS)
    first = edit()
    tab.open(first)
    first.stop()
    edit("other", "--port", first.port)
    tab.type_at(4, " // mine")
    tab.control("s")
    tab.see(".notice.bad", "isn't the running editor's")
    assert ("// mine" in tab.text, tab.texts("#save-state")) == (True, ["Not saved"])
    assert Path("other/m.js").read_text() == Path("m.js").read_text() == COUNTS_WORDS


def test_a_change_on_disk_is_followed_and_never_overwritten_in_silence(edit, tab):
    project()
    tab.open(edit())
    write("m.js", script(score="5"))
    tab.see("#result", "passing 5")
    tab.type_at(4, "// mine")
    write("m.js", script("// theirs"))
    tab.control("s")
    tab.see(".notice.bad", "wasn't saved")
    assert "// theirs" in Path("m.js").read_text()
    tab.click(".notice button", "Compare")
    tab.see(".comparison", "theirs")
    tab.click("dialog button", "Close")
    tab.click(".notice button", "Keep mine")
    tab.control("s")
    tab.wait_for("#save-state", "Saved")
    tab.see(".notice", "Kept a copy of the earlier m.js")
    assert list(kept_copies()) == ["m.js"]
    assert b"// theirs" in kept_copies()["m.js"]
    assert Path("m.js").read_text() == script("// mine", "5")
    Path("m.js").unlink()
    tab.see(".notice", "no longer on disk")
    tab.control("s")
    wait_until(lambda: Path("m.js").exists() and "// mine" in Path("m.js").read_text())


def test_a_save_that_waits_behind_news_of_a_change_on_disk_keeps_that_change(edit, tab):
    project()
    tab.open(edit())
    tab.hold_back("on-disk")
    tab.wait_until_held()
    theirs = write("m.js", f"{COUNTS_WORDS}// theirs\n").read_text()
    tab.hold_back("on-disk", releasing=True)
    tab.wait_until_held()
    tab.control("s")
    tab.hold_back("save", releasing=True)
    tab.release()
    assert (Path("m.js").read_text(), tab.text) == (theirs, theirs)


def test_saving_keeps_the_other_bytes_and_what_is_typed_meanwhile_stays_unsaved(edit, tab):
    before = b"\xef\xbb\xbf" + COUNTS_WORDS.replace("\n", "\r\n", 2).encode()
    project(before)
    tab.open(edit())
    tab.type_at(2, " // 1")
    tab.hold_back("save")
    tab.control("s")
    tab.wait_until_held()
    tab.press("2")
    tab.release()
    assert (Path("m.js").read_bytes(), tab.texts("#save-state")) == (
        before.replace(b"];\r", b"]; // 1\r"),
        ["Not saved"],
    )
    tab.control("s")
    tab.wait_for("#save-state", "Saved")
    assert Path("m.js").read_bytes() == before.replace(b"];\r", b"]; // 12\r")


def test_ctrl_s_saves_on_any_layout_and_altgr_does_not(edit, tab):
    project(f"// café\n{COUNTS_WORDS}".encode("cp1252"))
    tab.open(edit())
    tab.type_at(1)
    tab.in_monaco("editor.trigger('keyboard', 'type', {text: ' α'})")
    polish, dvorak_o = {"key": "ś", "code": "KeyS", "altKey": True}, {"key": "o", "code": "KeyS"}
    assert [tab.run(f"return {PRESS}", {"ctrlKey": True, **keys}) for keys in (polish, dvorak_o)] == [True, True]
    assert tab.texts("#save-state") == ["Not saved"]
    for keys in ({"key": "ы", "code": "KeyS"}, {"key": "s", "code": "Semicolon"}):
        tab.press("!")
        tab.wait_for("#save-state", "Not saved")
        tab.run(PRESS, {"ctrlKey": True, **keys})
        tab.wait_for("#save-state", "Saved")
        if keys["key"] == "ы":
            tab.see(".notice", "now in UTF-8")
    assert Path("m.js").read_text("utf-8-sig").startswith("// café α!!\n")


def test_each_metric_has_its_own_text_and_undo(edit, tab):
    project(f"const shared = 1;\n{COUNTS_WORDS}")
    other = write("n.js", f"const shared = 2;\n{script(score='shared')}").read_text()
    tab.open(edit())
    tab.type_at(1, " // in m")
    tab.pick("#metrics", "n")
    tab.see("#result", "scored 2")
    tab.type_at(1)
    tab.control("z")
    tab.settle()
    assert (tab.text, tab.markers()) == (other, [])
    tab.pick("#metrics", "m")
    tab.wait_for("#save-state", "Not saved")
    tab.type_at(1, Keys.BACKSPACE)
    assert tab.text.startswith("const shared = 1; // in \n")


def test_broken_settings_get_a_message_until_they_are_mended(edit, tab):
    project()
    write("m.metric.yaml", "pas_at: 3")
    tab.visit(edit().address)
    tab.see(".notice.bad", "Did you mean 'pass_at'")
    tab.type_at(4, " // still mine")
    tab.control("s")
    wait_until(lambda: "still mine" in Path("m.js").read_text())
    write("m.metric.yaml", "pass_at: 4")
    tab.see("#totals", "25.0%")
    assert tab.texts(".notice") == []
