"""Stop a load at a known point, so that a test need not race it."""

import select
import socket
import threading
from contextlib import contextmanager, suppress
from socketserver import BaseRequestHandler, ThreadingTCPServer

WORD = "quasar"
# The last record of a load that is to be caught.
TRIGGER = {"id": WORD, "text": f"A {WORD}."}


class Relay(BaseRequestHandler):
    def handle(self):
        wire, caller, word, recent = self.server, self.request, WORD.encode(), b""
        with suppress(OSError), socket.create_connection(("127.0.0.1", wire.behind)) as store:
            while True:
                [sender, *_], _, _ = select.select([caller, store], [], [])
                if not (data := sender.recv(1 << 16)):
                    return
                if sender is caller and word in (recent := recent[-len(word) :] + data):
                    wire.hold()
                (store if sender is caller else caller).sendall(data)


class Tripwire(ThreadingTCPServer):
    """Relays to a server. While it is set, it holds each connection that sends WORD."""

    daemon_threads = True
    request_queue_size = 64

    def __init__(self, server):
        super().__init__(("127.0.0.1", 0), Relay)
        self.behind = server.port
        self._caught, self._open = threading.Semaphore(0), threading.Event()
        self._open.set()
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def __exit__(self, *_):
        self.shutdown()
        self.server_close()

    def before(self, url):
        """Return the address that reaches the server's `url` through here."""
        return url.replace(f"127.0.0.1:{self.behind}", f"127.0.0.1:{self.server_address[1]}")

    @contextmanager
    def set(self):
        self._open.clear()
        try:
            yield
        finally:
            self._open.set()

    def hold(self):
        if not self._open.is_set():
            self._caught.release()
            self._open.wait()

    def wait_for_a_catch(self):
        assert self._caught.acquire(timeout=180)
