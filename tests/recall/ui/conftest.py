"""`served` is the `project` behind a real server. `page` is a browser's tab that is signed in to it."""

import os
import shutil
import threading

import pytest

from recall.project.root import Project
from recall.ui.server import PageServer
from tests.recall.ui.visitor import Visitor


@pytest.fixture
def served(project):
    server = PageServer(Project(project.root))
    thread = threading.Thread(target=server.run)
    thread.start()
    try:
        yield Visitor(server.url).sign_in()
    finally:
        server.stop()
        thread.join()


@pytest.fixture(scope="module")
def browser():
    """Not for the whole session: Playwright keeps an event loop running, beside which other tests cannot start one."""
    from playwright.sync_api import sync_playwright

    program = shutil.which("chromium") or shutil.which("chromium-browser")
    if not program:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("needs Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture
def console_errors():
    """A test that expects one, as from a page with the status 404, clears this list."""
    errors = []
    yield errors
    assert errors == []


@pytest.fixture
def page(browser, served, console_errors):
    """Go to a path with `page.goto("/entries")`."""
    with browser.new_context(base_url=served.origin) as context:
        context.set_default_timeout(30_000)
        context.request.get(served.url, max_redirects=0)
        tab = context.new_page()
        tab.on("console", lambda message: message.type == "error" and console_errors.append(message.text))
        tab.on("pageerror", lambda error: console_errors.append(str(error)))
        yield tab
