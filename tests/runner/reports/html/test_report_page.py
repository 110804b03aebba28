"""report.html in a browser, used as a person would use it."""

import json
import shlex
from contextlib import chdir
from pathlib import Path

import pytest
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select
from support import cli, record, script, wait_until, write, write_records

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


@pytest.fixture(scope="module")
def batch(tmp_path_factory):
    """Thirty executions. Since the baseline r2 dropped, r3 broke, r4 rose, r30 appeared and r31 went missing."""
    before = dict.fromkeys([*range(1, 30), 31], "9") | {4: "1"}
    after = dict.fromkeys(range(1, 31), "9") | {2: "2", 3: "throw", 4: "10"}
    with chdir(tmp_path_factory.mktemp("batch")):
        metrics = [write("grade.js", GRADE), write("length.js", LENGTH)]
        write("grade.metric.yaml", "pass_at: 5")
        for name, said in [("before", before), ("after", after)]:
            write(f"{name}.json", [record(f"r{n}", text, {"total": 12345678901234567891}) for n, text in said.items()])
        cli("eval", *metrics, "--data", "before.json", "--out", "before")
        cli("eval", *metrics, "--data", "after.json", "--out", "after", "--baseline", "before", status=1)
        return Path("after").resolve()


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


@pytest.fixture(scope="module")
def judged(tmp_path_factory):
    """Six labelled transcripts: t2 is a false pass, t3 a false fail, t5 fails, and t6 is incomplete."""
    executions = [
        transcript(
            1, "9", "refund", json.dumps({"path": "C:\\temp", "body": json.dumps({"city": "Zürich"})}), team="a"
        ),
        transcript(2, "8", "look_up", "Error: no such user", team="a"),
        transcript(3, "2", "refund", "done", team="b"),
        transcript(4, "1", "look_up", "done", team="b", tools=[{"name": "look_up"}]),
        transcript(5, "throw", "look_up", "done", team="b"),
        transcript(6, "7", "look_up", "done"),
    ]
    per_call = """(function (context) {
      var envelope = context['AgenticExecutionParserTool.output'];
      if (typeof envelope == 'string') envelope = JSON.parse(envelope);
      var call = envelope.payload.executionOutputs.agents[0].tools[0], info = {toolName: call.name};
      var one = {value: 'x', score: +(call.output == 'done'), status: 'completed', additionalInfo: info};
      return {response: JSON.stringify({indicatorResponse: [one]})};
    })(context);"""
    with chdir(tmp_path_factory.mktemp("judged")):
        uses_gap = "if (said == '7') payload.executionInputs.agents[0].tools.length;"
        write("grade.js", GRADE.replace(READ, READ + uses_gap))
        write("grade.metric.yaml", "pass_at: 5")
        write("grade.labels.csv", "execution,label,note\nt1,pass,\nt2,fail,Never helped\nt3,pass,\nt4,fail,\n")
        write("calls.js", per_call)
        write("calls.metric.yaml", "pass_at: 1")
        data = write("my chats.json", executions)
        cli("eval", "grade.js", "calls.js", "--data", data, "--by", "team", "--out", "out", status=1)
        return Path("out").resolve()


# Finding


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


# Addresses


def test_an_address_holds_the_filters_the_order_the_page_and_the_open_execution(page, batch):
    load(page, batch)
    search(page, "graded")
    click(page, "#executions th.position button")
    click(page, "#executions [data-step=next]")
    open_first(page)
    link = address(page)
    assert link == "#search=graded&sort=position&page=2&open=r26"
    load(page, batch, link)
    assert page.texts("dialog[open] h2, #panel-place") == ["26 of 30", "r26"]
    assert page.texts(IDS) == ["r26", "r27", "r28", "r29", "r30"]
    assert page.one("#search").get_attribute("value") == "graded"


def test_back_undoes_one_step_at_a_time(page, batch):
    load(page, batch)
    search(page, "r2")
    open_first(page)
    page.press(Keys.RIGHT)
    page.wait_for("dialog[open] h2", "r20")
    page.driver.back()
    page.wait_for("dialog[open] h2")
    assert len(page.texts(IDS)) == 11
    page.driver.back()
    page.wait_for(STATUS, "1 to 25 of 30, worst first")
    assert page.one("#search").get_attribute("value") == ""


