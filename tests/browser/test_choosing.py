"""Faults of the search page that only a browser shows."""

import json
import re

from playwright.sync_api import expect

from tests.browser.test_browsing import SEARCH, expect_summary, folder
from tests.corpus import records

# The labels that reach out of their tiles, once their font is `family`.
OVERFLOWING = """family => [...document.querySelectorAll(".treemap a")].filter((tile) => {
    tile.ownerSVGElement.setAttribute("font-family", family);
    const box = tile.querySelector("rect").getBoundingClientRect();
    return [...tile.querySelectorAll("text")].some((text) => {
        const { left, right, bottom } = text.getBoundingClientRect();
        return left < box.left - 1 || right > box.right + 1 || bottom > box.bottom + 1;
    });
}).map((tile) => tile.querySelector("title").textContent)"""


def test_a_second_click_on_plus_undoes_only_the_first(page):
    page.goto(SEARCH)
    folder(page, 1).locator(".name").click()
    expect_summary(page, "45 chosen")
    box = folder(page, 2).get_by_title(re.compile("^Also choose")).bounding_box()
    for chosen in (90, 45):
        page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
        expect_summary(page, f"{chosen} chosen")
    expect(folder(page, 1)).to_have_class(re.compile("chosen"))


def test_the_controls_keep_the_chosen_category(page):
    page.goto(f"{SEARCH}&limit=100")
    folder(page, 1).locator(".name").click()
    expect_summary(page, r"\d+ chosen")
    page.select_option("#limit", "200")
    expect_summary(page, r"\d+ chosen from\s+180")
    page.evaluate("window.sameDocument = true")
    page.locator(".timeline [href]").first.click()
    expect(page.get_by_title("Remove this filter")).to_have_count(1)
    expect_summary(page, r"\d+ chosen")
    page.get_by_label("From", exact=True).fill("100")
    page.keyboard.press("Enter")
    expect(page.get_by_title("Remove this filter").last).to_have_text("pages: 100.. ×")
    expect(page.locator(".choice .chip strong")).to_have_count(1)
    assert page.evaluate("window.sameDocument")


def test_a_late_completion_does_not_hide_a_refusal(page):
    held = []
    page.goto(SEARCH)
    page.route(re.compile("complete"), lambda route: held.append(route))
    with page.expect_request(re.compile("complete")):
        page.fill("#q", "wom*n")
    page.keyboard.press("Enter")
    expect(page.locator("#failure")).to_be_visible()
    held[0].fulfill(body='<option value="late">', content_type="text/html")
    expect(page.locator("#completions option")).to_have_count(1)
    expect(page.locator("#failure")).to_be_visible()
    folder(page, 1).locator(".name").click()
    expect(page.locator("#failure")).to_be_hidden()


def test_on_a_phone_boxes_stay_in_place_and_filters_wrap(page):
    page.set_viewport_size({"width": 360, "height": 740})
    page.goto(SEARCH)
    page.locator("#filters summary", has_text="Date").click()
    assert page.locator("#filters").evaluate("box => box.scrollWidth") <= 360
    expect(page.locator("#filters").get_by_text("2015")).to_be_in_viewport(ratio=1)
    page.locator(".folders details").evaluate_all("all => all.forEach((d) => (d.open = true))")
    folder(page, 4).locator(".name").click()
    expect_summary(page, "45 chosen")
    assert page.locator(".folders").evaluate("box => box.scrollTop") > 0
    expect(page.locator("#filters details[open]")).to_have_count(1)


def test_treemap_labels_stay_in_their_tiles(page):
    page.goto("/c/mercury/?view=map")
    for family in ("Arial, Liberation Sans, sans-serif", "DejaVu Sans, Verdana"):
        assert page.evaluate(OVERFLOWING, family) == []


def test_my_own_list_is_the_latest_given_and_a_tile_opens_its_own_results(page):
    page.goto("/categorise/")
    page.set_input_files("#id_file", {"name": "old.txt", "mimeType": "", "buffer": b"One\nTwo"})
    page.fill("#id_pasted", json.dumps(records(40)))
    page.get_by_role("button", name="Categorise").click()
    expect(page.locator("#outcome h2")).to_have_text("160 results")
    part = page.locator("#categories .part").first
    page.locator(f".treemap a[href='#{part.locator('> div').get_attribute('id')}']").click()
    expect(page.locator("#categories .part[open]")).to_have_count(1)
    expect(part.locator("li").first).to_be_in_viewport()
