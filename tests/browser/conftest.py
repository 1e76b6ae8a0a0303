from pathlib import Path

import pytest

from benchmarks.serving import chromium, find_chromium, firefox, serve
from tests.browser.driver import DESKTOP, DOWNLOADS, FIREFOX, Visitor


@pytest.fixture(scope="session")
def browser(require):
    require(FIREFOX or find_chromium(), "Chromium (put it on PATH, or name it in CHROMIUM)")
    # A test's page is closed before V8's optimising compilers have paid for themselves.
    flags = "--disable-gpu", "--js-flags=--max-opt=1"
    with firefox(FIREFOX, Path(DOWNLOADS.name)) if FIREFOX else chromium(*flags) as launched:
        yield launched


@pytest.fixture(scope="session")
def server(browser):
    with serve() as running:
        yield running


@pytest.fixture
def arrive(browser, server):
    """Makes visitors, each in a browser profile of their own."""
    visitors = []

    def new(url=server.url, **options):
        context = browser.new_context(**{**DESKTOP, **options})
        visitors.append(Visitor(context, url))
        return visitors[-1]

    yield new
    for visitor in visitors:
        visitor.page.context.close()
    assert [mishap for visitor in visitors for mishap in visitor.mishaps] == []


@pytest.fixture(scope="session")
def tab(browser, server):
    with browser.new_context(**DESKTOP) as context:
        yield Visitor(context, server.url)


@pytest.fixture
def visitor(tab):
    """Tests take turns in one tab, since a new one would compile Streamlit's code again."""
    tab.errors, tab.sent, tab.requests = [], [], []
    yield tab
    mishaps = tab.mishaps
    tab.forget()
    assert mishaps == []
