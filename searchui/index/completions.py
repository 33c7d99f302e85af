"""Complete the word that is being typed, from the collection's own words."""

from searchui.errors import UserError
from searchui.index.clauses import phrase_in
from searchui.index.engine import Reader
from searchui.index.fields import Field, forms_and_stems
from searchui.index.planning import plan
from searchui.index.prefixes import MIN_PREFIX_LENGTH
from searchui.index.profile import Profile, Stems
from searchui.index.tree import EVERYTHING, All

COMPLETIONS, CANDIDATES = 8, 24


def complete(typed: str, profile: Profile, reader: Reader) -> list[str]:
    """Return queries that finish the last word, if possible as a phrase with the one before."""
    try:
        words = plan(typed, profile, reader).words
        if not words or words[-1].end < len(typed):
            return []
        *earlier, last = words
        before = typed[: last.start]
        if len(last.form) < MIN_PREFIX_LENGTH and not before:
            return []
        # Leave out what hangs on the last word: a field's name, an open bracket, "W-".
        context = before.rpartition(" ")[0]
        if context.endswith(" OR"):
            earlier = []
        query = plan(context, profile, reader).strict if earlier else EVERYTHING
    except UserError:  # a query that is half typed may well be refused
        return []
    # The word must stand in its field, and after the rest of its compound.
    follows = bool(earlier) and earlier[-1].field == last.field
    lead = (earlier[-1].stem,) if follows else ()
    if last.joined:
        query = All((query, phrase_in(last.field, lead)))
    [tally] = reader.tally(query, Field.FORMS, [last.form], CANDIDATES, rough=True)
    skipped = profile.stop_words | {word.form for word in earlier}
    forms = [form for form, _ in tally if form not in skipped and not form.endswith("'s")]
    # Forms of one stem find the same documents, so only the commonest is offered.
    by_stem: dict[str, str] = {}
    for form, stem in zip(*forms_and_stems(forms, profile.language), strict=True):
        by_stem.setdefault(stem, form)
    stems = list(by_stem)
    if last.field:
        stems = _found_after((), stems, last.field, reader)
    if lead:
        stems = _found_after(lead, stems, last.field, reader) or ([] if last.joined else stems)
    return [before + profile.spelt(by_stem[stem]) for stem in stems[:COMPLETIONS]]


def _found_after(lead: Stems, stems: list[str], field: str | None, reader: Reader) -> list[str]:
    """Return the stems that follow `lead` in a field, the commonest first."""
    phrases = [phrase_in(field, (*lead, stem)) for stem in stems]
    counts = dict(zip(stems, reader.counts(phrases), strict=True))
    return sorted(filter(counts.get, stems), key=lambda stem: -counts[stem])
