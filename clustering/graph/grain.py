"""How finely a list is cut, which depends on what kind of list it is."""

from typing import NamedTuple

from clustering.prepare.content import Content


class Grain(NamedTuple):
    """The defaults give a few broad groups, as suits a pile of documents that no query chose."""

    # Each row is tied only to so many of its nearest. None keeps all ties.
    neighbours: int | None = None
    # Attraction counts beyond so many times chance (Reichardt and Bornholdt, 2006).
    resolution: float = 1.0
    # Whether the subjects of one meaning of the query are kept together.
    meanings: bool = False
    # The groups are merged until this share of them is left.
    share: float = 1.0
    # The share of the usual sample of a long list that is compared pair by pair.
    sample: float = 1.0


BROAD = Grain()
SUBCATEGORIES = Grain(sample=0.5)  # only the few largest parts of a category are worth showing
SUBJECTS = Grain(resolution=1.3)
# Of subjects, a row is tied to a third of the list, within these bounds. If a short list kept all
# its ties, no group would stand out from chance.
TIED_SHARE, FEWEST_NEIGHBOURS, MOST_NEIGHBOURS = 1 / 3, 5, 40
MEANINGS = Grain(meanings=True)
# Long texts all share something, and those weak ties would bury the small meanings.
MEANINGS_OF_LONG_TEXTS = Grain(neighbours=10, meanings=True)


def grain_of(content: Content, from_collection: bool) -> Grain:
    """Choose the grain. Only a name has meanings: "card" has subjects, and "Mercury" meanings."""
    if content.searched and content.query_is_name:
        return MEANINGS if content.snippets else MEANINGS_OF_LONG_TEXTS
    if not (content.searched or from_collection):
        return BROAD
    tied = min(max(int(TIED_SHARE * len(content)), FEWEST_NEIGHBOURS), MOST_NEIGHBOURS)
    return SUBJECTS._replace(neighbours=tied)
