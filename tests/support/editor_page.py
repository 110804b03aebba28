"""The editor's page, used as an author would use it."""

from contextlib import suppress

from selenium.common import ElementNotInteractableException, StaleElementReferenceException
from selenium.webdriver import ActionChains, Keys

from support import wait_until

SCRIPT = "const editor = monaco.editor.getEditors()[0], model = editor.getModel();"
IS_SETTLED = """return document.querySelector('#work:not([hidden])') && document.querySelector('#totals dt')
  && !document.querySelector('#totals.stale, #script.stale, #result.stale, .row.stale, #steps.stale')"""
# A hidden element has an `innerText` too, which is often left from before.
FIND_SHOWN = """const [selector, text] = arguments;
const shown = [...document.querySelectorAll(selector)].find((element) => element.checkVisibility()
  && element.innerText.replace(/\\s+/g, ' ').includes(text));"""


class EditorPage:
    """A `Page` with the editor in it. It has every method of that page too."""

    def __init__(self, page):
        self.page = page

    def __getattr__(self, name):
        return getattr(self.page, name)

    def open(self, editor, **options):
        self.visit(editor.address, **{"width": 1366, "height": 768, **options})
        self.settle()

    def open_empty(self, editor):
        """Opens a folder with no metric, and waits until the start page is shown."""
        self.visit(editor.address)
        self.see("#start", "Drop an export")

    def settle(self):
        """Waits until all that is shown belongs to the text in the page."""
        wait_until(lambda: self.run(IS_SETTLED))

    def in_monaco(self, source, *arguments):
        return self.run(SCRIPT + source, *arguments)

    @property
    def text(self):
        return self.in_monaco("return model.getValue()")

    def type_at(self, line, *keys):
        """Types at the end of a line."""
        self.in_monaco("editor.setPosition({lineNumber: arguments[0], column: 9999}); editor.focus()", line)
        self.press(*keys)

    def paste(self, text):
        """Replaces the whole script, as one edit."""
        self.in_monaco("editor.executeEdits('', [{range: model.getFullModelRange(), text: arguments[0]}])", text)

    def hold(self, modifier, key):
        ActionChains(self.driver, duration=0).key_down(modifier).send_keys(key).key_up(modifier).perform()

    def control(self, key):
        self.hold(Keys.CONTROL, key)

    def click(self, selector, text=""):
        """Clicks what `see` waits for. The page may hide it or draw it afresh between the finding and the click."""

        def was_clicked():
            self.see(selector, text)
            with suppress(ElementNotInteractableException, StaleElementReferenceException):
                if element := self.run(FIND_SHOWN + "return shown", selector, text):
                    element.click()
                    return True
            return False

        wait_until(was_clicked)

    def click_again(self, selector, text=""):
        """Sends the second half of a double click to what `see` waits for, and says whether any listener got it."""
        self.see(selector, text)
        send = """let wasHeard = false;
        shown.addEventListener('click', () => (wasHeard = true), {once: true});
        shown.dispatchEvent(new MouseEvent('click', {detail: 2, bubbles: true}));
        return wasHeard;"""
        return self.run(FIND_SHOWN + send, selector, text)

    def pick(self, selector, option):
        """Chooses the option that begins so."""
        change = """const select = document.querySelector(arguments[0]);
        select.value = [...select.options].find((one) => one.text.startsWith(arguments[1])).value;
        select.dispatchEvent(new Event('change'));"""
        self.run(change, selector, option)

    def see(self, selector, text=""):
        """Waits until an element that matches is shown and holds the text."""
        try:
            wait_until(lambda: self.run(FIND_SHOWN + "return Boolean(shown)", selector, text))
        except AssertionError:
            found = f"{self.texts(selector)}, hidden ones included; {self.texts('#notices')}"
            raise AssertionError(f"No {selector} shows {text!r}: {found}") from None

    def markers(self):
        """As (code, line)."""
        found = self.in_monaco("return monaco.editor.getModelMarkers({resource: model.uri})")
        return [(one["code"], one["startLineNumber"]) for one in found]

    def lines_with(self, css_class):
        """The lines on which a decoration of this class begins."""
        find = """return model.getAllDecorations().filter(({options}) => Object.values(options).includes(arguments[0]))
          .map(({range}) => range.startLineNumber)"""
        return sorted(set(self.in_monaco(find, css_class)))

    def drop(self, name, text):
        drop = """const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([arguments[1]], arguments[0]));
        document.body.dispatchEvent(new DragEvent('drop', {dataTransfer, bubbles: true, cancelable: true}));"""
        self.run(drop, name, text)

    def hold_back(self, route, *, releasing=False):
        """Delays the next answer of a route, even if its request is aborted, until `release` is called.

        With `releasing`, the answer that is held now goes through.
        """
        patch = """const real = window.fetch, route = arguments[0];
        if (arguments[1]) window.release();
        window.release = null;
        window.fetch = async (address, options) => {
          if (!address.endsWith(route)) return real(address, options);
          window.fetch = real;
          const text = await (await real(address, {...options, signal: null})).text();
          await new Promise((resolve) => (window.release = resolve));
          return new Response(text);
        };"""
        self.run(patch, f"/api/{route}", releasing)

    def wait_until_held(self):
        wait_until(lambda: self.run("return Boolean(window.release)"))

    def release(self):
        self.wait_until_held()
        self.driver.execute_async_script("window.release(); setTimeout(arguments[0], 200)")

    def new_tab(self, address):
        """Opens an address in another tab, and gives the handle of the tab that was in front."""
        first = self.driver.current_window_handle
        self.driver.switch_to.new_window("tab")
        self.visit(address, width=1366, height=768)
        self.settle()
        return first

    def switch_to(self, handle):
        """Brings a tab to the front, and gives the handle of the one that was."""
        before = self.driver.current_window_handle
        self.driver.switch_to.window(handle)
        return before

    def come_back(self):
        """Returns to the page from another window."""
        self.run("dispatchEvent(new Event('focus'))")

    def asks_before_closing(self):
        return self.run("return !dispatchEvent(new Event('beforeunload', {cancelable: true}))")

    def close_tab(self, then):
        """Closes the tab in front, whatever it would ask, and goes to another."""
        assert self.take_faults() == []
        self.driver.close()
        self.driver.switch_to.window(then)
