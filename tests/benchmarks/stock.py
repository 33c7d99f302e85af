"""The peers of the search benchmarks, each set up as its own quick start shows."""

import platformdirs
from whoosh import fields, index, qparser
from whoosh.analysis import StemmingAnalyzer


class StockWhoosh:
    """Stemmed title and text, both stored, with Whoosh's default writer and BM25F."""

    name = "Stock Whoosh"

    def __init__(self, folder):
        self.folder = folder

    def build(self, records):
        stemmed = fields.TEXT(analyzer=StemmingAnalyzer(), stored=True)
        schema = fields.Schema(id=fields.ID(stored=True), title=stemmed, text=stemmed)
        self.folder.mkdir(parents=True, exist_ok=True)
        writer = index.create_in(str(self.folder), schema).writer()
        for record in records:
            writer.add_document(id=record["id"], title=record["title"], text=record["text"])
        writer.commit()

    def open(self, any_word=False):
        """Keep one searcher open, which spares each search the cost of opening it."""
        opened = index.open_dir(str(self.folder))
        group = qparser.OrGroup if any_word else qparser.AndGroup
        self._parser = qparser.MultifieldParser(["title", "text"], opened.schema, group=group)
        self._searcher = opened.searcher()
        return self

    def search(self, text, limit, snippets=True):
        """Return the id, title and highlighted snippet of each result."""
        hits = self._searcher.search(self._parser.parse(text), limit=limit)
        return [(hit["id"], hit["title"], snippets and hit.highlights("text")) for hit in hits]


class Tantivy:
    """The same fields in tantivy, on one thread."""

    name = "tantivy"

    def __init__(self, folder):
        import tantivy

        builder = tantivy.SchemaBuilder()
        builder.add_text_field("id", stored=True, tokenizer_name="raw")
        for name in ("title", "text"):
            builder.add_text_field(name, stored=True, tokenizer_name="en_stem")
        folder.mkdir(parents=True, exist_ok=True)
        self._tantivy, self._index = tantivy, tantivy.Index(builder.build(), str(folder))

    def build(self, records):
        writer = self._index.writer(num_threads=1)
        for record in records:
            values = {name: record[name] for name in ("id", "title", "text")}
            writer.add_document(self._tantivy.Document(**values))
        writer.commit()
        writer.wait_merging_threads()

    def open(self):
        self._index.reload()
        self._searcher = self._index.searcher()
        return self

    def search(self, text, limit):
        searcher, schema = self._searcher, self._index.schema
        query = self._index.parse_query(text, ["title", "text"], conjunction_by_default=True)
        cutter = self._tantivy.SnippetGenerator.create(searcher, query, schema, "text")
        found = [searcher.doc(address) for _, address in searcher.search(query, limit).hits]
        return [(d["id"][0], d["title"][0], cutter.snippet_from_doc(d).to_html()) for d in found]


def kept_stock_whoosh(name, records):
    """Open a stock index that is kept between runs, since a large one takes minutes to build."""
    cache = platformdirs.user_cache_path("termgrove-benchmarks")
    stock = StockWhoosh(cache / f"{name}-{len(records)}")
    if not index.exists_in(str(stock.folder)) or index.open_dir(str(stock.folder)).is_empty():
        stock.build(records)
    return stock.open()
