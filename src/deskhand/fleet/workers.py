"""Runs functions in other processes, so many at a time. One that dies takes only its own call."""

import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable
from concurrent.futures import (
    CancelledError,
    Future,
    InvalidStateError,
    ProcessPoolExecutor,
    ThreadPoolExecutor,
)
from concurrent.futures.process import BrokenProcessPool
from typing import Any, TypeVar

from deskhand.model.errors import DeskhandError

Result = TypeVar("Result")
MOST = 1000


class Workers:
    def __init__(self, parallel: int, ray: str | None = None) -> None:
        if not 1 <= parallel <= MOST:
            raise DeskhandError("usage", f"parallel is from 1 to {MOST}", "deskhand run --help")
        self._stopped: Future[None] = Future()
        self._where: Any = _Processes()
        if ray is not None:
            from deskhand.fleet.cluster import Cluster

            self._where = Cluster(ray, self._stopped)
        self._threads = ThreadPoolExecutor(parallel)

    def submit(
        self, work: Callable[[], Result], starting: Callable[[], object] = lambda: None
    ) -> Future[Result]:
        """`starting` is called here, once a worker is free for the work. It is never run twice."""

        def run() -> Result:
            if self._stopped.done():
                raise CancelledError
            result: Result = self._where.run(work, starting)
            return result

        return self._threads.submit(run)

    def stop(self) -> None:
        """Begin no more work. Its futures raise CancelledError."""
        with contextlib.suppress(InvalidStateError):
            self._stopped.set_result(None)

    def close(self, *, cancel: bool) -> None:
        """What has begun is let to end."""
        if cancel:
            self.stop()
        self._threads.shutdown(cancel_futures=cancel)
        self._where.close()


def worker_died(**details: Any) -> DeskhandError:
    hint = "see what it has done before running it again"
    return DeskhandError("session_lost", "its worker died", hint, delivered="unknown", **details)


class _Processes:
    """A process for each thread, since a death breaks the whole of an executor."""

    def __init__(self) -> None:
        self._own: dict[int, ProcessPoolExecutor] = {}

    def run(self, work: Callable[[], Result], starting: Callable[[], object]) -> Result:
        thread = threading.get_ident()
        if thread not in self._own:
            context = multiprocessing.get_context("spawn")
            self._own[thread] = ProcessPoolExecutor(1, context, _begin)
        starting()
        try:
            return self._own[thread].submit(work).result()
        except BrokenProcessPool:
            self._own.pop(thread).shutdown()
            raise worker_died() from None

    def close(self) -> None:
        while self._own:
            self._own.popitem()[1].shutdown()


def _begin() -> None:
    def leave_with(parent: multiprocessing.process.BaseProcess) -> None:
        parent.join()
        os._exit(1)

    # Ctrl-C is for the parent. A handler, unlike SIG_IGN, is not handed down to apps.
    signal.signal(signal.SIGINT, lambda *_: None)
    parent = multiprocessing.parent_process()
    threading.Thread(target=leave_with, args=(parent,), daemon=True).start()
