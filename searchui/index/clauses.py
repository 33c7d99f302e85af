"""Where words are looked for, and how much each place counts."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from searchui.errors import UserError
from searchui.index.engine import Reader
from searchui.index.exactness import as_spelt
from searchui.index.fields import SEPARATOR, Field, tag, title_term
from searchui.index.profile import Profile, Stems, Word, stems_of
from searchui.index.tree import AnyOf, Fixed, Phrase, Query, exactly

FIELD_WEIGHTS = {Field.TITLE: 0.6, Field.TEXT: 1.0, Field.REST: 0.3}
# For neighbours in the query that are neighbours in a document: the ordered pairs of Metzler and
# Croft's sequential dependence model (SIGIR 2005).
PAIR_WEIGHT = 0.15
# For a title that is just the query: about what one more word would score.
TITLE_BONUS = 2.0
# For a title that is the query letter for letter: enough to come first.
EXACT_TITLE_BONUS = 10.0
# For the one word of a query as it was spelt, "colour" or "anime": more than any other scores.
SPELLING_BONUS = 10.0


def phrase_in(field: str | None, stems: Stems, weight: float = 1.0) -> Query:
    """Look for a word or phrase in the named field, or else everywhere."""
    if field is None:
        return AnyOf(tuple(Phrase(f, stems, weight * w) for f, w in FIELD_WEIGHTS.items()))
    if field in (Field.TITLE, Field.TEXT):
        return Phrase(Field(field), stems, weight)
    return Phrase(Field.NAMED, tuple(tag(field) + stem for stem in stems), weight)


def has_value(field: str) -> Query:
    if field in (Field.TITLE, Field.TEXT):
        raise UserError(f"Type a word after {field}:, as in {field}:water or {field}:wat*.")
    return Fixed(phrase_in(field, (SEPARATOR,)))


def neighbours(words: Sequence[Word], profile: Profile) -> Iterator[Stems]:
    """Yield the stretches from each word to the next, with any stop words between.

    Stop words count only here, which is what tells "vitamin A" from "vitamin".
    """
    content = [at for at, word in enumerate(words) if word.form not in profile.stop_words]
    for first, last in pairwise(sorted({0, *content, len(words) - 1})):
        yield stems_of(words[first : last + 1])


def closeness(words: Sequence[Word], profile: Profile) -> Iterator[Query]:
    """Reward documents that have the words in the order typed."""
    weight = 1 if profile.stop_words.issuperset(word.form for word in words) else PAIR_WEIGHT
    return (phrase_in(None, stems, weight) for stems in neighbours(words, profile))


def whole_query_bonuses(words: Sequence[Word], profile: Profile, reader: Reader) -> Iterator[Query]:
    """Reward a document whose name is the query, or is all but a "what is" around it.

    Those that have the subject as it was spelt come next, if it is one word.
    """
    words = [word for word in words if word.field in (None, Field.TITLE)]
    if not words:
        return
    forms = [word.form for word in words]
    yield Fixed(exactly(Field.JOINED, title_term(forms, exact=True)), EXACT_TITLE_BONUS)
    content = [at for at, form in enumerate(forms) if form not in profile.stop_words]
    subject = words[content[0] : content[-1] + 1] if content else words
    names = dict.fromkeys((tuple(words), tuple(subject)))
    terms = dict.fromkeys(title_term(profile.lemmas(name), exact=False) for name in names)
    titles = tuple(exactly(Field.JOINED, term) for term in terms)
    yield from (Fixed(title, TITLE_BONUS) for title in titles)
    if len(subject) == 1 and profile.language.respells:
        yield Fixed(AnyOf((as_spelt(subject[0], profile, reader)[0], *titles)), SPELLING_BONUS)