def test_a_reload_keeps_the_place(page, batch):
    load(page, batch, "#sort=id")
    page.run("scrollTo(0, 1300)")
    wait_until(lambda: page.run("return Math.round(history.state?.[0] ?? 0)") == 1300)
    page.driver.refresh()
    wait_until(lambda: page.run("return Math.round(scrollY)") == 1300)


def test_an_address_that_makes_no_sense_does_no_harm(page, batch):
    load(page, batch, "#page=99&sort=nothing&metric=gone&open=r99")
    assert page.texts("#panel-body") == ["This page holds nothing with that id."]
    page.press(Keys.ESCAPE)
    page.wait_for(STATUS, "26 to 30 of 30, worst first")
    load(page, batch, "#field=constructor&finding=__proto__&result=odd")
    assert page.texts(STATUS) == ["Nothing matches."]


def test_a_double_click_leaves_the_execution_open(page, batch):
    load(page, batch, "#sort=id")
    cell = page.one("#executions td.position")
    ActionChains(page.driver, duration=0).double_click(cell).perform()
    page.wait_for("dialog[open] h2", "r1")
    ActionChains(page.driver, duration=0).double_click(page.containing(".step p.text span", "shipped")).perform()
    assert page.run("return getSelection().toString()").strip() in ("It", "has", "shipped")
    assert page.texts("dialog[open] h2") == ["r1"]
    ActionChains(page.driver, duration=0).move_to_element(cell).pause(0.6).click().perform()
    page.wait_for("dialog[open] h2")


def test_the_second_half_of_a_slow_double_click_does_not_close_it(page, batch):
    load(page, batch, "#open=r1")
    page.run("arguments[0].dispatchEvent(new MouseEvent('mousedown', {detail: 2}))", page.one("dialog"))
    page.run("arguments[0].dispatchEvent(new MouseEvent('click', {detail: 2}))", page.one("#panel-close"))
    settle(page)
    assert page.texts("dialog[open] h2") == ["r1"]


def test_next_shows_the_top_of_the_next_page(page):
    write_records("data.jsonl", [record(f"r{number}", "1") for number in range(60)])
    cli("eval", write("grade.js", GRADE), "--data", "data.jsonl", "--out", "out")
    load(page, "out")
    click(page, "#executions [data-step=next]")
    assert page.texts(STATUS) == ["26 to 50 of 60, worst first"]
    assert 0 <= top_of(page, IDS) < 100


# Reading


def test_the_worst_come_first_and_those_with_no_score_last(page, batch):
    load(page, batch)
    assert page.texts(IDS)[:3] == ["r2", "r3", "r1"]
    click(page, "#executions th.score button")
    assert page.texts(IDS)[:2] == ["r2", "r1"]
    click(page, "#executions [data-step=last]")
    assert page.texts(IDS)[-2:] == ["r4", "r3"]
    click(page, "#executions th.score button")
    assert page.texts(IDS)[:2] == ["r4", "r1"]
    assert page.one("#executions th.score").get_attribute("aria-sort") == "descending"
    click(page, "#executions [data-step=last]")
    assert page.texts(IDS)[-2:] == ["r2", "r3"]
    click(page, "#executions th.position button")
    assert page.texts(IDS) == [f"r{number}" for number in range(1, 26)]


def test_changes_come_gravest_first_with_both_justifications(page, batch):
    load(page, batch)
    assert [line for line in page.texts("#changes tbody tr") if "grade" in line] == [
        "r2 grade Dropped 9 passing Graded 9 2 not passing Graded 2",
        "r3 grade Dropped 9 Graded 9 failed (exception) TypeError: cannot read property 'such' of undefined",
        "r31 grade Went missing 9 Graded 9 –",
        "r4 grade Rose 1 not passing Graded 1 10 passing Graded 10",
        "r30 grade Appeared – 9 Graded 9",
    ]
    click(page, "#changes .opener", "r2")
    assert page.texts(".sides > div") == ["Baseline 9 passing Graded 9", "Now 2 not passing Graded 2"]


