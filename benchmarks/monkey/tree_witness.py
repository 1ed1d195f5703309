"""What apps tell of themselves, asked afresh each time, one plain D-Bus call after another."""

import contextlib
import functools
import itertools
import re
from typing import NamedTuple

import dbus
import gi

gi.require_version("Atspi", "2.0")

from gi.repository import Atspi  # noqa: E402

from monkey.screen_witness import Box  # noqa: E402

_MOST_OBJECTS, _MOST_CHILDREN = 600, 150
_FAMILIES = {
    "button": "push button, toggle button, push button menu",
    "checkbox": "check box, toggle button",
    "switch": "toggle button, check box, switch",
    "radio": "radio button, check box",
    "textbox": "text, entry, password text, editbar, paragraph",
    "combobox": "combo box",
    "spinbutton": "spin button",
    "slider": "slider, dial",
    "tab": "page tab",
    "link": "link",
    "menu": "menu, menu item",
    "menuitem": "menu item, check menu item, radio menu item",
    "listitem": "list item, table cell",
    "treeitem": "tree item, table cell, list item",
    "cell": "table cell",
    "columnheader": "table column header, column header",
    "list": "list, list box, table, tree table",
    "tree": "tree, tree table",
    "table": "table, tree table",
    "tablist": "page tab list",
}
FAMILIES = {role: frozenset(names.split(", ")) for role, names in _FAMILIES.items()}
CONTROLS = frozenset().union(*FAMILIES.values()) - FAMILIES["list"] - {"page tab list", "tree"}
_WITH_TEXT = FAMILIES["textbox"] | {"spin button", "terminal"}
_LEAVES = {"push button", "label", "separator", "slider", "icon", "check box"}
# These come and go with the pointer.
_PASSING = {"scroll bar", "tool tip", "progress bar"}
_MAY_BE_LONG = FAMILIES["list"] | {"tree"}
# What apps show for a moment, or keep up to date, whatever is done to them.
_PASSING_WORDS = re.compile(r" - Memory usage.*|^Size: \d+ x \d+$|^\d+:\d\d [AP]M$")
_TELLING = {"checked", "pressed", "expanded", "selected", "sensitive", "indeterminate"}
_ROLE_NAMES, _STATE_NAMES = (
    {int(it): it.value_nick.replace("-", " ") for it in names.__enum_values__.values()}
    for names in (Atspi.Role, Atspi.StateType)
)
_ATSPI = "org.a11y.atspi."
_SCREEN, _WINDOW = 0, 1
Unanswered = dbus.DBusException


def plain(name):
    return "".join(filter(str.isalnum, name or "")).casefold()


@functools.cache
def _bus():
    address = dbus.SessionBus().call_blocking(
        "org.a11y.Bus", "/org/a11y/bus", "org.a11y.Bus", "GetAddress", "", ()
    )
    return dbus.bus.BusConnection(address)


class Accessible(NamedTuple):
    owner: str
    path: str

    def call(self, method, signature="", *arguments):
        interface, name = (_ATSPI + method).rsplit(".", 1)
        return _bus().call_blocking(*self, interface, name, signature, arguments, timeout=3)

    def get(self, attribute):
        named = (_ATSPI + attribute).rsplit(".", 1)
        return _bus().call_blocking(*self, dbus.PROPERTIES_IFACE, "Get", "ss", named, timeout=3)

    def has(self, interface):
        return _ATSPI + interface in self.call("Accessible.GetInterfaces")

    def name(self):
        return _PASSING_WORDS.sub("", self.get("Accessible.Name"))

    @functools.cache  # noqa: B019
    def role(self):
        return _ROLE_NAMES.get(self.call("Accessible.GetRole"), "")

    def states(self):
        low, high = self.call("Accessible.GetState")
        return {name for bit, name in _STATE_NAMES.items() if (low | high << 32) >> bit & 1}

    def children(self):
        if self.role() in _MAY_BE_LONG and self.get("Accessible.ChildCount") > _MOST_CHILDREN:
            return []
        return [Accessible(*it) for it in self.call("Accessible.GetChildren")[:_MOST_CHILDREN]]


