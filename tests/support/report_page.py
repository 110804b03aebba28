"""The metrics behind the report's tests, and report.html used as a person would use it."""

import json
from pathlib import Path

from selenium.webdriver import Keys

from support import script, wait_until

READ = "var said = payload.executionInputs.utterance; gs.info('read ' + said);"
GRADE = script(f"{READ} if (said == 'throw') said.no.such;", "Number(said)", "'Graded ' + said")
LENGTH = script(READ, "said.length", "'Measured'")
IDS = "#executions .opener"
STATUS = "#executions [role=status]"


def load(page, folder, address="", **looks):
    page.visit(Path(folder, "report.html").resolve().as_uri() + address, **looks)
    settle(page)


def settle(page):
    wait_until(lambda: page.run("return document.body.ariaBusy") == "false")


def click(page, selector, text=""):
    page.containing(selector, text).click()
    settle(page)


def search(page, words):
    page.one("#search").send_keys(words, Keys.ENTER)
    settle(page)


def open_first(page):
    page.one(IDS).click()
    page.wait_for("dialog[open] h2", page.texts(IDS)[0])


def address(page):
    return page.run("return location.hash")


def top_of(page, selector):
    return page.run("return arguments[0].getBoundingClientRect().top", page.one(selector))


def transcript(number, grade, tool, output, **inputs):
    call = {"id": "c", "function": {"name": tool, "arguments": json.dumps({"user": f"user_{number}"})}}
    messages = [
        {"role": "user", "content": grade},
        {"role": "assistant", "content": "Let me look."},
        {"role": "assistant", "tool_calls": [call]},
        {"role": "tool", "tool_call_id": "c", "content": output},
        {"role": "assistant", "content": f"Farewell number {number}"},
    ]
    return {"id": f"t{number}", "messages": messages, "expected": [{"name": "refund"}], **inputs}