def test_an_execution_opens_to_its_evidence(page, batch):
    load(page, batch, "#open=r1")
    page.unfold()
    assert page.texts(".result")[0] == "grade passing 9 pass mark 5 Graded 9 Log 1 line info read 9"
    assert page.texts(".step:not(.call) .step-body") == ["9", "It has shipped."]
    assert page.texts(".call pre") == ['{"number": "RITM0012345"}', '{"total": 12345678901234567891}']


def test_an_execution_reads_in_order_beside_its_label(page, judged):
    load(page, judged, "#open=t2")
    assert page.texts(".step .step-body") == [
        "8",
        "Let me look.",
        "look_upfailed user: user_2 Error: no such user",
        "Farewell number 2",
    ]
    assert "but labelled fail The label's note Never helped" in page.texts(".result")[0]


def test_an_indicator_shows_its_pass_mark(page):
    two = "[{value: 'a', score: 0.5, status: 'completed'}, {value: 'b', score: 3, status: 'completed'}]"
    write("two.js", f"(function () {{ return {{response: JSON.stringify({{indicatorResponse: {two}}})}}; }})();")
    write("two.metric.yaml", "indicators: [{name: Tone, pass_at: 0.75}, {name: Facts, pass_at: 3}]")
    cli("eval", "two.js", "--data", write("data.json", record("r")), "--out", "out")
    load(page, "out", "#open=r")
    assert page.texts(".indicator .small") == ["Tone · 0.5 · under its pass mark 0.75", "Facts · 3 · pass mark 3"]
    assert page.texts(".indicators dd") == ["0.5 over 1, pass mark 0.75", "3 over 1, pass mark 3"]


def test_the_page_says_what_it_was_made_from(page, batch):
    load(page, batch)
    assert page.texts(".masthead p")[0].startswith("30 executions · 2 metrics · made ")
    assert [text.partition(", saved")[0] for text in page.texts(".made-from div")] == [
        "Data after.json",
        "Baseline before",
    ]
    digest = json.loads((batch / "summary.json").read_text())["provenance"]["scripts"]["grade"]["digest"]
    assert page.texts(".script")[0] == f"grade.js · {digest}"


def test_the_command_can_be_pasted(page, judged):
    load(page, judged, "#open=t3")
    program, *arguments = shlex.split(page.texts(".command code")[0])
    assert program == "metricrig"
    assert "Farewell number 3" in cli(*arguments, cwd=judged.parent).stdout


def test_the_keyboard_is_enough(page, batch):
    load(page, batch)
    page.tab_to(".counts .not-passing")
    page.press(Keys.ENTER)
    page.wait_for(IDS, "r2")
    page.tab_to("#clear")
    page.press(Keys.ENTER)
    page.tab_to("#executions th.position button")
    page.press(Keys.ENTER)
    page.tab_to(IDS)
    page.press(*[Keys.DOWN] * 25, Keys.UP, Keys.ENTER)
    page.wait_for("dialog[open] h2", "r25")
    page.tab_to(".call summary")
    page.press(Keys.ENTER)
    assert "RITM0012345" in page.one(".call pre").text
    for key, name in [(Keys.RIGHT, "r26"), (Keys.RIGHT, "r27"), (Keys.LEFT, "r26")]:
        page.press(key)
        page.wait_for("dialog[open] h2", name)
    page.press(Keys.ESCAPE)
    page.wait_for("#executions :focus", "r26")


@pytest.mark.parametrize("page", ["chromium"], indirect=True)
def test_every_control_has_a_name_and_no_result_is_told_by_colour_alone(page, batch):
    load(page, batch)
    nodes = page.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
    names = [(node["role"]["value"], node.get("name", {}).get("value")) for node in nodes if not node["ignored"]]
    controls = [name for role, name in names if role in ("button", "link", "combobox", "searchbox", "table")]
    assert len(controls) > 40
    assert all(controls)
    assert "not passing 2 dropped, was 9" in [" ".join(name.split()) for role, name in names if role == "cell"]


