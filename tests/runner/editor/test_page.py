"""Writing, scoring, labelling and keeping, in real browsers."""

import json
import re
from pathlib import Path

import pytest
from selenium.webdriver import Keys
from support import cli, record, report_page, script, wait_until, write, write_records
from support.editor import COUNTS_WORDS, REQUESTS, project
from support.mock_judge import ASK, SKILL

SCORES = ".row .outcome:first-child"
ROWS = ".row .request"


def test_an_empty_folder_takes_a_dropped_file_the_samples_and_a_new_metric(edit, tab):
    tab.open_empty(edit())
    assert "token" not in tab.driver.current_url
    tab.drop("notes.json", "{broken")
    tab.see(".notice.bad", "notes.json")
    tab.click("#start button", "Use the samples")
    assert not tab.click_again("#start button", "Use the samples")
    tab.see("#start", "10 executions loaded")
    tab.click("#start button", "Create")
    tab.settle()
    assert tab.texts("#totals strong")[0] == "80.0%"
    tab.drop("My Export.json", json.dumps(record("dropped")))
    tab.see("#result", "dropped")
    tab.click("#new-metric")
    tab.press("second", Keys.ENTER)
    tab.wait_for("#metrics option:checked", "second")
    assert tab.texts("#metrics option") == ["my_metric", "second"]
    cli("test", "--strict")


def test_completion_and_hover_know_each_tool_and_the_server_api(edit, tab):
    project(script("payload.executionOutputs.agents[0].tools.forEach(function (call) {\n\n});"))
    write("logs/more.json", record("more", output={"eta": 3}))
    tab.open(edit())
    wait_until(lambda: tab.run("return 'metricrig.d.ts' in monaco.typescript.javascriptDefaults.getExtraLibs()"))
    tab.type_at(5, "if (call.name == 'Look up order') call.output.")
    for key in ("eta", "stage"):
        tab.see(".suggest-widget .monaco-list-row", key)
    assert not any("number" in row.split()[0] for row in tab.texts(".suggest-widget .monaco-list-row"))
    tab.press("stage", Keys.ESCAPE, Keys.LEFT)
    tab.in_monaco("editor.trigger('', 'editor.action.showHover')")
    tab.see(".monaco-hover", 'For example: "Shipped"')
    tab.type_at(5, "; new GlideRecord('a').addEn")
    tab.see(".suggest-widget .monaco-list-row", "addEncodedQuery")


def test_a_clicked_value_is_written_as_code_and_its_line_shows_it(edit, tab):
    project(script("var stage = \nif (false) gs.info('never');\npayload.executionInput;", value="stage"))
    write_records("logs/runs.jsonl", [record(output={"body": '{"the stage": "Shipped"}'})])
    tab.visit(edit().address)
    tab.see("#result", "SyntaxError")
    assert [code for code, _ in wait_until(tab.markers)] == ["syntax"]
    tab.click("#steps summary", "Look up order")
    tab.click("#steps .pickable", '"Shipped"')
    tab.see(".notice", "first put the cursor in the script")
    tab.type_at(4)
    tab.click("#steps .pickable", '"Shipped"')
    tab.see(".view-line", "var stage = JSON.parse(")
    tab.press(";")
    tab.settle()
    assert 'JSON.parse(payload.executionOutputs.agents[0].tools[0].output.body)["the stage"];' in tab.text
    tab.see(".view-line", 'stage = "Shipped"')
    assert (tab.markers(), 5 in tab.lines_with("unrun"), 4 in tab.lines_with("unrun")) == (
        [("missing-key", 6)],
        True,
        False,
    )
    tab.see("#problems", "Did you mean 'executionInputs'")
    tab.click("[role=tab]", "Payload")
    tab.one("#expression").send_keys("payload.executionMessages.length + 40")
    tab.wait_for("#expression-value", "42")


