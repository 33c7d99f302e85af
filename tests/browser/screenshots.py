"""Take the manual's pictures from a site that serves the demo.

python -m tests.browser.screenshots http://127.0.0.1:8000
"""

import json
import sys

from playwright.sync_api import sync_playwright

from tests.browser.checks import find_browser
from tests.running import CHECKOUT


def take_pictures(page):
    def save(name):
        page.wait_for_load_state("networkidle")
        page.mouse.move(0, 0)
        page.screenshot(path=CHECKOUT / f"docs/images/{name}.png")

    def follow(locator):
        page.goto(locator.get_attribute("href"))

    page.goto("/c/demo/")
    page.wait_for_selector("#map.drawn")
    page.wait_for_timeout(500)  # it fades in
    save("overview")
    page.goto("/c/demo/?q=matrix&view=map")
    save("treemap")
    page.goto("/c/demo/?q=matrix")
    save("search")
    follow(page.locator(".folders > li > .folder .name").nth(1))
    page.goto(page.get_by_text("Why here?").first.get_attribute("href").partition("#")[0])
    save("category")
    follow(page.locator("#dig"))
    save("dig-in")
    follow(page.locator("#results h3 a").nth(1))
    save("document")
    page.goto("/c/demo/terms/")
    save("terms")

    results = page.request.get("/api/collections/demo/search?q=file").json()["results"]
    rows = [{"title": result["title"], "text": result["snippet"]} for result in results]
    page.goto("/categorise/")
    page.fill("#id_pasted", json.dumps(rows))
    page.fill("#id_query", "file")
    page.get_by_role("button", name="Categorise").click()
    page.wait_for_selector(".treemap")
    save("own-list")


if __name__ == "__main__":
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=find_browser())
        take_pictures(
            browser.new_page(base_url=sys.argv[1], viewport={"width": 1280, "height": 760})
        )
