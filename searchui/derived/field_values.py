"""Every document's values of one field, in arrays, so that counting them reads no documents.

What is stored only saves time. A reader adds the changes since, so its values are always current.
"""

import json
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from itertools import count, islice
from typing import Any, NamedTuple

import numpy as np
from django.db import connection, transaction

from clustering.arrays import dump_arrays, load_arrays
from searchui.derived.indexing import profile_of
from searchui.derived.stage import Stage, healing
from searchui.index.facets import MAX_CANDIDATES, field_kinds
from searchui.index.fields import plain_name
from searchui.ingest import iso_date
from searchui.jobs.progress import Progress, no_progress
from searchui.models import Collection, Document
from searchui.models.field_values import FieldValues
from searchui.models.rows import sql_list

# Fewer documents than this are read in a few hundredths of a second, so nothing is stored.
LEAST_STORED = 5000
# A field with more different values is one of serial numbers, and is read when it is asked for.
MOST_STORED_VALUES = 100_000
_BATCH = 2000


class Values(NamedTuple):
    """The document `keys[i]` has the value `texts[codes[i]]`. It may have several, or none.

    A date is written as precisely as it is known: 2021, 2021-03 or 2021-03-14.
    """

    keys: np.ndarray
    codes: np.ndarray
    texts: list[str]
    version: int = -1

    def dump(self) -> bytes:
        """Keep only the texts that some document has: the rest are of deleted ones."""
        used, codes = np.unique(self.codes, return_inverse=True)
        texts = np.frombuffer(json.dumps([self.texts[code] for code in used]).encode(), np.uint8)
        return dump_arrays({"keys": self.keys, "codes": codes.astype(np.int32), "texts": texts})


_NOTHING = Values(np.empty(0, np.int64), np.empty(0, np.int32), [])


def values_of(collection: Collection, field: str, before_long_read: Callable[[], None]) -> Values:
    name = plain_name(field)
    known = _decoded(collection, collection.field_values.filter(field=name).first())
    if known.version >= collection.version:
        return known
    if collection.documents.filter(version__gt=known.version)[LEAST_STORED:].exists():
        before_long_read()
    return _brought_up(collection, {name: known})[name]


def is_current(collection: Collection) -> bool:
    stored = dict(collection.field_values.values_list("field", "version"))
    return stored == dict.fromkeys(_stored_fields(collection), collection.version)


def update(collection: Collection, progress: Progress = no_progress) -> None:
    names, version = _stored_fields(collection), collection.version
    rows = {row.field: row for row in collection.field_values.all()}
    wanted = [name for name in names if name not in rows or rows[name].data]
    known = {name: _decoded(collection, rows.get(name)) for name in wanted}
    progress("Counting the fields' values", 0, 0)
    found = _brought_up(collection, known, MOST_STORED_VALUES) if known else {}
    with transaction.atomic():
        discard(collection)
        for name in names:
            data = found[name].dump() if name in found else b""
            collection.field_values.create(field=name, version=version, data=data)


def discard(collection: Collection) -> None:
    FieldValues.objects.filter(collection=collection.pk).delete()


STAGE = Stage("field_values", is_current, update, discard)


def _stored_fields(collection: Collection) -> list[str]:
    if collection.size < LEAST_STORED:
        return []
    return list(map(plain_name, field_kinds(profile_of(collection))))[:MAX_CANDIDATES]


def _decoded(collection: Collection, row: FieldValues | None) -> Values:
    if row and row.data:
        with healing(collection, discard):
            arrays = load_arrays(bytes(row.data))
            texts = json.loads(arrays["texts"].tobytes())
            return Values(arrays["keys"], arrays["codes"], texts, row.version)
    return _NOTHING


def _brought_up(
    collection: Collection, known: Mapping[str, Values], most_values: float = np.inf
) -> dict[str, Values]:
    """Apply the changes since. A field that outgrows `most_values` is left out."""
    since = min(values.version for values in known.values())
    growing = {name: _Growing(values) for name, values in known.items()}
    spellings = {name: plain_name(name) for name in collection.field_types}
    stale = array("q", collection.removals.filter(version__gt=since).values_list("key", flat=True))
    for batch in _changed(collection, since):
        stale.extend(key for key, *_ in batch)
        if "date" in growing:
            growing["date"].add((key, iso_date(day, known_to)) for key, day, known_to, _ in batch)
        if wanted := [name for name, plain in spellings.items() if plain in growing]:
            parsed = [(key, json.loads(fields)) for key, _, _, fields in batch]
            for name in wanted:
                growing[spellings[name]].add((key, fields.get(name)) for key, fields in parsed)
        growing = {name: each for name, each in growing.items() if len(each.codes) <= most_values}
    return {
        name: each.values(np.array(stale), collection.version) for name, each in growing.items()
    }


def _changed(collection: Collection, since: int) -> Iterator[list[Any]]:
    """Without the ORM, which would take several times as long over each row."""
    keys = collection.documents.filter(version__gt=since).values_list("pk", flat=True)
    waiting = iter(array("q", keys.iterator()))
    while batch := list(islice(waiting, _BATCH)):
        with connection.cursor() as cursor:
            cursor.execute(
                f'SELECT "key", date, date_precision, fields FROM {Document._meta.db_table} '
                f"WHERE id IN ({sql_list(batch)})"
            )
            rows = cursor.fetchall()
        yield rows


class _Growing:
    def __init__(self, known: Values) -> None:
        numbers = count()
        self.codes = defaultdict(numbers.__next__, zip(known.texts, numbers, strict=False))
        self._known, self._keys, self._codes = known, array("q"), array("i")

    def add(self, held: Iterator[tuple[int, object]]) -> None:
        for key, value in held:
            for item in value if isinstance(value, list) else (value,):
                if item is not None and item != "":
                    self._keys.append(key)
                    self._codes.append(self.codes[str(item)])

    def values(self, stale: np.ndarray, version: int) -> Values:
        kept = ~np.isin(self._known.keys, stale)
        keys = np.r_[self._known.keys[kept], np.array(self._keys, np.int64)]
        codes = np.r_[self._known.codes[kept], np.array(self._codes, np.int32)]
        return Values(keys, codes, list(self.codes), version)