def test_run_test_with_inputs_forms_a_failed_parser_and_history(edit, tab):
    text = script(
        value="currentInputs.word + ' ' + typeof context['AgenticExecutionParserTool.output'] + ' ' + envelope.status"
    )
    project(text, inputs={"word": {"test_value": "usual"}})
    tab.open(edit())
    tab.control(Keys.ENTER)
    tab.see("#test-result", "usual object success")
    assert "AgenticExecutionParserTool" in tab.texts("#test-result summary")
    tab.click("[role=tab]", "Inputs")
    tab.one("#inputs textarea").send_keys("typed")
    tab.pick("#form", "string")
    tab.see("#result", "typed string success")
    tab.see("#test-result", "An earlier Run Test")
    tab.pick("#parser", "fails")
    tab.settle()
    tab.click("#run-test")
    tab.see("#test-result", "typed string error")
    tab.click("[role=tab]", "History")
    wait_until(lambda: len(tab.texts("#history button")) == 2)
    tab.one("#history .entry:last-of-type button").click()
    tab.see("#test-result", "usual object success")
    assert len(json.loads(cli("history", "--json").stdout)) == 2


def test_run_test_straight_after_typing_an_input_has_that_input(edit, tab):
    project(script(value="currentInputs.word"), inputs={"word": {"test_value": "usual"}})
    tab.open(edit())
    tab.click("[role=tab]", "Inputs")
    tab.run("""const box = document.querySelector('#inputs textarea');
    box.value = 'typed'; box.dispatchEvent(new Event('input')); document.querySelector('#run-test').click();""")
    tab.see("#result", "typed")
    tab.see("#test-result .indicator", "typed")
    assert tab.texts(".when-tested")[0].startswith("Run at")


@pytest.mark.smoke
def test_every_verdict_follows_the_text_and_can_be_filtered(edit, tab):
    project()
    tab.open(edit())
    assert tab.texts(SCORES) == ["not passing 1", "not passing 2", "passing 3", "passing 4"]
    tab.type_at(4, Keys.ENTER, "if (words == 2) words = 5;")
    tab.wait_for(SCORES, "not passing 1", "passing 5", "passing 3", "passing 4")
    tab.see("#totals", "75.0% was 50.0%")
    tab.pick("#filter", "Verdict flipped")
    tab.wait_for(".row .was", "was not passing 2")
    tab.control("s")
    tab.wait_for(ROWS)
    tab.pick("#filter", "All")
    tab.hold(Keys.ALT, "l")
    tab.wait_for(ROWS, REQUESTS["two"])
    tab.click("#by-line", "line 5")
    tab.one("#search").send_keys("me NOW")
    tab.wait_for(ROWS, REQUESTS["three"], REQUESTS["four"])


def test_search_and_filters_mean_what_they_do_in_the_report(edit, tab):
    project(COUNTS_WORDS.replace("value: ", "value: 'Counted ' + words + ' ' + "))
    write("m.labels.csv", "execution,label,note\none,pass,Brief is fine\nthree,fail,\nfour,pass,\n")
    cli("eval", "m.js", "--data", "logs", "--out", "out")
    ids = {request: name for name, request in REQUESTS.items()}
    searches = {'"me now"': ["four", "three"], '"now me"': [], 'NOW "counted 3"': ["three"], "help brief": ["one"]}
    choices = {"Not passing": ["one", "two"], "False pass": ["three"], "No label": ["two"], "Not counted": []}
    tab.open(edit())
    for words, found in searches.items():
        tab.one("#search").send_keys(words)
        wait_until(lambda found=found: sorted(ids[text] for text in tab.texts(ROWS)) == found)
        tab.one("#search").send_keys(Keys.BACKSPACE * len(words))
        wait_until(lambda: len(tab.texts(ROWS)) == 4)
    for choice, found in choices.items():
        tab.pick("#filter", choice)
        tab.wait_for(ROWS, *map(REQUESTS.get, found))
    report_page.load(tab, "out")
    for words, found in searches.items():
        report_page.search(tab, words)
        assert sorted(tab.texts(report_page.IDS)) == found
        report_page.click(tab, "#clear")
    for choice, found in choices.items():
        report_page.click(tab, "#filters option", choice)
        assert sorted(tab.texts(report_page.IDS)) == found
        report_page.click(tab, "#clear")


def test_figures_and_advice_are_those_of_the_terminal(edit, tab):
    project(script(score="payload.executionInputs.utterance == 'Help' ? 0.99996 : 0"), pass_at=0.5)
    write("m.labels.csv", "execution,label\none,fail\ntwo,pass\nthree,pass\n")
    tab.open(edit())
    assert tab.texts("#result .verdict") + tab.texts(SCORES)[:1] == ["passing 0.99996"] * 2
    tab.see("#totals", "To agree more → change the script")
    printed = cli("eval", "m.js", "--data", "logs").stdout
    mean, kappa = tab.texts("#totals strong")[1:3]
    assert (f"Mean       {mean} " in printed, f"kappa is {kappa}," in " ".join(printed.split())) == (True, True)
    assert tab.one("#totals [title]").get_attribute("title") in " ".join(printed.split())


