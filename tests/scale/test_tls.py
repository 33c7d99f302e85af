"""A site that reaches OpenSearch through a gate with a certificate and a password."""

import base64
import http.client
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from tests.corpus import records
from tests.running import Site

USER, PASSWORD = "searcher", "p@ss: word/1"


class Gate(BaseHTTPRequestHandler):
    def relay(self):
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        expected = f"Basic {base64.b64encode(f'{USER}:{PASSWORD}'.encode()).decode()}"
        if self.headers["Authorization"] != expected:
            return self.send_error(401)
        behind = http.client.HTTPConnection("127.0.0.1", self.server.behind)
        behind.request(self.command, self.path, body, {"Content-Type": "application/json"})
        response = behind.getresponse()
        self.send_response(response.status)
        self.send_header("Content-Type", "application/json")
        self.end_headers()
        return self.wfile.write(response.read())

    do_GET = do_POST = do_PUT = do_DELETE = relay  # noqa: N815


@pytest.fixture(scope="module")
def site(servers, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tls")
    command = [servers.opensearch.tools / "bin/openssl", "req", "-x509", "-newkey", "rsa:2048"]
    command += ["-nodes", "-subj", "/CN=gate", "-addext", "subjectAltName=IP:127.0.0.1"]
    subprocess.run([*command, "-keyout", "key.pem", "-out", "gate.pem"], cwd=folder, check=True)
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(folder / "gate.pem", folder / "key.pem")
    with ThreadingHTTPServer(("127.0.0.1", 0), Gate) as gate:
        gate.socket = context.wrap_socket(gate.socket, server_side=True)
        gate.behind = servers.opensearch.port
        threading.Thread(target=gate.serve_forever, daemon=True).start()
        site = Site(
            folder,
            OPENSEARCH_URL=f"https://127.0.0.1:{gate.server_port}",
            OPENSEARCH_USER=USER,
            OPENSEARCH_PASSWORD=PASSWORD,
            OPENSEARCH_CA_FILE=str(folder / "gate.pem"),
        )
        site.load("mercury", records(8), "--no-terms")
        yield site
        gate.shutdown()


def test_the_right_settings_get_through(site):
    assert "24 results" in site.run("search", "mercury", "mercury").stdout


@pytest.mark.parametrize(
    ("name", "change", "message"),
    [
        ("OPENSEARCH_CA_FILE", lambda _: "", "cannot be reached securely"),
        ("OPENSEARCH_URL", lambda url: url.replace("127.0.0.1", "localhost"), "securely"),
        ("OPENSEARCH_CA_FILE", lambda _: "missing.pem", "OPENSEARCH_CA_FILE must name"),
        ("OPENSEARCH_PASSWORD", lambda _: "wrong secret", "user name or password"),
    ],
)
def test_a_wrong_setting_is_named(site, monkeypatch, name, change, message):
    monkeypatch.setitem(site.environment, name, change(site.environment[name]))
    errors = site.run("search", "mercury", "mercury", check=False).stderr
    assert message in errors
    assert "Traceback" not in errors
    assert site.environment["OPENSEARCH_PASSWORD"] not in errors
