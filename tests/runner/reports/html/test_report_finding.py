"""Searching and filtering, in report.html in a browser."""

import pytest
from selenium.webdriver.support.ui import Select
from support.report_page import IDS, click, load, open_first, search, settle, top_of


@pytest.mark.parametrize(
    ("words", "ids"), [("R29", ["r29"]), ("10 graded r4", ["r4"]), ("typeerror", ["r3"]), (".*", [])]
)
def test_search_needs_every_word(page, batch, words, ids):
    load(page, batch)
    search(page, words)
    assert page.texts(IDS) == ids


def test_search_finds_what_the_agent_did_but_not_what_it_should_have_done(page, judged):
    load(page, judged)
    for words, ids in {
        "refund": ["t1", "t3"],
        "user_4": ["t4"],
        '"no such user"': ["t2"],
        '"number 6"': ["t6"],
        '"read 8"': ["t2"],
        '"never helped"': ["t2"],
        "c:\\temp": ["t1"],
        "zürich": ["t1"],
    }.items():
        click(page, "#clear")
        search(page, words)
        assert (words, sorted(page.texts(IDS))) == (words, ids)
    assert page.texts(".found-in mark") == ["Zürich"]
    open_first(page)
    assert "Zürich" in page.texts(".call details[open] mark")


def test_filters(page, batch):
    load(page, batch)
    for choices, ids in [
        ({"result": "Failed"}, ["r3"]),
        ({"result": "Not passing"}, ["r2"]),
        ({"result": "Failed", "metric": "length"}, []),
        ({"change": "Changed"}, ["r2", "r3", "r30", "r4"]),
        ({"change": "Changed", "result": "Passing"}, ["r30", "r4"]),
        ({"change": "Rose", "metric": "grade"}, ["r4"]),
        ({"change": "Verdict flipped"}, ["r2", "r4"]),
    ]:
        for name, text in choices.items():
            Select(page.one(f"#{name}")).select_by_visible_text(text)
        assert (choices, page.texts(IDS)) == (choices, ids)
        click(page, "#clear")
        assert len(page.texts(IDS)) == 25


def test_filters_by_tool_label_and_field(page, judged):
    load(page, judged)
    for choices, ids in [
        ({"tool": "refund (2)"}, ["t1", "t3"]),
        ({"label": "Labelled fail"}, ["t2", "t4"]),
        ({"label": "Verdict disagrees"}, ["t2", "t3"]),
        ({"label": "No label"}, ["t5", "t6"]),
        ({"field": "team", "value": "b (3)", "tool": "look_up (4)"}, ["t4", "t5"]),
    ]:
        for name, text in choices.items():
            Select(page.one(f"#{name}")).select_by_visible_text(text)
        assert (choices, sorted(page.texts(IDS))) == (choices, ids)
        click(page, "#clear")


def test_every_count_leads_to_its_executions(page, judged):
    load(page, judged)
    for selector, text, ids in [
        ("#gaps a", "5 executions with gaps", ["t1", "t2", "t3", "t5", "t6"]),
        ("#gaps a", "executionInputs.agents.*.tools", ["t1", "t2", "t3", "t5", "t6"]),
        (".counts a", "1 incomplete", ["t6"]),
        (".finding:has(.warn) a", "1 execution", ["t6"]),
        (".confusion a", "1 true pass", ["t1"]),
        (".confusion a", "1 false pass", ["t2"]),
        (".confusion a", "1 false fail", ["t3"]),
        (".confusion a", "1 true fail", ["t4"]),
        (".split figure:last-child a", "Score 8: 1 execution", ["t2"]),
        (".breakdown a", "(none)", ["t6"]),
        (".breakdown a", "refund", ["t1", "t3"]),
        (".finding:has(.bad) a", "1 execution", ["t5"]),
    ]:
        link = page.run(
            "return [...document.querySelectorAll(arguments[0])]"
            ".find((one) => one.textContent.replace(/\\s+/g, ' ').includes(arguments[1]))",
            selector,
            text,
        )
        link.click()
        settle(page)
        assert (text, sorted(page.texts(IDS))) == (text, ids)
        assert 0 <= top_of(page, "#search") < 900
    assert "TypeError" in page.texts(".chip")[0]
    click(page, ".chip")
    assert len(page.texts(IDS)) == 6
