"""Real browsers for the tests of pages. A test that takes `page` runs in Chromium and in Firefox.

Each browser starts once, when it is first needed, and a test skips where it isn't on the PATH. `-k chromium` picks one.
"""

import base64
import io
import os
import shutil
import threading
import unicodedata
from contextlib import ExitStack, contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from selenium import webdriver

from support import require_programs, wait_until

PROGRAMS = {"chromium": ("chromium", "chromedriver"), "firefox": ("firefox", "geckodriver")}

# Neither browser may call home, or look up any name.
CHROMIUM_FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    "--no-first-run",
    "--no-proxy-server",
]
FIREFOX_PREFERENCES = {
    "browser.region.network.url": "",
    "browser.safebrowsing.provider.mozilla.updateURL": "",
    "datareporting.policy.dataSubmissionEnabled": False,
    "dom.push.connection.enabled": False,
    "extensions.systemAddon.update.enabled": False,
    "media.gmp-manager.updateEnabled": False,
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "network.dns.disabled": True,
    "network.proxy.type": 0,
    "network.trr.mode": 5,
}

# Runs before a page's own scripts, whatever its content security policy.
NOTE_FAULTS = """() => {
  window.faults = [];
  addEventListener("error", (event) => faults.push(event.message ?? `${event.target.outerHTML} didn't load`), true);
  addEventListener("unhandledrejection", (event) => faults.push(String(event.reason)));
  addEventListener("securitypolicyviolation", (event) => faults.push(`${event.effectiveDirective} refused`));
}"""

# Keeps the browser from asking "Leave site?": chromedriver accepts that dialog, and then now and again fails the
# navigation. It must be the first listener, since Chromium calls those of a window in order, capturing or not. An event
# that a test dispatches still reaches the page.
LEAVE_UNASKED = """() => {
  addEventListener("beforeunload", (event) => event.isTrusted && event.stopImmediatePropagation(), true);
}"""

# Holds back half of all requests, and half of all answers, for up to so many milliseconds.
DELAY_FETCHES = """() => {
  const real = window.fetch;
  const pause = () => new Promise((resolve) => setTimeout(resolve, Math.max(0, 2 * Math.random() - 1) * %d));
  window.fetch = async (...request) => pause().then(() => real(...request)).finally(pause);
}"""

# The lowest contrast of any visible text with the nearest ground behind it, as WCAG defines it.
LOWEST_CONTRAST = """
const light = (colour) => {
  const [r, g, b] = colour.match(/[\\d.]+/g).map((v) => (v > 10.3 ? ((v / 255 + 0.055) / 1.055) ** 2.4 : v / 3294.6));
  return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
};
const ground = (element) => {
  const colour = getComputedStyle(element).backgroundColor;
  return colour.startsWith("rgba") ? ground(element.parentElement) : colour;
};
return Math.min(...[...document.querySelectorAll("body :not([aria-disabled=true])")]
  .filter((element) => element.checkVisibility() && [...element.childNodes].some((node) => node.data?.trim()))
  .map((element) => light(getComputedStyle(element).color) / light(ground(element)))
  .map((ratio) => Math.max(ratio, 1 / ratio)));
"""


