"""Keep each field of a collection to one type, whatever its files say."""

from collections.abc import Iterable, Mapping

from searchui.ingest import FieldValue, ReadError, Record, Skipped, limits

_WORDS = ("text", "keyword")


def fit(record: Record, types: dict[str, str], misfits: dict[str, str]) -> dict[str, FieldValue]:
    """Return the record's fields in the collection's `types`, which gain any new field.

    The first file to have a field sets its type, and only a correction changes it. A value that is
    no number or date where one is due is kept beside the field, as the readers keep a misfit within
    one file. `misfits` gains a warning of that, with the source that it is about.
    """
    if record.field_types.items() <= types.items():
        return record.fields
    fields: dict[str, FieldValue] = {}
    new: dict[str, str] = {}
    for name, value in record.fields.items():
        given: str = record.field_types[name]
        due = given if name in record.retyped else types.get(name, given)
        while due != given and due not in _WORDS:
            kept = f"{name} (as written)"
            warning = f"The field {name!r} holds {due}s, so other values go to {kept!r}."
            misfits.setdefault(warning, record.source)
            name, given = kept, given if given in _WORDS else "keyword"
            due = types.get(name, given)
        new[name] = due
        fields[name] = str(value) if due in _WORDS and not isinstance(value, list) else value
    if len(types.keys() | new.keys()) > limits.COLUMNS:
        raise ReadError(f"The collection would have more than {limits.COLUMNS:,} fields.")
    types.update(new)
    return fields


def first_refused(records: Iterable[Record], types: Mapping[str, str]) -> Skipped | None:
    """Return the first record that would not be stored, in a collection that has these fields."""
    growing = dict(types)
    for record in records:
        try:
            fit(record, growing, {})
        except ReadError as error:
            return Skipped(record.source, record.place, str(error))
    return None
