"""The stage that finds a collection's topics once, and then keeps them up with its documents."""

import numpy as np

from clustering.topics import MIN_DOCUMENTS
from searchui.derived.stage import Stage
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection
from searchui.models.topics import TopicEdit, TopicSet
from searchui.topics import afresh, labels
from searchui.topics.afresh import DRAFT, FORMER, WANTED
from searchui.topics.extending import Offer, extend, find_offers, unplaced
from searchui.topics.finding import find
from searchui.topics.gathering import gather_likes
from searchui.topics.grouping import NEW, Grouping, Node, locate, nodes_of
from searchui.topics.reading import living
from searchui.topics.replay import replay
from searchui.topics.storing import changing, current, discard, new_ids, sets

# Topics that nobody has edited are found afresh when the collection has grown by this factor.
REFOUND_AT = 2


def is_current(collection: Collection) -> bool:
    if (stored := current(collection).only("version", "found_size").first()) is None:
        return collection.size < MIN_DOCUMENTS
    if stored.version != collection.version or _is_outgrown(collection, stored):
        return False
    return not (afresh.is_wanted(collection) or collection.topic_edits.filter(pending=True))


def update(collection: Collection, progress: Progress = no_progress) -> None:
    collection.refresh_from_db()
    if not collection.size:
        with changing(collection):
            collection.topic_edits.all().delete()
    stored = current(collection).first()
    if stored and (grouping := living(stored)).has_topics and not _is_outgrown(collection, stored):
        _catch_up(collection, stored, grouping, progress)
    elif collection.size >= MIN_DOCUMENTS:
        if collection.topic_edits.exists():  # the old topics that they name are kept
            forget(collection)
        afresh.store_draft(collection, find(collection, progress), collection.version)
        afresh.adopt(collection, keep_former=False)
    else:
        discard(collection)
    if afresh.is_wanted(collection):
        found = find(collection, progress)
        with changing(collection):
            if afresh.is_wanted(collection):
                afresh.store_draft(collection, found, collection.version)


def sketch(collection: Collection, progress: Progress) -> None:
    """Find topics in the words alone, to show while the model reads the documents.

    They count as outgrown, so the next update replaces them unless staff have edited them.
    """
    collection.refresh_from_db()
    if collection.model and not current(collection).exists():
        update(collection, progress)
        current(collection).update(found_size=0)


def forget(collection: Collection) -> None:
    """Drop the labels that quote deleted text. The next update names those topics again."""
    if stored := current(collection).defer("places").first():
        nodes = labels.scrubbed(collection, list(nodes_of(stored.nodes).values()))
        with changing(collection):
            sets(collection, DRAFT, FORMER).exclude(version=WANTED).delete()
            current(collection).filter(pk=stored.pk).update(nodes=nodes)
    for edit in collection.topic_edits.defer("members"):
        if edit.nodes:
            nodes = labels.scrubbed(collection, list(nodes_of(edit.nodes).values()))
            with changing(collection):
                collection.topic_edits.filter(pk=edit.pk).update(nodes=nodes)


def _is_outgrown(collection: Collection, stored: TopicSet) -> bool:
    return collection.size >= REFOUND_AT * stored.found_size and not collection.topic_edits.exists()


def _catch_up(
    collection: Collection, stored: TopicSet, grouping: Grouping, progress: Progress
) -> None:
    latest = unplaced(collection, grouping, stored.version)
    replaced = np.isin(grouping.places["key"], latest)
    if replaced.any() or collection.removals.filter(version__gt=stored.version).exists():
        forget(collection)
        nodes = current(collection).filter(pk=stored.pk).values_list("nodes", flat=True)
        grouping.nodes = nodes_of(nodes.first() or stored.nodes)
    offers: list[Offer] = []
    if len(latest):
        # If every text was replaced, their old places are all that there is to go by.
        known = grouping.places if replaced.all() else grouping.places[~replaced]
        added = extend(collection, known, latest, progress)
        grouping = grouping.with_places(added)
        offers = find_offers(collection, grouping, latest)

    edits = list(collection.topic_edits.all())
    gather_likes(collection, grouping, edits, latest, progress)
    _name_the_nameless(collection, grouping, edits)

    with changing(collection):
        # Staff may have put other topics in the place of these, and queued their update.
        if (row := current(collection).filter(pk=stored.pk)).exists():
            _offer(grouping, offers, new_ids(collection, len(offers)))
            row.update(version=collection.version, **grouping.as_fields())
            for edit in edits:
                if edit.nodes:
                    made = {"nodes": edit.nodes, "members": edit.members, "pending": False}
                    collection.topic_edits.filter(pk=edit.pk).update(**made)


def _offer(grouping: Grouping, offers: list[Offer], ids: range) -> None:
    for id_, offer in zip(ids, offers, strict=True):
        grouping.nodes[id_] = Node(id_, NEW, offer.labels)
        rows, _ = locate(grouping.places["key"], offer.keys)
        grouping.places["topic"][rows], grouping.places["fit"][rows] = id_, offer.fits


def _name_the_nameless(collection: Collection, grouping: Grouping, edits: list[TopicEdit]) -> None:
    nameless = [node.id for node in grouping.nodes.values() if not node.labels]
    for id_, found in labels.names_for(collection, grouping, nameless).items():
        grouping.nodes[id_] = grouping.nodes[id_]._replace(labels=found)
    if nameless := [id_ for edit in edits for id_, _, found in edit.nodes if not found]:
        named = labels.names_for(collection, replay(grouping, edits), nameless)
        for edit in edits:
            edit.nodes = [(id_, None, named.get(id_, found)) for id_, _, found in edit.nodes]


STAGE = Stage("topics", is_current, update, discard, forget)
