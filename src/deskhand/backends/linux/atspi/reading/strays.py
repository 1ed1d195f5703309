"""Windows and their parts that are nobody's children, and are known only from earlier news."""

from deskhand.backends.linux.atspi import extents
from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.protocol import Ref, Role, State
from deskhand.backends.linux.atspi.lists import grids
from deskhand.backends.linux.atspi.raw import Raw, is_object
from deskhand.backends.linux.atspi.reading.toplevels import is_window
from deskhand.backends.linux.atspi.reading.walk import Walk

_DEEPEST = 40
_LISTS = (Role.TABLE, Role.TREE_TABLE, Role.TREE, Role.LIST, Role.LIST_BOX)
_EDITORS = (Role.TEXT, Role.ENTRY, Role.SPIN_BUTTON)
_IN_USE = State.EDITABLE | State.FOCUSED | State.SHOWING


async def windows(app: App, walk: Walk, activated: list[Ref], listed: list[Raw]) -> list[Raw]:
    """The GTK dialogs of an app that lists only the windows that it draws itself."""
    around_focus = await _ancestors(app, app.focus) if app.focus else []
    # The outermost is GTK's own root, which the app has replaced.
    refs = dict.fromkeys([*app.tops.values(), *activated, *around_focus[::-1][:2]])
    tops = [Raw(ref) for ref in refs if all(ref != top.ref for top in listed)]
    await walk.describe(tops)
    return [top for top in tops if is_window(top)]


async def add_content(app: App, walk: Walk, window: Raw) -> None:
    """While a bar for searching has the focus, it is all that its window lists."""
    if not window.children or (first := window.children[0]).role not in (Role.PANEL, Role.FRAME):
        return
    if first.role == Role.PANEL:
        app.contents = {it: app.contents[it] for it in app.tops.values() if it in app.contents}
        app.contents[window.ref] = first.ref
    elif known := app.contents.get(window.ref):
        await walk.describe([content := Raw(known, window, -1)])
        if walk.is_new(content):
            window.children.insert(0, content)
            await walk.descend([content])
            for raw in content.descendants():
                # What had the focus before the bar goes on claiming it.
                raw.states &= ~State.FOCUSED
    else:
        window.gap = "lost"


async def add_editor(app: App, walk: Walk) -> None:
    """Put a field that is open over an item of a list into the tree, after that list."""
    if not app.focus or app.focus == app.no_editor or not walk.is_new(editor := Raw(app.focus)):
        return
    lists = [it for it in walk.kept if it.role in _LISTS and it.parent and not it.in_page]
    if not (lists := [it for it in lists if not grids.is_sheet(it) and not it.floating]):
        return
    await walk.describe([editor])
    if editor.role not in _EDITORS:
        app.no_editor = editor.ref
    if editor.role not in _EDITORS or editor.states & _IN_USE != _IN_USE:
        return
    # Its parents may know of it no more than they list it, but are never in another window.
    above = [Raw(ref) for ref in await _ancestors(app, editor.ref)]
    if above and all(map(walk.is_new, above)):
        return
    own, *places = await extents.of(app.gateway, walk.toolkit, [editor, *lists])
    under = [it for it, at in zip(lists, places, strict=True) if at and own and at.overlap(own)]
    if under and (holder := under[-1].parent):
        editor.parent, editor.index, editor.edits_item = holder, under[-1].index, True
        holder.children.insert(holder.children.index(under[-1]) + 1, editor)
        await walk.descend([editor])


async def _ancestors(app: App, ref: Ref) -> list[Ref]:
    """Nearest first, without the app itself."""
    found: list[Ref] = []
    for _ in range(_DEEPEST):
        ref = await app.gateway.one(ref, protocol.PARENT)
        if not is_object(ref) or ref[1] == protocol.ROOT:
            break
        found.append(ref)
    return found
