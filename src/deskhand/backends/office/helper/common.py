"""What the helper's parts share."""

from __future__ import annotations

import contextlib
import sys
import time
from collections.abc import Iterable, Iterator
from typing import Any, TypeVar

import uno

Item = TypeVar("Item")
# Any object of the app's.
Remote = Any
UnoError: type[Exception] = uno.getClass("com.sun.star.uno.Exception")
_REPORT_EVERY = 0.5
_last_report = [0.0]


class RefusalError(Exception):
    """Raised before anything has been changed."""

    def __init__(self, code: str, message: str, hint: str = "deskhand snapshot") -> None:
        self.code, self.message, self.hint = code, message, hint


def each(container: Remote) -> Iterator[Remote]:
    return (container.getByIndex(it) for it in reporting(range(container.Count)))


def reporting(items: Iterable[Item]) -> Iterator[Item]:
    """Tells the daemon, as the items are worked off, that the app still answers."""
    for item in items:
        yield item
        if time.monotonic() - _last_report[0] > _REPORT_EVERY:
            say(b"")


def say(line: bytes) -> None:
    _last_report[0] = time.monotonic()
    # A change that has begun is finished, even if the daemon has gone.
    with contextlib.suppress(BrokenPipeError):
        sys.stdout.buffer.write(line + b"\n")
        sys.stdout.buffer.flush()


@contextlib.contextmanager
def undrawn(document: Remote) -> Iterator[None]:
    document.lockControllers()
    try:
        yield
    finally:
        document.unlockControllers()


@contextlib.contextmanager
def one_undo_step(document: Remote, title: str) -> Iterator[None]:
    undo = document.UndoManager
    undo.enterUndoContext(title)
    try:
        yield
    finally:
        undo.leaveUndoContext()


def check_editable(document: Remote) -> None:
    if document.isReadonly():
        hint = 'deskhand menu "Edit > Edit Mode"'
        raise RefusalError("read_only", "the document is read-only", hint)