class Thing:
    """An object of an app. Its attributes are of one reading, and its methods ask again."""

    def __init__(self, accessible, parent, states, is_gtk4):
        self.accessible, self.parent, self.is_gtk4 = accessible, parent, is_gtk4
        self.role = accessible.role()
        # LibreOffice dies of being asked the name of some panels.
        self.name = "" if self.role in ("panel", "separator") else accessible.name()
        self.told = states
        self.text = self.text_now() if self.role in _WITH_TEXT else None
        self.number = self.number_now() if self.role in ("slider", "spin button") else None
        self.children = []

    @property
    def facts(self):
        return self.role, self.name, self.text, self.number, tuple(sorted(self.told & _TELLING))

    @property
    def says_anything(self):
        return bool(self.name) or self.role in CONTROLS

    def line(self):
        return [self, *(self.parent.line() if self.parent else ())]

    def walk(self):
        return [self, *(it for child in self.children for it in child.walk())]

    def states_now(self):
        return self.accessible.states()

    def text_now(self):
        if not self.accessible.has("Text"):
            return None
        count = self.accessible.get("Text.CharacterCount")
        return str(self.accessible.call("Text.GetText", "ii", 0, count)) if count > 0 else ""

    def number_now(self):
        if not self.accessible.has("Value"):
            return None
        return float(self.accessible.get("Value.CurrentValue"))

    def selection_now(self):
        start, end = self.accessible.call("Text.GetSelection", "i", 0)
        return self.text_now()[start:end]

    def _extents(self):
        kind = _WINDOW if self.is_gtk4 else _SCREEN
        return Box(*map(int, self.accessible.call("Component.GetExtents", "u", kind)))

    def _is_gtk_widget(self):
        line = itertools.takewhile(lambda it: it.role != "root pane", self.line())
        return any("toolkit" in it.accessible.call("Accessible.GetAttributes") for it in line)

    def box(self, windows):
        """On the screen; None where that cannot be told."""
        with contextlib.suppress(Unanswered):
            box = self._extents()
            if not self.is_gtk4:
                top = self.line()[-1]._extents()
                # LibreOffice's own widgets count from a place that leaves out the menu bar.
                for pane in (it for it in self.line()[1:-1] if it.role == "root pane"):
                    told, true = pane._extents(), pane.parent._extents()
                    if told[2:] == true[2:] and not self._is_gtk_widget():
                        box = box._replace(x=box.x + true.x - told.x, y=box.y + true.y - told.y)
                floats = any(it.role in ("menu", "popup menu") for it in self.line()[1:])
                return _unscaled(box, top, windows, floats) if box.width > 0 else None
            # GTK 4 counts from its window, and does not say where a popover is.
            homes = [it for it in windows if it.title == self.line()[-1].name]
            floats = any(it.role == "menu" or "Popover" in it.name for it in self.line())
            if len(homes) == 1 and not floats:
                return box._replace(x=box.x + homes[0].box.x, y=box.y + homes[0].box.y)
        return None

    def rival_at(self, x, y):
        """Another control that the toolkit's own hit test finds at a point of the screen."""
        line = self.line()
        floats = (
            it.role in ("menu", "combo box", "window") or "modal" in it.told for it in line[1:-1]
        )
        if self.is_gtk4 or line[-1].role == "window" or any(floats):
            return None
        known = {it.accessible: it for it in line[-1].walk()}
        hit, seen = line[-1].accessible, []
        while not hit.path.endswith("/null") and hit not in seen:
            seen.append(hit)
            hit = Accessible(*hit.call("Component.GetAccessibleAtPoint", "iiu", x, y, _SCREEN))
        last = known.get(seen[-1])
        is_kin = not last or last in line or self in last.line()
        return None if is_kin or last.role not in CONTROLS else last


def _unscaled(box, top, windows, floats):
    """Some apps count in their own units, and some have lost track of where their window is."""
    alike = [it.box for it in windows if it.box[2:] == top[2:]]
    if len(alike) == 1 and not floats:
        return box._replace(x=box.x + alike[0].x - top.x, y=box.y + alike[0].y - top.y)
    for window in windows if top.width > 0 else ():
        scale = window.box.width / top.width
        if scale > 1.02 and all(
            abs(a * scale - b) < 2 for a, b in zip(top, window.box, strict=True)
        ):
            return Box(*(round(it * scale) for it in box))
    return box


def read():
    """Every object that shows, in every app."""
    things = []
    for app in Accessible(_ATSPI + "Registry", "/org/a11y/atspi/accessible/root").children():
        with contextlib.suppress(Unanswered):
            is_gtk = app.get("Application.ToolkitName") == "GTK"
            _descend(app, None, is_gtk and app.get("Application.Version") >= "4", things)
    return things


def _descend(accessible, parent, is_gtk4, things):
    for child in accessible.children():
        if len(things) >= _MOST_OBJECTS:
            return
        with contextlib.suppress(Unanswered):
            states = child.states()
            if ("visible" if is_gtk4 else "showing") not in states or "defunct" in states:
                continue
            thing = Thing(child, parent, states, is_gtk4)
            if thing.role in _PASSING or thing.name == "GtkTooltipWindow":
                continue
            things.append(thing)
            if parent:
                parent.children.append(thing)
            is_closed = thing.role == "menu" and parent and parent.role == "menu bar"
            if thing.role not in _LEAVES and not (is_closed and "selected" not in states):
                _descend(child, thing, is_gtk4, things)


def still_shows(thing):
    things = read()
    return not is_whole(things) or any(it.accessible == thing.accessible for it in things)


def is_whole(things):
    return 0 < len(things) < _MOST_OBJECTS


def match(things, element, windows):
    """The object that an element stands for: by its place, or else by its name alone."""
    kin = [it for it in things if it.role in FAMILIES.get(element["role"], ())]
    named = [it for it in kin if element["name"] and plain(it.name) == plain(element["name"])]
    if bounds := element["bounds"]:
        for thing in (*named, *(it for it in kin if not it.name or not named)):
            box = thing.box(windows)
            if box and max(abs(a - b) for a, b in zip(box, Box(**bounds), strict=True)) <= 3:
                return thing
    has_nameless = any(not it.name for it in kin if it.role == "list item")
    return named[0] if len(named) == 1 and not element["twins"] and not has_nameless else None
