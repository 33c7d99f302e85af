"""Tell the word that was typed from the others of its stem.

A stem finds the most: "colour", "colors" and "colorful". The same word is only its plural and its
other spellings, which the term tree counts as one too. As spelt, it is only "colour" and "colours".
"""

import math
from collections.abc import Iterator, Sequence

from clustering.text import english
from searchui.index.engine import Reader
from searchui.index.fields import Field, lemma_term
from searchui.index.profile import Profile, Word
from searchui.index.tree import EVERYTHING, All, AnyOf, Fixed, Query, exactly

# For a word with the ending that was typed. In a longer query the other words say more.
FORM_BONUS, FORM_BONUS_WORDS = 1.0, 3
# Where a stem is in under twice as many documents as the spelling typed, that spelling says little.
TELLING_RATIO = 2.0


def same_word(word: Word, profile: Profile, reader: Reader) -> Query:
    """Match the documents that have this very word, of those that have its stem."""
    if not profile.language.respells or word.field == "id":
        return EVERYTHING
    if acronym := _as_acronym(word, profile, reader):
        return acronym[0]
    [lemma] = profile.language.lemmas([word.form])
    forms = (exactly(Field.FORMS, form) for form in dict.fromkeys((lemma, word.form)))
    return AnyOf((*forms, exactly(Field.JOINED, lemma_term(lemma))))


def as_spelt(word: Word, profile: Profile, reader: Reader) -> tuple[Query, int]:
    """Match a word in the singular or the regular plural. Also count the commoner of the two."""
    if acronym := _as_acronym(word, profile, reader):
        return acronym
    form = word.form
    plurals = [form + "s", form + "es", form.removesuffix("y") + "ies"]
    forms = list(dict.fromkeys([form, english.singular(form, profile.language.rarities), *plurals]))
    counts = reader.frequencies(Field.FORMS, forms)
    held = [other for other, count in zip(forms, counts, strict=True) if count]
    spelt = AnyOf(tuple(exactly(Field.FORMS, other) for other in held))
    # What looks like the plural may be another word: "news", or "AIDS".
    if len(set(profile.language.lemmas([form, *map(str.upper, held)]))) > 1:
        return All((spelt, same_word(word, profile, reader))), max(counts)
    return spelt, max(counts)


def typed_forms(words: Sequence[Word], profile: Profile, reader: Reader) -> Iterator[Query]:
    """Reward documents that have a short query's words as they were typed.

    A rare spelling of a common stem also scores its own rarity, the log of the ratio of the two.
    """
    content = {word.form: word for word in words if word.form not in profile.stop_words}
    if len(content) > FORM_BONUS_WORDS:
        return
    yield from (Fixed(exactly(Field.FORMS, form), FORM_BONUS) for form in content)
    if profile.language.respells and len(content) > 1:
        stems = reader.frequencies(Field.TEXT, [word.stem for word in content.values()])
        forms = reader.frequencies(Field.FORMS, list(content))
        for word, of_stem, of_form in zip(content.values(), stems, forms, strict=True):
            if of_stem > TELLING_RATIO * of_form > 0:
                spelt, count = as_spelt(word, profile, reader)
                if of_stem > TELLING_RATIO * count:
                    yield Fixed(spelt, math.log(of_stem / count))


def _as_acronym(word: Word, profile: Profile, reader: Reader) -> tuple[Query, int] | None:
    """Match and count capitals such as "AIDS", if the collection writes them so."""
    if not word.written.isupper() or profile.lemmas([word]) != (word.written,):
        return None
    [count] = reader.frequencies(Field.JOINED, [term := lemma_term(word.written)])
    return (exactly(Field.JOINED, term), count) if count else None
