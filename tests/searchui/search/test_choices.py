"""What a reader chose outlasts the other controls, and each count is what its click gives."""

import re
from html import unescape

import pytest

from tests.corpus import records
from tests.searchui.search.pages import PAGE, ask, ids_at, ids_of, link, rows_at, submitted, text_of

SUBJECTS = {row["id"]: row["subject"] for row in records()}


def counted(page, part):
    """Return the text, address and count of each link in the filters, categories or timeline."""
    if part == "timeline":
        bars = re.findall(r'href="([^"]*)"[^>]*>\s*<title>(\S+): (\d+)', unescape(page.text))
        return [(name, address, int(count)) for address, name, count in bars]
    panel = re.search(rf'(?s)<nav id="{part}".*?</nav>', unescape(page.text))[0]
    pattern = r'href="([^"]*)"[^>]*>\s*(?:<bdi[^>]*>)?([^<]*)(?:</bdi>.)?<span class="count">(\d+)'
    return [(name.strip(), address, int(n)) for address, name, n in re.findall(pattern, panel)]


def filter_link(page, value):
    return next(address for name, address, _ in counted(page, "filters") if name == value)


@pytest.fixture
def top(mercury):
    """A list that is cut short, and the label and subject of a category in it."""
    answer = ask(mercury, limit=80)
    first = answer.categories[0]
    [result] = answer.found.read([answer.keys[first.documents[0]]])
    return {"q": "mercury", "limit": 80}, first.labels[0], result.fields["subject"]


@pytest.mark.parametrize("how", ["cat", "not"])
def test_a_choice_outlasts_filters_orders_and_top(client, top, how):
    state, label, subject = top
    page = client.get(PAGE, {**state, how: label})
    chosen = ids_at(client, link(page, 'id="view-map"'))

    year = filter_link(page, "2020")
    of_2020 = {row["id"] for row in records() if row["date"].startswith("2020")}
    assert ids_at(client, year) == chosen & of_2020

    newest = rows_at(client, submitted(page, "order", order="newest"))
    assert {row["id"] for row in newest} == chosen
    assert [row["date"] for row in newest] == sorted((row["date"] for row in newest), reverse=True)

    more = submitted(page, "limit", limit=200)
    assert chosen < ids_at(client, more)
    held = len(ids_at(client, more) & ids_of(subject))
    assert held == len(ids_at(client, more)) if how == "cat" else held <= 5
    assert ids_at(client, submitted(client.get(more), "limit", limit=80)) == chosen
    assert ids_at(client, submitted(page, "limit", limit=40)) < chosen


def test_a_choice_outlasts_the_filter_under_which_it_was_made(client, mercury):
    page = client.get(PAGE, {"q": "mercury", "f": "date=2015..2019"})
    chosen = link(page, 'id="open-')
    wider = ids_at(client, link(client.get(chosen), "Remove this filter"))
    assert ids_at(client, chosen) < wider
    assert len({SUBJECTS[id_] for id_ in wider}) == 1


def test_a_later_filter_outlasts_the_choice_and_the_query(client, meanings):
    page = client.get(PAGE, {"q": "mercury", "cat": meanings["music"]})
    page = client.get(filter_link(page, "2020"))
    assert link(page, 'id="all"') == f"{PAGE}?q=mercury&f=date%3D2020"
    assert submitted(page, "go", q="comet") == f"{PAGE}?f=date%3D2020&q=comet"


def test_a_filter_that_empties_the_category_shows_nothing_else(client, meanings):
    state = {"q": "mercury", "cat": meanings["music"], "only": "subject=chemistry", "view": "map"}
    assert "None of these results is left" in text_of(client.get(PAGE, state))
    assert client.get(f"{PAGE}results.json", state).json() == []


def test_each_count_is_what_its_click_gives(client, top):
    state, label, _ = top
    for choice in ({"cat": label}, {"not": label}, {"not": label, "only": "pages=..250"}):
        page = client.get(PAGE, {**state, **choice})
        for part in ("filters", "timeline", "categories"):
            links = [
                each
                for each in counted(page, part)
                if each[0] not in ("All results", "..250", label)
            ]
            assert links
            for name, address, count in links[:2] + links[-2:]:
                assert len(ids_at(client, address)) == count, name


