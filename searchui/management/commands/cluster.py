import gzip
import json
import sys
import zlib
from argparse import ArgumentParser
from collections.abc import Iterator
from typing import Any

import clustering
from clustering import MAX_WORDS, Options
from clustering.text import analyze, get_language
from searchui.derived.words import lead_of
from searchui.errors import UserError
from searchui.management import base
from searchui.sources.evidence import evidence_of
from searchui.sources.protocol import ClusterArguments
from searchui.sources.sent import read_list


class Command(base.Command):
    needs_database = False  # unless --collection is given

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("file", metavar="FILE", help="JSON Lines, plain or .gz; - reads standard input")
        add("--language", metavar="CODE", help="default: the collection's, or else en")
        add("--collection", metavar="NAME", help="categorise as its search would")
        add("--similarity", choices=clustering.SIMILARITIES, default=Options.similarity)
        add("--algorithm", choices=clustering.ALGORITHMS, default=Options.algorithm)
        add("--paper", action="store_true", help="use the paper's own form of both")
        add(
            "--lambda",
            dest="hybrid_lambda",
            metavar="L",
            type=float,
            default=Options.hybrid_lambda,
            help="the suffix tree's share of the hybrid (default: %(default)s)",
        )
        add(
            "--granularity",
            type=int,
            choices=clustering.GRANULARITIES,
            default=Options.granularity,
            help="below 0 for fewer categories, above for more",
        )
        add("--model", help="an embedding model: a Hugging Face name or a folder")

    def handle(self, file: str, **given: Any) -> None:
        collection = None
        if given["collection"]:
            base.prepare_database()
            collection = base.find_collection(given["collection"])
        try:
            code = given["language"] or (collection.language if collection else "en")
            language, options = get_language(code), _options(given)
        except ValueError as error:
            raise UserError(str(error)) from None
        if collection and language is not get_language(collection.language):
            raise UserError(f"{collection.name} is in {collection.language}, not in {code}.")

        for number, line in enumerate(_lines(file), 1):
            if not line.strip():
                continue
            try:
                request = json.loads(line)
                query, documents = read_list(request)
                if collection:
                    documents = [lead_of(*document) for document in documents]
                analysis = analyze(documents, language, MAX_WORDS)
                evidence: ClusterArguments = {"options": options}
                if collection:
                    evidence = evidence_of(collection, analysis, options)
                categories = clustering.cluster(analysis, query, model=given["model"], **evidence)
            except (json.JSONDecodeError, RecursionError):
                raise UserError(f"{file}, line {number}: This is not JSON.") from None
            except ValueError as error:
                raise UserError(f"{file}, line {number}: {error}") from None
            clusters = [category.as_dict() for category in categories]
            self.stdout.write(json.dumps({"id": request.get("id", number), "clusters": clusters}))


def _options(given: dict[str, Any]) -> Options:
    names = ("similarity", "algorithm", "paper", "hybrid_lambda", "granularity")
    return Options(**{name: given[name] for name in names})


def _lines(name: str) -> Iterator[bytes]:
    if name == "-":
        yield from sys.stdin.buffer
        return
    try:
        with (gzip.open if name.lower().endswith(".gz") else open)(name, "rb") as file:
            yield from file
    except (gzip.BadGzipFile, EOFError, zlib.error):
        raise UserError(f"{name} is not a whole gzip file.") from None
