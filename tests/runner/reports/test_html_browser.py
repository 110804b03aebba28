"""report.html in Chromium, used as a person would use it."""

import json
import os
import shutil
from contextlib import chdir
from pathlib import Path

import pytest
from selenium import webdriver
from selenium.webdriver import ActionChains, Keys
from selenium.webdriver.support.ui import Select, WebDriverWait
from support import cli, record, script, write

CHROMIUM, DRIVER = shutil.which("chromium"), shutil.which("chromedriver")
pytestmark = pytest.mark.skipif(not (CHROMIUM and DRIVER), reason="needs chromium and chromedriver on the PATH")

FLAGS = "--disable-background-networking --disable-component-update --disable-sync --no-first-run --disable-quic"
READ = "var said = payload.executionInputs.utterance; gs.info('read ' + said);"
GRADE = script(f"{READ} if (said == 'throw') said.no.such;", "Number(said)", "'Graded ' + said")
LENGTH = script(READ, "said.length", "'Measured'")

# The lowest contrast of any visible text with the nearest ground behind it, as WCAG defines it.
LOWEST_CONTRAST = """
const light = (colour) => {
  const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => (v > 10.3 ? ((v / 255 + 0.055) / 1.055) ** 2.4 : v / 3294.6));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const ground = (one) => {
  const colour = getComputedStyle(one).backgroundColor;
  return colour.startsWith("rgba") ? ground(one.parentElement) : colour;
};
return Math.min(...[...document.querySelectorAll("body :not([aria-disabled=true])")]
  .filter((one) => one.checkVisibility() && [...one.childNodes].some((node) => node.data?.trim()))
  .map((one) => light(getComputedStyle(one).color) / light(ground(one)))
  .map((ratio) => Math.max(ratio, 1 / ratio)));
"""


