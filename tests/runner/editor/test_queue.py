"""Labelling one execution after another, and what the list says of each, in real browsers."""

import csv
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support import cli, record, report_page, script, wait_until, write, write_records
from support.editor import COUNTS_WORDS, project

from metricrig.editor.gists import gists

FILE = Path("m.labels.csv")
IDS = ".row .row-id"


def expect_labels(**wanted):
    """Waits until the file has just these labels. One with a note is given as `label: note`."""

    def found():
        with FILE.open(encoding="utf-8-sig", newline="") as file:
            rows = list(csv.DictReader(file))
        return {row["execution"]: ": ".join(filter(None, (row["label"], row["note"]))) for row in rows}

    wait_until(lambda: FILE.exists() and found() == wanted)


def expect_shown(tab, execution):
    tab.wait_for("#result .id", execution)


def test_a_label_leads_to_the_next_until_none_is_left(edit, tab):
    project(COUNTS_WORDS.replace("status: 'completed'", "status: words == 1 ? 'error' : 'completed'"))
    tab.open(edit())
    tab.type_at(1, Keys.F6, "n")
    expect_shown(tab, "three")
    assert tab.texts("#label-count, #next-words") == ["Skip", "0 labelled, 4 to go"]
    tab.press("p")
    expect_shown(tab, "two")
    tab.press("n")
    expect_shown(tab, "four")
    tab.press("p")
    expect_shown(tab, "one")  # It has no score, but it comes before one that was skipped.
    tab.press("f")
    expect_shown(tab, "two")
    assert tab.run("return document.querySelector('#label-progress').position") == 0.75
    tab.press("f")
    tab.see(".notice", "Every execution in the list has a label.")
    assert tab.texts("#label-count, #next-words") == ["Next", "4 labelled, 0 to go"]
    expect_labels(one="fail", two="fail", three="pass", four="pass")


def test_an_execution_that_the_author_chose_stays_after_its_label(edit, tab):
    project()
    tab.open(edit())
    tab.type_at(1, Keys.F6, "n")
    expect_shown(tab, "three")
    tab.press("j", "k", "p", "w", "Mine", Keys.ENTER)
    expect_labels(three="pass: Mine")
    expect_shown(tab, "three")


def test_undo_goes_back_through_the_labels_and_keeps_their_notes(edit, tab):
    project()
    write(FILE, "execution,label,note\none,pass,Theirs\n")
    tab.open(edit())
    tab.type_at(1, Keys.F6, "f", "n", "w", "Why", Keys.ENTER, "p")
    expect_labels(one="fail: Theirs", three="pass: Why")
    tab.click("#undo-label", "Undo pass")
    expect_labels(one="fail: Theirs")
    expect_shown(tab, "three")
    tab.press("f")
    expect_labels(one="fail: Theirs", three="fail: Why")
    expect_shown(tab, "two")  # Undo went back into the queue.
    tab.press("z", "z")
    expect_labels(one="pass: Theirs")
    expect_shown(tab, "one")
    assert not tab.one("#undo-label").is_displayed()


def test_undo_leaves_a_label_that_has_changed_in_the_file(edit, tab):
    project()
    tab.open(edit())
    tab.type_at(1, Keys.F6, "p")
    expect_labels(one="pass")
    write(FILE, "execution,label,note\none,fail,\n")
    tab.wait_for(".row .label", "should fail")
    tab.press("z")
    tab.see(".notice", "has changed in the file since, so it stays")
    expect_labels(one="fail")


def test_a_held_key_and_a_double_click_label_only_one_execution(edit, tab):
    project()
    tab.open(edit())
    tab.type_at(1, Keys.F6, "n", "p")
    tab.run("document.activeElement.dispatchEvent(new KeyboardEvent('keydown', {key: 'p', repeat: true}))")
    expect_shown(tab, "two")
    tab.click("#label-fail")  # On a busy machine, the driver's double click is two single ones.
    tab.click_again("#label-fail")
    expect_labels(three="pass", two="fail")
    assert tab.texts("#label-count") == ["2 labelled, 2 to go"]
    tab.click("#undo-label")
    tab.click_again("#undo-label")
    tab.wait_for("#label-count", "1 labelled, 3 to go")
    expect_labels(three="pass")


