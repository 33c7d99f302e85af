import csv
import io
from xml.etree import ElementTree

import networkx as nx
import pytest
from django.utils.html import strip_tags

from hierarchy import panel
from searchui import terms
from searchui.derived import indexing
from searchui.derived.stages import STAGES
from searchui.jobs import queue
from searchui.jobs.progress import no_progress
from searchui.loading import storing
from searchui.models import Collection
from searchui.models.terms import TermEdit
from searchui.sources.protocol import Question
from searchui.sources.stored import StoredSource
from tests.hierarchy.corpus import named_links, records

TREE = "/c/grove/terms/"
SKOS, RDF = (
    "{http://www.w3.org/2004/02/skos/core#}",
    "{http://www.w3.org/1999/02/22-rdf-syntax-ns#}",
)


def listed(client, **parameters):
    return [node.name for node in client.get(TREE, parameters).context["nodes"]]


def text_of(response):
    return " ".join(strip_tags(response.text).split())


def edit(client, action, term, concept=""):
    form = {"action": action, "term": term, "concept": concept, "origin": term}
    return client.post("/c/grove/term-edits/", form, follow=True)


def test_the_tree_opens_a_level_at_a_time(grove, client):
    assert {"animal", "golf"} <= set(listed(client))
    assert "bird" not in listed(client)
    assert listed(client, under="animal")[0] == "bird"
    assert "<html" not in client.get(TREE, {"under": "animal", "part": ""}).text


def test_finding_a_term_shows_where_it_stands(grove, client):
    assert listed(client, q="BIRD") == ["bird", "birdie"]
    assert "wren 1 under animal › bird" in text_of(client.get(TREE, {"q": "wre"}))
    assert "&lt;script&gt;" in client.get(TREE, {"q": "<script>\0"}).text


def test_finding_a_term_goes_on_past_the_first_page(load, client):
    names = [f"Luna{a}{b}" for a in "bcdfgh" for b in "bcdfghklmn"]
    moons = [{"id": name, "title": name, "text": f"{name} is a moon."} for name in names]
    terms.build_tree(load(records() + moons, "grove"))
    assert sorted(listed(client, q="luna") + listed(client, q="luna", page=2)) == names
    assert "60 terms with" in client.get(TREE, {"q": "luna"}).text


@pytest.fixture
def scans(load):
    texts = [
        "By magnetic resonance imaging (MRI).",
        "With an MRI.",
        "An anime.",
        "Of bacteria.",
    ] * 4
    texts += ["A bacterium.", "Magnetic resonance imaging"]
    more = [{"id": f"more{n}", "text": text} for n, text in enumerate(texts)]
    terms.build_tree(load(records() + more, "grove"))


def test_a_term_leads_to_the_documents_that_it_counts(scans, client):
    for name, count in (("MRI", 9), ("anime", 4), ("bacterium", 5)):
        about = client.get(f"{TREE}{name}/").context["about"]
        [node] = client.get(TREE, {"q": name}).context["nodes"]
        term = client.get(f"/api/collections/grove/terms/{name}").json()
        found = client.get("/api/collections/grove/search", {"q": about.query}).json()
        assert about.documents == node.documents == term["documents"] == found["total"] == count
        assert term["query"] == about.query
        assert f">{about.name}</a></p>" in client.get("/c/grove/", {"q": about.query}).text


def test_a_search_says_when_it_cannot_take_in_all_narrower_terms(grove, client, monkeypatch):
    assert "Only the nearest" not in client.get("/c/grove/", {"q": "bird"}).text
    monkeypatch.setattr(panel, "MAX_PHRASES", 4)
    assert "Only the nearest 3 of 12" in client.get("/c/grove/", {"q": "animal"}).text


def test_the_tree_opens_on_a_picture_of_two_levels(grove, client):
    for picture in client.get(TREE).context["pictures"]:
        assert {tile.name for tile in picture.tiles if tile.is_top} == set(listed(client))
        assert "bird" in {tile.name for tile in picture.tiles if not tile.is_top}
    assert '<svg class="treemap' not in client.get(TREE, {"under": "animal"}).text


def test_a_terms_page_names_the_topics_that_use_it(grove, client):
    for stage in STAGES:
        stage.update(grove, no_progress)
    about = client.get(f"{TREE}golf/").context
    assert sum(documents for _, documents in about["topics"]) > about["about"].documents / 2
    for topic, documents in about["topics"]:
        question = Question(about["about"].query, topic=topic.id)
        assert StoredSource(Collection.objects.get()).search(question).total == documents


def test_filters(grove, client):
    assert "Nile" in listed(client, under="river", coverage="0.5")
    assert listed(client, under="river", stability="1") == []
    assert "golf" in listed(client, coverage="0.2", stability="0.5")
    assert listed(client, coverage="nan", page="x") == listed(client)


def test_a_terms_page_gives_paths_evidence_and_documents(grove, client):
    response = client.get(f"{TREE}WREN/")
    text = text_of(response)
    assert response.context["about"].paths == [["animal", "bird"]]
    assert "A wren is a famous bird. Wren Defined as one" in text
    assert [passage.title for passage in response.context["passages"]] == ["Wren"]
    assert [box.name for box in response.context["drawing"].boxes] == ["bird", "wren"]
    text = text_of(client.get(f"{TREE}putter/"))
    assert "The putter with the golf." in text
    assert "Coverage" in text
    assert "of 10 rounds" in text


