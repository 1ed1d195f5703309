"""A desktop that lives in memory, for trying deskhand out and for testing the engine."""

import asyncio

from deskhand.backends.mock.elements import MockElements
from deskhand.backends.mock.input import MockInput
from deskhand.backends.mock.screen import MockScreen
from deskhand.backends.mock.widgets import Widget
from deskhand.backends.seam.desktop import Desktop
from deskhand.backends.seam.tree import Source, Tree


def mock_desktop(screen: MockScreen | None = None) -> Desktop:
    screen = screen or _to_do_list()
    parts = MockElements(screen)
    tree = Tree.native(screen, Source(screen, parts, controls=parts, tables=parts, actor=parts))
    return Desktop("mock", None, tree, screen, asyncio.Event().wait, input=MockInput(screen))


def _to_do_list() -> MockScreen:
    field, tasks = Widget("textbox", "New task", ""), Widget("list", "Tasks")

    def add(title: str) -> None:
        row = Widget("listitem")
        delete = Widget("button", "Delete", on_press=lambda: tasks.parts.remove(row))
        row.parts = [Widget("text", title), Widget("checkbox", "Done"), delete]
        tasks.parts.append(row)

    def submit() -> None:
        if field.value:
            add(field.value)
            field.value = ""

    add("Water the plants")
    screen = MockScreen()
    screen.open("To do", field, Widget("button", "Add", on_press=submit), tasks)
    return screen
