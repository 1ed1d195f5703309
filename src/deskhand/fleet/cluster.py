"""Work on a Ray cluster, which places each desktop as an actor with one CPU."""

import logging
import os
from collections.abc import Callable
from typing import Any

from deskhand.fleet.workers import worker_died
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import quote
from deskhand.remote.near import check_policy_travels


class _Desk:
    def run(self, work: Callable[[], Any]) -> tuple[Any, Exception | None]:
        # Ray would wrap an exception in a class of its own making.
        try:
            return work(), None
        except Exception as error:
            return None, error


class Cluster:
    def __init__(self, address: str) -> None:
        check_policy_travels(os.environ)
        # With these Ray would start a cluster of its own.
        if address in ("", "local"):
            raise DeskhandError(
                "usage", "give a running cluster's HOST:PORT, or auto", "ray status"
            )
        os.environ.setdefault("RAY_USAGE_STATS_ENABLED", "0")
        # Under `uv run`, Ray would upload the working folder.
        os.environ.setdefault("RAY_ENABLE_UV_RUN_RUNTIME_ENV", "0")
        try:
            import ray
        except ImportError:
            hint = "install deskhand with its extra: deskhand[ray]"
            raise DeskhandError("unsupported", "Ray is not installed", hint) from None
        self._ray, self._is_ours = ray, not ray.is_initialized()
        try:
            if self._is_ours:
                ray.init(address, log_to_driver=False, logging_level=logging.ERROR)
        except (OSError, ValueError, RuntimeError, ray.exceptions.RayError) as error:
            message = f"cannot join the Ray cluster {quote(address)}"
            raise DeskhandError("no_desktop", message, "ray status", output=str(error)) from None
        self._desk = ray.remote(num_cpus=1, max_restarts=0, max_task_retries=0)(_Desk)

    def run(self, work: Callable[[], Any]) -> Any:
        desk = self._desk.remote()
        try:
            result, error = self._ray.get(desk.run.remote(work))
        except self._ray.exceptions.RayTaskError as failure:
            message = "a Ray worker could not take the work"
            hint = "install the same deskhand on every node"
            raise DeskhandError(
                "unsupported", message, hint, delivered="unknown", output=str(failure)[-1500:]
            ) from None
        except self._ray.exceptions.RayError:
            raise worker_died() from None
        finally:
            self._ray.kill(desk)
        if error:
            raise error
        return result

    def close(self) -> None:
        if self._is_ours:
            self._ray.shutdown()
