"""What the first release stored of dates, fields and corrections is put in today's form."""

import datetime

from searchui.ingest import Columns
from searchui.loading import uploads
from searchui.models import Collection
from searchui.operations.upgrading import tables_as_of
from tests.searchui.loading.helpers import work
from tests.searchui.loading.test_uploads import send, submit

NAMES = ["id", "text", "note"]
CORRECTED = Columns(title="note").as_dict()
DOCUMENTS = [  # a source, a date and fields
    ("years", (2019, 1, 1), {"year": 2019}),
    ("mixed", (2020, 3, 1), {"date (as written)": "March 2020"}),
    ("mixed", (2021, 1, 1), {"year": 2021}),
]


def test_the_first_release_s_rows(transactional_db, client, staff):
    with tables_as_of(["0001_initial"]) as old:
        types = {"year": "number", "date (as written)": "keyword", "gone": "text"}
        docs = old.get_model("searchui", "Collection").objects.create(
            name="docs", field_types=types, size=3, last_key=3, version=1
        )
        for key, (name, day, fields) in enumerate(DOCUMENTS, 1):
            source, _ = docs.sources.get_or_create(name=name)
            details = {"date": datetime.date(*day), "fields": fields, "text": "Words"}
            docs.documents.create(key=key, source=source, version=1, **details)
        options = {"files": ["a.csv"], "corrections": [[NAMES, CORRECTED]]}
        docs.jobs.create(kind="load", state="done", stored=True, options=options)
        content = b"id,text,note\n1,An otter,Waiting"
        preview = {"names": NAMES, "columns": CORRECTED, "records": [], "ambiguous_date": ""}
        waiting = docs.uploads.create(
            name="b.csv", size=len(content), state="ready", columns=CORRECTED, preview=preview
        )
        waiting.chunks.create(content=content)

    docs = Collection.objects.get()
    precisions = docs.documents.order_by("key").values_list("date_precision", flat=True)
    assert (list(precisions), "gone" in docs.field_types) == (["year", "month", "day"], False)
    client.force_login(staff)
    submit(client)
    send(client, "a.csv", "id,text,note\n2,A heron,Later")
    assert uploads.corrections_of(uploads.waiting(docs).get())[0].columns.title == "note"
    work()
    assert docs.documents.get(record_id="1").title == "Waiting"
