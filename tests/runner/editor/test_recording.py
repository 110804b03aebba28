"""Recording against a judge that is slow, hangs or asks for a pause."""

import threading
from pathlib import Path

from selenium.webdriver import Keys
from support import script, wait_until
from support.editor import REQUESTS, project
from support.mock_judge import ASK, SKILL


def open_judged(edit, tab, judge):
    project(script(ASK, "Number(ask(said))"), skills={SKILL: {"prompt": "{{text}}"}})
    tab.open(edit("--judge-url", judge.url, "--judge-model", "small"))


def press_record(tab):
    tab.click("#judge button", "Record")
    tab.see("dialog[open]", "At least")
    tab.one("dialog input").send_keys(Keys.ENTER)


def test_a_wait_is_shown_and_stopping_and_recording_again_pays_for_no_prompt_twice(edit, tab, judge):
    answer = threading.Event()
    judge.reply = lambda _: answer.wait(120) and (200, "4", {})
    open_judged(edit, tab, judge)
    try:
        press_record(tab)
        tab.see("#judge", "s for 4 answers")
        tab.click("#judge button", "Stop")
        assert not tab.click_again("#judge button", "Record")
        press_record(tab)
        # Longer than a stopped recorder itself waits for its answers.
        wait_until(lambda: any(f"which are paid for… {seconds} s" in tab.texts("#judge")[0] for seconds in (7, 8, 9)))
    finally:
        answer.set()
    tab.see("#judge", "4 answers from small")
    assert (sorted(judge.prompts), len(list(Path("m.recordings").glob("*.json")))) == (sorted(REQUESTS.values()), 4)


def test_a_pause_that_the_judge_asks_for_is_shown(edit, tab, judge):
    judge.reply = lambda _: (429, "Slow down", {"Retry-After": "100"})
    open_judged(edit, tab, judge)
    press_record(tab)
    tab.see("#judge", "The judge asked for a pause: 9")
    tab.click("#judge button", "Stop")
    judge.reply = lambda _: (200, "4", {})
    press_record(tab)
    tab.see("#judge", "4 answers from small")
