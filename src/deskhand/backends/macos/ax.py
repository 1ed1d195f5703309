"""The few accessibility calls that xa11y does not make."""

from typing import Any

import HIServices
import Quartz

from deskhand.model.geometry import Rect

# Seconds for which an app may keep the list of windows waiting.
PATIENCE = 0.25


class NoAnswerError(Exception):
    pass


def application(pid: int, patience: float = PATIENCE) -> Any:
    element = HIServices.AXUIElementCreateApplication(pid)
    HIServices.AXUIElementSetMessagingTimeout(element, patience)
    return element


def limit_waiting() -> None:
    """Set on the system-wide element, the limit holds for every element of this process."""
    HIServices.AXUIElementSetMessagingTimeout(HIServices.AXUIElementCreateSystemWide(), PATIENCE)


def get(element: Any, attribute: str) -> Any:
    error, value = HIServices.AXUIElementCopyAttributeValue(element, attribute, None)
    if error == HIServices.kAXErrorCannotComplete:
        raise NoAnswerError
    return None if error else value


def put(element: Any, attribute: str, value: object) -> None:
    HIServices.AXUIElementSetAttributeValue(element, attribute, value)


def perform(element: Any, action: str) -> None:
    HIServices.AXUIElementPerformAction(element, action)


def bounds(element: Any) -> Rect | None:
    position, size = get(element, "AXPosition"), get(element, "AXSize")
    if position is None or size is None:
        return None
    _, corner = HIServices.AXValueGetValue(position, HIServices.kAXValueCGPointType, None)
    _, extent = HIServices.AXValueGetValue(size, HIServices.kAXValueCGSizeType, None)
    return Rect(round(corner.x), round(corner.y), round(extent.width), round(extent.height))


def place(element: Any, goal: Rect) -> None:
    corner = HIServices.AXValueCreate(
        HIServices.kAXValueCGPointType, Quartz.CGPoint(goal.x, goal.y)
    )
    size = Quartz.CGSize(goal.width, goal.height)
    extent = HIServices.AXValueCreate(HIServices.kAXValueCGSizeType, size)
    # A size is cut to the display that the window is on, before the move and after it.
    for attribute, value in (("AXSize", extent), ("AXPosition", corner), ("AXSize", extent)):
        put(element, attribute, value)


def ask_for_tree(pid: int) -> None:
    """An Electron app publishes its page only after this. Other apps refuse it, with no harm."""
    put(application(pid), "AXManualAccessibility", True)