def test_a_slow_answer_is_never_shown_as_current_and_a_loop_costs_a_mark(edit, tab):
    project(timeout=0.5)
    tab.open(edit())
    tab.hold_back("evaluate")
    tab.paste(script(score="77"))
    tab.wait_until_held()
    assert tab.run("return document.querySelector('#result').ariaBusy") == "true"
    tab.paste(script(score="88"))
    tab.wait_for("#result .headline > .verdict", "passing 88")
    tab.release()
    assert tab.texts("#result .headline > .verdict") + tab.texts(SCORES)[:1] == ["passing 88", "passing 88"]
    tab.paste(COUNTS_WORDS.replace(".length;", ".length; while (words == 1);"))
    tab.wait_for(SCORES, "failed", "not passing 2", "passing 3", "passing 4")
    tab.see("#result", "was stopped")
    wait_until(tab.markers)
    assert tab.markers() == [("timeout", 4)]


def test_labelling_by_keyboard_moves_the_agreement(edit, tab):
    project()
    write("m.labels.csv", "execution;label;note;owner\r\nfour;pass;;ours\r\n")
    tab.open(edit())
    tab.type_at(1, Keys.F6, "n")
    tab.see("#result .id", "two")  # No failing one has a label, and this one is nearest the mark.
    tab.press("j", "k", "f", "j", "w", "pf; too long", Keys.ENTER, "f")
    tab.see("#totals", "Kappa, 3 labels 0.40")
    tab.wait_for(".label.against", "≠ should fail")
    rows = b'four;pass;;ours\r\ntwo;fail;;;(d[0-9a-f]+)\r\nthree;fail;"pf; too long";;(d[0-9a-f]+)\r\n'
    wait_until(lambda: re.fullmatch(b"execution;label;note;owner;digest\r\n" + rows, Path("m.labels.csv").read_bytes()))
    tab.press("u")
    tab.see("#totals", "Kappa, 2 labels 1.00")
    wait_until(lambda: b"three" not in Path("m.labels.csv").read_bytes())
    write("m.labels.csv", "execution,label\none,pass\nfour,fail\n")
    tab.see("#totals", "-1.00")


def test_a_note_is_kept_on_a_click_and_a_wrong_verdict_becomes_a_failing_case(edit, tab):
    project()
    tab.open(edit())
    tab.click(".row", "Help")
    tab.press("p", "w", "brief is fine")
    tab.click(".row", "Help me now")
    wait_until(lambda: Path("m.labels.csv").exists() and b"one,pass,brief is fine" in Path("m.labels.csv").read_bytes())
    tab.press(Keys.HOME, "c", Keys.ENTER)
    tab.see(".failed-test", "brief is fine")
    tab.see(".failed-test", "fail, with the result 1")


def test_cases_snapshots_coverage_and_mutants(edit, tab):
    pinned = [{"name": name, "execution": "logs", "plan": name, "expect": "snapshot"} for name in ("one", "two")]
    project(COUNTS_WORDS.replace(".length;", ".length;\nif (words > 9)\nwords = 9;"))
    Path("m.metric.yaml").write_text(
        "# Ours.\npass_at: 3\ncases:\n" + "".join(f"  - {json.dumps(one)}\n" for one in pinned)
    )
    tab.open(edit())
    tab.type_at(1, Keys.F6, "c", "the shortest", Keys.ENTER)
    tab.see("#suite-summary", "1 passed, 2 failed")
    assert Path("m.metric.yaml").read_text().startswith("# Ours.\n")
    tab.click(".failed-test:nth-child(2) button", "Accept")
    tab.see("#suite-summary", "2 passed, 1 failed")
    assert list(json.loads(Path("m.snapshots.json").read_bytes())["cases"]) == ["two"]
    tab.press(Keys.ENTER)
    tab.see("#suite-summary", "3 passed, 0 failed")
    tab.click("#run-mutants")
    tab.see("#suite-summary", "survived")
    assert (tab.lines_with("uncovered"), 4 in tab.lines_with("covered")) == ([5, 6], True)
    assert 5 in tab.lines_with("survivor")
    cli("test", "--strict")


