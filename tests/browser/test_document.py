from playwright.sync_api import expect

FILLER = "Nothing of note happens in this sentence. " * 10 + "\n\n"


def test_a_document_opens_at_the_match_and_steps_through_the_others(page, site):
    middle = f"# Dens\n\nA fox digs, as a fox does.\n\n{FILLER * 15}Another fox.\n\n"
    text = f"{FILLER * 25}{middle}{FILLER * 150}The last fox."
    site.load("book", [{"title": "Book", "text": text}], "--public")
    page.goto("/c/book/?q=fox")
    page.get_by_role("link", name="Book", exact=True).click()
    current, following = page.locator("mark.current"), page.get_by_role("link", name="Next match")
    expect(current).to_be_in_viewport()
    expect(page.get_by_role("heading", name="Dens")).to_be_in_viewport()
    for number in (2, 3, 4, 1):
        following.click()
        expect(page.locator("output")).to_have_text(f"Match {number} of 4")
        expect(current).to_be_in_viewport()
        expect(page.get_by_text(f"Part {2 if number == 4 else 1} of 2")).to_be_visible()
