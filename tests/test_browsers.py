"""What the tests of pages count on, of the browsers that they drive."""

from support import write
from support.browsers import serving

ASKS_BEFORE_CLOSING = """<!doctype html><link rel="icon" href="data:,"><script>
addEventListener("beforeunload", (event) => {
  sessionStorage.asked = Number(sessionStorage.asked ?? 0) + 1;
  event.preventDefault();
});
</script>"""


def test_a_page_hears_a_dispatched_beforeunload_but_is_left_without_one(page):
    with serving(write("site/index.html", ASKS_BEFORE_CLOSING).resolve().parent, "") as address:
        page.visit(address)
        assert page.run("return dispatchEvent(new Event('beforeunload', {cancelable: true}))") is False
        page.driver.refresh()
        page.visit(address)
        assert page.run("return sessionStorage.asked") == "1"
