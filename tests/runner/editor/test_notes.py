"""Labels and their notes, while something else has the file too."""

import csv
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support import wait_until, write, write_records
from support.editor import project
from support.held_files import held_open, needs_held_files

from metricrig.parser.common.writing import locked

FILE = Path("m.labels.csv")


def rows():
    """The label and the note of each execution in the file."""
    with FILE.open(encoding="utf-8-sig", newline="") as file:
        return {row["execution"]: (row["label"], row["note"]) for row in csv.DictReader(file)}


def note(tab):
    return tab.run("return document.querySelector('#label-note').value")


def test_a_note_is_saved_only_when_it_is_edited_and_escape_cancels(edit, tab):
    project()
    before = b'execution,label,note\r\none,pass,"First line\r\nSecond line"\r\n'
    FILE.write_bytes(before)
    tab.open(edit())
    wait_until(lambda: note(tab) == "First line\nSecond line")
    tab.type_at(1, Keys.F6, "w", Keys.ENTER, "w", " and more", Keys.ESCAPE)
    assert (note(tab), tab.asks_before_closing(), FILE.read_bytes()) == ("First line\nSecond line", False, before)
    tab.press("w")
    tab.control(Keys.END)
    tab.hold(Keys.SHIFT, Keys.ENTER)
    tab.press("Third", Keys.ENTER)
    wait_until(lambda: rows() == {"one": ("pass", "First line\nSecond line\nThird")})


def test_a_note_that_changed_on_disk_is_never_replaced(edit, tab):
    project()
    write(FILE, "execution,label,note\none,pass,Old\n")
    tab.open(edit())
    wait_until(lambda: note(tab) == "Old")
    tab.hold_back("on-disk")
    tab.wait_until_held()
    write(FILE, "execution,label,note\none,pass,Newer\n")
    tab.type_at(1, Keys.F6, "f")
    wait_until(lambda: rows() == {"one": ("fail", "Newer")} and note(tab) == "Newer")
    tab.press("w", Keys.END, ", and mine")
    write(FILE, "execution,label,note\none,pass,Theirs\n")
    tab.press(Keys.ENTER)
    tab.see(".notice", "so yours didn't replace it")
    assert rows() == {"one": ("pass", "Theirs\nNewer, and mine")}
    wait_until(lambda: not tab.asks_before_closing())
    write(FILE, "execution,label,note\none,pass,Latest\n")
    tab.press("u")
    tab.see(".notice", "its label wasn't taken away")
    tab.release()
    wait_until(lambda: note(tab) == "Latest")
    assert rows() == {"one": ("pass", "Latest")}


def test_a_note_without_a_label_outlives_a_reload_and_the_taking_away_of_its_label(edit, tab):
    project()
    tab.open(edit())
    tab.type_at(1, Keys.F6, "w", "Too brief", Keys.ENTER)
    tab.see(".notice", "once you press P or F")
    tab.driver.refresh()
    tab.settle()
    tab.type_at(1, Keys.F6, "f")
    wait_until(lambda: FILE.exists() and rows() == {"one": ("fail", "Too brief")})
    tab.press("u")
    wait_until(lambda: rows() == {})
    tab.press("p")
    wait_until(lambda: rows() == {"one": ("pass", "Too brief")})


def test_labels_that_the_file_refuses_wait_and_are_written_once_it_can_be(edit, tab):
    project()
    FILE.mkdir()  # Nobody can write it, as when a spreadsheet holds it on Windows.
    tab.open(edit())
    tab.type_at(1, Keys.F6, "p", "w", "Fine", Keys.ENTER, "j", "f")
    tab.see(".notice.bad", "The page keeps 2 labels that the file lacks")
    assert tab.asks_before_closing()
    tab.driver.refresh()
    tab.see(".notice.bad", "The page keeps 2 labels")
    FILE.rmdir()
    wait_until(lambda: FILE.exists() and rows() == {"one": ("pass", "Fine"), "two": ("fail", "")})
    tab.wait_for(".notice")


