"""Stands in for the person at the desktop, through pyatspi and not through deskhand.

With no arguments it lists the windows' titles. With some, it presses the controls of those names
that a portal's dialog has, and says which.
"""

import sys

import pyatspi


def press(node, names):
    # GTK 4.8 calls a button "_Share Share".
    is_named = node.name.endswith(tuple(names))
    if is_named and "Action" in node.get_interfaces() and node.queryAction().nActions:
        if node.getRoleName() != "label":
            node.queryAction().doAction(0)
            print(node.name)
            return
    for child in filter(None, node):
        press(child, names)


for app in filter(None, pyatspi.Registry.getDesktop(0)):
    for window in filter(None, app):
        if not sys.argv[1:]:
            print(window.name)
        elif "portal" in app.name.lower():
            press(window, sys.argv[1:])
