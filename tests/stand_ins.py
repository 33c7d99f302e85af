"""Servers on loopback that answer as the five kinds of outside source are documented to."""

import gzip
import json
import re
import threading
import time
from contextlib import suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, urlsplit
from xml.sax.saxutils import escape

PATHS = {
    "opensearch": "/notes",
    "solr": "/solr/notes",
    "pubmed": "/entrez/eutils",
    "openalex": "",
    "searxng": "",
}
FIRST_NUMBER = 30_000_001
SEARXNG_PAGE = 25


class Asked(NamedTuple):
    method: str
    path: str
    parameters: dict
    document: dict | None
    headers: dict
    time: float


class Canned(NamedTuple):
    status: int = 200
    body: bytes = b""
    headers: dict = {}


class Handler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def do_GET(self):
        server, target = self.server, urlsplit(self.path)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0))).decode()
        is_json = "json" in self.headers.get("Content-Type", "")
        parameters = dict(parse_qsl(target.query) + ([] if is_json else parse_qsl(body)))
        document = json.loads(body) if is_json else None
        asked = Asked(self.command, target.path, parameters, document, self.headers, time.time())
        server.asked.append(asked)
        reply = (server.script.pop(0) if server.script else server.always) or server.answer(asked)
        with suppress(OSError):
            getattr(self, reply)() if isinstance(reply, str) else self.send(reply)

    do_POST = do_GET  # noqa: N815

    def send(self, reply):
        self.send_response(reply.status)
        for name, value in {"Content-Length": len(reply.body), **reply.headers}.items():
            self.send_header(name, value)
        self.end_headers()
        self.wfile.write(reply.body)

    def hang(self):
        self.server.released.wait()
        self.close_connection = True

    def drip(self):
        self.wfile.write(b"HTTP/1.1 200 OK\r\nX-Slow: ")
        self.close_connection = True
        while not self.server.released.wait(0.05):
            self.wfile.write(b"z")

    def babble(self):
        self.wfile.write(b"This is not HTTP.\r\n\r\n")
        self.close_connection = True

    def hang_up(self):
        self.close_connection = True

    def log_message(self, *_):
        pass


class StandIn(ThreadingHTTPServer):
    """Searches `rows`. `script` holds the next replies and `always` all later ones: each is a
    Canned, the name of a Handler's method, or None for the true answer."""

    def __init__(self, kind, rows):
        super().__init__(("127.0.0.1", 0), Handler)
        self.kind, self.rows = kind, rows
        self.asked, self.script, self.always = [], [], None
        self.released = threading.Event()
        self.url = f"http://127.0.0.1:{self.server_port}{PATHS[kind]}"
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def __exit__(self, *_):
        self.released.set()
        self.shutdown()
        self.server_close()

    def answer(self, asked):
        call = asked.path.removeprefix(PATHS[self.kind]).strip("/_").removesuffix(".fcgi")
        if not (method := getattr(self, f"{self.kind}_{call}", None)):
            return Canned(404)
        reply = method(asked.document or asked.parameters)
        if isinstance(reply, Canned):
            return reply
        body = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
        if self.kind in ("pubmed", "openalex") and "gzip" in asked.headers["Accept-Encoding"]:
            return Canned(200, gzip.compress(body, 1), {"Content-Encoding": "gzip"})
        return Canned(200, body)

    def matches(self, query):
        words = re.findall(r"\w+", re.sub(r"\[.*?\]", "", query.lower()))
        numbered = enumerate(self.rows, FIRST_NUMBER)
        return [(n, r) for n, r in numbered if all(w in r["text"].lower() for w in words)]

    def opensearch_search(self, request):
        [asked] = request["query"].values()
        found, start = self.matches(asked.get("query", "")), request["from"]
        if start + request["size"] > 10_000:
            return refusal({"root_cause": [{"reason": "Result window is too large"}]})
        unwanted = request.get("_source", {}).get("excludes", [])
        hits = [
            {"_index": "notes", "_id": str(number), "_score": 1.0, "_source": own(row, unwanted)}
            for number, row in found[start : start + request["size"]]
        ]
        total = {"value": len(found), "relation": "eq"}
        return {
            "timed_out": False,
            "_shards": {"failed": 0},
            "hits": {"total": total, "hits": hits},
        }

    def solr_select(self, asked):
        found, start = self.matches(asked["q"]), int(asked["start"])
        documents = [
            {name: [value] for name, value in own(row).items()} | {"id": str(n), "_version_": n}
            for n, row in found[start : start + int(asked["rows"])]
        ]
        response = {"numFound": len(found), "start": start, "docs": documents}
        return {"responseHeader": {"status": 0}, "response": response}

    def pubmed_esearch(self, asked):
        ids = [str(number) for number, _ in self.matches(asked["term"])]
        listed = ids[: min(int(asked["retmax"]), 9999)]
        return {"esearchresult": {"count": str(len(ids)), "retstart": "0", "idlist": listed}}

    def pubmed_efetch(self, asked):
        numbers = sorted(map(int, asked["id"].split(",")), reverse=True)
        articles = "".join(article(n, self.rows[n - FIRST_NUMBER]) for n in numbers)
        return (
            '<?xml version="1.0" ?>\n<!DOCTYPE PubmedArticleSet PUBLIC "-//NLM//DTD PubMedArticle'
            f'//EN" "pubmed.dtd">\n<PubmedArticleSet>{articles}</PubmedArticleSet>'
        )

    def openalex_works(self, asked):
        found, size, page = (
            self.matches(asked["search"]),
            int(asked["per_page"]),
            int(asked["page"]),
        )
        if size > 100 or size * page > 10_000:
            return refusal("Pagination error.", message="Maximum results size is 10,000.")
        works = [work(*each) for each in found[size * (page - 1) : size * page]]
        return {"meta": {"count": len(found), "page": page, "per_page": size}, "results": works}

    def searxng_search(self, asked):
        if asked.get("format") != "json":
            return Canned(403)
        # Engines' pages overlap.
        start = (int(asked["pageno"]) - 1) * (SEARXNG_PAGE - 2)
        results = [
            {"url": row["url"], "title": row["title"], "content": row["text"][:300]}
            | {"engines": ["one"], "publishedDate": f"{row['date']}T00:00:00"}
            for _, row in self.matches(asked["q"])[start : start + SEARXNG_PAGE]
        ]
        return {"query": asked["q"], "results": results, "unresponsive_engines": []}


