import json

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible


def test_a_call_can_be_tried_on_the_docs_page_with_nothing_from_elsewhere(admin_page, site):
    page, fetched = admin_page, []
    page.on("request", lambda request: fetched.append(request.url))
    page.goto("/api/docs")
    page.get_by_text("Categorise a list").click()
    page.get_by_role("button", name="Try it out").click()
    page.get_by_role("button", name="Execute").click()
    answer = page.locator(".live-responses-table pre").first
    assert "clusters" in json.loads(answer.inner_text())
    assert all(url.startswith((site.url, "data:")) for url in fetched)
    assert_accessible(page)


def test_making_and_revoking_a_token(admin_page):
    page = admin_page
    page.locator(".account summary").click()
    page.get_by_role("link", name="API tokens").click()
    page.get_by_label("Name").fill("nightly import")
    page.get_by_role("button", name="Make a token").click()
    headers = {"Authorization": f"Bearer {page.get_by_label('Copy your new token').input_value()}"}
    assert page.request.get("/api/collections", headers=headers).status == 200
    assert_accessible(page)

    page.get_by_role("button", name="Revoke nightly import").click()
    expect(page.get_by_role("status")).to_contain_text("is revoked")
    assert page.request.get("/api/collections", headers=headers).status == 401
