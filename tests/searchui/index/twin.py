"""The same queries and weighting, run a posting at a time by Whoosh's own searcher."""

import math

from whoosh import index, matching, query, scoring

from searchui.index import tree


class _Scored(matching.WrappingMatcher):
    """Scores what its child matches by a function of that child."""

    def __init__(self, child, function):
        super().__init__(child)
        self._function = function

    def replace(self, minquality=0):
        return self

    def score(self):
        return self._function(self.child)


class _Listed(query.Query):
    """What a Whoosh query matches, scored by `function(segment's searcher, matcher)`."""

    def __init__(self, inner, function):
        self.inner, self.function = inner, function

    def estimate_size(self, reader):
        return reader.doc_count()

    def matcher(self, searcher, context=None):
        matcher, documents, scores = self.inner.matcher(searcher, searcher.context()), [], []
        while matcher.is_active():
            documents.append(matcher.id())
            scores.append(self.function(searcher, matcher))
            matcher.next()
        # A list matcher has no scores of its own.
        return _Scored(matching.ListMatcher(documents), lambda m: scores[documents.index(m.id())])


class _AllBut(query.Query):
    """Stands in for AndNot, which lets the first excluded document through at times."""

    def __init__(self, excluded):
        self.excluded = excluded

    def matcher(self, searcher, context=None):
        excluded = set(self.excluded.docs(searcher))
        return matching.ListMatcher(sorted(set(searcher.reader().all_doc_ids()) - excluded))


def exhaustive_search(folder, asked):
    """Return the score of every match, by key."""
    with index.open_dir(str(folder)).searcher() as searcher:
        hits = searcher.search(_translate(asked, searcher), limit=None)
        return {hit["key"]: hit.score for hit in hits}


def _translate(part, searcher):
    def each(parts):
        return [_translate(inner, searcher) for inner in parts]

    match part:
        case tree.Phrase():
            return _phrase(part, searcher)
        case tree.Range(field, low, high):
            terms = [term.decode() for term in searcher.lexicon(field)]
            options = [query.Term(field, term) for term in terms if low <= term <= high]
            return _Listed(_either(options), lambda *_: 0.0)
        case tree.Fixed(inner, score):
            return _Listed(_translate(inner, searcher), lambda *_: score)
        case tree.AnyOf(options):
            return _either(each(options))
        case tree.All(required, optional, excluded):
            allowed = _Listed(_AllBut(_either(each(excluded))), lambda *_: 0.0)
            return _settled(
                query.And([*each(required), _either([allowed, *each(optional)]), allowed])
            )


def _either(options):
    return _settled(query.DefaultOr(options)) if options else query.NullQuery


def _settled(inner):
    return _Listed(inner, lambda _, matcher: matcher.score())


def _phrase(phrase, searcher):
    field, reader = phrase.field, searcher.reader()
    # Whoosh's own statistics count deleted documents.
    lengths = [reader.doc_field_length(number, field) for number in reader.all_doc_ids()]
    holders = sum(map(bool, lengths))
    idf = 0.0
    for term in phrase.terms:
        frequency = len(list(query.Term(field, term).docs(searcher)))
        idf += math.log(1 + (holders - frequency + 0.5) / (frequency + 0.5))

    def score(segment, matcher):
        length, mean = segment.doc_field_length(matcher.id(), field), sum(lengths) / holders
        value = scoring.bm25(idf, len(matcher.spans()), length, mean, tree.B, tree.K1)
        return phrase.weight * value / (tree.K1 + 1)

    first, *others = phrase.terms
    return _Listed(query.Phrase(field, phrase.terms) if others else query.Term(field, first), score)
