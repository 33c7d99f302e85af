"""Read what is categorised of each result: its title and opening, with their stored words."""

from collections.abc import Sequence

from searchui.derived import words
from searchui.ingest.dates import period_of
from searchui.models import Collection
from searchui.sources.protocol import Leads


def read_leads(collection: Collection, keys: Sequence[int]) -> Leads:
    rows, analysis = words.read(collection, keys, "date", "date_precision")
    return Leads([row.key for row in rows], list(map(period_of, rows)), analysis)