@pytest.mark.parametrize(("scheme", "ground"), [("light", "rgb(246, 246, 244)"), ("dark", "rgb(18, 21, 24)")])
def test_text_is_legible_in_light_and_dark(page, batch, judged, scheme, ground):
    for folder, link in [(batch, "#open=r3"), (judged, "#search=user&open=t2")]:
        load(page, folder, link, scheme=scheme)
        assert page.lowest_contrast() >= 4.5
        page.unfold()
        assert page.run("return getComputedStyle(document.body).backgroundColor") == ground
        assert page.lowest_contrast() >= 4.5


def test_a_narrow_window_does_not_scroll_sideways(page, batch, judged):
    for folder in (batch, judged):
        load(page, folder, width=320)
        assert [page.sideways_scroll(one) for one in ("html", "#executions .scroller")] == [0, 0]
        open_first(page)
        page.unfold()
        assert [page.sideways_scroll(one) for one in ("html", "#panel-body")] == [0, 0]


@pytest.mark.parametrize("page", ["chromium"], indirect=True)
def test_the_page_asks_for_nothing(page, batch):
    page.driver.get_log("performance")
    load(page, batch)
    open_first(page)
    events = [json.loads(entry["message"])["message"] for entry in page.driver.get_log("performance")]
    asked = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert asked == [(batch / "report.html").as_uri()]


def test_the_policy_would_refuse_a_request(page, batch):
    load(page, batch)
    assert page.run("return fetch('data:,text').then(() => 'fetched', () => 'refused')") == "refused"
    assert wait_until(page.take_faults) == ["connect-src refused"]


def test_users_text_is_shown_as_text(page):
    text = "</script><b><!--<script> {{ 1 }} &amp; \x1b[31m \ud83d \0 \u202e 😀"
    shown = r"</script><b><!--<script> {{ 1 }} &amp; \x1b[31m \ud83d \x00 \u202e 😀"
    one = record(text, text, text, inputs={"kind": text})
    one["output"]["payload"]["executionOutputs"]["agents"][0]["tools"][0]["name"] = text
    metrics = [
        write("echo.js", script(READ, value="said")),
        write("throws.js", script(f"{READ} throw new Error(said);")),
    ]
    write("echo.metric.yaml", "description: <b>bold</b>")
    cli("eval", *metrics, "--data", write("data.json", one), "--by", "kind", "--out", "out", status=1)
    load(page, "out")
    open_first(page)
    page.unfold()
    places = (
        ".opener, .request, .reason p, .finding .text, #panel-title, .indicator, .result pre, .user, .call summary, "
        ".breakdown tbody th"
    )
    found = [text for text in page.texts(places) if "throw new" not in text]
    assert len(found) == 12
    # What passes through a script has its half of an emoji replaced.
    assert [text for text in found if shown not in text.replace("\ufffd", r"\ud83d")] == []
    assert page.texts(".description") == ["<b>bold</b>"]
    assert page.texts("b") == []


