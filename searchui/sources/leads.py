"""Read what is categorised of each result: its title and opening, with their stored words."""

from collections.abc import Sequence

from clustering.text import Analysis, analyze, get_language
from searchui.derived.words import analyzer_of, lead_of
from searchui.ingest.dates import period_of
from searchui.models import Collection
from searchui.models.documents import LEAD_LENGTH
from searchui.models.rows import read_rows
from searchui.sources.protocol import Leads


def read_leads(collection: Collection, keys: Sequence[int]) -> Leads:
    columns = "date", "date_precision", "title", "words", "analyzer"
    rows = read_rows(collection, keys, *columns, text_length=LEAD_LENGTH)
    leads = [lead_of(row.title, row.text) for row in rows]
    language = get_language(collection.language)
    # After a change of language or an upgrade, a job takes a while to redo the stored words.
    if {row.analyzer for row in rows} == {analyzer_of(collection)}:
        analysis = Analysis.load(leads, language, [row.words for row in rows])
    else:
        analysis = analyze(leads, language)
    return Leads([row.key for row in rows], list(map(period_of, rows)), analysis)