class Page:
    """A browser's tab, used as a person would use it."""

    def __init__(self, driver):
        self.driver = driver
        self.name = "firefox" if driver.name == "firefox" else "chromium"
        self._faults = []

    def visit(self, address, *, width=1280, height=900, scheme="light"):
        """Loads a page afresh. Firefox can't be told the system's scheme, so there `data-theme` stands in for it."""
        self._faults = self.take_faults()
        self.driver.get("about:blank")
        size = {"width": width, "height": height}
        self.driver.browsing_context.set_viewport(context=self.driver.current_window_handle, viewport=size)
        if self.name == "chromium":
            media = {"features": [{"name": "prefers-color-scheme", "value": scheme}]}
            self.driver.execute_cdp_cmd("Emulation.setEmulatedMedia", media)
        self.driver.get(address)
        if self.name == "firefox":
            self.run("document.documentElement.dataset.theme = arguments[0]", scheme)

    def take_faults(self):
        """The uncaught errors, and what the page's policy refused, since the last call."""
        faults, self._faults = self._faults + self.run("return window.faults?.splice(0) ?? []"), []
        return faults

    def run(self, source, *arguments):
        return self.driver.execute_script(source, *arguments)

    def one(self, selector):
        return self.driver.find_element("css selector", selector)

    def containing(self, selector, text):
        """The first element that matches and holds the text."""
        find = """const [selector, text] = arguments;
        return [...document.querySelectorAll(selector)].find((element) => element.innerText.includes(text))"""
        found = self.run(find, selector, text)
        assert found, f"no {selector} holds {text!r}: {self.texts(selector)}"
        return found

    def texts(self, selector):
        """The text of each element that matches, as it is laid out, with each run of white space as one space."""
        read = "return [...document.querySelectorAll(arguments[0])].map((element) => element.innerText)"
        return [" ".join(text.split()) for text in self.run(read, selector)]

    def wait_for(self, selector, *texts):
        """Waits until the elements that match have exactly these texts."""
        try:
            wait_until(lambda: self.texts(selector) == list(texts), 20)
        except AssertionError:
            pytest.fail(f"{selector} shows {self.texts(selector)}, not {list(texts)}. Faults: {self.take_faults()}")

    def press(self, *keys):
        webdriver.ActionChains(self.driver, duration=0).send_keys(*keys).perform()

    def tab_to(self, selector):
        for _ in range(120):
            self.press(webdriver.Keys.TAB)
            if self.run("return document.activeElement.matches(arguments[0])", selector):
                return
        pytest.fail(f"Tab never reached {selector}")

    def unfold(self):
        self.run("for (const fold of document.querySelectorAll('details')) fold.open = true")

    def lowest_contrast(self):
        return self.run(LOWEST_CONTRAST)

    def sideways_scroll(self, selector):
        """How many pixels wider an element's content is than the element."""
        return self.run("return arguments[0].scrollWidth - arguments[0].clientWidth", self.one(selector))

    def printed(self):
        """The text of each sheet, when the page is printed. A ligature, such as fi, is spelt as its letters."""
        from pypdf import PdfReader

        sheets = PdfReader(io.BytesIO(base64.b64decode(self.driver.print_page()))).pages
        return [" ".join(unicodedata.normalize("NFKC", sheet.extract_text()).split()) for sheet in sheets]


def start_browser(name):
    """A headless browser, which Selenium neither looks for nor downloads."""
    require_programs(*PROGRAMS[name])
    program, driver_program = map(shutil.which, PROGRAMS[name])
    if name == "chromium":
        options = webdriver.ChromeOptions()
        is_root = hasattr(os, "geteuid") and os.geteuid() == 0
        for flag in ["--headless=new", *CHROMIUM_FLAGS, *["--no-sandbox"] * is_root]:
            options.add_argument(flag)
        options.set_capability("goog:loggingPrefs", {"performance": "ALL"})
        start = partial(webdriver.Chrome, options, webdriver.ChromeService(driver_program))
    else:
        options = webdriver.FirefoxOptions()
        options.add_argument("--headless")
        options.preferences.update(FIREFOX_PREFERENCES)
        start = partial(webdriver.Firefox, options, webdriver.FirefoxService(driver_program))
        # conda-forge's `firefox` is a shell script, which geckodriver refuses.
        program = shutil.which("firefox", path=Path(program).with_name("FirefoxApp")) or program
    options.binary_location = program
    options.enable_bidi = True
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("SE_OFFLINE", "true")
        patch.setenv("SE_AVOID_STATS", "true")
        driver = start()
    driver.script.add_preload_script(function_declaration=NOTE_FAULTS)
    driver.script.add_preload_script(function_declaration=LEAVE_UNASKED)
    if delay := os.environ.get("METRICRIG_TEST_DELAY"):
        driver.script.add_preload_script(function_declaration=DELAY_FETCHES % int(delay))
    return driver


@pytest.fixture(scope="session")
def browser_named():
    """Gives the session's browser of a name."""
    started = {}
    with ExitStack() as stack:

        def browser(name):
            if name not in started:
                started[name] = stack.enter_context(start_browser(name))
            return started[name]

        yield browser


@pytest.fixture(params=PROGRAMS)
def page(request, browser_named):
    """A tab in each browser. An uncaught error in it, or a breach of its policy, fails the test."""
    tab = Page(browser_named(request.param))
    yield tab
    faults = tab.take_faults()
    tab.driver.get("about:blank")
    assert faults == [], faults


@contextmanager
def serving(folder, policy):
    """Serves a folder on the loopback address under a content security policy, and gives the address."""

    class Handler(SimpleHTTPRequestHandler):
        extensions_map = SimpleHTTPRequestHandler.extensions_map | {".js": "text/javascript"}

        def end_headers(self):
            self.send_header("Content-Security-Policy", policy)
            super().end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), partial(Handler, directory=folder)) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
