"""Follows docs/tutorial.md in a terminal and a browser. Run this file to take the tutorial's pictures again."""

import contextlib
import re
import tempfile

import manual
from selenium.webdriver import ActionChains, Keys
from support import ROOT
from support.browsers import Page, start_browser
from support.editor import Editor
from support.editor_page import EditorPage

PATH = ROOT / "docs/tutorial.md"
_EDITOR_STARTS, _EDITOR_STOPS = "```console\nmetricrig edit --data logs\n```", "Stop the editor"
_PLACE_OF_ROW = """const rows = [...document.querySelectorAll('.row')];
const row = rows.find((one) => one.innerText.includes(arguments[0]));
row.scrollIntoView({block: 'nearest'});
const {x, y} = row.getBoundingClientRect();
return [Math.round(x + 60), Math.round(y + 15)];"""


def follow(page, take_picture=lambda name: None):
    before, _, rest = PATH.read_text("utf-8").partition(_EDITOR_STARTS)
    in_the_editor, _, after = rest.partition(_EDITOR_STOPS)
    assert after
    manual.follow(before)
    editor = Editor("--data", "logs")
    try:
        tab = EditorPage(page)
        tab.open(editor, width=1366, height=768)
        _work_in_the_editor(tab, in_the_editor, take_picture)
    finally:
        page.visit("about:blank")
        editor.stop()
    manual.follow(after)


def _work_in_the_editor(tab, text, take_picture):
    """The scripts, the labels and the figures all come from the tutorial's text."""
    second_script, mended_line = manual.blocks(text)
    first_rate, true_rate = re.findall(r"\d+\.\d%", text)
    first_kappa, second_kappa, last_kappa = re.findall(r"[Kk]appa\W* is (\d\.\d\d)", text)
    should_fail = re.findall(r"^\| (.*INC.*?) \|", text, re.MULTILINE)
    case_name, suite_summary = re.search(r"name it `(.*?)`.*says `(.*?)`", text, re.DOTALL).groups()

    tab.see("#totals", first_rate)
    for request in tab.texts(".row .request"):
        _choose(tab, request)
        tab.press("f" if request in should_fail else "p")
    tab.see("#totals", f"10 labels {first_kappa}")
    tab.wait_for(".label.against", "≠ should fail", "≠ should fail")
    _choose(tab, "INC0010090")
    take_picture("tutorial-labels.png")

    tab.paste(second_script.text)
    tab.see("#totals", f"10 labels {second_kappa}")
    tab.wait_for(".label.against", "≠ should pass")
    _choose(tab, "INC0099999")
    take_picture("tutorial-fix.png")

    tab.paste(manual.edited(second_script.text, mended_line))
    tab.see("#totals", f"10 labels {last_kappa}")
    tab.see("#totals", true_rate)
    tab.control("s")
    tab.see("#save-state", "Saved")

    _choose(tab, "INC0099999")
    tab.press("c", case_name, Keys.ENTER)
    tab.see("#suite-summary", suite_summary)


def _choose(tab, request):
    """Clicks where the row is, as its element is replaced whenever the list is drawn."""
    mouse = ActionChains(tab.driver, duration=0)
    mouse.w3c_actions.pointer_action.move_to_location(*tab.run(_PLACE_OF_ROW, request)).click()
    mouse.perform()
    tab.see("#steps", request)
    tab.settle()


def take_pictures():
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder), start_browser("chromium") as driver:
        page = Page(driver)

        def take_picture(name):
            page.run("for (const one of document.querySelectorAll('#steps details')) one.open = true")
            driver.save_screenshot(ROOT / "docs/images" / name)

        follow(page, take_picture)


if __name__ == "__main__":
    take_pictures()
