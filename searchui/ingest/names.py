"""What a column's name says of its content. Each list has the surest name first."""

import re
import unicodedata
from functools import lru_cache


def _names(text: str) -> list[str]:
    return [name.replace("_", " ") for name in text.split()]


ROLE_NAMES = {
    "id": _names("""
        id doc_id docid document_id docno uid uuid guid pk key pmid eid ut ut_unique_wos_id
        identifier accession_number"""),
    "title": _names("""
        title document_title article_title item_title ti headline titulo titre titel titolo
        заголовок 标题 タイトル heading subject question name nombre nom nome naam"""),
    "text": _names("""
        text full_text fulltext body content contents texto texte testo tekst текст 内容 正文 本文
        inhalt contenido contenu abstract abstract_note ab description descripcion beschreibung
        summary resumen snippet answer message excerpt review feedback comment"""),
    "url": _names("url link permalink href uri web_url website enlace lien doi di"),
    "date": _names("""
        date published date_published publication_date published_at published_date pub_date
        pubdate fecha datum дата 日期 日付 created created_at date_created datetime timestamp
        year publication_year py jahr ano annee"""),
}
KNOWN_NAMES = frozenset(name for names in ROLE_NAMES.values() for name in names)

# The last word of a name is enough for these.
CODES = frozenset(_names("id code isbn issn doi pmid zip postcode phone version sku issue volume"))
LISTS = frozenset(
    _names("tags keywords authors author categories labels topics subjects au af de mesh")
)
FACETS = LISTS | frozenset(
    _names("""
        tag keyword category label topic type kind class section genre status language lang source
        journal publication series publisher country city user owner email creator""")
)
# A column whose name ends so is no prose, however long its values.
NOT_PROSE = frozenset(
    _names("""
        citation citations reference references address addresses addr street affiliation
        affiliations institution institutions funding copyright rights license licence path filename
        username nickname handle login reviewer reporter assignee requester submitter sender
        recipient respondent customer employee by from to cc editor editors inventors email mail
        agent signature timestamp""")
)
# These are whose name a column such as "customer name" holds.
PEOPLE = frozenset(
    _names("""
        user screen display first last full given family sur nick profile account contact reviewer
        reporter assignee requester sender customer client employee agent author patient student""")
)
BIBLIOGRAPHIC = frozenset(_names("doi pmid journal issn isbn authors"))
REMARKS = frozenset(_names("review comment feedback message answer"))


@lru_cache(4096)
def normalise(name: str) -> str:
    """Give "Article_Title", "articleTitle" and "ARTICLE TITLE:" one spelling."""
    spaced = re.sub(r"(?<=[a-z]{2})(?=[A-Z])", " ", name)
    plain = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", spaced))
    return " ".join(re.findall(r"[^\W_]+", unicodedata.normalize("NFC", plain).casefold()))


def last_word(name: str) -> str:
    return normalise(name).rpartition(" ")[2]
