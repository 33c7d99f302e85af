"""A real site in processes of its own, for tests and benchmarks."""

import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from contextlib import contextmanager
from pathlib import Path

from tests.corpus import write_jsonl

CHECKOUT = Path(__file__).parent.parent
PASSWORD = "a long test password"


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return probe.getsockname()[1]


def wait_for(condition, seconds=180):
    """Return the condition's first true value. It may raise OSError until then."""
    deadline, last = time.monotonic() + seconds, None
    while time.monotonic() < deadline:
        try:
            if last := condition():
                return last
        except OSError as error:
            last = error
        time.sleep(0.1)
    raise AssertionError(f"Still {last!r} after {seconds} s.")


class Site:
    """An embedded site in `folder`, unless `environment` names other stores."""

    def __init__(self, folder, program=(sys.executable, CHECKOUT / "manage.py"), **environment):
        self.folder, self.program = Path(folder), program
        self.folder.mkdir(parents=True, exist_ok=True)
        self.data, self.log = self.folder / "data", self.folder / "serve.log"
        ours = ("TERMGROVE_", "DATABASE_URL", "OPENSEARCH_", "DJANGO_")
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(ours)}
        self.environment = {**inherited, "TERMGROVE_DATA": str(self.data)}
        self.environment |= {"TERMGROVE_MODEL": "none", **environment}
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"

    def start(self, *arguments, **options):
        command = [*self.program, *map(str, arguments)]
        return subprocess.Popen(
            command, env=self.environment, cwd=self.folder, text=True, **options
        )

    def run(self, *arguments, check=True):
        process = self.start(*arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE)
        output, errors = process.communicate()
        assert not (check and process.returncode), errors
        return subprocess.CompletedProcess(arguments, process.returncode, output, errors)

    def load(self, name, records, *options):
        path = write_jsonl(self.folder / f"{name}.jsonl", records)
        return self.run("load", name, path, *options)

    @contextmanager
    def serving(self, *options, demo=False):
        options = (*options, *([] if demo else ["--no-demo"]))
        with self.log.open("w") as log:
            self.server = self.start("serve", "--port", self.port, *options, stdout=log, stderr=log)
        try:
            wait_for(lambda: self.server.poll() is not None or self.get("/healthz"))
            assert self.server.poll() is None, self.log.read_text()
            yield self
        finally:
            self.server.terminate()
            self.server.wait()

    def get(self, path):
        with urllib.request.urlopen(self.url + path, timeout=120) as response:
            return response.read().decode()

    def setup_link(self):
        return re.search(r"http\S+/setup/\S+", self.log.read_text())[0]
