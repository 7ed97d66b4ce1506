import pytest
from playwright.sync_api import expect, sync_playwright

from tests.support.browser import QUIET
from tests.support.processes import tool


@pytest.fixture
def site(server, monkeypatch):
    """Returns the HTTP address of the shared server."""
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    return server.http_address


@pytest.fixture(scope="module")
def chromium():
    path = tool("chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path, args=QUIET)


@pytest.fixture
def visit(chromium, site):
    """Opens the page. Any script error, or any breach of its security policy, fails the test."""
    contexts = []
    faults = []

    def note_breach(message):
        if "Content Security" in message.text:
            faults.append(message.text)

    def open_page(query="", address=site, **options):
        context = chromium.new_context(**options)
        contexts.append(context)
        context.on("weberror", lambda fault: faults.append(fault.error))
        context.on("console", note_breach)
        page = context.new_page()
        page.goto(f"http://{address}/?{query}")
        expect(page.locator("#headline")).not_to_contain_text("Loading")
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []
