"""Work on a Ray cluster, which places each desktop as an actor with one CPU."""

import contextlib
import itertools
import os
import pickle
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Mapping
from concurrent.futures import FIRST_COMPLETED, CancelledError, Future, wait
from typing import Any
from urllib.parse import urlsplit

from deskhand.backends.processes import start_detached
from deskhand.engine.session.policy import Policy
from deskhand.fleet.workers import worker_died
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote
from deskhand.model.secrets import without_secrets
from deskhand.remote.near import check_policy_travels

_CONNECT_LIMIT = 5.0
_JOIN_LIMIT = 20.0
_LOST = "the connection to the cluster was lost"


class _Failed(Exception):
    """What Ray said."""


def driver_env(env: Mapping[str, str]) -> dict[str, str]:
    """With this, Ray sends nothing but the work, and to none but the cluster."""
    # A hook may upload folders, as Ray's own does under `uv run`. OTEL_ names collectors.
    dropped = ("RAY_ADDRESS", "RAY_RUNTIME_ENV_HOOK", "RAY_USAGE_STATS_", "OTEL_")
    kept = {name: it for name, it in without_secrets(env).items() if not name.startswith(dropped)}
    return kept | {"RAY_USAGE_STATS_ENABLED": "0", "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0"}


class Cluster:
    """Has a driver process of its own, so that it shares nothing with another."""

    def __init__(self, address: str, stopped: Future[None]) -> None:
        """Once `stopped` is done, work that Ray has only queued is given up."""
        check_policy_travels(os.environ)
        Policy.of(os.environ, os.getcwd()).check_change()
        try:
            import ray.cloudpickle
        except ImportError:
            hint = "install deskhand with its extra: deskhand[ray]"
            raise DeskhandError("unsupported", "Ray is not installed", hint) from None
        if address == "auto" and ray.is_initialized():
            address = ray.get_runtime_context().gcs_address
        elif address == "auto":
            address = os.environ.get("RAY_ADDRESS") or address
        if address != "auto":
            _check_listens(address)
        self._dumps, self._stopped = ray.cloudpickle.dumps, stopped
        self._numbers, self._sending = itertools.count(), threading.Lock()
        self._awaited: dict[int, Future[Any]] = {}
        self._ended: Future[None] = Future()
        self._driver = start_detached(
            [sys.executable, "-P", "-m", "deskhand.fleet.driver"],
            env=driver_env(os.environ),
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
        )
        threading.Thread(target=self._read_replies, daemon=True).start()
        try:
            # The time that Ray takes to load does not count against the cluster.
            self._ask(next(self._numbers), "hello")
            joining = ("join", address, sys.argv[0], sys.path)
            self._ask(next(self._numbers), *joining, seconds=_JOIN_LIMIT)
        except BaseException as error:
            self.close()
            if isinstance(error, _Failed):
                raise _cannot_join(address, str(error)) from None
            raise

    def run(self, work: Callable[[], Any], starting: Callable[[], object]) -> Any:
        number, packed = next(self._numbers), self._dumps(work)
        try:
            self._place(number, packed)
            starting()
            result, error = pickle.loads(self._ask(number, "run"))
        except _Failed as failure:
            raise worker_died(output=str(failure)) from None
        finally:
            self._send(number, "drop")
        if error:
            raise error
        return result

    def close(self) -> None:
        with contextlib.suppress(OSError), self._driver as driver:
            driver.kill()
            self._ended.result()

    def _place(self, number: int, work: bytes) -> None:
        """Wait for a worker that has loaded the work. Nothing of it has run yet."""
        try:
            why = self._ask(number, "take", work, unless=self._stopped)
        except _Failed as failure:
            message = f"no Ray worker took the work: {quote(str(failure)[:300])}"
            raise DeskhandError("no_desktop", message, "ray status") from None
        if why:
            hint = "install the same deskhand, and your own modules, on every node"
            raise DeskhandError("unsupported", f"a Ray node cannot load the work: {why}", hint)

    def _ask(
        self,
        number: int,
        *request: object,
        seconds: float | None = None,
        unless: Future[None] | None = None,
    ) -> Any:
        reply = self._awaited[number] = Future()
        self._send(number, *request)
        wait([reply, self._ended, unless or self._ended], seconds, FIRST_COMPLETED)
        if unless and unless.done():
            raise CancelledError
        if reply.done():
            return reply.result()
        raise _Failed(_LOST if self._ended.done() else f"no answer from Ray in {seconds:g} s")

    def _send(self, *request: object) -> None:
        assert self._driver.stdin
        # A driver that has died is noticed where its replies are read.
        with self._sending, contextlib.suppress(OSError):
            pickle.dump(request, self._driver.stdin)
            self._driver.stdin.flush()

    def _read_replies(self) -> None:
        assert self._driver.stdout
        try:
            with contextlib.suppress(EOFError, pickle.UnpicklingError):
                while True:
                    number, value, failure = pickle.load(self._driver.stdout)
                    if failure:
                        self._awaited.pop(number).set_exception(_Failed(failure))
                    else:
                        self._awaited.pop(number).set_result(value)
        finally:
            self._ended.set_result(None)


def _check_listens(address: str) -> None:
    """Ray would try a closed port for minutes, and for "local" start a cluster of its own."""
    try:
        parts = urlsplit(address if "://" in address else f"//{address}")
        host, port = parts.hostname, parts.port
    except ValueError:
        host = port = None
    if not host or not port:
        message = f"{quote(address)} is neither a running cluster's HOST:PORT nor auto"
        raise DeskhandError("usage", message, "ray status")
    try:
        socket.create_connection((host, port), _CONNECT_LIMIT).close()
    except (OSError, UnicodeError) as error:
        raise _cannot_join(address, str(error)) from None


def _cannot_join(address: str, why: str) -> DeskhandError:
    message = f"cannot join the Ray cluster {quote(address)}"
    return DeskhandError("no_desktop", message, "ray status", output=why)
