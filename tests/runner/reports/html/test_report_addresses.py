"""Links, Back and reload, in report.html in a browser."""

from selenium.webdriver import ActionChains, Keys
from support import cli, record, wait_until, write, write_records
from support.report_page import GRADE, IDS, STATUS, address, click, load, open_first, search, settle, top_of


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
