"""A result list that is all in memory, for a source with no index of ours."""

from collections.abc import Mapping, Sequence

from clustering import MAX_WORDS, Document
from clustering.text import Language, analyze
from searchui.errors import UserError
from searchui.index.profile import Profile
from searchui.index.snippets import Highlighter, Marked
from searchui.ingest import Record
from searchui.ingest.dates import period_of
from searchui.sources.protocol import Leads, Question, Result, ResultList


class ListedResults(ResultList):
    """A record's key is its place in `records`. With `whole`, its text stands for its snippet."""

    _records: Sequence[Record] | Mapping[int, Record]
    lead_length: int | None = None  # the characters of a text that are categorised

    def __init__(
        self, records: Sequence[Record], question: Question, language: Language, whole: bool = False
    ) -> None:
        self._records, self._language, self._whole = records, language, whole
        if question.filters:
            raise UserError("These results cannot be filtered.")
        everything = range(len(records))
        among = everything if question.among is None else set(question.among)
        self.keys = [key for key in everything if key in among]
        self.total, self.scores = len(self.keys), [0.0] * len(self.keys)
        self.words = question.text.split()

    def leads(self, keys: Sequence[int]) -> Leads:
        records = [self._records[key] for key in keys]
        documents = [Document(record.title, record.text[: self.lead_length]) for record in records]
        analysis = analyze(documents, self._language, MAX_WORDS)
        return Leads(list(keys), list(map(period_of, records)), analysis)

    def texts(self, keys: Sequence[int], length: int) -> dict[int, str]:
        return {key: self._records[key].text[:length] for key in keys}

    def read(self, keys: Sequence[int], phrases: Sequence[str] = ()) -> list[Result]:
        records = [self._records[key] for key in keys]
        titles, texts = [record.title for record in records], [record.text for record in records]
        if self._whole:
            shown = list(map(_unmarked, titles)), list(map(_unmarked, texts))
        else:
            profile = Profile(self._language)
            words = [word for word in self.words if word.lower() not in profile.stop_words]
            targets = map(profile.stems, words), map(profile.stems, phrases)
            highlighter = Highlighter(self._language, *targets)
            shown = highlighter.mark(titles), highlighter.snippets(texts)
        scores = dict(zip(self.keys, self.scores, strict=True))
        return [
            Result(
                key,
                record.id or "",
                title,
                text,
                record.url,
                record.date,
                record.fields,
                scores.get(key, 0.0),
                date_precision=record.date_precision,
            )
            for key, record, title, text in zip(keys, records, *shown, strict=True)
        ]


def _unmarked(text: str) -> Marked:
    return Marked([(text, "")] if text else [])
