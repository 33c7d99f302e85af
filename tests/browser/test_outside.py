from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.corpus import records
from tests.stand_ins import Canned, StandIn


def test_from_connecting_to_a_kept_collection(admin_page):
    page = admin_page
    with StandIn("opensearch", records(20)) as engine:
        page.get_by_role("link", name="Connect a source").click()
        page.fill("[name=address]", engine.url)
        page.fill("[name=name]", "theirs")
        assert_accessible(page)
        page.get_by_role("button", name="Test and connect").click()
        expect(page.locator("[name=title]")).to_have_value("headline")
        assert_accessible(page)

        page.get_by_role("link", name="Open").click()
        page.fill("#q", "mercury")
        page.click("#go")
        expect(page.locator("#summary")).to_have_text("60 results")
        assert_accessible(page)

        engine.script = [Canned(body=b"Garbled")]
        page.fill("#q", "venus")
        page.click("#go")
        expect(page.locator("#failure")).to_contain_text("sent a reply that cannot be read")

        page.click("#keep")
        assert_accessible(page)
        page.get_by_role("button", name="Keep").click()
        expect(page.locator("#report")).to_contain_text("60 added")
        page.click("#again")
        expect(page.locator("#report")).to_contain_text("60 unchanged")