def test_a_note_that_is_left_without_a_label_says_whose_it_is(edit, tab):
    project()
    tab.open(edit())
    tab.type_at(1, Keys.F6, "w", "Too brief")
    tab.click(".row", "Help me now")
    tab.see(".notice", "The note is saved once one has a label.")
    tab.press(Keys.HOME, "f")
    wait_until(lambda: FILE.exists() and rows() == {"one": ("fail", "Too brief")})


def test_a_label_or_a_note_that_waits_never_goes_to_a_run_that_takes_its_place(edit, tab):
    def write_runs(*requests):
        write_records("logs/runs.jsonl", [{"messages": [{"role": "user", "content": text}]} for text in requests])

    project()
    write_runs("Moves", "Goes", "Noted")
    FILE.mkdir()
    tab.open(edit())
    tab.type_at(1, Keys.F6, "p", "j", "f", "j", "w", "Only of the third", Keys.ENTER)
    tab.see(".notice.bad", "The page keeps 2 labels")
    write_runs("New", "Newer", "Newest", "Moves")
    tab.click("#reload-data")
    tab.see(".row", "Newest")
    assert note(tab) == ""
    FILE.rmdir()
    tab.see(".notice.bad", "no longer has the run that was runs#2")
    tab.wait_for(".row:has(.label) .request", "Moves")
    assert rows() == {"runs#4": ("pass", "")}


def test_a_label_that_broken_settings_hid_is_neither_replaced_nor_undone(edit, tab):
    project()
    write("m.metric.yaml", "pas_at: 3")
    write(FILE, "execution,label,note\none,fail,\n")
    tab.visit(edit().address)
    tab.see("#result", "once the settings are mended")
    tab.see("#steps", "Help")
    assert tab.texts("#label-count") == [""]
    tab.click("#label-pass")
    write("m.metric.yaml", "pass_at: 3")
    tab.see(".notice", "says that one should fail, which the page hadn't shown")
    tab.wait_for(".row .label", "should fail")
    assert (rows(), tab.one("#undo-label").is_displayed()) == ({"one": ("fail", "")}, False)
    tab.click("#label-pass")
    wait_until(lambda: rows() == {"one": ("pass", "")})


def test_a_label_that_is_given_while_the_files_header_is_wrong_has_no_undo(edit, tab):
    project()
    before = write(FILE, "execution,lable,note\none,pass,Theirs\n").read_text()
    tab.open(edit())
    tab.click("#label-pass")
    tab.see(".notice.bad", "The page keeps 1 label that the file lacks")
    assert (tab.one("#undo-label").is_displayed(), FILE.read_text()) == (False, before)


def test_undo_goes_no_further_back_than_a_label_given_while_the_settings_are_broken(edit, tab):
    project()
    tab.open(edit())
    tab.click("#label-pass")
    wait_until(lambda: FILE.exists() and not tab.asks_before_closing())
    write("m.metric.yaml", "pas_at: 3")
    tab.see(".notice.bad", "Did you mean 'pass_at'")
    assert tab.one("#undo-label").is_displayed()
    tab.click("#label-fail")
    tab.see(".notice.bad", "The page keeps 1 label")
    assert not tab.one("#undo-label").is_displayed()


