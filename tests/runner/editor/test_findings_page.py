"""What the page shows of generated cases, the audit and contrasts; and the cases that it opens, saves and deletes."""

import json
from pathlib import Path

from selenium.webdriver import Keys
from support import cli, kept_copies, script, wait_until, write
from support.editor import BRANCHES, COUNTS_WORDS, REQUESTS, mixed_project, project

SETTINGS = Path("m.metric.yaml")
PLAIN = "  - {name: plain, execution: logs, plan: one, expect: {score: 1}}\n"
OURS = f"# Ours.\npass_at: 1\ncases:\n{PLAIN}"
ROWS = "#list .request"


def suite_project(text=BRANCHES, settings=OURS):
    project(text)
    write(SETTINGS, settings)


def run_suite(tab, summary, button="#run-suite"):
    tab.click("[role=tab]", "Suite")
    tab.click(button)
    tab.see("#suite-summary", summary)


def generate_for(tab, line):
    tab.click(f"#suite-results:not(.stale) .generate[aria-label^='Generate a case for line {line}:']")


def line_values(tab):
    return tab.in_monaco("return model.getAllDecorations().map(({options}) => options.after?.content).join()")


def focused(tab):
    return tab.run("return document.activeElement.innerText")


def test_a_case_for_an_uncovered_branch_of_unsaved_text_is_seen_and_then_kept_by_keyboard(edit, tab):
    suite_project(script())
    tab.open(edit())
    tab.paste(BRANCHES)
    run_suite(tab, "1 passed")
    tab.tab_to(".generate[aria-label^='Generate a case for line 7:']")
    tab.press(Keys.ENTER)
    tab.see(".proposed", "stage: Lost")
    assert ("not passing 0" in tab.texts(".proposed")[0], SETTINGS.read_text()) == (True, OURS)

    tab.press(Keys.TAB, Keys.ENTER)
    tab.see("#opened", "Generated case")
    tab.see("#steps", "Lost")
    tab.see("#result .headline", "not passing 0")
    wait_until(lambda: 'stage = "Lost"' in line_values(tab))
    tab.press(Keys.TAB, Keys.ENTER)
    tab.see(".notice", "Save the script too")
    tab.see("#suite-summary", "2 passed, 0 failed")
    assert (SETTINGS.read_text().startswith(OURS), 7 in tab.lines_with("covered")) == (True, True)
    assert not tab.one("#opened").is_displayed()
    tab.control("s")
    wait_until(lambda: Path("m.js").read_text() == BRANCHES)
    cli("test", "--strict")


def test_a_case_for_a_mutant_catches_it_and_goes_out_of_date_with_the_text(edit, tab):
    suite_project(script("var said = payload.executionMessages.length;", "said > 2 ? 0 : 1"))
    tab.open(edit())
    run_suite(tab, "survived", "#run-mutants")
    mutant = "No case notices if said > 2 becomes false"
    generate = f".generate[aria-label$='{mutant}']"
    tab.click(generate)
    tab.see(".proposed", "Fails if")
    tab.type_at(4, " ")
    tab.see("#generated-status", "Out of date")
    assert not any(tab.one(button).is_displayed() for button in (".keep", generate))
    tab.press(Keys.BACKSPACE)
    tab.click("#generated-results:not(.stale) .keep")
    tab.see("#suite-summary", "2 passed")
    tab.see("#suite-summary", "survived")
    assert mutant not in tab.texts("#suite-results")[0]


