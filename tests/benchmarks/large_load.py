"""Memory and searches during a load of ten copies of simplewiki."""

import gzip
import json
import tempfile
from pathlib import Path

from tests.benchmarks.loading import measure_load
from tests.running import Site

COPIES = 10


def run(data: Path, carrot2: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "copies.jsonl.gz")
        with gzip.open(corpus, "wt", compresslevel=1) as copies:
            for copy in range(COPIES):
                with gzip.open(data / "corpora" / "simplewiki.jsonl.gz", "rt") as lines:
                    for record in map(json.loads, lines):
                        print(json.dumps({**record, "id": f"{record['id']}-{copy}"}), file=copies)
        with Site(folder).serving() as site:
            measure_load(site, corpus)
