"""Keep each field of a collection to one type, whatever its files say."""

from searchui.ingest import FieldValue, ReadError, Record, limits

_WORDS = ("text", "keyword")


def fit(record: Record, types: dict[str, str], misfits: dict[str, str]) -> dict[str, FieldValue]:
    """Return the record's fields in the collection's `types`, which gain any new field.

    The first file to have a field sets its type. A later value that is no number or date where one
    is due is kept beside the field, as the readers keep a misfit within one file. `misfits` gains
    a warning of that, with the source that it is about.
    """
    if record.field_types.items() <= types.items():
        return record.fields
    fields: dict[str, FieldValue] = {}
    new: dict[str, str] = {}
    for name, value in record.fields.items():
        given: str = record.field_types[name]
        while (due := types.get(name, given)) != given and due not in _WORDS:
            kept = f"{name} (as written)"
            warning = f"The field {name!r} holds {due}s, so other values go to {kept!r}."
            misfits.setdefault(warning, record.source)
            name, given = kept, given if given in _WORDS else "keyword"
        due = new[name] = types.get(name, given)
        fields[name] = str(value) if due in _WORDS and not isinstance(value, list) else value
    if len(types.keys() | new.keys()) > limits.COLUMNS:
        raise ReadError(f"The collection would have more than {limits.COLUMNS:,} fields.")
    types.update(new)
    return fields
