"""The process that calls the library for one app. Its calls block, so it may be killed any time.

Run as a program, with the app's process id, or 0 for the system's own surfaces.
"""

import contextlib
import itertools
import os
import queue
import sys
import threading
import time

import msgspec
import xa11y

from deskhand.backends.xa11y.messages import MANY, Item, Reply, Request
from deskhand.model.geometry import Rect

_FLAGS = ("enabled", "visible", "focused", "selected", "editable", "modal", "active")
_RAW = (
    *("atspi_role", "bus_name", "object_path"),
    *("control_type_id", "class_name", "automation_id"),
    *("ax_role", "ax_subrole", "ax_identifier"),
)
# The library takes direction marks out of `value`, but they are a part of what a field holds.
_UNTOUCHED_VALUES = ("atspi_value", "uia_value", "AXValue")
_MOST_HANDLES = 50_000
_MOST_READ = 10_000
_DEEPEST = 100
_SIGN_OF_LIFE = 0.05


class Worker:
    def __init__(self, pid: int) -> None:
        self._pid = pid
        self._elements: dict[int, xa11y.Element] = {}
        # No worker has a handle that an earlier one had.
        self._handles = itertools.count(time.time_ns() // 1000)
        self._writing = threading.Lock()
        self._spoke_at = 0.0
        self._budget = 0
        self._app: xa11y.App | None = None

    def say(self, reply: Reply) -> None:
        with self._writing:
            sys.stdout.buffer.write(msgspec.json.encode(reply) + b"\n")
            sys.stdout.buffer.flush()

    def answer(self, request: Request) -> Reply:
        self._budget = _MOST_READ
        try:
            return Reply("done", request.number, self._serve(request))
        except xa11y.PermissionDeniedError as error:
            return Reply("denied", request.number, text=str(error))
        except (
            KeyError,
            xa11y.ActionNotSupportedError,
            xa11y.InvalidActionDataError,
            xa11y.SelectorNotMatchedError,
        ):
            return Reply("refused", request.number)
        except xa11y.XA11yError as error:
            # An error about a write may quote the text.
            return Reply("failed", request.number, text="" if request.arguments else str(error))

    def _serve(self, request: Request) -> list[Item]:
        if request.verb == "windows":
            # `App.children` asks every app on Linux, and so waits for any that is frozen.
            return [self._item(it) for it in self._attached().as_element().children()]
        if request.verb == "surfaces":
            surfaces = (it for it in xa11y.ShellSurface.list() if it.kind == request.name)
            return [self._surface(it) for it in surfaces if self._pid in (0, it.pid)]
        elements = [self._elements[handle] for handle in request.handles]
        if request.verb == "act":
            getattr(elements[0], request.name)(*request.arguments)
            return []
        return [self._tree(element, request.window) for element in elements]

    def _attached(self) -> xa11y.App:
        if not self._app:
            if sys.platform == "darwin":
                from deskhand.backends.macos.ax import ask_for_tree

                ask_for_tree(self._pid)
            self._app = xa11y.App.by_pid(self._pid, timeout=0)
            threading.Thread(target=self._relay_events, args=[self._app], daemon=True).start()
        return self._app

    def _relay_events(self, app: xa11y.App) -> None:
        # Without events, the engine's slow poll is left.
        with contextlib.suppress(xa11y.XA11yError), app.subscribe() as events:
            for _ in events:
                self.say(Reply("event"))

    def _surface(self, surface: xa11y.ShellSurface) -> Item:
        item = self._item(surface.as_element())
        item.name, item.raw["pid"] = surface.name, str(surface.pid or "")
        return item

    def _tree(self, element: xa11y.Element, window: int) -> Item:
        root = self._item(element)
        self._descend(root, None, 0)
        if sys.platform == "win32":
            from deskhand.backends.windows.passwords import mask_passwords

            mask_passwords(root, window)
        return root

    def _descend(self, item: Item, view: Rect | None, depth: int) -> None:
        if self._budget <= 0 or depth > _DEEPEST:
            item.flags.add("cut")
            return
        if time.monotonic() > self._spoke_at + _SIGN_OF_LIFE:
            self._spoke_at = time.monotonic()
            self.say(Reply("working"))
        # It has gone meanwhile, or is a page that Chromium has not filled yet.
        with contextlib.suppress(xa11y.SelectorNotMatchedError, xa11y.AccessibilityNotEnabledError):
            item.children = [self._item(it) for it in self._elements[item.handle].children()]
        self._budget -= len(item.children)
        view = (view and item.bounds and view.overlap(item.bounds)) or view or item.bounds
        for child in item.children:
            in_view = child.bounds and (not view or view.overlap(child.bounds))
            closed = child.role == "menu" and not (child.bounds and child.bounds.width > 1)
            if not closed and (in_view or len(item.children) <= MANY):
                self._descend(child, view, depth + 1)

    def _item(self, element: xa11y.Element) -> Item:
        handle, raw, box = next(self._handles), element.raw, element.bounds
        self._elements[handle] = element
        self._elements.pop(handle - _MOST_HANDLES, None)
        flags = {flag for flag in _FLAGS if getattr(element, flag)}
        if element.checked:
            flags.add(element.checked)
        if element.expanded is not None:
            flags.add("expanded" if element.expanded else "collapsed")
        values = (it for key in _UNTOUCHED_VALUES if isinstance(it := raw.get(key), str))
        low, high = element.min_value, element.max_value
        item = Item(
            handle,
            element.role,
            element.name or "",
            None if element.value is None else next(values, element.value),
            element.description or "",
            element.stable_id,
            Rect(box.x, box.y, box.width, box.height) if box and box.width and box.height else None,
            flags,
            element.actions,
            _finite(element.numeric_value),
            None if _finite(low) is None or _finite(high) is None else (low or 0.0, high or 0.0),
            raw={key: str(raw[key]) for key in _RAW if key in raw},
        )
        if {"password text", "AXSecureTextField"} & set(item.raw.values()):
            item.mask()
        return item


def _finite(number: float | None) -> float | None:
    return number if number is not None and abs(number) < float("inf") else None


def _listen(requests: "queue.SimpleQueue[Request]") -> None:
    """On a thread of its own, so that even a worker that is stuck ends with its daemon."""
    for line in sys.stdin.buffer:
        requests.put(msgspec.json.decode(line, type=Request))
    os._exit(0)


def main(pid: int) -> None:
    worker = Worker(pid)
    requests: queue.SimpleQueue[Request] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=[requests], daemon=True).start()
    worker.say(Reply("working"))
    while True:
        worker.say(worker.answer(requests.get()))


if __name__ == "__main__":
    main(int(sys.argv[1]))
