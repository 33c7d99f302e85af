"""What a folder or archive says of its files: the fields that become filters, and their paths."""

from itertools import accumulate

from searchui.ingest.archives import Unpacked
from searchui.ingest.records import FieldType, FieldValue, Origin

FOLDER, FILE_TYPE, MODIFIED = "folder", "file type", "modified"
ORIGIN_TYPES: dict[str, FieldType] = {FOLDER: "keyword", FILE_TYPE: "keyword", MODIFIED: "date"}

_LONGEST_TYPE = 10  # characters; what follows the dot in "Notes v1.final draft" is no file type


def origin_of(source: Unpacked, file: str, root: str, is_whole: bool) -> Origin:
    """Describe a source that is in the `file` on disk, below the `root` that was loaded.

    The root's own name is never part of it. Rows get no date, or they would all change with one.
    """
    below = source.name[len(root.rstrip("/")) + 1 :]
    if not below:
        return Origin({}, source.name.rpartition("/")[2] if is_whole else "")
    file_type = source.suffix[1:]
    values: dict[str, FieldValue | None] = {
        # With those above it, so that a filter takes in a folder's own folders.
        FOLDER: list(accumulate(below.split("/")[:-1], "{}/{}".format)),
        FILE_TYPE: file_type if file_type.isalnum() and len(file_type) <= _LONGEST_TYPE else None,
        MODIFIED: source.modified.isoformat() if source.modified and is_whole else None,
    }
    # An archive that was loaded stands for a folder. One that lies in a folder has no paths.
    has_path = is_whole and file in (root, source.name)
    return Origin({name: value for name, value in values.items() if value}, below * has_path)
