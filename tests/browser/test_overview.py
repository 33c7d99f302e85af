"""The overview and its map, by mouse, by touch and without JavaScript."""

import re
from contextlib import suppress

import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible

HOME = "/c/mercury/"
# Finds a coloured pixel of a point, by which the test knows what was drawn.
COLOURED = """() => {
    const canvas = document.querySelector("#map canvas");
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const found = [];
    for (let at = 0; at < data.length; at += 4) {
        const high = Math.max(data[at], data[at + 1], data[at + 2]);
        if (high < 170 || high - Math.min(data[at], data[at + 1], data[at + 2]) < 60) continue;
        found.push([at / 4 % canvas.width, at / 4 / canvas.width]);
    }
    return found;
}"""


def open_map(page, address=HOME):
    page.goto(address)
    expect(page.locator("#map")).to_have_class(re.compile("drawn"))
    return page.locator("#map canvas").bounding_box()


def point_at_a_document(page, box):
    """Return the place of a drawn point that shows its title: a name may lie over any."""
    pixels = page.evaluate(COLOURED)
    for x, y in pixels[:: len(pixels) // 20]:
        page.mouse.move(box["x"] + x, box["y"] + y)
        with suppress(AssertionError):
            expect(page.locator(".tip")).to_be_visible(timeout=2000)
            return box["x"] + x, box["y"] + y
    pytest.fail("No point has a title.")


def test_a_point_shows_its_title_and_opens_its_document(page):
    point_at_a_document(page, open_map(page))
    title = page.locator(".tip span").inner_text()
    page.mouse.down()
    page.mouse.up()
    expect(page.locator("article h1")).to_have_text(title)
    expect(page.locator("#topic")).to_be_visible()


def test_topics_searches_and_regions_keep_the_map(page):
    open_map(page)
    assert_accessible(page)
    box = open_map(page)
    page.evaluate("document.querySelector('#map').dataset.same = 'yes'")
    everything = len(page.evaluate(COLOURED))
    page.fill("#q", "guitar")
    expect(page.locator("#summary")).to_contain_text("match “guitar”")
    page.wait_for_function(f"() => ({COLOURED})().length < {everything / 2}")
    page.fill("#q", "")
    expect(page.locator("#summary")).to_contain_text("in 240 documents")

    page.get_by_role("button", name="Select").click()
    page.mouse.move(box["x"] + 4, box["y"] + 4)
    page.mouse.down()
    page.mouse.move(box["x"] + box["width"] - 4, box["y"] + box["height"] - 4, steps=3)
    page.mouse.up()
    expect(page.locator("#summary")).to_contain_text("240 documents in this region")
    page.get_by_role("link", name="Clear the region").click()

    first = page.locator(".topics h2 bdi").first
    name = first.text_content()
    first.click()
    expect(page.locator("h1")).to_have_text(name)
    expect(page).to_have_url(re.compile(r"/topics/\d+/$"))
    expect(page.locator("#map")).to_have_attribute("data-same", "yes")
    with page.expect_download() as download:
        page.get_by_role("button", name="Save").click()
    assert download.value.path().read_bytes().startswith(b"\x89PNG")


def test_a_pinch_zooms_and_two_taps_open_a_document(browser, site):
    context = browser.new_context(base_url=site.url, has_touch=True)
    page = context.new_page()
    box = open_map(page)
    before, (x, y) = page.evaluate(COLOURED), (box["x"] + 300, box["y"] + 300)
    session = context.new_cdp_session(page)
    for kind, span in (("touchStart", 20), ("touchMove", 24), ("touchMove", 60), ("touchEnd", 0)):
        fingers = [{"x": x + side * span, "y": y} for side in (-1, 1) if span]
        session.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
    page.wait_for_function(f"() => ({COLOURED})().length != {len(before)}")
    assert page.url == site.url + HOME

    place = point_at_a_document(page, open_map(page))
    page.mouse.move(0, 0)
    page.touchscreen.tap(*place)
    page.locator(".tip").tap()
    expect(page.locator("article h1")).to_be_visible()
    context.close()


def test_without_javascript_the_map_is_a_drawing_with_links(browser, site):
    context = browser.new_context(base_url=site.url, java_script_enabled=False)
    page = context.new_page()
    page.goto(HOME)
    name = page.locator("#map svg text").first
    text = name.text_content()
    name.click()
    expect(page.locator("h1")).to_have_text(text)
    context.close()


def test_staff_move_ticked_documents_and_undo_it(admin_page):
    page = admin_page
    open_map(page, f"{HOME}topics/1/")
    size = page.locator("#summary").inner_text()
    expect(page.locator("#ticked")).to_be_hidden()
    page.locator(".tick").first.check()
    assert_accessible(page)
    page.select_option("#ticked select", "2")
    page.get_by_role("button", name="Move", exact=True).click()
    expect(page.locator("#summary")).not_to_have_text(size)
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#summary")).to_have_text(size)
    page.goto(f"{HOME}topic-steps/")
    assert_accessible(page)
