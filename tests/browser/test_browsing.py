import json
import re

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.corpus import records

SEARCH = "/c/mercury/?q=mercury"


def folder(page, number):
    return page.locator(".folders > li > .folder").nth(number)  # 0 is "All results"


def expect_summary(page, start):
    expect(page.locator("#summary")).to_have_text(re.compile(rf"^\s*{start}"))
    expect(page.locator(".htmx-request, .htmx-settling")).to_have_count(0)


def test_from_the_home_page_to_a_document(page):
    page.goto("/")
    page.get_by_role("searchbox", name="Search mercury").fill("mercury")
    page.keyboard.press("Enter")
    expect(page.locator("#results mark").first).to_have_text("Mercury")
    page.locator("#results h3 a").first.click()
    expect(page.locator("article mark").first).to_have_text("Mercury")
    expect(page.locator("#similar li")).to_have_count(8)


def test_choosing_narrows_in_place_and_history_works(page):
    page.goto(SEARCH)
    page.evaluate("window.sameDocument = true")
    folder(page, 1).locator(".name").click()
    expect_summary(page, "45 chosen")
    assert "cat=" in page.url
    assert page.evaluate("window.sameDocument")
    expect(page.locator(".results mark.phrase").first).to_be_visible()
    expect(page.locator(".timeline rect.chosen").first).to_be_attached()

    page.go_back()
    expect_summary(page, "180 results")
    page.go_forward()
    expect_summary(page, "45 chosen")
    page.reload()
    expect_summary(page, "45 chosen")


def test_choose_several_and_leave_one_out(page):
    page.goto(SEARCH)
    folder(page, 1).get_by_title(re.compile("^Leave out")).click()
    expect_summary(page, "135 chosen")
    folder(page, 2).locator(".name").click()
    expect_summary(page, "45 chosen")
    folder(page, 3).get_by_title(re.compile("^Also choose")).click()
    expect_summary(page, "90 chosen")
    page.click("#all")
    expect_summary(page, "180 results")


def test_dig_in_and_follow_the_trail_out(page):
    page.goto(SEARCH)
    label = folder(page, 1).locator("bdi").inner_text()
    folder(page, 1).locator(".name").click()
    page.click("#dig")
    expect(page.locator(".trail li")).to_have_text(["mercury", label])
    expect(page.locator("#categories").get_by_text(label, exact=True)).to_have_count(0)
    page.locator(".trail a").click()
    expect(page.locator(".trail")).to_have_count(0)
    expect_summary(page, "45 chosen")


def test_the_treemap_narrows_the_same_list_and_can_be_saved(page):
    page.goto(SEARCH)
    page.click("#view-map")
    expect(page.locator(".treemap")).to_be_visible()
    expect_summary(page, "180 results")
    page.evaluate("window.sameDocument = true")
    page.locator(".treemap a").first.click(position={"x": 10, "y": 10})
    expect_summary(page, "45 chosen")
    assert page.evaluate("window.sameDocument")
    for name, start in (("PNG", b"\x89PNG"), ("SVG", b"<svg")):
        with page.expect_download() as download:
            page.get_by_text(name, exact=True).click()
        assert download.value.path().read_bytes().startswith(start)


def test_why_here(page):
    page.goto(SEARCH)
    page.get_by_text("Why here?").nth(8).click()
    expect(page.locator(".why mark").first).to_be_in_viewport()


def test_controls_apply_at_once(page):
    page.goto(SEARCH)
    page.select_option("#limit", "100")
    expect_summary(page, r"the top 100 of\s+180")
    page.click("#more")
    page.wait_for_url(re.compile("grain=1"))
    page.get_by_text("Method").click()
    page.select_option("#algorithm", "group-average")
    page.wait_for_url(re.compile("limit=100.*grain=1.*algorithm=group-average"))
    page.locator("#filters").get_by_text("music").click()
    expect_summary(page, "45 results")