def test_a_terms_page_gives_its_evidence_without_an_index(grove, client):
    indexing.drop(grove)
    text = text_of(client.get(f"{TREE}wren/"))
    assert "A wren is a famous bird." in text
    assert "index is being built" in text


def test_a_deleted_documents_text_is_no_longer_quoted(grove, client):
    storing.delete_documents(grove, [grove.documents.get(title="Wren").key])
    assert "A wren is" not in text_of(client.get(f"{TREE}bird/"))
    assert "A swan is" in text_of(client.get(f"{TREE}bird/"))


@pytest.mark.parametrize("path", ["terms/zebra/", "terms/%00/", "terms/?under=", "terms.pdf"])
def test_what_is_not_there_is_a_404(grove, client, path):
    assert client.get(f"/c/grove/{path}").status_code == 404


def test_a_private_tree_is_hidden(grove, client):
    grove.access = "private"
    grove.save()
    for path in (TREE, f"{TREE}bird/", f"{TREE}?under=bird&part", "/c/grove/terms.csv"):
        assert client.get(path).status_code == 404


@pytest.mark.django_db(transaction=True)
def test_a_missing_tree_is_explained_and_staff_can_build_it(load, client, staff):
    load(records()[:3], "grove")
    assert "has not been built" in client.get(TREE).text
    client.force_login(staff)
    assert "when it is built" in client.post("/c/grove/build-terms/", follow=True).text
    queue.run_next()
    assert "too small for a term tree" in client.get(TREE).text


def test_only_staff_edit(grove, client, reader):
    client.force_login(reader)
    assert "Hide" not in client.get(f"{TREE}bird/").text
    assert edit(client, "hide-term", "bird").status_code == 403
    for path in ("term-edits/1/undo/", "build-terms/"):
        assert client.post(f"/c/grove/{path}").status_code == 403
    assert not TermEdit.objects.exists()


def test_staff_hide_add_and_undo(grove, client, staff):
    client.force_login(staff)
    text = text_of(edit(client, "add-link", "otter", "Rivers"))
    assert "Added by staff Score 1.00 otter under animal" in text  # and no unmeasured figure
    edit(client, "hide-link", "Nile", "river")
    edit(client, "hide-term", "Volga")
    assert set(listed(client, under="river")) == {"Danube", "Ganges", "Rhine", "otter"}
    assert client.get(f"{TREE}Volga/").status_code == 404
    assert listed(client, q="volga") == []
    for made in TermEdit.objects.all():
        client.post(f"/c/grove/term-edits/{made.pk}/undo/")
    assert set(listed(client, under="river")) == {"Danube", "Ganges", "Rhine", "Nile", "Volga"}


def test_undoing_an_edit_brings_back_the_one_before(grove, client, staff):
    client.force_login(staff)
    for action in ("add-link", "hide-link", "add-link", "hide-link"):
        edit(client, action, "otter", "river")
        assert ("otter" in listed(client, under="river")) == (action == "add-link")
    client.post(f"/c/grove/term-edits/{TermEdit.objects.last().pk}/undo/")
    assert "otter" in listed(client, under="river")


def test_a_hidden_terms_children_move_up(grove, client, staff):
    client.force_login(staff)
    edit(client, "hide-term", "bird")
    assert "wren" in listed(client, under="animal")
    assert "Moved up from a hidden term" in client.get(f"{TREE}wren/").text


@pytest.mark.parametrize(
    ("term", "concept", "message"),
    [
        ("wren", "bird", "already"),
        ("animal", "wren", "“wren” is below “animal”"),
        ("bird", "birds", "under itself"),
        ("bird", "zebra", "“zebra” is not a term"),
        ("bird", "x" * 400, "up to 300 characters"),
    ],
)
def test_a_bad_link_is_refused(grove, client, staff, term, concept, message):
    client.force_login(staff)
    assert message in edit(client, "add-link", term, concept).text
    assert not TermEdit.objects.exists()


def test_the_exports_hold_the_same_links_and_no_formula(grove, client):
    TermEdit.objects.create(collection=grove, action="add-link", term="=1+<é>", concept="golf")
    tree = terms.tree_of(grove)
    links = set(named_links(tree.hierarchy, tree.links))
    files = {
        kind: client.get(f"/c/grove/terms.{kind}").content for kind in ("csv", "graphml", "rdf")
    }

    rows = list(csv.DictReader(io.StringIO(files["csv"].decode("utf-8-sig"))))
    assert (rows[0]["term"], rows[0]["evidence"]) == ("'=1+<é>", "staff")
    assert {(row["term"].lstrip("'"), row["concept"]) for row in rows} == links
    assert set(nx.read_graphml(io.BytesIO(files["graphml"])).edges) == links

    concepts = ElementTree.fromstring(files["rdf"]).findall(f"{SKOS}Concept")
    label = {each.get(f"{RDF}about"): each.findtext(f"{SKOS}prefLabel") for each in concepts}
    assert links == {
        (label[each.get(f"{RDF}about")], label[above.get(f"{RDF}resource")])
        for each in concepts
        for above in each.findall(f"{SKOS}broader")
    }
    assert all(client.get(address).status_code == 200 for address in list(label)[-3:])