def test_a_throw_is_shown_as_a_finding_and_the_other_cases_can_be_kept_one_by_one(edit, tab):
    suite_project(BRANCHES.replace("agent ? agent.tools : []", "agent.tools"))
    tab.open(edit())
    run_suite(tab, "1 passed", "#generate")
    tab.see(".fault", "Finding: exception Line 4 TypeError")
    tab.click(".fault [data-opens]")
    tab.see("#result", "TypeError")
    wait_until(lambda: ("exception", 4) in tab.markers())
    offered = len(tab.texts(".proposed"))
    assert offered > 2
    tab.click(".keep")
    tab.see("#suite-summary", "2 passed")
    tab.click("#keep-all", f"Keep all {offered - 1}")
    tab.see("#suite-summary", f"{offered + 1} passed, 0 failed")
    tab.see("#generated-status", "A finding can't be kept")
    assert "error" not in SETTINGS.read_text().replace("parser: error", "")
    tab.paste(BRANCHES)
    tab.see("#result .headline", "passing 1")
    tab.see("#generated-status", "Out of date")


def test_a_search_that_cannot_start_says_why_until_the_script_is_mended(edit, tab):
    suite_project()
    tab.open(edit())
    tab.paste(BRANCHES.replace("score = 0", "score = "))
    run_suite(tab, "1 failed", "#generate")
    tab.see(".notice.bad", "Line 7: SyntaxError")
    tab.paste(BRANCHES)
    tab.settle()
    assert (tab.texts(".notice.bad"), tab.one("#generated").is_displayed()) == ([], False)


def test_a_failed_test_leads_to_its_cause_and_says_what_delete_takes(edit, tab):
    case = "  - {name: all, execution: logs, expect: {score: 0}}\n"
    suite_project(BRANCHES.replace("output.stage", "output.stgae"), f"cases:\n{case}")
    tab.open(edit())
    run_suite(tab, "4 failed")
    tab.see(".failed-test .failure", "Did you mean 'stage'")
    assert tab.texts(".failed-test .delete") == ["Delete its case"] * 4
    tab.click(".failed-test .failure button", "Line 5")
    assert tab.in_monaco("return editor.getPosition().lineNumber") == 5


def test_a_search_shows_its_progress_and_can_be_stopped(edit, tab):
    suite_project(script("for (var i = 0; i < 3000; i++);\nif (i < 0)\ngs.info('never');"))
    tab.open(edit())
    run_suite(tab, "1 passed")
    generate_for(tab, 6)
    tab.see("#generated-status", "of at most 7,000 tries")
    assert focused(tab) == "Stop"
    tab.press(Keys.ENTER)
    wait_until(lambda: not tab.one("#generated").is_displayed())
    assert (focused(tab), SETTINGS.read_text()) == ("Run the suite", OURS)
    generate_for(tab, 6)
    tab.see("#generated-status", "of at most 7,000 tries")
    tab.paste(script(score="7"))
    tab.see("#generated-status", "Out of date")
    tab.see("#result .headline", "passing 7")


def test_mutants_and_the_audit_show_their_progress_and_can_be_stopped(edit, tab):
    slow = "for (var until = 0; until < 6e6; until++);\n" + "if (until < 0) gs.info('never');\n" * 200
    suite_project(script(slow), OURS + "timeout: 60\n")
    tab.open(edit())
    run_suite(tab, "Trying mutants: ", "#generate")
    tab.click("#stop-suite")
    tab.see("#suite-summary", "Stopped.")
    assert (focused(tab), tab.one("#generated").is_displayed()) == ("Run the suite", False)
    tab.click("[role=tab]", "Audit")
    tab.see("#audit-summary", "Trying faults: ")
    tab.click("#run-audit", "Stop")
    tab.wait_for("#audit > .toolbar", "Audit Stopped.")


def test_only_the_outermost_gap_is_listed_and_a_whole_suite_has_nothing_to_generate(edit, tab):
    suite_project(script("if (!payload)\nif (envelope.a || envelope.b)\ngs.info('never');"))
    tab.open(edit())
    run_suite(tab, "1 passed")
    tab.see("#suite-results", "Inside the code that no case runs: 4 more gaps.")
    assert [gap for gap in tab.texts(".gap") if "Line 3" not in gap] == [
        "Line 4 In the cases, the condition was never true. Generate",
        "Line 5 No case runs this statement. Generate",
    ]
    tab.paste("1")
    tab.click("#generate")
    tab.see(".notice", "nothing to generate")


