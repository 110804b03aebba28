"""Searching the editor's list, and finding the way through a long run, in real browsers."""

from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support import script, wait_until, write
from support.chats import is_in_sight, write_chats


@pytest.fixture
def searching(edit, tab):
    """Opens the editor on the chats, and gives what pastes a search and waits for the ids that it lists."""
    write("m.js", script())
    write_chats(Path("logs"))
    tab.open(edit())

    def listed():
        return sorted(tab.run("return [...document.querySelectorAll('#list .row')].map((row) => row.title)"))

    def search(words, *ids):
        paste = "const box = document.querySelector('#search'); box.value = arguments[0];"
        tab.run(paste + "box.dispatchEvent(new Event('input'))", words)
        wait_until(lambda: listed() == list(ids))

    return search


def test_a_row_says_who_said_it_and_opens_at_the_hit(tab, searching):
    searching("zx81q", "agent", "long", "output")
    assert tab.texts(".row .said-by strong") == ["User", "Call output", "Agent"]
    tab.click(".row", "It is ZX81Q")
    tab.wait_for("#steps .user mark.current", "ZX81Q")
    assert is_in_sight(tab, "#steps mark.current")
    tab.pick("#found-in", "Call input")
    tab.wait_for(".row .said-by strong", "Call input")
    tab.wait_for("#steps .call mark.current, #steps .user mark", "ZX81Q")
    assert is_in_sight(tab, "#steps mark.current")


def test_words_are_found_in_any_style_and_instructions_only_on_request(tab, searching):
    searching("\u201cdon't have\u201d", "agent", "straight")
    searching("book_flight user_id: mia_li_3668, flights: [{number: HAT1…", "booking")
    searching("CAFÉ", "straight")
    searching("courteous")
    tab.pick("#found-in", "Instructions")
    searching("courteous", "output")
    searching("where calls>5", "long")
    assert not tab.one("#found-in").is_displayed()


def test_an_added_execution_is_searched_too(tab, searching):
    searching("zx81q", "agent", "long", "output")
    tab.drop("new.json", '{"id": "new", "messages": [{"role": "user", "content": "ZX81Q again"}]}')
    searching("zx81q", "agent", "long", "new", "output")


def test_a_long_run_has_its_outline_and_its_failed_calls(tab, searching):
    searching("Question", "long")
    tab.one("#search").send_keys(Keys.ENTER, Keys.HOME)
    tab.click("#steps .to-failed", "2 failed calls")
    assert tab.texts("#steps .step.current .call-line")[1] == "Error: no funds"
    assert is_in_sight(tab, "#steps .step.current .step-body")
    assert is_in_sight(tab, "#steps .to-failed")
    tab.run("document.querySelector('#steps').scrollTop = 400")
    assert tab.one("#steps .outline").rect["y"] <= tab.one("#steps").rect["y"] + 1  # No step shows above the bar.
    tab.click("#steps .outline summary")
    tab.click("#steps .outline li button", "Answer 5")
    assert tab.texts("#steps .step.current .step-body") == ["Answer 5"]
    assert is_in_sight(tab, "#steps .step.current .step-body")
