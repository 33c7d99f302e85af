"""Memory and searches during a load of ten copies of simplewiki."""

import gzip
import json
import tempfile
from pathlib import Path

from tests.benchmarks.inputs import corpus_path, read_records
from tests.benchmarks.loading import measure_load
from tests.running import Site

COPIES = 10


def run(data: Path, carrot2: str | None) -> None:
    with tempfile.TemporaryDirectory() as folder:
        corpus = Path(folder, "copies.jsonl.gz")
        with gzip.open(corpus, "wt", compresslevel=1) as copies:
            for copy in range(COPIES):
                for record in read_records(corpus_path(data, "simplewiki")):
                    print(json.dumps({**record, "id": f"{record['id']}-{copy}"}), file=copies)
        with Site(folder).serving() as site:
            measure_load(site, corpus)
