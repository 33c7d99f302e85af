"""A real PostgreSQL and a real OpenSearch on loopback, from a conda environment.

Neither runs as root, so root starts them as `nobody`, who must be able to read the environment.
"""

import json
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
import urllib.request
import uuid
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
import pytest

from tests.running import free_port, wait_for

ADVICE = """Install the servers in a folder, and name it in SCALE_TOOLS:
  micromamba create -y -p FOLDER -c conda-forge opensearch postgresql"""
STARTED = pytest.StashKey["Servers"]()


def _account():
    if os.geteuid():
        return {}
    nobody = pwd.getpwnam("nobody")
    return {"user": nobody.pw_uid, "group": nobody.pw_gid, "extra_groups": []}


def _hand_over(folder):
    if account := _account():
        for path in [folder, *folder.rglob("*")]:
            os.lchown(path, account["user"], account["group"])


class Server:
    """Keeps its port and its files from one start to the next."""

    def __init__(self, tools, folder):
        self.tools, self.folder, self.port = tools, folder, free_port()
        self.log = folder.with_suffix(".log")
        self.environment = {"PATH": os.environ["PATH"]}
        self.process = None
        folder.mkdir()

    def start(self):
        if self.is_running():
            return
        with self.log.open("a") as log:
            self.process = psutil.Popen(self.command, stdout=log, stderr=log, **self._options())
        wait_for(lambda: self.process.poll() is not None or self.is_ready())
        assert self.process.poll() is None, self.log.read_text()[-3000:]

    def kill(self):
        if self.is_running():
            psutil.wait_procs(self._signal(signal.SIGKILL), timeout=5)

    def is_running(self):
        return self.process is not None and self.process.poll() is None

    @contextmanager
    def frozen(self):
        """Its port still takes connections, but nothing answers."""
        self._signal(signal.SIGSTOP)
        try:
            yield
        finally:
            self._signal(signal.SIGCONT)

    def _signal(self, number):
        self.process.suspend()  # so that it starts no more children
        family = [*self.process.children(recursive=True), self.process]
        for process in family:
            with suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return family

    def _options(self):
        # In a session of its own, Ctrl-C reaches only the tests, which then stop it.
        return {"cwd": self.folder, "env": self.environment, "start_new_session": True} | _account()


class PostgreSQL(Server):
    def __init__(self, tools, folder):
        super().__init__(tools, folder)
        self.password = uuid.uuid4().hex
        (folder / "password").write_text(self.password)
        folder.chmod(0o700)
        _hand_over(folder)
        self._run(
            *("initdb", "--pgdata=data", "--username=termgrove", "--pwfile=password", "--no-sync"),
            *("--auth=scram-sha-256", "--encoding=UTF8", "--locale=C"),
            *("--locale-provider=icu", "--icu-locale=en"),  # sorts unlike SQLite, as most do
        ).check_returncode()
        self.command = [tools / "bin/postgres", "-D", "data", "-h", "127.0.0.1", "-k", ""]
        self.command += ["-p", str(self.port)]
        self.url = self._url("postgres")

    def is_ready(self):
        return not self._run("pg_isready", "--dbname", self.url).returncode

    def new_database(self):
        """Return the URL of an empty database."""
        name = f"site_{uuid.uuid4().hex}"
        self._run("createdb", "--maintenance-db", self.url, name).check_returncode()
        return self._url(name)

    def _url(self, name):
        return f"postgresql://termgrove:{self.password}@127.0.0.1:{self.port}/{name}"

    def _run(self, program, *arguments):
        command = [self.tools / "bin" / program, *arguments]
        return subprocess.run(command, stdout=subprocess.DEVNULL, **self._options())


class OpenSearch(Server):
    def __init__(self, tools, folder, java_options):
        super().__init__(tools, folder)
        installed = tools / "libexec/opensearch"
        # It writes inside its home. Leaving out the modules that we do not use speeds its start.
        for part in ("agent", "bin", "config", "lib"):
            shutil.copytree(installed / part, folder / part)
        for module in ("lang-painless", "transport-netty4"):
            shutil.copytree(installed / "modules" / module, folder / "modules" / module)
        for part in ("logs", "plugins", "tmp"):
            (folder / part).mkdir()
        settings = {
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": self.port,
            "transport.port": 0,
            "cluster.routing.allocation.disk.threshold_enabled": False,
        }
        (folder / "config/opensearch.yml").write_text(json.dumps(settings))
        _hand_over(folder)
        self.environment |= {
            "OPENSEARCH_JAVA_HOME": str(tools / "lib/jvm"),
            "OPENSEARCH_JAVA_OPTS": java_options,
            "OPENSEARCH_TMPDIR": str(folder / "tmp"),
        }
        self.command = [folder / "bin/opensearch"]
        self.url = f"http://127.0.0.1:{self.port}"

    def is_ready(self):
        with urllib.request.urlopen(f"{self.url}/_cluster/health", timeout=10) as response:
            return json.load(response)["status"] != "red"


class Solr(Server):
    """One empty core with the default schema, which guesses its fields."""

    def __init__(self, tools, folder, installed):
        super().__init__(tools, folder)
        shutil.copytree(installed / "server/solr/configsets/_default", folder / "team")
        (folder / "team/core.properties").write_text("name=team\n")
        _hand_over(folder)
        self.environment |= {
            "SOLR_JAVA_HOME": str(tools / "lib/jvm"),
            "SOLR_HOME": str(folder),
            "SOLR_LOGS_DIR": str(folder / "logs"),
            "SOLR_PID_DIR": str(folder),
            "SOLR_PORT": str(self.port),
            "SOLR_JETTY_HOST": "127.0.0.1",
            "SOLR_SECURITY_MANAGER_ENABLED": "false",  # Java has dropped it
            "SOLR_OPTS": "-XX:TieredStopAtLevel=1",
            "STOP_PORT": str(free_port()),
        }
        self.command = [installed / "bin/solr", "start", "-f"]
        self.url = f"http://127.0.0.1:{self.port}/solr/team"

    def is_ready(self):
        with urllib.request.urlopen(f"{self.url}/admin/ping", timeout=10) as response:
            return json.load(response)["status"] == "OK"


class Servers(NamedTuple):
    postgresql: PostgreSQL
    opensearch: OpenSearch

    def new_site(self):
        """Return the two settings of a site with nothing in it."""
        return {
            "DATABASE_URL": self.postgresql.new_database(),
            "OPENSEARCH_URL": self.opensearch.url,
        }


def find_tools():
    """Return the conda environment that SCALE_TOOLS names, or None."""
    tools = Path(os.environ.get("SCALE_TOOLS", "")).resolve()
    has_both = (tools / "bin/postgres").exists() and (tools / "bin/opensearch").exists()
    return tools if has_both else None


@contextmanager
def running(tools, java_options):
    """Start both servers with empty stores, and leave nothing behind."""
    signal.signal(signal.SIGTERM, signal.default_int_handler)  # or they would outlive us
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="termgrove-servers-")))
        folder.chmod(0o755)
        servers = Servers(
            PostgreSQL(tools, folder / "postgresql"),
            OpenSearch(tools, folder / "opensearch", java_options),
        )
        for server in servers:
            stack.callback(server.kill)
            server.start()
        yield servers
