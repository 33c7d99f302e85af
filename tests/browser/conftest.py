"""A real Chromium, and one running site that the browser tests share."""

import os

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.checks import find_browser
from tests.corpus import records
from tests.running import PASSWORD, Site


@pytest.fixture(scope="package")
def browser():
    path = find_browser()
    if not path:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(
            "No Chromium on PATH for the browser tests."
        )
    expect.set_options(timeout=30_000)  # a busy machine is no failure
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture(scope="package")
def site(browser, tmp_path_factory):
    """Serves the public collection `mercury`, and has a superuser `admin`."""
    site = Site(tmp_path_factory.mktemp("site"))
    site.load("mercury", records(), "--public")
    with site.serving():
        page = browser.new_page()
        page.goto(site.setup_link())
        page.fill("[name=username]", "admin")
        page.fill("[name=password1]", PASSWORD)
        page.fill("[name=password2]", PASSWORD)
        page.get_by_role("button", name="Create the admin").click()
        page.wait_for_url(f"{site.url}/")
        page.close()
        yield site
    assert "Traceback" not in site.log.read_text()


@pytest.fixture
def page(browser, site):
    """A stranger's tab. A script error or a breach of the content policy fails the test."""
    context = browser.new_context(base_url=site.url)
    page, problems = context.new_page(), []
    page.on("pageerror", problems.append)
    page.on("console", lambda line: "Content Security" in line.text and problems.append(line.text))
    yield page
    context.close()
    assert problems == []


@pytest.fixture
def admin_page(page):
    page.goto("/sign-in/")
    page.fill("[name=username]", "admin")
    page.fill("[name=password]", PASSWORD)
    page.get_by_role("button", name="Sign in").click()
    page.wait_for_url("/")
    return page
