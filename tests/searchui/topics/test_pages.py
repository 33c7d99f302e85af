import base64
import re
from html import unescape

import numpy as np
import pytest

from searchui.jobs import queue
from searchui.topics import edits
from tests.corpus import records
from tests.searchui.topics.helpers import homes, keys_of, members, seen, top_of, updated

HOME = "/c/mercury/"
EDIT = f"{HOME}topic-steps/new/"


def listed(page):
    """Return the keys of the documents in a page's list."""
    return [int(key) for key in re.findall(r"/d/(\d+)/", page.text.partition('class="results')[2])]


def test_the_first_page_has_every_topic_and_a_drawing_with_links(client, sorted_mercury):
    page = client.get(HOME).text
    cards, drawing = page.split("<noscript>")
    for topic in seen(sorted_mercury).top:
        card = cards.split(f'data-topic="{topic.id}"')[1].split("data-topic")[0]
        assert topic.name in unescape(card) and f">{topic.size}<" in card
        examples = map(int, re.findall(r"/d/(\d+)/", card))
        assert [home.top for home in seen(sorted_mercury).of(list(examples))] == [topic, topic]
        assert f'href="{HOME}topics/{topic.id}/"' in drawing
    assert drawing.count("h0") == 240


def test_without_topics_the_first_page_has_categories(client, load):
    updated(load(records(each=8), "mercury"))
    assert 'id="categories"' in client.get(HOME).text
    assert client.get(f"{HOME}topics/")["Location"] == HOME


def test_a_topics_page_lists_all_of_it(client, sorted_mercury):
    topic = seen(sorted_mercury).top[0]
    pages = range(1, (topic.size - 1) // 20 + 2)
    keys = [key for n in pages for key in listed(client.get(f"{HOME}topics/{topic.id}/?page={n}"))]
    assert sorted(keys) == sorted(keys_of(sorted_mercury, *members(sorted_mercury, topic.id)))
    assert client.get(f"{HOME}topics/9999/").status_code == 404


def test_a_search_lights_up_its_matches(client, sorted_mercury):
    page = client.get(f"{HOME}topics/?q=guitar").text
    bits = np.unpackbits(
        np.frombuffer(base64.b64decode(re.search('data-lit="(.*?)"', page)[1]), "u1")
    )
    keys = np.frombuffer(base64.b64decode(client.get(f"{HOME}map/points").json()["keys"]), "<u4")
    matches = client.get("/api/collections/mercury/search?q=guitar").json()["results"]
    assert sorted(keys[np.flatnonzero(bits)]) == sorted(result["key"] for result in matches)


def test_a_region_lists_its_documents(client, sorted_mercury):
    points = client.get("/api/collections/mercury/map").json()["points"]
    right = sorted(point["x"] for point in points)[10] + 1e-5
    page = client.get(f"{HOME}topics/?region=0_0_{right}_1")
    assert sorted(listed(page)) == [point["key"] for point in points if point["x"] < right]


@pytest.mark.parametrize("query", ["region=1_2", "region=nan_0_1_1", "region=a_b_c_d"])
def test_a_bad_region_is_refused(client, sorted_mercury, query):
    assert client.get(f"{HOME}topics/?{query}").status_code == 400


def test_a_topic_is_a_filter_and_results_and_documents_name_theirs(client, sorted_mercury):
    topic = seen(sorted_mercury).by_id[top_of(sorted_mercury, "music-1")]
    everything = client.get(f"{HOME}?q=mercury").text
    count = re.search(rf'topic={topic.id}"><bdi>[^<]*</bdi> <span class="count">(\d+)', everything)[
        1
    ]
    inside = client.get(f"{HOME}?q=mercury&topic={topic.id}")
    assert f"{count} results" in inside.text
    found = seen(sorted_mercury).of(listed(inside))
    assert {home.top for home in found} == {topic}
    assert inside.text.count("Keep to the topic") == len(found)
    assert f"{HOME}topics/{topic.id}/" in client.get(f"{HOME}d/{listed(inside)[0]}/").text
    assert client.get(f"{HOME}?topic=9999").status_code == 400


def test_names_stay_text(client, staff, sorted_mercury):
    client.force_login(staff)
    page = client.post(EDIT, {"action": "rename", "topic": 1, "name": "<b>x"}, follow=True)
    for text in (page.text, *(client.get(HOME + p).text for p in ("", "?topic=1", "topic-steps/"))):
        assert "<b>x" not in text and "&lt;b&gt;x" in text


def test_only_staff_edit(client, reader, sorted_mercury):
    step = edits.rename(sorted_mercury, 1, "Ours")
    client.force_login(reader)
    assert "Move to" not in client.get(f"{HOME}topics/1/").text
    for address in (EDIT, f"{HOME}topic-draft/", f"{HOME}topic-steps/{step.pk}/undo/"):
        assert (
            client.post(address, {"action": "hide", "topic": 1, "step": "find"}).status_code == 403
        )
    assert client.get(f"{HOME}topic-steps/").status_code == 403


def test_staff_edit_in_the_pages_and_undo(client, staff, sorted_mercury):
    client.force_login(staff)
    before = homes(sorted_mercury)
    music, gods = top_of(sorted_mercury, "music-0"), top_of(sorted_mercury, "mythology-0")
    undoing = []
    for form in [
        {"action": "merge", "topic": music, "into": gods},
        {"action": "move", "key": [1, 2], "into": gods},
        {"action": "make", "name": "Ours", "key": "5 6 7"},
        {"action": "hide", "topic": gods},
    ]:
        page = client.post(EDIT, form, follow=True)
        undoing += re.findall('formaction="(.*?)">Undo', page.text)
    assert len(undoing) == 4
    assert "Choose a topic" in client.post(EDIT, {"action": "move", "key": 1}, follow=True).text
    for address in undoing:
        assert client.post(address, follow=True).status_code == 200
    assert homes(sorted_mercury) == before


def test_staff_see_what_finding_afresh_would_change(client, staff, sorted_mercury):
    client.force_login(staff)
    client.post(f"{HOME}topic-draft/", {"step": "find"})
    queue.run_now(sorted_mercury, "update", terms=False)
    assert "<strong>0</strong> of 240 documents" in client.get(f"{HOME}topic-steps/").text
    page = client.post(f"{HOME}topic-draft/", {"step": "adopt"}, follow=True)
    assert "Go back to the former topics" in page.text
