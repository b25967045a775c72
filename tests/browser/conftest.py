import pytest

from tests.browser import driver


@pytest.fixture(scope="session")
def browser():
    with driver.chromium() as browser:
        yield browser


@pytest.fixture(scope="session")
def lab(browser):
    with driver.jupyter_lab(browser) as lab:
        yield lab


@pytest.fixture
def saved(browser, tmp_path):
    """Saves a widget, opens the page with the network off and gives the widget's locator.

    The test fails if the page raises an error or asks for anything.
    """
    pages = []

    def open_widget(widget, **options):
        path = tmp_path / f"{len(pages)}.html"
        widget.save_html(path)
        pages.append(driver.open_saved(browser, path, **options))
        return pages[-1].locator(".sw").first

    yield open_widget
    for page in pages:
        page.context.close()
    assert [error for page in pages for error in page.errors] == []
