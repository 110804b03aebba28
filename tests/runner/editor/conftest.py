import pytest
from support.editor import edit  # noqa: F401
from support.editor_page import EditorPage


@pytest.fixture
def tab(edit, page):  # noqa: F811
    """The page in each browser. It is left before its server stops, and any further tabs are closed."""
    yield (tab := EditorPage(page))
    first, *others = page.driver.window_handles
    for other in others:
        tab.switch_to(other)
        tab.close_tab(then=first)
