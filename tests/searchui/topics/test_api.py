from searchui.jobs import queue
from searchui.topics import chart
from tests.searchui.api.calls import client_of, refusal, send
from tests.searchui.topics.helpers import homes, keys_of, members, top_of

ROOT = "/api/collections/mercury"


def test_topics_have_counts_and_documents(client, sorted_mercury):
    top = client.get(f"{ROOT}/topics").json()["topics"]
    assert sum(topic["documents"] for topic in top) == 240
    first = client.get(f"{ROOT}/topics/{top[0]['id']}").json()
    assert first == top[0]
    listed = client.get(f"{ROOT}/topics/{first['id']}/documents").json()
    assert {each["id"] for each in listed["documents"]} == members(sorted_mercury, first["id"])
    assert refusal(client.get(f"{ROOT}/topics/9999")) == (404, None)


def test_a_collection_without_topics_has_empty_answers(client, mercury):
    assert client.get(f"{ROOT}/topics").json() == {"topics": []}
    assert client.get(f"{ROOT}/map").json() == {"total": 0, "points": []}
    assert refusal(client.get(f"{ROOT}/search?topic=1")) == (400, "topic")


def test_the_map_has_a_point_for_each_document(client, sorted_mercury):
    points = client.get(f"{ROOT}/map").json()["points"]
    tops = {id_: path[0][0] for id_, path in homes(sorted_mercury).items()}
    assert {point["id"]: point["topic"] for point in points} == tops
    assert len({(point["x"], point["y"]) for point in points}) > 200


def test_a_large_map_is_a_sample(client, sorted_mercury, monkeypatch):
    monkeypatch.setattr(chart, "MAX_POINTS", 100)
    answer = client.get(f"{ROOT}/map").json()
    assert (answer["total"], len(answer["points"])) == (240, 100)
    assert "A sample of 100 of 240 documents" in client.get("/c/mercury/").text


def test_a_topic_filters_any_search(client, sorted_mercury):
    topic = top_of(sorted_mercury, "music-1")
    everything = client.get(f"{ROOT}/search?q=mercury").json()["results"]
    inside = client.get(f"{ROOT}/search?q=mercury&topic={topic}").json()
    assert inside["results"] == [result for result in everything if result["topic"] == topic]
    assert inside["total"] == len(inside["results"]) > 0
    assert refusal(client.get(f"{ROOT}/search?topic=9999")) == (400, "topic")


def test_staff_edit_and_undo(staff, sorted_mercury):
    program, before = client_of(staff), homes(sorted_mercury)
    music, gods, metals = (
        top_of(sorted_mercury, f"{s}-0") for s in ("music", "mythology", "chemistry")
    )
    keys = keys_of(sorted_mercury, "astronomy-0")
    for path, body in [
        (f"/{music}/rename", {"name": "Songs"}),
        (f"/{gods}/merge", {"into": music}),
        (f"/{music}/move", {"keys": keys}),
        (f"/{music}/split", {}),
        (f"/{metals}/hide", {}),
        ("", {"description": "planets and their orbits"}),
    ]:
        assert send(program, f"{ROOT}/topics{path}", body).status_code == 201, path
    steps = program.get(f"{ROOT}/topic-steps").json()
    assert steps[3]["summary"] == "Moved 1 document to “Songs”"
    for step in steps:
        assert program.delete(f"{ROOT}/topic-steps/{step['id']}").status_code == 204
    assert homes(sorted_mercury) == before
    assert refusal(program.delete(f"{ROOT}/topic-steps/{steps[0]['id']}")) == (404, None)


def test_staff_find_afresh(staff, sorted_mercury):
    program, draft = client_of(staff), f"{ROOT}/topic-draft"
    assert program.post(draft).status_code == 202
    assert refusal(program.get(draft)) == (404, None)
    assert refusal(program.post(f"{draft}/adopt")) == (400, None)
    queue.run_now(sorted_mercury, "update", terms=False)
    preview = program.get(draft).json()
    assert preview["moved"] == 0
    assert all(change["before"] == change["after"] for change in preview["changes"])
    assert [
        program.post(f"{draft}/undo").status_code,
        program.post(f"{draft}/adopt").status_code,
    ] == [400, 202]
    assert program.post(f"{draft}/undo").status_code == 202