def test_a_letter_labels_after_a_filter_is_chosen(edit, tab):
    project()
    tab.open(edit())
    tab.pick("#filter", "Not passing")
    tab.run("document.querySelector('#filter').focus()")
    tab.press("p", "n", "f")
    expect_labels(one="pass", two="fail")
    assert tab.texts("#filter :checked") + tab.texts(IDS) == ["Not passing (2)", "one", "two"]


def test_next_stays_in_the_list_of_a_search_that_is_still_under_way(edit, tab):
    project()
    write_records("logs/runs.jsonl", [record("a", "Help me now"), record("b", "Lost"), record("c", "It is lost too")])
    write("logs/z.json", record("d", "Help me here"))
    write(FILE, "execution,label,note\nb,fail,\n")
    tab.open(edit())
    tab.hold_back("searched")
    tab.one("#search").send_keys("lost")
    tab.wait_until_held()
    tab.press(Keys.ENTER, "n")
    tab.release()
    expect_shown(tab, "c")
    assert tab.texts("#label-count") == ["1 labelled, 1 to go in the list"]
    tab.press("n")
    tab.see(".notice", "Every other execution in the list has a label.")
    expect_shown(tab, "c")


def test_space_turns_the_pages_of_a_long_run_and_the_next_starts_at_its_top(edit, tab):
    project()
    write_records("logs/runs.jsonl", [record(name, f"{name} line\n" * 12 + "and more " * 200) for name in "ab"])
    tab.open(edit())
    top = "return document.querySelector('#steps').scrollTop"
    tab.type_at(1, Keys.F6, Keys.SPACE)
    assert tab.run(top) > 0
    tab.hold(Keys.SHIFT, Keys.SPACE)
    assert tab.run(top) == 0
    tab.press(Keys.SPACE, "j")
    tab.see("#steps", "b line")
    assert tab.run(top) == 0


def test_the_lists_counts_are_of_what_it_shows_and_a_pass_rate_says_how_few_it_rests_on(edit, tab):
    project(COUNTS_WORDS.replace("status: 'completed'", "status: words == 1 ? 'error' : 'completed'"))
    write(FILE, "execution,label\ntwo,pass\nthree,fail\n")
    tab.open(edit())
    tab.wait_for("#list-status", "4 executions · 2 against the label · 1 not counted")
    tab.see("#totals", "66.7% of 3")
    tab.pick("#filter", "Passing")
    tab.wait_for("#list-status", "2 of 4 executions · 1 against the label")
    assert tab.run("return document.querySelector('#label-progress').position") == 0.5
    tab.paste(script("throw 1;"))
    tab.see("#totals", "Pass rate – was 66.7%")


def test_a_note_of_several_lines_is_seen_whole(edit, tab):
    project()
    write(FILE, 'execution,label,note\none,pass,"First\nSecond\nThird"\n')
    tab.open(edit())
    heights = "const box = document.querySelector('#label-note'); return [box.clientHeight, box.scrollHeight]"
    tab.wait_for(".row .label", "≠ should pass")
    seen, whole = tab.run(heights)
    tab.type_at(1, Keys.F6, "j")
    assert seen == whole > 2 * tab.run(heights)[0]


def test_rows_with_one_opening_can_be_told_apart(edit, tab):
    project()
    wishes = ["cancel my trip to Oslo", "add a bag to my booking", "add a bag to my booking"]
    records = [record(f"{'long-' * 9}{n}", f"Hello there! I would like to {wish}") for n, wish in enumerate(wishes)]
    write_records("logs/runs.jsonl", records)
    tab.open(edit())
    assert tab.texts(".row .request") == [f"…{wish}" for wish in wishes]
    assert tab.texts(".row .calls") == ["1 call"] * 3
    is_end_in_sight = """const holder = document.querySelector('.row-id'), text = holder.firstChild.firstChild;
    const end = new Range(); end.setStart(text, text.length - 1); end.setEnd(text, text.length);
    const [last, box] = [end.getBoundingClientRect(), holder.getBoundingClientRect()];
    return holder.scrollWidth > holder.clientWidth && box.left < last.left && last.right <= box.right + 1"""
    assert tab.run(is_end_in_sight)