def test_the_copy_for_the_platform_is_packed_and_tested(edit, tab):
    write("Word.js", "var Word = 'shared';")
    case = {"name": "one", "execution": "logs", "plan": "one", "expect": {"value": "shared"}}
    project(script(value="Word"), includes="Word.js", cases=[case])
    tab.open(edit())
    tab.run("navigator.clipboard.writeText = async (text) => { window.copied = text; }")
    tab.click("#pack")
    tab.see(".notice", "Copied, with Word. 1 test passed")
    assert tab.run("return copied") == cli("pack", "m.js").stdout
    tab.paste(script(value="Word + '!'"))
    tab.click("#pack")
    tab.see(".notice.bad", "Nothing was copied")
    tab.click(".notice button", "Copy anyway")
    tab.see(".notice", "Its suite fails")
    assert "Word + '!'" in tab.run("return copied")


def test_a_judge_is_asked_only_by_the_record_button(edit, tab, judge):
    project(script(ASK, "Number(ask(said))"), skills={SKILL: {"prompt": "{{text}}"}})
    tab.open(edit("--judge-url", judge.url, "--judge-model", "small"))
    tab.type_at(1, " // Typing asks nobody.")
    tab.settle()
    tab.control(Keys.ENTER)
    tab.see("#test-result", "Request")
    tab.click("#judge", "4 answers of the judge missing")
    tab.click("#judge button", "Record")
    tab.see("dialog[open]", "At least 4 calls, of 40 characters in all, would go to small")
    assert judge.prompts == []
    tab.one("dialog input").clear()
    tab.one("dialog input").send_keys("3", Keys.ENTER)
    tab.see("#judge", "1 answer of the judge missing")
    tab.wait_for(SCORES, "passing 4", "passing 4", "passing 4", "failed")
    assert (len(judge.prompts), len(list(Path("m.recordings").glob("*.json")))) == (3, 3)


def test_a_refused_prompt_is_counted_and_its_card_says_why(edit, tab, judge):
    project(script(ASK, "Number(ask(said))"), skills={SKILL: {"prompt": "{{text}}"}})
    judge.reply = lambda _: (400, "Against the rules", {})
    tab.open(edit("--judge-url", judge.url, "--judge-model", "small", "--judge-timeout", "600"))
    tab.click("#judge button", "Record")
    tab.see("dialog[open]", "At least 4 calls")
    tab.one("dialog input").send_keys(Keys.ENTER)
    tab.see(".notice", "Asked 4 calls, for 0 tokens. 4 refused.")
    tab.see("#result", "Against the rules")


def test_users_text_stays_text_and_both_themes_can_be_read(edit, tab):
    markup = '<img src="x" onerror="throw 1"><b>bold</b>'
    project(script("var said = payload.executionInputs.utterance; gs.info(said); payload[said];", value="said"))
    write_records("logs/runs.jsonl", [record(markup, markup, {markup: markup})])
    write("m.labels.csv", 'execution,label,note\n"{0}",fail,"{0}"\n'.format(markup.replace('"', '""')))
    editor = edit()
    for scheme, ground in (("light", "vs"), ("dark", "vs-dark")):
        tab.open(editor, width=1024, height=640, scheme=scheme)
        tab.unfold()
        assert tab.texts(ROWS) + tab.texts("#result .indicator") == [markup, markup]
        assert tab.run("return document.querySelectorAll('img, b').length") == 0
        assert ground in tab.one("#script .monaco-editor").get_attribute("class").split()
        assert tab.sideways_scroll("body") == tab.sideways_scroll("#top") == 0
        tab.run("document.querySelector('#script').hidden = true")  # Its colours are Monaco's own.
        assert tab.lowest_contrast() >= 4.5
    fetched = tab.run("return performance.getEntriesByType('resource').map(({name}) => new URL(name).host)")
    assert set(fetched) == {f"127.0.0.1:{editor.port}"}


def test_thousands_of_executions_draw_few_rows(edit, tab):
    project()
    write_records("logs/runs.jsonl", [record(f"run-{number}", f"Number {number}") for number in range(1000)])
    tab.open(edit())
    tab.type_at(1, Keys.F6, Keys.END)
    tab.wait_for(".row[aria-selected=true] .request", "Number 999")
    assert len(tab.texts(".row")) < 30