class Page:
    def __init__(self, driver):
        self.driver = driver

    def load(self, folder, scheme="light", width=1280):
        size = {"width": width, "height": 900, "deviceScaleFactor": 1, "mobile": False}
        self.driver.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
        self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get(Path(folder, "report.html").resolve().as_uri())

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def texts(self, selector):
        """As they are laid out, with each run of space as one."""
        found = self.run("return [...document.querySelectorAll(arguments[0])].map((one) => one.innerText)", selector)
        return [" ".join(text.split()) for text in found]

    def run(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def press(self, *keys):
        ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(80):
            self.press(Keys.TAB)
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    def wait_for(self, selector, text):
        WebDriverWait(self.driver, 20, 0.02).until(lambda _: self.texts(selector) == [text], f"{selector}: {text}")

    def open_first(self):
        self.one("#records .opener").click()
        self.wait_for("dialog[open] h2", self.ids[0])

    def unfold(self):
        self.run("for (const one of document.querySelectorAll('details')) one.open = true")

    @property
    def ids(self):
        return self.texts("#records .opener")


@pytest.fixture(scope="module")
def driver():
    options = webdriver.ChromeOptions()
    options.binary_location = CHROMIUM
    is_root = hasattr(os, "geteuid") and os.geteuid() == 0
    for flag in ["--headless=new", *FLAGS.split(), *["--no-sandbox"] * is_root]:
        options.add_argument(flag)
    options.set_capability("goog:loggingPrefs", {"browser": "ALL", "performance": "ALL"})
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        with webdriver.Chrome(options, webdriver.ChromeService(DRIVER)) as browser:
            yield browser


@pytest.fixture
def page(driver):
    yield Page(driver)
    assert driver.get_log("browser") == []


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """Thirty records. Since the baseline r2 dropped, r3 broke, r4 rose, r30 appeared and r31 went missing."""
    before = dict.fromkeys([*range(1, 30), 31], "9") | {4: "1"}
    after = dict.fromkeys(range(1, 31), "9") | {2: "2", 3: "throw", 4: "10"}
    with chdir(tmp_path_factory.mktemp("run")):
        metrics = [write("grade.js", GRADE), write("length.js", LENGTH)]
        write("grade.metric.yaml", "pass_at: 5")
        for name, said in [("before", before), ("after", after)]:
            write(f"{name}.json", [record(f"r{n}", text, {"total": 12345678901234567891}) for n, text in said.items()])
        cli("eval", *metrics, "--data", "before.json", "--out", "before")
        cli("eval", *metrics, "--data", "after.json", "--out", "after", "--baseline", "before", status=1)
        return Path("after").resolve()


def test_the_table_sorts_by_number_and_turns_pages(page, run):
    page.load(run)
    assert page.ids == [f"r{number}" for number in range(1, 26)]
    page.one("#records [data-step=next]").click()
    assert page.texts("#records [role=status]") == ["26 to 30 of 30"]
    page.one("#records th.score button").click()
    assert page.ids[:3] == ["r3", "r2", "r1"]
    page.one("#records th.score button").click()
    assert page.ids[:2] == ["r4", "r1"]
    assert page.one("#records th.score").get_attribute("aria-sort") == "descending"


@pytest.mark.parametrize(
    ("choices", "ids"),
    [
        ({"result": "Failed"}, ["r3"]),
        ({"result": "Not passing"}, ["r2"]),
        ({"result": "Failed", "metric": "length"}, []),
        ({"change": "Changed"}, ["r2", "r3", "r4", "r30"]),
        ({"change": "Changed", "result": "Passing"}, ["r4", "r30"]),
        ({"change": "Rose", "metric": "grade"}, ["r4"]),
    ],
)
def test_filters(page, run, choices, ids):
    page.load(run)
    for name, text in choices.items():
        Select(page.one(f"#{name}")).select_by_visible_text(text)
    assert page.ids == ids
    page.one("#clear").click()
    assert len(page.ids) == 25


@pytest.mark.parametrize(
    ("words", "ids"), [("R29", ["r29"]), ("10 graded r4", ["r4"]), ("typeerror", ["r3"]), (".*", [])]
)
def test_search_needs_every_word(page, run, words, ids):
    page.load(run)
    page.one("#search").send_keys(words, Keys.ENTER)
    assert page.ids == ids


def test_changes_come_gravest_first(page, run):
    page.load(run)
    assert [line for line in page.texts("#changes tbody tr") if "grade" in line] == [
        "r2 grade Dropped 9 2 Graded 2",
        "r3 grade Dropped 9 failed (exception) TypeError: cannot read property 'such' of undefined",
        "r31 grade Went missing 9 –",
        "r4 grade Rose 1 10 Graded 10",
        "r30 grade Appeared – 9 Graded 9",
    ]


def test_a_record_opens_to_its_evidence(page, run):
    page.load(run)
    page.open_first()
    page.unfold()
    assert page.texts(".result")[0] == "grade passing 9 Graded 9 Log 1 line info read 9"
    assert page.texts(".conversation li") == ["user 9", "agent It has shipped."]
    assert page.texts(".calls pre") == ['{ "number": "RITM0012345" }', '{ "total": 12345678901234567891 }']


def test_the_keyboard_is_enough(page, run):
    page.load(run)
    page.tab_to(".counts .not-passing")
    page.press(Keys.ENTER)
    assert page.ids == ["r2"]
    page.tab_to("#clear")
    page.press(Keys.ENTER)
    page.tab_to("#records .opener")
    page.press(*[Keys.DOWN] * 25, Keys.UP, Keys.ENTER)
    page.wait_for("dialog[open] h2", "r25")
    page.tab_to(".calls summary")
    page.press(Keys.ENTER)
    assert "RITM0012345" in page.one(".calls pre").text
    for key, name in [(Keys.RIGHT, "r26"), (Keys.RIGHT, "r27"), (Keys.LEFT, "r26")]:
        page.press(key)
        page.wait_for("dialog[open] h2", name)
    page.press(Keys.ESCAPE)
    page.wait_for("#records :focus", "r26")


def test_every_control_has_a_name_and_no_result_is_told_by_colour_alone(page, run):
    page.load(run)
    nodes = page.driver.execute_cdp_cmd("Accessibility.getFullAXTree", {})["nodes"]
    names = [(node["role"]["value"], node.get("name", {}).get("value")) for node in nodes if not node["ignored"]]
    controls = [name for role, name in names if role in ("button", "link", "combobox", "searchbox", "table")]
    assert len(controls) > 40
    assert all(controls)
    assert "not passing 2 dropped, was 9" in [" ".join(name.split()) for role, name in names if role == "cell"]


@pytest.mark.parametrize(("scheme", "ground"), [("light", "rgb(246, 246, 244)"), ("dark", "rgb(18, 21, 24)")])
def test_text_is_legible_in_light_and_dark(page, run, scheme, ground):
    page.load(run, scheme)
    page.open_first()
    page.unfold()
    assert page.run("return getComputedStyle(document.body).backgroundColor") == ground
    assert page.run(LOWEST_CONTRAST) >= 4.5


def test_a_narrow_window_does_not_scroll_sideways(page, run):
    page.load(run, width=320)
    page.open_first()
    page.unfold()
    for selector in ("html", "#record-body"):
        assert page.run("return arguments[0].scrollWidth - arguments[0].clientWidth", page.one(selector)) == 0


def test_the_page_asks_for_nothing_and_its_policy_would_refuse(page, run):
    page.driver.get_log("performance")
    page.load(run)
    page.open_first()
    events = [json.loads(entry["message"])["message"] for entry in page.driver.get_log("performance")]
    asked = [event["params"]["request"]["url"] for event in events if event["method"] == "Network.requestWillBeSent"]
    assert asked == [(run / "report.html").as_uri()]
    assert page.run("return fetch('data:,text').then(() => 'fetched', () => 'refused')") == "refused"
    assert "Content Security Policy" in str(page.driver.get_log("browser"))


def test_users_text_is_shown_as_text(page):
    text = "</script><b><!--<script> {{ 1 }} &amp; \x1b[31m \ud83d \0 \u202e 😀"
    shown = r"</script><b><!--<script> {{ 1 }} &amp; \x1b[31m \ud83d \x00 \u202e 😀"
    one = record(text, text, text)
    one["output"]["payload"]["executionOutputs"]["agents"][0]["tools"][0]["name"] = text
    metrics = [
        write("echo.js", script(READ, value="said")),
        write("throws.js", script(f"{READ} throw new Error(said);")),
    ]
    write("echo.metric.yaml", "description: <b>bold</b>")
    cli("eval", *metrics, "--data", write("data.json", one), "--out", "out", status=1)
    page.load("out")
    page.open_first()
    page.unfold()
    places = (
        ".opener, .request, .reason p, .finding .text, #record-title, .indicator, .result pre, .user, .calls summary"
    )
    found = [text for text in page.texts(places) if "throw new" not in text]
    assert len(found) == 10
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
    page.load("out")
    assert page.texts("#records .number") == ["0.89999", "0.99999", "0.3333"]
    assert "Rose 0.333333 0.333334" in page.texts("#changes tbody tr")[2]


def test_ten_thousand_records_stay_small_and_the_page_says_how(page):
    write("data.jsonl", "\n".join(json.dumps(record(f"{n:032x}", str(10_000 - n))) for n in range(10_000)))
    cli("eval", write("grade.js", GRADE), "--data", "data.jsonl", "--out", "out")
    assert Path("out/report.html").stat().st_size < 3_000_000
    page.load("out")
    assert page.run("return document.querySelectorAll('*').length") < 1000
    assert page.texts("#records [role=status]") == ["1 to 25 of 10,000"]
    assert "tool calls of 9,000 listed records" in page.one("#left-out").text
    page.open_first()
    assert "Graded 10000" in page.one("#record-body").text
    assert "leaves out this record's logs" in page.one("#record-body").text
    page.press(Keys.ESCAPE)
    page.one("#records th.score button").click()
    page.open_first()
    assert page.texts(".conversation li") == ["user 1", "agent It has shipped."]