def test_rounding_hides_neither_a_miss_nor_a_change(page):
    metric = write("grade.js", GRADE)
    for out, said in [("before", ["0.9", "1", "0.333333"]), ("out", ["0.89999", "0.99999", "0.333334"])]:
        write("data.json", [record(f"r{number}", text) for number, text in enumerate(said)])
        options = ["--baseline", "before"] if out == "out" else []
        cli("eval", metric, "--data", "data.json", "--pass-at", 0.9, "--out", out, *options, status=len(options) // 2)
    load(page, "out", "#sort=position")
    assert page.texts("#executions .number") == ["0.89999", "0.99999", "0.3333"]
    assert page.texts("#changes .side")[-2:] == ["0.333333", "0.333334"]


# Large batches


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Twenty thousand executions. One metric fails half of them, and another fails the last fifty."""
    with chdir(tmp_path_factory.mktemp("large")):
        write_records("data.jsonl", [record(f"{n:032x}", str(20_000 - n), {"stage": f"s{n}x"}) for n in range(20_000)])
        metrics = [write("grade.js", script("", "-payload.executionInputs.utterance", "'Graded'"))]
        metrics += [write("rare.js", script("", "payload.executionInputs.utterance > 50 ? 1e6 : 999999", "'Rare'"))]
        write("grade.metric.yaml", "pass_at: -10000")
        write("rare.metric.yaml", "pass_at: 1000000")
        cli("eval", *metrics, "--data", "data.jsonl", "--out", "out")
        return Path("out").resolve()


def test_a_large_batch_stays_small_and_shares_its_room(page, large):
    assert (large / "report.html").stat().st_size < 3_000_000
    load(page, large)
    assert page.run("return document.querySelectorAll('*').length") < 1000
    assert page.texts(STATUS) == ["1 to 25 of 20,000, worst first"]
    open_first(page)
    assert page.texts(".step:not(.call) .step-body") == ["50", "It has shipped."]
    load(page, large, "#metric=rare&result=not-passing&detail=full")
    assert page.texts(STATUS) == ["1 to 25 of 50 (filtered from 20,000), worst first"]


def test_a_large_batch_says_what_search_covers_and_how_to_see_the_rest(page, large):
    load(page, large)
    assert "steps and logs of only 250 executions. Of the other 19,750" in page.texts("#coverage")[0]
    search(page, "s7x")
    assert page.texts(IDS) == [f"{7:032x}"]
    load(page, large, f"#search=look+up+order&open={15_000:032x}")
    assert page.texts(STATUS) == ["1 to 25 of 20,000, worst first"]
    assert "Graded" in page.one("#panel-body").text
    assert "leaves out this execution's logs and steps" in page.one("#panel-body").text
    assert page.texts(".command code") == [f"metricrig show data.jsonl --plan {15_000:032x} --full"]


def test_search_says_when_it_stops_at_a_cut(page):
    cli(
        "eval",
        write("m.js", script()),
        "--data",
        write("data.json", record(output="x" * 30_000 + "end")),
        "--out",
        "out",
    )
    load(page, "out", "#search=xend")
    assert page.texts(f"#coverage, {STATUS}") == [
        "In 1 long execution, search stops where a text was cut.",
        "Nothing matches.",
    ]


# Printing


def test_printing_gives_every_row_and_column_under_a_repeated_header(page):
    write_records("data.jsonl", [record(f"{number:032x}", str(number)) for number in range(40)])
    names = [f"a_long_name_for_metric_{number}" for number in range(7)]
    metrics = [
        write(f"{name}.js", script(READ, f"{number}000 + +said", "'Why ' + said + '.'"))
        for number, name in enumerate(names, 1)
    ]
    cli("eval", *metrics, "--data", "data.jsonl", "--out", "out")
    load(page, "out", "#tool=Look+up+order")
    sheets = page.printed()
    whole = " ".join(sheets)
    assert [number for number in range(40) if f"Why {number}." not in whole or f"{7000 + number}" not in whole] == []
    of_the_table = [sheet for sheet in sheets if "Why " in sheet]
    assert len(of_the_table) > 2
    assert all("Execution Scores Justification" in sheet for sheet in of_the_table)
    assert "Only those with Tool: Look up order" in whole
    assert [control for control in ("Clear", "Previous", "Search") if control in whole] == []
    page.wait_for(STATUS, "1 to 25 of 40, worst first")


def test_printing_an_open_execution_gives_all_its_conversation(page):
    turns = [{"role": ("user", "assistant")[number % 2], "content": f"Turn {number}."} for number in range(120)]
    cli(
        "eval", write("m.js", script()), "--data", write("chat.json", {"id": "long", "messages": turns}), "--out", "out"
    )
    load(page, "out", "#open=long")
    whole = " ".join(page.printed())
    assert [number for number in range(120) if whole.count(f"Turn {number}.") != 1] == []
    assert "Close" not in whole
    assert page.texts("dialog[open] h2") == ["long"]