def refusal(error, **more):
    return Canned(400, json.dumps({"error": error, **more}).encode())


def own(row, unwanted=()):
    """A team's index has names of its own."""
    names = {"title": "headline", "text": "story", "url": "link", "date": "published", "id": "ref"}
    renamed = {names.get(name, name): value for name, value in row.items()}
    return {name: value for name, value in renamed.items() if name not in unwanted}


def article(number, row):
    year, month, day = row["date"].split("-")
    authors = "".join(
        f"<Author ValidYN='Y'><LastName>Writer{n}</LastName><ForeName>A</ForeName><Initials>A"
        "</Initials><AffiliationInfo><Affiliation>Department of Examples, Example University."
        "</Affiliation></AffiliationInfo></Author>"
        for n in range(6)
    )
    headings = "".join(
        f"<MeshHeading><DescriptorName UI='D{n}'>Heading {n}</DescriptorName></MeshHeading>"
        for n in range(10)
    )
    reference = (
        "<Reference><Citation>An earlier paper. J Ex. 2001;1:1.</Citation><ArticleIdList>"
        "<ArticleId IdType='pubmed'>1</ArticleId></ArticleIdList></Reference>"
    )
    return (
        f"<PubmedArticle><MedlineCitation><PMID Version='1'>{number}</PMID><Article><Journal>"
        f"<JournalIssue><Volume>7</Volume><PubDate><Year>{year}</Year><Month>{month}</Month>"
        f"<Day>{day}</Day></PubDate></JournalIssue><Title>Journal of Examples</Title></Journal>"
        f"<ArticleTitle>{escape(row['title'])}</ArticleTitle><Abstract><AbstractText>"
        f"{escape(row['text'])}</AbstractText></Abstract><AuthorList>{authors}</AuthorList>"
        f"</Article><MeshHeadingList>{headings}</MeshHeadingList></MedlineCitation><PubmedData>"
        f"<ArticleIdList><ArticleId IdType='doi'>10.5555/{number}</ArticleId></ArticleIdList>"
        f"<ReferenceList>{reference * 25}</ReferenceList></PubmedData></PubmedArticle>"
    )


def work(number, row):
    positions = {}
    for position, word in enumerate(row["text"].split()):
        positions.setdefault(word, []).append(position)
    authors = [{"author": {"display_name": f"A Writer{n}"}, "institutions": []} for n in range(6)]
    return {
        "id": f"https://openalex.org/W{number}",
        "doi": None,
        "title": row["title"],
        "abstract_inverted_index": positions or None,
        "publication_date": row["date"],
        "authorships": authors,
        "primary_location": {
            "landing_page_url": row["url"],
            "source": {"display_name": "Journal of Examples"},
        },
        "primary_topic": None,
        "type": "article",
        "cited_by_count": 3,
    }
