import csv

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible


def saved_rows(page, control):
    with page.expect_download() as download:
        control.click()
    with download.value.path().open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_from_a_comparison_to_a_file(page):
    page.goto("/c/mercury/")
    page.get_by_role("link", name="Compare").click()
    assert_accessible(page)
    cell = page.locator("tbody td[class^=s] a").first
    count = int(cell.inner_text())
    page.select_option("#show", "row")
    expect(cell).to_contain_text("%")
    cell.click()
    expect(page.locator("#summary")).to_contain_text(f"{count} document")

    page.locator("summary", has_text="Export").click()
    rows = saved_rows(page, page.get_by_role("link", name="CSV"))
    assert (len(rows), len({row["topic"] for row in rows})) == (count, 1)
    page.keyboard.press("Escape")
    page.locator(".tick").first.check()
    assert len(saved_rows(page, page.get_by_role("button", name="CSV"))) == 1


def test_ticks_last_from_page_to_page(page):
    page.goto("/c/mercury/?q=mercury")
    page.locator(".tick").first.check()
    page.get_by_role("link", name="Next").click()
    expect(page.locator(".pages [aria-current]")).to_have_text("2")
    page.locator(".tick").first.check()
    assert len(saved_rows(page, page.get_by_role("button", name="CSV"))) == 2
    page.get_by_role("button", name="Clear").click()
    expect(page.locator("#ticked")).to_be_hidden()
