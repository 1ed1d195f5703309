"""The helper's loop: a request a line, and an answer a line. It ends with its input."""

from __future__ import annotations

import contextlib
import json
import os
import select
import sys
import traceback
from typing import Any

from deskhand.backends.office.helper import common, connection
from deskhand.backends.office.helper.calc_entry import Entry
from deskhand.backends.office.helper.common import RefusalError, Remote, UnoError
from deskhand.backends.office.helper.slides import Slides, tables_shown
from deskhand.backends.office.helper.texts import Text
from deskhand.backends.office.helper.windows import Window
from deskhand.backends.office.helper.writer import Writer

# Readings that may still be in use, by calls that run side by side.
_MOST_KEPT = 8
_IDLE_POLL = 2.0


class Office:
    def __init__(self) -> None:
        self._context: Remote = None
        self._desktop: Remote = None
        self._windows: dict[int, Window] = {}
        self._texts: dict[int, Text] = {}
        # The last that was worked with, which outlasts those that only check on the work.
        self._in_use: dict[int, Text] = {}

    def connect(self, argv: list[str], env: dict[str, str], cwd: str) -> bool:
        self._context = connection.connect(argv, env, cwd)
        self._desktop = self._context and connection.service(self._context, "frame.Desktop")
        return self._desktop is not None

    def open_text(self, window: int, title: str) -> dict[str, Any] | None:
        if not (shown := self._window(window, title)):
            return None
        document = shown.document
        if document.supportsService("com.sun.star.text.GenericTextDocument"):
            text: Text = shown.afresh_if_stale(lambda: Writer(shown))
        elif document.supportsService("com.sun.star.drawing.GenericDrawingDocument"):
            text = Slides(shown)
        else:
            return None
        number = max(self._texts, default=0) + 1
        self._texts[number] = text
        self._texts.pop(number - _MOST_KEPT, None)
        return {"number": number, **text.describe()}

    def slide_tables(self, window: int, title: str) -> list[list[str]]:
        shown = self._window(window, title)
        return tables_shown(shown) if shown and hasattr(shown.controller, "CurrentPage") else []

    def end_if_unused(self) -> None:
        """While anyone is connected, the app stays on when the user has closed its last window."""
        with contextlib.suppress(UnoError):
            if self._desktop is not None and not self._desktop.Frames.Count:
                bridges = connection.service(self._context, "bridge.BridgeFactory")
                if len(bridges.ExistingBridges) == 1:
                    self._desktop.terminate()

    def _window(self, window: int, title: str) -> Window | None:
        if window not in self._windows or not self._windows[window].is_current():
            self._windows = {id: it for id, it in self._windows.items() if it.is_current()}
            frame = connection.frame_of(self._desktop, window, title)
            if frame is None or frame.Controller.Model is None:
                return None
            self._windows[window] = Window(frame, self._context)
        return self._windows[window]

    def _run(self, operation: str, arguments: dict[str, Any]) -> object:
        if "book" in arguments:
            shown = self._window(*arguments.pop("book"))
            if not shown or not hasattr(shown.controller, "ActiveSheet"):
                return None
            return getattr(Entry(shown), operation)(**arguments)
        if "text" not in arguments:
            return getattr(self, operation)(**arguments)
        number = arguments.pop("text")
        if not (text := self._texts.get(number) or self._in_use.get(number)):
            raise RefusalError("timeout", "too many calls ran at once", "try again")
        if operation != "selection":
            self._in_use = {number: text}
        try:
            return getattr(text, operation)(**arguments)
        finally:
            text.let_go()

    def answer(self, operation: str, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            return {"value": self._run(operation, arguments)}
        except RefusalError as error:
            return {**vars(error), "refused": True}
        except UnoError as error:
            if "DisposedException" in type(error).__name__:
                code, message = "window_gone", "the document has closed"
            else:
                code, message = "unsupported", f"LibreOffice failed with {type(error).__name__}"
            return {"code": code, "message": message, "hint": "deskhand windows", "refused": False}
        except Exception as error:
            # Its message may hold text of the document's.
            traceback.print_tb(error.__traceback__)
            message = f"deskhand has a bug: {type(error).__name__} in LibreOffice's helper"
            hint = "deskhand daemon status (it names the log to report)"
            return {"code": "internal", "message": message, "hint": hint, "refused": False}


def serve() -> None:
    office = Office()
    while True:
        while not select.select([sys.stdin], [], [], _IDLE_POLL)[0]:
            office.end_if_unused()
        if not (line := sys.stdin.buffer.readline()):
            break
        reply = json.dumps(office.answer(*json.loads(line)), ensure_ascii=False)
        common.say(reply.encode(errors="replace"))
    # The bridge's threads would hold the process up.
    os._exit(0)