def test_the_audit_follows_the_text_and_opens_a_damaged_execution(edit, tab):
    suite_project()
    tab.open(edit())
    tab.click("[role=tab]", "Audit")
    tab.see("#audit-summary", "faults caught")
    tab.see("#audit-results", "did-nothing No tool is called, and the answer still claims success missed in 4 of 4")
    tab.tab_to("[data-opens*=did-nothing]")
    tab.press(Keys.ENTER)
    tab.see("#opened", "Fault did-nothing")
    tab.see("#steps", "No tool is called")
    assert "Look up order" not in " ".join(tab.texts("#steps .step"))
    wait_until(lambda: "calls = []" in line_values(tab))
    tab.press("p")
    tab.press("c", Keys.ENTER)
    tab.see(".failed-test", "did-nothing in")
    assert ("vary: did-nothing" in SETTINGS.read_text(), Path("m.labels.csv").exists()) == (True, False)

    tab.click("[role=tab]", "Audit")
    tab.paste(BRANCHES.replace("stage == 'Lost'", "stage == 'Lost' || !calls.length"))
    tab.see("#result .headline", "not passing 0 as logged passing 1")
    tab.see("#audit-results:not(.stale) [data-opens*=did-nothing]", "caught in 4 of 4")
    tab.paste("var = 1;")
    tab.see("#audit-summary", "Out of date. The script has a syntax error")
    assert tab.texts("#audit-results.stale")


def test_the_audit_and_the_contrasts_say_why_they_have_nothing_to_show(edit, tab):
    suite_project("var = 1;")
    tab.visit(edit().address)
    tab.see("#result", "SyntaxError")
    for name, status in (("In common", "#contrast-status"), ("Audit", "#audit-summary")):
        tab.click("[role=tab]", name)
        tab.wait_for(status, "Scoring has stopped. Mend the script first.")
    tab.paste(script("new Utils();"))
    tab.see("#audit-results", "pass its file under `includes` in the settings")
    assert tab.texts("#audit-summary") == ["on 4 executions"]
    tab.paste(script("payload.executionOutputs.agents[0].tools[0].name;"))
    tab.see("#audit-results", "Faults that make the script fail did-nothing")
    tab.paste(script("new GlideRecord('incident').query();"))
    tab.see("#audit-results", "No faults are made in 4 executions, for want of a table. Line 4")
    tab.see("#audit-results", "Give its rows under `tables` in the settings")


def test_a_guess_is_not_called_harmless_where_a_trial_of_it_lacked_a_table(edit, tab):
    project(script("if (payload.executionInputs.utterance == 'Help') new GlideRecord('incident').query();"))
    tab.open(edit())
    tab.click("[role=tab]", "Audit")
    tab.see("#audit-results", "No faults are made in 1 execution")
    assert "No score changes" not in tab.texts("#audit-results")[0]
    tab.see("#audit-results .hint", "changed log rows: ")
    tab.paste(script())
    tab.see("#audit-results", "No score changes under")


def test_the_audit_shows_a_guess_that_moves_a_score_and_what_is_unread(edit, tab):
    mixed_project()
    write("m.js", script(score="payload.executionMessages[0].order === 1 ? 1 : 0"))
    tab.open(edit())
    tab.click("[role=tab]", "Audit")
    tab.see("#audit-results", "Line 5 Compare Number(message.order).")
    tab.see("#audit-results", "It passes 20 of 20 executions with a failed call")
    tab.click("#audit-results summary", "Unread")
    tab.see("#audit-results details", "output.stage")
    tab.click("[data-opens*=order-as-text]", "changes")
    tab.see("#result .headline", "not passing 0 as logged passing 1")
    tab.press(Keys.ESCAPE)
    tab.see("#labelling", "Pass")
    wait_until(lambda: tab.texts("#result .headline .verdict") == ["passing 1"])


