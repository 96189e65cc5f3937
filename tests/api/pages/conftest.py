"""Chromium, and clients that are signed in to the dashboard."""

import shutil

import pytest

from tests.api.pages.visiting import new_key, sign_in, sign_in_link, visitor

_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]


# Playwright holds the thread's event loop while it is open, so it must close before any async test runs.
@pytest.fixture(scope="module")
def browser():
    from playwright.sync_api import sync_playwright

    program = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
    if program is None:
        pytest.skip("Chromium is not on PATH.")
    with sync_playwright() as playwright:
        yield (launched := playwright.chromium.launch(executable_path=program, args=_FLAGS))
        launched.close()


@pytest.fixture
def new_tab(browser, service):
    """Opens a signed-out tab with cookies of its own. An error in its console fails the test."""
    contexts, errors = [], []

    def open_tab(**options):
        contexts.append(context := browser.new_context(base_url=service.url, **options))
        page = context.new_page()
        page.set_default_timeout(60_000)
        page.errors = errors
        page.on("console", lambda message: message.type == "error" and errors.append(message.text))
        page.on("pageerror", lambda error: errors.append(str(error)))
        page.on("request", lambda sent: sent.url.startswith(_local(service)) or errors.append(sent.url))
        return page

    yield open_tab
    for context in contexts:
        context.close()
    assert errors == []


def _local(service):
    return service.url, "data:", "blob:", "file:"


@pytest.fixture
def tab(new_tab, service):
    """A tab that is signed in as the admin."""
    page = new_tab()
    page.goto(sign_in_link(service))
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("**/ui/jobs")
    return page


@pytest.fixture
def stranger(service):
    """An HTTP client that sends the dashboard's Origin, and is not signed in."""
    with visitor(service) as client:
        yield client


@pytest.fixture
def admin(service):
    with visitor(service) as client:
        yield sign_in(client, sign_in_link(service))


@pytest.fixture
def reader(service):
    with visitor(service) as client:
        yield sign_in(client, sign_in_link(service, new_key(service, "read")["key"]))
