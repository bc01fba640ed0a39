"""Checks that run in the background."""

import re
import socket
import sys

import pytest
from playwright.sync_api import expect

from recall import Memory
from recall.memory.page import PageMemory
from tests.recall.upkeep.learn.fixes import UNITTEST, Fixes

# While the file `hold` names a port, the check prints, and holds a connection to the test until it is sent a byte.
CHECK = """\
import os, socket
if os.path.exists("hold"):
    print("<b>waiting</b> with ghp_" + "a1" * 15, flush=True)
    socket.create_connection(("127.0.0.1", int(open("hold").read()))).recv(1)
"""


@pytest.fixture
def stale(project):
    project.write("check.py", CHECK)
    project.write("price.py", "RATE = 1\n")
    entry = project.remember("Round totals")
    Memory(project.root).prove(entry, [sys.executable, "check.py"], scope=["price.py"])
    project.write("price.py", "RATE = 2\n")
    return entry


@pytest.fixture
def held(project, stale):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(60)
        project.write("hold", str(listener.getsockname()[1]))
        yield listener


def start(page, served, path, fields=()):
    page.goto(served.post(path, fields).headers["Location"])


def standing(project, entry):
    return Memory(project.root).show(entry).standing


def test_a_recheck_shows_its_output_as_it_runs_and_then_its_result(project, stale, held, served, page):
    start(page, served, "/recheck")
    with held.accept()[0] as check:
        expect(page.locator("#job-output")).to_contain_text("check.py\n<b>waiting</b> with [masked]", timeout=30_000)
        expect(page.get_by_role("progressbar")).to_be_visible()
        assert "is still running" in served.submit("/recheck").text
        check.send(b"x")
        page.get_by_text("Finished in").wait_for()

    expect(page.locator("#job-results")).to_contain_text(re.compile("Round totals.*renewed", re.S))
    assert standing(project, stale) == "accepted-current"


def test_stopping_ends_the_check_and_refutes_nothing(project, stale, held, served, page):
    start(page, served, "/recheck")
    with held.accept()[0] as check:
        page.get_by_role("button", name="Stop").click()
        check.settimeout(60)
        assert check.recv(1) == b""

    page.get_by_text("Stopped").wait_for()
    assert standing(project, stale) == "stale-outcome-source"


def test_a_command_that_is_not_trusted_is_not_run(project, stale, served, page):
    checks = Memory(project.root).checks
    checks.revoke()
    start(page, served, "/recheck", {"entry": stale, "reaffirm": "yes", "trust": "yes"})
    page.get_by_text("Finished in").wait_for()

    expect(page.locator("#job-results")).to_contain_text("mem trust")
    expect(page.locator("#job-output")).to_have_text("No check has been started.")
    assert [check.trusted for check in checks.list()] == [False]


def test_learning_needs_a_trusted_check_and_then_stores_the_lesson(project, served, page):
    repo = Fixes.started(project.root)
    commit = repo.fix("total")
    repo.write(".agents/memory/config.toml", f"[checks.test]\ncommand = {UNITTEST!r}\n")
    start(page, served, "/learn", {"commit": commit, "check": "test"})
    page.get_by_text("You have not approved this command").wait_for()
    assert repo.grades() == []

    repo.memory.checks.trust()
    start(page, served, "/learn", {"commit": commit})
    page.get_by_text("Finished in").wait_for()

    expect(page.get_by_role("link", name="Fix the total of a cart")).to_be_visible()
    assert repo.grades() == [["proved"]]


def test_reaffirming_is_refused_once_the_code_has_changed_again(project, stale, served):
    form = {"entry": stale, "version": PageMemory(project.root).versions([stale])[stale], "reaffirm": "yes"}
    project.write("price.py", "RATE = 3\n")

    assert "The code or the tests of" in served.submit("/recheck", form).text
    assert standing(project, stale) == "stale-outcome-source"


def test_without_javascript_the_page_still_reaches_the_result(stale, held, served, browser):
    with browser.new_context(base_url=served.origin, java_script_enabled=False) as context:
        tab = context.new_page()
        tab.goto(served.url)
        tab.get_by_role("button", name="Recheck all").click()
        with held.accept()[0] as check:
            tab.get_by_role("button", name="Stop").wait_for()
            check.send(b"x")
        tab.get_by_text("Finished in").wait_for()
        tab.get_by_role("link", name="Round totals").click()

        expect(tab.locator("#standing")).to_contain_text("checked")
