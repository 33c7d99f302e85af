import pytest
from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.hierarchy.corpus import records


@pytest.fixture(scope="module", autouse=True)
def grove(site):
    moons = [
        {"title": f"Luna{a}{b}", "text": f"Luna{a}{b} is a moon."}
        for a in "bcdfgh"
        for b in "bcdfghklmn"
    ]
    site.load("grove", records() + moons, "--public")


def row(page, name):
    return page.locator(".grove .name", has=page.get_by_text(name, exact=True))


def test_the_tree_by_keyboard(page):
    page.goto("/c/grove/terms/")
    row(page, "animal").focus()
    page.keyboard.press("ArrowRight")
    expect(row(page, "bird")).to_be_visible()
    page.keyboard.press("ArrowDown")
    expect(row(page, "bird")).to_be_focused()
    assert_accessible(page)
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(row(page, "bird")).to_be_hidden()
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("animal")
    assert_accessible(page)


def test_a_long_branch_opens_by_mouse_a_page_at_a_time(page):
    page.goto("/c/grove/terms/")
    page.locator("summary", has_text="Terms under moon").click()
    moons = page.locator(".grove details .name")
    expect(moons).to_have_count(15)
    expect(page.locator(".htmx-added")).to_have_count(0)  # until then "More" is a plain link
    page.get_by_role("link", name="More terms").click()
    expect(moons).to_have_count(30)
    expect(moons.nth(15)).to_be_focused()


def test_finding_and_filtering_as_you_type(page):
    page.goto("/c/grove/terms/")
    page.get_by_label("Stability").select_option("1")
    expect(row(page, "river")).to_be_hidden()
    page.get_by_label("Stability").select_option("")
    page.get_by_label("Find a term").press_sequentially("wre")
    expect(page.locator(".grove .name")).to_have_text(["wren 1 under animal › bird"])
    page.reload()
    expect(page.get_by_label("Find a term")).to_have_value("wre")


def test_staff_add_a_link_and_undo_it(admin_page):
    page = admin_page
    page.goto("/c/grove/terms/otter/")
    page.get_by_label("Add a broader term").fill("river")
    page.keyboard.press("Enter")
    expect(page.get_by_role("navigation", name="Paths to the top")).to_contain_text("river")
    assert_accessible(page)
    page.goto("/c/grove/terms/")
    page.get_by_role("button", name="Undo otter under river").click()
    expect(page.get_by_text("The change is undone.")).to_be_visible()
