"""Django's PostgreSQL backend, made to give up on a server that has stopped answering.

A frozen server's machine keeps its connections open, so neither TCP nor the server's own
`statement_timeout` ends the wait, and any fixed limit would also cut off honest, long work.
"""

import time
from types import SimpleNamespace
from typing import Any, Self

import psycopg
from django.db.backends.postgresql import base
from psycopg.abc import RV, PQGen
from psycopg.errors import ConnectionTimeout

from searchui.operations.outages import ANSWER_SECONDS, Breaker

# How each end finds out that the other's machine has gone.
_KEEPALIVES = {"keepalives_idle": 10, "keepalives_interval": 3, "keepalives_count": 5}
_breaker = Breaker(ConnectionTimeout)


class WatchedConnection(psycopg.Connection):
    """Waits for an answer only as long as the server still takes new connections."""

    _parameters: dict[str, Any]

    @classmethod
    def open(cls, **parameters: Any) -> Self:
        parameters = {"connect_timeout": ANSWER_SECONDS, **_KEEPALIVES, **parameters}
        with _breaker.guard():
            opened = cls.connect(**parameters)
        opened._parameters = parameters
        return opened

    def wait(self, gen: PQGen[RV], *args: Any, **kwargs: Any) -> RV:
        return super().wait(self._watched(gen), *args, **kwargs)

    def _watched(self, exchange: PQGen[RV]) -> PQGen[RV]:
        """Pass an exchange through. Psycopg resumes it several times a second, even in silence."""
        heard = time.monotonic()
        try:
            state = next(exchange)
            while True:
                if ready := (yield state):
                    heard = time.monotonic()
                elif time.monotonic() - heard > ANSWER_SECONDS:
                    self._close_unless_server_answers()
                    heard = time.monotonic()
                state = exchange.send(ready)
        except StopIteration as end:
            return end.value

    def _close_unless_server_answers(self) -> None:
        try:
            self.open(**self._parameters).close()
        except ConnectionTimeout:
            self.pgconn.finish()
            raise
        except psycopg.OperationalError:
            pass  # a refusal, such as "too many clients", is an answer


class DatabaseWrapper(base.DatabaseWrapper):
    Database: Any = SimpleNamespace(**{**vars(psycopg), "connect": WatchedConnection.open})

    def init_connection_state(self) -> None:
        super().init_connection_state()
        # Or the server would keep the locks of a machine that has gone for two hours.
        session = {f"tcp_{name}": value for name, value in _KEEPALIVES.items()}
        if seconds := self.settings_dict.get("STATEMENT_SECONDS"):
            session["statement_timeout"] = 1000 * seconds
        self.connection.execute(";".join(f"SET {name} = {n}" for name, n in session.items()))
