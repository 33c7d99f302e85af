"""Read what is categorised of each result: its title, and its opening or its best passage."""

from collections.abc import Sequence

from clustering.text import Analysis, analyze
from searchui.derived import words
from searchui.ingest.dates import period_of
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.sources.passages import BestPassages
from searchui.sources.protocol import Leads

# Where the index keeps no passages, this many characters are searched for them, a tenth of a
# second's work. The results after those are categorised by their openings.
REACH = 5_000_000


def read_leads(
    collection: Collection, keys: Sequence[int], passages: BestPassages | None = None
) -> Leads:
    rows, analysis = words.read(collection, keys, "date", "date_precision", "version")
    # An opening's words are stored, and those of a later passage are not.
    longer, best = [row for row in rows if len(row.text) == LEAD_LENGTH], {}
    if passages and longer:
        kept = passages.kept([row.key for row in longer])
        best = {key: each.passage for key, each in passages.of(longer, kept, REACH).items()}
    later = {
        at: words.lead_of(row.title, f"{found.heading}\n\n{found.text}")
        for at, row in enumerate(rows)
        if (found := best.get(row.key)) and found.start and found.end > LEAD_LENGTH
    }
    if later:
        documents, dumps = list(analysis.documents), analysis.dump()
        fresh = analyze(list(later.values()), analysis.language).dump()
        for (at, document), dump in zip(later.items(), fresh, strict=True):
            documents[at], dumps[at] = document, dump
        analysis = Analysis.load(documents, analysis.language, dumps)
    far = frozenset(key for key, found in best.items() if found.start > 2 * LEAD_LENGTH)
    return Leads([row.key for row in rows], list(map(period_of, rows)), analysis, far)