def test_a_trait_of_the_wrong_verdicts_lists_just_what_its_query_picks(edit, tab):
    mixed_project()
    tab.open(edit())
    tab.pick("#filter", "Not passing")
    tab.click("[role=tab]", "In common")
    tab.see("#contrasts", "associations, not causes")
    tab.see("#contrast-results h3", "False passes: 20, against 20 that rightly pass")
    tab.tab_to("#contrast-results button")
    tab.press(Keys.ENTER)
    tab.see("#list-status", "20 of 60")
    query = tab.one("#search").get_property("value").removeprefix("where ")
    picked = [json.loads(line)["id"] for line in cli("show", "logs", "--where", query, "--json").stdout.splitlines()]
    in_view = tab.run("return [...document.querySelectorAll('#list .row')].map((row) => row.title)")
    assert (len(picked), in_view) == (20, picked[: len(in_view)])

    tab.paste(BRANCHES.replace("stage == 'Lost'", "stage != 'Shipped'"))
    tab.see("#contrast-results:not(.stale)", "No verdict is against its label")
    tab.see("#contrast-results h3", "Not passing: 40, against 20 that pass")
    tab.one("#group-by").send_keys("tsak", Keys.ENTER)
    tab.see("#contrast-results", "Did you mean 'task'")


def test_each_count_of_a_trait_lists_its_own_group_and_follows_the_labels(edit, tab):
    mixed_project()
    labels = Path("m.labels.csv")
    write(labels, labels.read_text().replace("run-2,fail", "run-2,pass").replace("run-0,pass", "run-0,fail"))
    tab.open(edit())
    tab.click("[role=tab]", "In common")
    for count, listed in (("19 of 20", "19 of 60"), ("1 of 20", "1 of 60")):
        tab.click("#contrast-results .quiet button", count)
        wait_until(lambda listed=listed: tab.texts("#list-status")[0].startswith(listed))
    write(labels, labels.read_text().replace("run-5,fail", "run-5,pass"))
    tab.see("#contrast-results:not(.stale) h3", "False passes: 19, against 21")


def test_a_case_is_opened_deleted_and_put_back(edit, tab):
    lost = "  - name: lost # Why.\n    calls: [{name: Track, output: {stage: Lost}}]\n    expect: {score: 0}\n"
    before = f"# Ours.\ncases:\n  # First.\n{lost}{PLAIN}seed:   2\n".replace("\n", "\r\n")
    suite_project(settings=before)
    tab.open(edit())
    run_suite(tab, "2 passed")
    tab.tab_to("#suite-results summary")
    tab.press(Keys.ENTER, Keys.TAB, Keys.ENTER)
    tab.see("#opened", "Case lost")
    tab.see("#steps", "Track")
    tab.see("#result .headline", "0")
    tab.click("#steps summary", "The case")
    tab.see("#steps .origin", "- name: lost # Why.")
    write(SETTINGS, before.replace("Track", "Trace"))
    tab.see("#steps", "Trace")

    write(SETTINGS, before)
    tab.see("#steps", "Track")
    run_suite(tab, "2 passed")
    tab.tab_to(".delete")
    tab.press(Keys.ENTER)
    tab.see("#suite-summary", "1 passed")
    assert SETTINGS.read_bytes().decode() == before.replace(lost.replace("\n", "\r\n"), "")
    assert (kept_copies(), tab.one("#opened").is_displayed()) == ({SETTINGS.name: before.encode()}, False)
    assert focused(tab) == "Undo"
    tab.press(Keys.ENTER)
    tab.see("#suite-summary", "2 passed")
    assert SETTINGS.read_bytes().decode() == before


