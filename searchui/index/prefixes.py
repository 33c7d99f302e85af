"""Words that end in a star."""

from collections.abc import Sequence

from searchui.errors import UserError
from searchui.index.clauses import phrase_in
from searchui.index.engine import Reader
from searchui.index.fields import Field, forms_and_stems
from searchui.index.profile import Profile, Stems, Word, stems_of
from searchui.index.tree import EVERYTHING, All, AnyOf, Query, starting_with

MIN_PREFIX_LENGTH = 2
MAX_EXPANSIONS = 500
# A prefix matches every word that starts with it, and the commonest of them rank the matches.
RANKED_EXPANSIONS = 12


def expand(
    words: Sequence[Word], typed: str, profile: Profile, reader: Reader
) -> tuple[Query, list[Stems]]:
    """Return the query for a phrase whose last word is only begun, and the phrases that it is."""
    *before, last = words
    if len(last.form) < MIN_PREFIX_LENGTH and not before and last.form.isascii():
        raise UserError(
            f"Type at least {MIN_PREFIX_LENGTH} letters before a *, or put it in quotes."
        )
    context = phrase_in(last.field, stems_of(before)) if before else EVERYTHING
    [tally] = reader.tally(context, Field.FORMS, [last.form], MAX_EXPANSIONS + 1)
    _, stems = forms_and_stems([form for form, _ in tally], profile.language)
    phrases = [(*stems_of(before), stem) for stem in dict.fromkeys(stems)]
    # Forms decide the match: by stems alone, organiz* would find "organ".
    has_form = starting_with(Field.FORMS, last.form)
    if not last.field and not before:
        ranked = tuple(phrase_in(None, phrase) for phrase in phrases[:RANKED_EXPANSIONS])
        return All((has_form,), ranked), phrases
    if len(tally) > MAX_EXPANSIONS:
        raise UserError(
            f"{typed}* stands for more than {MAX_EXPANSIONS} words. Type more of the word."
        )
    return All((has_form, AnyOf(tuple(phrase_in(last.field, p) for p in phrases)))), phrases
