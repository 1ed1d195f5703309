"""Which fields are passwords, which xa11y does not tell. Runs in its worker; has never run."""

import sys

assert sys.platform == "win32"

import contextlib
import functools
from typing import Any

# Before comtypes is loaded: it must join the kind of apartment that xa11y has put this thread in.
sys.coinit_flags = 0  # type: ignore[attr-defined]

import comtypes
import comtypes.client

from deskhand.backends.windows import api
from deskhand.backends.xa11y.messages import Item

_TREE_SCOPE_DESCENDANTS = 4
_UIA_IS_PASSWORD_PROPERTY_ID = 30019


@functools.cache
def _automation() -> Any:
    types = comtypes.client.GetModule("UIAutomationCore.dll")
    return comtypes.client.CreateObject(types.CUIAutomation, interface=types.IUIAutomation)


def mask_passwords(root: Item, hwnd: int) -> None:
    if not hwnd or not (fields := [it for it in root.walk() if it.role == "text_field"]):
        return
    automation = _automation()
    places = None
    with contextlib.suppress(comtypes.COMError, ValueError):
        masked = automation.CreatePropertyCondition(_UIA_IS_PASSWORD_PROPERTY_ID, True)
        found = automation.ElementFromHandle(hwnd).FindAll(_TREE_SCOPE_DESCENDANTS, masked)
        count = found.Length if found else 0
        boxes = (api.rect(found.GetElement(it).CurrentBoundingRectangle) for it in range(count))
        places = {box if box.width and box.height else None for box in boxes}
    for field in fields:
        # If it cannot be told, no field's text is shown.
        if places is None or field.bounds in places:
            field.mask()
