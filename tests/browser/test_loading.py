"""An admin's way from a file to its first search."""

import csv
import io
import re

from playwright.sync_api import expect

from tests.browser.checks import assert_accessible
from tests.corpus import records
from tests.running import wait_for
from tests.searchui.ingest.files import xlsx
from tests.searchui.loading.test_reloading import STAFF, TICKETS

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    const event = new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true });
    document.getElementById("upload").dispatchEvent(event);
}"""


def table():
    writer = csv.DictWriter(text := io.StringIO(), records(1)[0])
    writer.writeheader()
    writer.writerows(records())
    return text.getvalue() + "empty,,,,,,\n"


def create(page, name):
    page.goto("/new/")
    page.get_by_label("Name", exact=True).fill(name)
    page.get_by_role("button", name="Create and add files").click()
    page.wait_for_url(f"/c/{name}/manage/")


def test_from_upload_to_first_search_and_on_to_deletion(admin_page):
    page = admin_page
    create(page, "dropped")
    page.evaluate(DROP, ["Études.CSV", table()])
    title = page.locator("select[name$=-title]")
    expect(title).to_have_value("title")
    expect(page.get_by_label("Language")).to_have_value("en")
    for column, first in (("subject", "astronomy"), ("title", records(1)[0]["title"])):
        title.select_option(column)
        expect(page.locator(".sample tbody td").nth(1)).to_have_text(first)
    assert_accessible(page)

    page.get_by_role("button", name="Load", exact=True).click()
    page.wait_for_url("**/jobs/*/")
    expect(page.locator(".job")).to_have_count(0, timeout=120_000)
    expect(page.locator("#report")).to_have_text("240 added, 0 updated, 0 unchanged, 1 skipped.")
    expect(page.get_by_role("cell", name="Études.CSV")).to_be_visible()
    assert_accessible(page)

    page.get_by_role("link", name="Search dropped").click()
    page.locator("input[name=q]").fill("mercury")
    page.keyboard.press("Enter")
    expect(page.locator("#results")).to_contain_text("Mercury")
    expect(page.locator("#categories a").nth(3)).to_be_visible()

    page.goto("/c/dropped/manage/documents/")
    assert_accessible(page)
    page.get_by_role("checkbox").first.check()
    for control in (page.get_by_text("Delete the chosen"), page.get_by_label("Pages")):
        assert control.evaluate("element => element.checkVisibility({ opacityProperty: true })")
    page.get_by_role("button", name="Delete the chosen").click()
    page.get_by_role("button", name="Delete", exact=True).click()
    expect(page.get_by_role("status")).to_have_text("Deleted 1 document.")

    page.get_by_role("link", name="Settings").click()
    assert_accessible(page)
    page.get_by_role("link", name="Delete the collection").click()
    page.get_by_label("to confirm").fill("dropped")
    page.get_by_role("button", name="Delete the collection").click()
    expect(page.get_by_role("status")).to_have_text("dropped is deleted.")


def test_too_many_files_are_refused_before_they_are_sent(admin_page):
    create(admin_page, "many")
    files = [{"name": f"{n}.txt", "mimeType": "text/plain", "buffer": b"x"} for n in range(101)]
    admin_page.set_input_files("#files", files)
    expect(admin_page.locator("#failure")).to_contain_text("100 files")


def test_a_file_can_be_loaded_without_javascript(admin_page, browser, site):
    signed_in = admin_page.context.storage_state()
    with browser.new_context(
        base_url=site.url, storage_state=signed_in, java_script_enabled=False
    ) as context:
        page = context.new_page()
        create(page, "plain")
        file = {"name": "otter.md", "mimeType": "", "buffer": b"# Otters\n\nThey swim."}
        page.set_input_files("#files", file)
        page.get_by_role("button", name="Upload").click()
        expect(page.locator(".sample")).to_contain_text("They swim.")
        page.get_by_role("button", name="Load", exact=True).click()
        expect(page.get_by_role("heading", name="Loading documents")).to_be_visible()


def upload(page, name, content):
    page.goto(page.url.partition("/manage/")[0] + "/manage/")
    page.set_input_files("#files", {"name": name, "mimeType": "", "buffer": content})
    expect(page.locator("#review")).to_be_visible()


def load(page, report):
    page.get_by_role("button", name="Load", exact=True).click()
    expect(page.locator("#report")).to_have_text(report, timeout=120_000)


def test_each_sheet_is_corrected_alone_and_a_reload_is_foretold(admin_page):
    page = admin_page
    create(page, "sheets")
    upload(page, "a.xlsx", xlsx({"Tickets": TICKETS, "Staff": STAFF}))
    tickets = page.locator("section", has=page.get_by_role("heading", name="a.xlsx/Tickets"))
    tickets.get_by_role("checkbox", name="Problem").check()
    expect(tickets.locator(".sample")).to_contain_text("The printer jams")
    expect(page.locator(".sample").nth(1)).to_contain_text("She looks after the network.")
    assert_accessible(page)
    load(page, "3 added, 0 updated, 0 unchanged, 0 skipped.")

    upload(page, "a.xlsx", xlsx({"Staff": STAFF, "Tickets": TICKETS[:2]}))
    replace = page.get_by_role("radio", name="Replace")
    expect(replace).to_have_accessible_name(re.compile("0 changed, 2 unchanged; remove 1 left"))
    page.get_by_role("button", name="Back to the guesses").click()
    expect(replace).to_have_accessible_name(re.compile("1 changed, 1 unchanged; remove 1 left"))
    replace.check()
    load(page, "0 added, 1 updated, 1 unchanged, 0 skipped, 1 removed.")


def test_a_superuser_has_a_folder_followed(admin_page, tmp_path):
    page = admin_page
    (tmp_path / "otter.txt").write_text("An otter swims.")
    create(page, "followed")
    page.get_by_text("Follow a folder").click()
    page.get_by_label("Full path").fill(str(tmp_path))
    assert_accessible(page)
    page.get_by_role("button", name="Follow", exact=True).click()
    wait_for(lambda: page.request.get("/api/collections/followed").json()["size"] == 1)
    page.get_by_role("button", name="Stop following").click()
    expect(page.get_by_role("status")).to_contain_text("no longer followed")
