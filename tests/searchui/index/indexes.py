"""An engine with the documents kept beside it, in place of a collection."""

from clustering.text import get_language
from searchui.index.batch import Entry, make_batch
from searchui.index.completions import complete
from searchui.index.engine import Stamp
from searchui.index.profile import Profile
from searchui.index.searching import search

STAMP = Stamp(1, "test")


class Index:
    def __init__(self, engine):
        self.engine, self.entries = engine, {}
        self.configure()

    def configure(self, language="en", stop_words=(), synonyms=(), **field_types):
        types = tuple(field_types.items())
        self.profile = Profile(get_language(language), types, stop_words, synonyms)

    def batch(self, *entries):
        return make_batch(entries, self.profile.language)

    def write(self, *entries, delete=(), clear=False):
        """Commit entries. A string is the text of a document whose key is its place here."""
        entries = [Entry(i, text=e) if isinstance(e, str) else e for i, e in enumerate(entries)]
        with self.engine.writer() as writer:
            if clear or not writer.stamp:
                writer.clear()
                self.entries = {}
            writer.delete(delete)
            if entries:
                writer.add(self.batch(*entries))
            writer.commit(STAMP)
        kept = {key: entry for key, entry in self.entries.items() if key not in delete}
        self.entries = kept | {entry.key: entry for entry in entries}

    def search(self, text, limit=100, **options):
        reader = self.engine.reader()
        return search(reader, self.profile, self._texts, text, limit=limit, **options)

    def facets(self, text, **filters):
        return self.search(text, filters=filters).facets(filters)

    def ranked(self, text, **options):
        return self.search(text, **options).keys

    def found(self, text, **options):
        return set(self.ranked(text, **options))

    def marked(self, text, key):
        """Return what is marked in a document's snippet."""
        [snippet] = self.search(text).highlighter().snippets(self._texts([key]))
        return [piece for piece, kind in snippet if kind]

    def corrected(self, text):
        return self.search(text).correction()

    def completed(self, text):
        return complete(text, self.profile, self.engine.reader())

    def _texts(self, keys):
        return [self.entries[key].text for key in keys]