def test_the_overview_suggests_searches_and_terms_narrow_them(page):
    page.goto("/c/mercury/?view=folders")
    expect(folder(page, 4)).to_be_visible()
    page.goto("/c/mercury/")
    page.locator(".suggestions a").first.click()
    page.wait_for_url(re.compile("q="))
    page.goto(SEARCH)
    term = page.locator("#terms .branches a").first
    count = term.locator(".count").inner_text()
    term.click()
    expect_summary(page, f"{count} chosen")


def test_a_phones_first_screen_has_categories_filters_and_a_result(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(SEARCH)
    for part in (folder(page, 3), page.locator("#filters"), page.locator(".results h3").first):
        expect(part).to_be_in_viewport(ratio=1)


def test_completion(page):
    page.goto("/c/mercury/")
    page.locator("#q").press_sequentially("teles")
    expect(page.locator("#completions option").first).to_have_attribute("value", "telescope")
    assert "/c/mercury/?q=" not in page.url


def test_export(page):
    page.goto(SEARCH)
    page.get_by_text("Export", exact=True).click()
    with page.expect_download() as download:
        page.get_by_role("link", name="JSON", exact=True).first.click()
    assert len(json.loads(download.value.path().read_text())) == 180


def test_a_slow_answer_never_replaces_a_later_one(page):
    held = []
    page.goto(SEARCH)
    page.route(re.compile("cat="), lambda route: held.append(route))
    folder(page, 1).locator(".name").click()
    with page.expect_event("requestfailed"):
        page.fill("#q", "mercury -planet")
        page.keyboard.press("Enter")
    expect_summary(page, "135 results")
    assert "cat=" in held[0].request.url
    assert "cat=" not in page.url


def test_a_failed_request_shows_a_message(page):
    page.goto(SEARCH)
    page.fill("#q", "(" * 500 + "x")
    page.keyboard.press("Enter")
    expect(page.locator("#failure")).to_contain_text("quer")
    page.context.set_offline(True)
    folder(page, 1).locator(".name").click()
    expect(page.locator("#failure")).to_contain_text("cannot be reached")


def test_by_keyboard_the_focus_stays_on_the_chosen_category(page):
    page.goto(SEARCH)
    page.focus("#all")
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect_summary(page, "45 chosen")
    expect(folder(page, 1).locator(".name")).to_be_focused()
    expect(page.locator("#announcement")).to_contain_text("45 chosen")


def test_without_javascript(browser, site):
    with browser.new_context(java_script_enabled=False, base_url=site.url) as context:
        page = context.new_page()
        page.goto("/c/mercury/")
        page.fill("#q", "mercury")
        page.click("#go")
        page.select_option("#limit", "100")
        page.locator("form:has(#limit) button").click()
        page.click("#view-map")
        page.locator(".treemap a").first.click(position={"x": 10, "y": 10})
        expect_summary(page, r"\d+ chosen from\s+the top 100")


def test_my_own_list(page):
    page.goto("/categorise/")
    content = json.dumps(records(20)).encode()
    page.set_input_files("#id_file", {"name": "list.json", "mimeType": "", "buffer": content})
    page.get_by_role("button", name="Categorise").click()
    page.locator(".treemap a").first.click(position={"x": 10, "y": 10})
    expect(page.locator("#categories > details[open] li")).to_have_count(20)
    assert_accessible(page)
    with page.expect_download() as download:
        page.get_by_role("button", name="RIS", exact=True).click()
    assert download.value.path().read_text().count("ER  - ") == 80


@pytest.mark.parametrize(
    "address",
    ["/", "/sign-in/", "/nowhere", "/c/mercury/", f"{SEARCH}&view=map", "/c/mercury/d/5/?q=planet"],
)
def test_pages_are_accessible(page, address):
    page.goto(address)
    assert_accessible(page)


def test_a_chosen_category_is_accessible(admin_page):
    admin_page.goto(SEARCH)
    folder(admin_page, 1).locator(".name").click()
    expect_summary(admin_page, "45 chosen")
    assert_accessible(admin_page)
