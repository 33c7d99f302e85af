"""Every limit on what is read. docs/formats.md states them."""

DOCUMENT_CHARACTERS = 20_000_000
ID_CHARACTERS = 500
URL_CHARACTERS = 2_000
COLUMNS = 2_000
NESTING = 50  # of JSON, XML and front matter
MARKUP_NESTING = 1_000  # of a document's own elements, in HTML, RTF and office files

# PDF, Word, mail and workbooks are parsed whole, so their size bounds the memory needed.
WHOLE_FILE_BYTES = 500_000_000
WORKBOOK_MEMORY_BYTES = 2_000_000_000
PACKAGE_TEXT_BYTES = 100_000_000  # of an office file or e-book. Parsed, it takes ten times as much

ARCHIVE_DEPTH = 5  # a .tar.gz counts as two
ARCHIVE_FILES = 2_000_000
# An archive may grow to this many times its size, or to the floor if that is more.
EXPANSION_RATIO = 200
EXPANSION_FLOOR_BYTES = 200_000_000

DOCUMENT_TOO_LONG = f"It is longer than {DOCUMENT_CHARACTERS:,} characters, a document's limit."
NESTED_TOO_DEEP = f"Its values are nested more than {NESTING} levels deep."
MARKUP_TOO_DEEP = f"Its elements are nested more than {MARKUP_NESTING:,} deep."
TOO_MANY_COLUMNS = f"The table would have more than {COLUMNS:,} columns."