def test_a_label_that_is_refused_as_the_page_loads_is_told_of_with_its_note(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    editor.stop()
    tab.type_at(1, Keys.F6, "w", "Mine", Keys.ENTER, "p")
    tab.driver.get("about:blank")
    write(FILE, "execution,label,note\none,fail,\n")
    tab.open(edit())
    tab.see(".notice", "so that stays. To change it, label it again. Your note: Mine")


def test_a_note_comes_back_with_its_label_though_a_request_was_lost(edit, tab):
    project()
    write(FILE, "execution,label,note\none,pass,Why\n")
    tab.open(edit())
    tab.run("""const real = window.fetch;
    window.fetch = (address, options) => address.endsWith('/labels')
      ? ((window.fetch = real), Promise.reject(new TypeError())) : real(address, options);""")
    tab.type_at(1, Keys.F6, "u")
    wait_until(lambda: rows() == {} and not tab.asks_before_closing())
    tab.wait_for("#label-count", "0 labelled, 4 to go")
    tab.press("z")
    wait_until(lambda: rows() == {"one": ("pass", "Why")})


def test_a_label_whose_answer_a_closed_tab_never_had_isnt_given_again_once_it_is_taken_away(edit, tab):
    project()
    editor = edit()
    tab.open(editor)
    first = tab.new_tab(editor.address)
    tab.hold_back("label")
    tab.click("#label-pass")
    tab.wait_until_held()
    tab.close_tab(then=first)
    tab.see(".row .label", "should pass")
    tab.type_at(1, Keys.F6, "u")
    wait_until(lambda: rows() == {} and not tab.asks_before_closing())
    tab.driver.refresh()
    tab.settle()
    wait_until(lambda: not tab.asks_before_closing())
    assert rows() == {}


def test_a_change_that_waits_for_the_file_is_made_over_what_was_saved_meanwhile(edit):
    project()
    write(FILE, "execution,label,note\none,pass,\n")
    editor = edit()
    metric = editor.metrics()["m"]
    editor.call("labels", metric=metric)
    with ThreadPoolExecutor() as threads, locked(FILE):
        sent = threads.submit(editor.call, "label", metric=metric, execution="one", label="fail", over="pass")
        assert not wait([sent], timeout=0.5).done
        write(FILE, "execution,label,note\none,pass,Theirs\n")
    assert (sent.result(), rows()) == ({"notes": []}, {"one": ("fail", "Theirs")})


def test_a_change_that_is_sent_again_with_its_key_is_only_answered_again(edit):
    project()
    write(FILE, "execution,label,note\none,pass,Theirs\n")
    editor = edit()
    change = {"metric": editor.metrics()["m"], "execution": "one", "label": "fail", "note": "Mine", "key": "k"}
    answer = editor.call("label", **change)
    write(FILE, "execution,label,note\n")
    assert (editor.call("label", **change), rows()) == (answer, {})
    assert "Your note: Mine" in answer["notes"][0]


@pytest.mark.parametrize(
    ("sent", "kept"),
    [
        ({"note": "Mine", "seen": "Theirs"}, ("fail", "Mine")),
        ({"note": "", "seen": "Theirs"}, ("fail", "")),
        ({"note": "Old", "seen": "Old"}, ("fail", "Theirs")),
        ({"note": "", "seen": "Old"}, ("fail", "Theirs")),
        ({"note": "Mine", "seen": "Old"}, ("fail", "Theirs\nMine")),
        ({"note": "Mine", "seen": "Theirs", "only_note": True}, ("pass", "Mine")),
    ],
)
def test_a_change_is_made_over_what_was_seen_and_sending_it_twice_does_no_harm(edit, sent, kept):
    project()
    write(FILE, "execution,label,note\none,pass,Theirs\n")
    editor = edit()
    for _ in range(2):
        editor.call("label", metric=editor.metrics()["m"], execution="one", label="fail", over="pass", **sent)
        assert rows() == {"one": kept}


@needs_held_files
@pytest.mark.parametrize("may_be_read", [True, False])
def test_a_label_is_refused_while_another_program_holds_the_file_and_then_joins_what_that_saved(edit, may_be_read):
    project()
    before = write(FILE, "execution,label,note\none,pass,Theirs\n").read_bytes()
    editor = edit()
    metric = editor.metrics()["m"]
    change = {"metric": metric, "execution": "two", "label": "fail", "note": "Mine"}
    with held_open(FILE, may_be_read=may_be_read) as file:
        refusal = editor.call("label", **change, status=400)["error"]
        assert "m.labels.csv: can't be" in refusal
        assert "another program, such as Excel, has it open" in refusal
        if may_be_read:
            assert editor.call("labels", metric=metric)["labels"] == [["one", {"word": "pass", "note": "Theirs"}]]
        else:
            assert editor.call("labels", metric=metric, status=400)["error"] == refusal
        assert (file.read(), list(Path().glob(".m.labels*"))) == (before, [])
        file.write(b"three,pass,Typed there\n")
    editor.call("label", **change)
    assert rows() == {"one": ("pass", "Theirs"), "three": ("pass", "Typed there"), "two": ("fail", "Mine")}
