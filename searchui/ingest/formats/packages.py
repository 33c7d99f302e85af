"""Office files are zips, which their libraries unpack whole."""

import io
import zipfile

from searchui.ingest.source import Source, check_whole_size


def open_package(source: Source) -> io.BytesIO:
    """Return the file's bytes, once it is known that they unpack to no more than the limit."""
    content = io.BytesIO(source.whole())
    if source.head.startswith(b"PK"):
        with zipfile.ZipFile(content) as package:
            check_whole_size(sum(part.file_size for part in package.infolist()))
        content.seek(0)
    return content