def test_a_case_of_a_labelled_run_on_which_the_script_fails_is_not_green(edit, tab):
    project(script("null.x;"))
    write("m.labels.csv", "execution,label,note\none,pass,\n")
    for settings, expected in (("pass_at: 1\n", "verdict: pass"), ("seed: 1\n", "outcome: scored")):
        write(SETTINGS, settings)
        tab.visit(edit().address, width=1366, height=768)  # With no pass mark and no score, no figure ever comes.
        wait_until(lambda: "has no inputs" in tab.texts("#inputs")[0])  # The settings are read.
        tab.see("#result", "TypeError")
        tab.see(".row", "should pass")
        tab.click("#add-case")
        tab.press("   ", Keys.ENTER)
        tab.see("dialog .refusal", "Give the case a name")
        assert (SETTINGS.read_text(), len(tab.texts("dialog option")) < 3) == (settings, True)
        tab.press("it runs", Keys.ENTER)
        tab.see("#suite-summary", "0 passed, 1 failed")
        assert expected in SETTINGS.read_text()


def test_reach_line_lists_those_that_took_the_branch_at_the_cursor(edit, tab):
    branches = "\nif (words > 1) {\ngs.info('😀' + (words > 3 ? 'long' : 'short'));\n} else {\n}"
    project(COUNTS_WORDS.replace(".length;", f".length;{branches}"))
    tab.open(edit())
    tab.type_at(7)
    tab.hold(Keys.ALT, "l")
    tab.wait_for(ROWS, REQUESTS["one"])
    tab.see("#list-status", "those that take the else on line 7")
    tab.hold(Keys.ALT, "l")
    tab.type_at(6, *[Keys.LEFT] * len(" : 'short'));"))
    tab.hold(Keys.ALT, "l")
    tab.wait_for(ROWS, REQUESTS["four"])
    tab.type_at(4, Keys.ENTER, "words++;")
    tab.wait_for(ROWS, REQUESTS["three"], REQUESTS["four"])
    tab.see("#list-status", "take ? 'long' on line 7")


def test_reach_line_knows_a_case_a_catch_and_the_other_side_of_a_conditional(edit, tab):
    lines = [
        "switch (words) {",
        "case 2:",
        "}",
        "try { if (words == 3) throw 1;",
        "} catch (e) {",
        "}",
        "var size = words < 4 ? 'short' : 'long'",
    ]
    project(COUNTS_WORDS.replace(".length;", "\n".join([".length;", *lines])))
    tab.open(edit())
    for line, name, said in ((6, "two", "enter"), (9, "three", "enter the catch"), (11, "four", "take : 'long'")):
        tab.type_at(line)
        tab.hold(Keys.ALT, "l")
        tab.see("#list-status", f"those that {said}")
        tab.wait_for(ROWS, REQUESTS[name])
        tab.hold(Keys.ALT, "l")


def test_a_log_does_not_hide_why_there_is_no_verdict_and_justifications_are_parted(edit, tab):
    logs = "gs.info('a'); gs.info('b'); gs.info('c'); new GlideRecord('incident').query();"
    project(script(logs, "1, status: 'completed'}, {value: 'Late', score: 0"))
    tab.open(edit())
    tab.see("#result .hint", "so it has no verdict")
    tab.see("#result .log[open]", "info c")
    hint, card = (tab.one(selector).rect for selector in ("#result .hint", "#result"))
    assert hint["y"] + hint["height"] <= card["y"] + card["height"]
    tab.see("#list .reason", "Late · fine")


def test_the_second_half_of_a_double_click_deletes_no_case(edit, tab):
    suite_project(settings=OURS + PLAIN.replace("plain", "second") + PLAIN.replace("plain", "third"))
    tab.open(edit())
    run_suite(tab, "3 passed")
    tab.click("#suite-results summary")
    tab.run("""const real = window.fetch, sent = (window.sent = []);
    window.fetch = (address, options) => (sent.push(address), real(address, options));""")
    tab.click_again(".delete")
    tab.click(".delete[title*=third]")
    tab.see("#deleted", "third")
    assert SETTINGS.read_text() == OURS + PLAIN.replace("plain", "second")
    assert tab.run("return window.sent").count("/api/delete-case") == 1  # Of two at once, the server may refuse one.
