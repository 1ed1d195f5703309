"""A desktop that lives in memory, for trying deskhand out and for testing the engine."""

import asyncio

from deskhand.backends.desktop import Desktop
from deskhand.backends.mock.screen import MockScreen, Widget


def mock_desktop(screen: MockScreen | None = None) -> Desktop:
    screen = screen or _to_do_list()
    return Desktop("mock", None, tree=screen, windows=screen, ended=asyncio.Event().wait)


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
