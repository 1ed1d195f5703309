"""The accessibility calls of macOS, in memory.

Arguments and results are as pyobjc has them (HIServices/_metadata.py and Modules/_HIServices.m of
pyobjc-framework-ApplicationServices). Behaviour is that of Apple's AXUIElement.h, and of the notes
on AppKit in xa11y-macos/src/ax.rs.
"""

from types import SimpleNamespace
from typing import NamedTuple

FAILURE, INVALID, CANNOT_COMPLETE, NO_ATTRIBUTE, NO_ACTION = -25200, -25202, -25204, -25205, -25206
POINT, SIZE, RANGE, ERROR = 1, 2, 4, 5


class Packed:
    """An AXValue, which only AXValueGetValue opens."""

    def __init__(self, kind, content):
        self.kind, self.content = kind, content


class Size(NamedTuple):
    width: float
    height: float


class Point(NamedTuple):
    x: float
    y: float


class Control:
    """An attribute's value may be a function. Each name is given without its `AX`."""

    def __init__(self, role, *children, box=None, actions="", settable="", **attributes):
        self.attributes = {"Role": f"AX{role}", "Children": list(children), **attributes}
        self.box, self.actions, self.settable = box, actions.split(), settable.split()
        self.calls, self.answers, self.on_call = [], 0, {}
        for child in children:
            child.attributes["Parent"] = self

    def __getitem__(self, name):
        box = self.box() if callable(self.box) else self.box
        if box and name in ("Position", "Size"):
            is_size = name == "Size"
            return Packed(SIZE, Size(*box[2:])) if is_size else Packed(POINT, Point(*box[:2]))
        value = self.attributes.get(name)
        return value() if callable(value) else value


class System:
    """Stands for the modules HIServices and Quartz."""

    kAXErrorSuccess, kAXErrorFailure, kAXErrorIllegalArgument = 0, FAILURE, -25201
    kAXErrorInvalidUIElement, kAXErrorCannotComplete = INVALID, CANNOT_COMPLETE
    kAXErrorAttributeUnsupported, kAXErrorActionUnsupported = NO_ATTRIBUTE, NO_ACTION
    kAXValueIllegalType, kAXValueCGPointType, kAXValueCGSizeType = 0, POINT, SIZE
    kAXValueCFRangeType, kAXValueAXErrorType = RANGE, ERROR

    def __init__(self):
        self.apps, self.asked, self.is_frozen = {}, [], False
        # Each window's entry, from front to back, and the app that a click would reach.
        self.windows, self.hit = [], None

    def __getattr__(self, name):
        if name.startswith("kCG"):
            return name
        raise AttributeError(name)

    def CGWindowListCopyWindowInfo(self, which, beside):
        return self.windows

    def CFGetTypeID(self, value):
        return type(value)

    def AXValueGetTypeID(self):
        return Packed

    def AXValueGetType(self, value):
        return value.kind

    def AXValueCreate(self, kind, content):
        return Packed(kind, content)

    def AXValueGetValue(self, value, kind, _):
        return (True, value.content) if kind == value.kind else (False, None)

    def AXUIElementCreateApplication(self, pid):
        return self.apps.get(pid) or Control("Application")

    def AXUIElementCreateSystemWide(self):
        return Control("SystemWide")

    def AXUIElementSetMessagingTimeout(self, element, seconds):
        return 0

    def AXUIElementCopyElementAtPosition(self, element, x, y, _):
        return 0, SimpleNamespace(pid=self.hit)

    def AXUIElementGetPid(self, element, _):
        return 0, element.pid

    def AXUIElementCopyAttributeValue(self, element, name, _):
        value = element[name[2:]]
        return self._answer(element, value, NO_ATTRIBUTE if value is None else 0)

    def AXUIElementCopyMultipleAttributeValues(self, element, names, options, _):
        assert options == 0
        values = (element[it[2:]] for it in names)
        missing = Packed(ERROR, NO_ATTRIBUTE)
        return self._answer(element, [missing if it is None else it for it in values])

    def AXUIElementGetAttributeValueCount(self, element, name, _):
        value = element[name[2:]]
        return self._answer(element, len(value or ()), NO_ATTRIBUTE if value is None else 0)

    def AXUIElementCopyAttributeValues(self, element, name, index, most, _):
        return self._answer(element, element[name[2:]][index : index + most])

    def AXUIElementCopyParameterizedAttributeValue(self, element, name, parameter, _):
        if name[2:] not in element.on_call:
            return self._answer(element, None, NO_ATTRIBUTE)
        return self._answer(element, element.on_call[name[2:]](parameter.content))

    def AXUIElementIsAttributeSettable(self, element, name, _):
        return self._answer(element, name[2:] in element.settable)

    def AXUIElementCopyActionNames(self, element, _):
        return self._answer(element, element.actions)

    def AXUIElementSetAttributeValue(self, element, name, value):
        """It succeeds for what cannot be set, too."""
        if (name := name[2:]) in element.settable:
            element.calls.append(name)
            element.on_call.get(name, lambda it: element.attributes.update({name: it}))(value)
        return 0

    def AXUIElementPerformAction(self, element, name):
        """It succeeds for an action that the element lacks, too."""
        if name in element.actions:
            element.calls.append(name)
            element.on_call.get(name, lambda: None)()
        return element.answers

    def _answer(self, element, value, error=0):
        self.asked.append(element)
        error = CANNOT_COMPLETE if self.is_frozen else error
        return error, None if error else value
