"""What every page must pass."""

import shutil

from axe_playwright_python.sync_playwright import Axe

# Or axe may judge a colour that is halfway between the themes.
END_TRANSITIONS = """async () => {
    await new Promise(requestAnimationFrame);
    for (const each of document.getAnimations()) if (each instanceof CSSTransition) each.finish();
}"""


def find_browser():
    names = ("chromium", "chromium-browser", "google-chrome", "chrome")
    return next(filter(None, map(shutil.which, names)), None)


def assert_accessible(page):
    """axe-core finds nothing serious, light and wide or dark and narrow, and nothing overflows."""
    for scheme, width in (("dark", 375), ("light", 1280)):
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        page.evaluate(END_TRANSITIONS)
        faults = [
            (fault["id"], [node["html"] for node in fault["nodes"]])
            for fault in Axe().run(page).response["violations"]
            if fault["impact"] in ("serious", "critical")
        ]
        assert faults == [], f"{page.url} in {scheme}: {faults}"
        assert page.evaluate("document.documentElement.scrollWidth") <= width, page.url