def test_the_trail_leads_back_to_the_choice_with_the_view_and_filters(client, meanings):
    page = client.get(PAGE, {"q": "mercury", "cat": meanings["music"], "view": "map"})
    inside = client.get(filter_link(client.get(link(page, 'id="dig"')), "2020"))
    back = unescape(re.search(r'class="trail".*?href="(.*?)"', inside.text, re.DOTALL)[1])
    assert 'class="treemap"' in client.get(back).text
    of_2020 = {row["id"] for row in records() if row["date"].startswith("2020")}
    assert ids_at(client, back) == ids_of("music") & of_2020


def test_digging_in_does_not_bring_back_what_was_left_out(client, load, mercury):
    # Long enough to rank below the top 150, and with words of every subject.
    borrowed = "A planet, a metal, a god, a telescope, an alloy and an altar. "
    songs = [row for row in records() if row["id"] in ids_of("music")][:8]
    texts = {
        row["id"]: borrowed + row["text"] + row["text"].replace("Mercury", "it") * 3
        for row in songs
    }
    load([{"id": f"late-{id_}", "text": text} for id_, text in texts.items()], "mercury")
    categories = counted(client.get(PAGE, {"q": "mercury", "limit": 150}), "categories")
    name = next(
        name for name, address, _ in categories if ids_at(client, address) <= ids_of("music")
    )
    page = client.get(PAGE, {"q": "mercury", "limit": 150, "not": name})
    further = ids_at(client, link(page, 'id="dig"')) - ids_at(client, link(page, "view-map"))
    assert further
    assert not any("music" in id_ for id_ in further)


def test_an_export_has_the_snippets_of_the_page(client, load):
    filler = " Nothing else is known of it." * 12
    load([{**row, "text": f"Mercury.{filler} {row['text']}"} for row in records(12)], "mercury")
    chosen = link(client.get(PAGE, {"q": "mercury"}), 'id="open-')
    listed = re.findall(r"</h3>\s*<p>(.*?)</p>", client.get(chosen).text)
    snippets = [unescape(re.sub("<[^>]+>", "", snippet)) for snippet in listed]
    assert snippets == [row["snippet"] for row in rows_at(client, chosen)][:20]
    assert all("Mercury" in snippet for snippet in snippets)
    assert any(snippet.startswith("…") for snippet in snippets)


def test_any_field_can_be_clicked_and_a_long_list_opened(client, load):
    load([{"text": f"note {n}", "Cost = net": f"a={n % 25}"} for n in range(75)], "mercury")
    page = client.get(PAGE)
    assert len(counted(page, "filters")) == 20
    assert len(counted(client.get(link(page, "more-values")), "filters")) == 25
    assert len(ids_at(client, filter_link(page, "a=1"))) == 3
    assert "Cost = net: a=1 ×" in text_of(client.get(filter_link(page, "a=1")))


def test_a_field_that_repeats_the_years_is_not_offered(client, load):
    load([{**row, "sent": row["date"]} for row in records(5)], "mercury")
    assert re.findall('data-field="(date|sent)"', client.get(PAGE).text) == ["date"]


def test_the_timeline_leads_from_years_to_months_to_days(client, load):
    days = ["2011-02-03", "2020-01-05", "2020-03-04", "2020-03-09", "2020-03-09", "2020-11-30"]
    load([{"text": "note", "id": f"n{n}", "date": day} for n, day in enumerate(days)], "mercury")
    address = f"{PAGE}?limit=2"  # the bars are of all matches
    for period, total in (("2020", 5), ("2020-03", 3), ("2020-03-09", 2)):
        bars = {name: rest for name, *rest in counted(client.get(address), "timeline")}
        address, count = bars[period]
        assert count == total
    assert ids_at(client, address) == {"n3", "n4"}


@pytest.mark.parametrize("chosen", [False, True])
def test_numbers_filter_by_range_and_sort(client, meanings, chosen):
    page = client.get(PAGE, {"q": "mercury", "cat": meanings["music"] if chosen else ""})
    page = client.get(submitted(page, "range-field", range="pages", **{"from": "300", "to": ""}))
    address = submitted(page, "order", **{"order" if chosen else "sort": "lowest:pages"})
    wanted = ids_of("music") if chosen else ids_of(*meanings)
    pages = sorted(row["pages"] for row in records() if row["id"] in wanted and row["pages"] >= 300)
    assert [row["fields"]["pages"] for row in rows_at(client, address)] == pages
    assert f"pages: {pages[0]} " in text_of(client.get(address))