@pytest.mark.parametrize(
    ("requests", "shown"),
    [
        (["Hi! I need to cancel."], ["Hi! I need to cancel."]),
        (["Hi, I\u2019d like to cancel the second of my flights"], ["…cancel the second of my flights"]),
        (["I'm hoping you can help me with my flight bookings"], ["…help me with my flight bookings"]),
        (["History of the incident, with all of its notes"], ["History of the incident, with all of its notes"]),
        ([f"Bitte bearbeite den folgenden Vorfall: INC00{n}" for n in range(3)], ["…INC000", "…INC001", "…INC002"]),
        (
            ["Summarise the incident and close it, if you can"] * 3,
            ["Summarise the incident and close it, if you can"] * 3,
        ),
    ],
)
def test_a_long_request_loses_only_a_greeting_or_a_template(requests, shown):
    assert gists(requests) == shown


def scoring(scores, first=""):
    """A script that gives each execution the indicators under its request. -1 is an error, and a lone 0 throws."""
    indicator = "{score: score, value: 'Why', status: score < 0 ? 'error' : 'completed'}"
    indicators = f"{scores}[payload.executionInputs.utterance].map(function (score) {{ return {indicator}; }})"
    return script(f"{first} return {{response: JSON.stringify({{indicatorResponse: {indicators}}})}};")


def test_a_change_is_of_the_kind_that_the_report_calls_it(edit, tab):
    pairs = {
        "same": ([4], [4]), "lower": ([5], [4]), "higher": ([1], [2]), "down": ([4], [1]), "up": ([1], [4]),
        "traded": ([4, 6], [6, 4]), "throws": ([4], 0), "mended": (0, [4]), "partial": ([4, 4], [4, -1]),
        "unbacked": ([4], [4]),
    }  # fmt: skip
    old, new = ({name: pair[side] for name, pair in pairs.items()} for side in (0, 1))
    no_fixture = "if (payload.executionInputs.utterance == 'unbacked') new GlideRecord('incident').query();"
    before, after = scoring(old), scoring(new, no_fixture)
    project(before)
    write_records("logs/runs.jsonl", [record(name, name) for name in pairs])
    cli("eval", "m.js", "--data", "logs", "--out", "before", status=1)
    kinds = {
        "Dropped": ["down", "lower", "partial", "throws", "traded", "unbacked"],
        "Rose": ["higher", "up"],
        "Verdict flipped": ["down", "partial", "up"],
        "Unchanged": ["same"],
    }
    tab.open(edit())
    tab.paste(after)
    tab.see("#list-status", "9 changed · 3 flipped")
    for choice, ids in kinds.items():
        tab.pick("#filter", choice)
        assert sorted(tab.texts(IDS)) == ids
    tab.control("s")
    wait_until(lambda: Path("m.js").read_text("utf-8") == after and not tab.asks_before_closing())
    cli("eval", "m.js", "--data", "logs", "--out", "out", "--baseline", "before", status=1)
    report_page.load(tab, "out")
    for choice, ids in kinds.items():
        report_page.click(tab, "#filters option", choice)
        assert sorted(tab.texts(report_page.IDS)) == ids
        report_page.click(tab, "#clear")


def test_run_test_gives_no_verdict_where_the_list_has_none(edit, tab):
    project(
        script("new GlideRecord('incident').get('number', 'INC2');", "5"), tables={"incident": [{"number": "INC1"}]}
    )
    tab.open(edit())
    tab.control(Keys.ENTER)
    tab.wait_for("#test-result .verdict", "incomplete 5")
    assert tab.texts("#result .headline > .verdict") == ["incomplete 5"]
    tab.click("[role=tab]", "History")
    tab.click("#history button")
    tab.see(".when-tested", "From the history")
    assert tab.texts("#test-result .verdict") == ["incomplete 5"]


def test_the_mean_is_not_rounded_onto_the_pass_mark(edit, tab):
    project(script(score="2.49996"), pass_at=2.5)
    tab.open(edit())
    assert tab.texts("#totals strong")[:2] == ["0.0%", "2.49996"]
