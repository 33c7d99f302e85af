"""Talk to Carrot2 through a command that the caller supplies.

The command keeps running, and answers each line of its input with one line of output, in UTF-8:

    {"algorithm": "Lingo" or "STC", "query": "...", "documents": [{"title": "...", "text": "..."}]}
    {"ms": 12.5, "clusters": [{"labels": ["..."], "documents": [0, 3]}]}

`ms` is the time of one call of the algorithm's `cluster` method, on one thread, in English and
with default settings. It leaves out the JSON, and nothing may be kept from an earlier line.
"""

import json
import shlex
import subprocess

from tests.benchmarks.measures import warm_median


class Carrot2:
    """Use as `with Carrot2(command) as peer`. Documents are (title, text) pairs."""

    def __init__(self, command):
        self.process = subprocess.Popen(
            shlex.split(command), stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.process.communicate()

    def cluster(self, algorithm, documents, query=""):
        results = [{"title": title, "text": text} for title, text in documents]
        request = {"algorithm": algorithm, "query": query, "documents": results}
        print(json.dumps(request), file=self.process.stdin, flush=True)
        answer = self.process.stdout.readline()
        if not answer:
            raise RuntimeError("The Carrot2 command ended without an answer.")
        return json.loads(answer)

    def milliseconds(self, algorithm, documents, query="", seconds=1.0):
        """Return the warm time of one call. Give a new process some seconds for its compiler."""
        return warm_median(lambda: self.cluster(algorithm, documents, query)["ms"], seconds)
