"""The pages in one Chromium, opened as local files."""

from contextlib import ExitStack
from functools import cache

import pytest

from tests.reports.browser.chromium import DESKTOP, PHONE, chromium
from tests.reports.browser.pages import PAGES


# Not for the whole session, since a thread can run only one Playwright, and other tests have their own.
@pytest.fixture(scope="package")
def tab():
    """Tests share it, since a new tab costs more than most of them do."""
    with chromium() as browser:
        yield browser.new_page(has_touch=True, permissions=["clipboard-read"])


@pytest.fixture(scope="package")
def address_of(tmp_path_factory):
    folder = tmp_path_factory.mktemp("pages")

    @cache
    def address_of(name):
        (folder / f"{name}.html").write_text(PAGES[name](), encoding="utf-8")
        return (folder / f"{name}.html").as_uri()

    return lambda page: address_of(page) if isinstance(page, str) else page.as_uri()


@pytest.fixture(params=[DESKTOP, PHONE], ids=["desktop", "phone"])
def size(request):
    return request.param


@pytest.fixture
def visit(tab, address_of):
    """Opens a page, by name or path. The test fails if it logs anything, throws, or asks for another file."""
    trouble, addresses = [], []

    with ExitStack() as undo:

        def visit(name, ending="", size=DESKTOP, **settings):
            page = undo.enter_context(tab.context.browser.new_page(**settings)) if settings else tab
            addresses.append(address_of(name))
            page.goto("about:blank")
            page.set_viewport_size(size)
            for event, listener in {
                "console": lambda message: trouble.append(message.text),
                "pageerror": lambda error: trouble.append(error),
                "request": lambda request: (
                    request.url.startswith(addresses[-1]) or trouble.append(request.url)
                ),
            }.items():
                page.on(event, listener)
                undo.callback(page.remove_listener, event, listener)
            page.goto(addresses[-1] + ending)
            return page

        yield visit
    tab.emulate_media(color_scheme="light")
    assert not trouble
