import pytest
from support.editor import edit  # noqa: F401
from support.editor_page import EditorPage


@pytest.fixture
def tab(edit, page):  # noqa: F811
    """The page in each browser. It is left before its server stops."""
    yield EditorPage(page)
    page.run("addEventListener('beforeunload', (event) => event.stopImmediatePropagation(), true)")
