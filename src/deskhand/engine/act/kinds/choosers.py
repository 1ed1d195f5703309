"""Choosing files in a file chooser."""

import os
from collections.abc import Container, Hashable, Iterable, Sequence
from itertools import takewhile
from pathlib import PurePath

from deskhand.backends.seam.reading import Reach
from deskhand.engine.act import keys, read_back
from deskhand.engine.act.attempt import Act
from deskhand.engine.act.judging import goals
from deskhand.engine.act.judging.goals import Goal
from deskhand.engine.act.judging.judge import Missed
from deskhand.engine.act.kinds import dialogs, fill, pointer
from deskhand.engine.act.kinds.focus import editor_of, take_focus
from deskhand.engine.content.tables import is_header
from deskhand.model import roles
from deskhand.model.errors import DeskhandError, check_size
from deskhand.model.keys import parse_chord
from deskhand.model.native import Node
from deskhand.model.quoting import quote

_LIMIT = 2.0
_LOOKING = 0.25
_LISTING_LIMIT = 5.0
_MOST_FILES = 200


def full_paths(folder: str, paths: Sequence[str]) -> list[str]:
    check_size("the list of paths", len(paths), _MOST_FILES, "paths")
    full = list(dict.fromkeys(_full_path(folder, path) for path in paths))
    for path in full if len(full) > 1 else ():
        if not os.access(os.path.dirname(path), os.R_OK):
            message = f"the folder of {quote(path)} cannot be listed"
            raise DeskhandError("permission", message, "give one path")
        if not os.path.exists(path):
            raise _missing(path)
        if os.path.isdir(path) or os.path.dirname(path) != os.path.dirname(full[0]):
            message = "several paths must be files, and all in one folder"
            raise DeskhandError("usage", message, "open the chooser again for each folder")
    return full


def _full_path(folder: str, path: str) -> str:
    if not path or "\n" in path:
        raise DeskhandError(
            "usage", "the path is empty, or has a line break", "deskhand dialog file PATH"
        )
    full = os.path.normpath(os.path.join(folder, os.path.expanduser(path)))
    if not os.path.isdir(os.path.dirname(full)):
        message = f"there is no folder {os.path.dirname(full)}"
        raise DeskhandError("not_found", message, "make the folder first", candidates=[])
    return full


def _missing(path: str) -> DeskhandError:
    message = f"there is no file {quote(path)}"
    return DeskhandError("not_found", message, "check the path", candidates=[])


async def choose(act: Act, paths: Sequence[str]) -> Goal:
    dialog = act.node if act.view.has_tree else await _made_known(act)
    if chord := act.call.of(dialog).controls.go_to_keys(dialog):
        return await _by_going_to(act, dialog, paths, chord)
    if not any(node.role in roles.COLLECTIONS for node in dialog.walk()):
        raise act.fail("unsupported", "is not a file chooser", "deskhand dialog")
    if len(paths) > 1:
        return await _choose_several(act, dialog, paths)
    (path,) = paths
    # GTK's chooser would close, and hand the app a file that is not there.
    if not os.path.exists(path) and dialogs.is_for_opening(dialog):
        raise _missing(path)
    own_field = _name_field(act, dialog)
    if os.path.isdir(path) and (missed := await _show_folder(act, dialog, own_field, path)):
        return missed
    if missed := await _enter(act, dialog, path):
        return missed
    # Only a chooser for saving has a field with a label.
    if own_field and own_field.name and os.path.isfile(path) and not _checks_paths(act, dialog):
        message = f"{quote(path)} exists, and this chooser would replace it without asking"
        hint = "deskhand dialog accept to replace it, or deskhand dialog file OTHER"
        raise DeskhandError("blocked_by_dialog", message, hint, dialog=act.call.window(act.frame))
    if not await _press_once_enabled(act, dialog):
        await _confirm(act, dialog)
    goal = goals.Answered(dialog)
    if os.path.isdir(path) and not _checks_paths(act, dialog):
        if await read_back.meets(act, goal):
            return goals.Untellable("this chooser closes on a folder even if it takes only files")
    elif os.path.isdir(path) and not await read_back.meets(act, goal):
        why = "is still open, and may have gone into that folder"
        hint = "deskhand dialog accept, to take the folder that it shows, or name a file in it"
        raise act.fail("no_effect", why, hint)
    elif not own_field and await read_back.meets(act, goal) and not os.path.exists(path):
        return goals.Untellable("the chooser has closed, but there is no such file")
    return goal


async def _by_going_to(act: Act, dialog: Node, paths: Sequence[str], chord: str) -> Goal:
    """A path in the field of such a chooser would become a name with slashes in it."""
    name_field = _known_name_field(act, dialog)
    if not name_field and not any(it.role in roles.COLLECTIONS for it in dialog.walk()):
        raise act.fail("unsupported", "is not a file chooser", "deskhand dialog")
    if len(paths) > 1:
        hint = "select them in its list, and then deskhand dialog accept"
        raise act.fail("unsupported", "takes one path at a time", hint)
    (path,) = paths
    if not name_field and not os.path.exists(path):
        raise _missing(path)

    async def has_gone_there() -> bool:
        return field.key not in act.watch.now.by_key

    place = os.path.dirname(path) if name_field else path
    field = await _address_field(act, chord, act.view.by_key)
    if missed := await _go(act, dialog, field, place):
        return missed
    if not await act.watch.settle(has_gone_there, _LIMIT):
        raise act.fail("no_effect", f"did not go to {quote(place)}", "deskhand snapshot")
    if name_field and (missed := await _enter(act, dialog, os.path.basename(path))):
        return missed
    await _confirm(act, dialog)
    return goals.Answered(dialog)


async def _show_folder(act: Act, dialog: Node, name_field: Node | None, path: str) -> Goal | None:
    """An app may take the folder that its chooser shows, whatever the field for a name says."""
    if not name_field or not (chord := act.call.of(dialog).controls.address_keys(dialog)):
        return None
    await take_focus(act, editor_of(name_field))
    field = await _address_field(act, chord, [name_field.key])
    if missed := await _go(act, dialog, editor_of(field), path):
        return missed
    await act.watch.finish_settling()
    # The chooser would remember that the field is open. The first chord may only give it the focus.
    for _ in range(2 * (field.key not in act.view.by_key)):
        if field.key in act.watch.now.by_key:
            await keys.press(act, chord)
            await act.watch.finish_settling()
    return None


async def _address_field(act: Act, chord: str, others: Container[Hashable]) -> Node:
    """The one that a chord gives the focus to."""

    def field() -> Node | None:
        it = act.watch.now.focused
        return it if it and it.role in roles.FIELDS and it.key not in others else None

    async def asks() -> bool:
        return field() is not None

    await keys.press(act, chord)
    if not await act.watch.settle(asks, _LIMIT) or not (found := field()):
        raise act.fail("no_effect", "did not ask for a path", "deskhand snapshot")
    return found


async def _go(act: Act, dialog: Node, field: Node, path: str) -> Goal | None:
    if not await read_back.meets(act, goal := await fill.fill_text(act, field, path, False)):
        return goal
    await _confirm(act, dialog)
    return None


async def _made_known(act: Act) -> Node:
    """A chooser that is in no list of its app's windows tells of itself when its focus moves."""

    async def has_tree() -> bool:
        return act.watch.now.has_tree

    with act.delivery.preparing():
        await keys.press(act, "tab", "shift+tab")
    if not await act.watch.settle(has_tree, _LIMIT):
        hint = "start its app with deskhand launch, or use deskhand snapshot --ocr"
        raise act.fail("unsupported", "publishes no accessibility tree", hint)
    return act.watch.now.root


async def _enter(act: Act, dialog: Node, path: str) -> Goal | None:
    """Put a path into the chooser's field, or else give the goal that was missed."""
    field = _name_field(act, dialog)
    if not field:
        for chord in act.call.of(dialog).controls.path_keys(dialog, os.path.isdir(path)):
            await act.watch.finish_settling()
            await keys.press(act, chord)
        await act.watch.settle(lambda: _has_name_field(act), _LIMIT)
        field = _name_field(act, act.watch.now.root)
    if not field:
        raise act.fail("unsupported", "has no field for a file's name", "deskhand snapshot")
    field = editor_of(field)
    if act.send.may_input:
        await take_focus(act, field)
    goal = await fill.fill_text(act, field, path, False)
    return goal if isinstance(await read_back.final(act, goal), Missed) else None


def _checks_paths(act: Act, dialog: Node) -> bool:
    return act.call.of(dialog).controls.checks_paths(dialog)


async def _press_once_enabled(act: Act, dialog: Node) -> bool:
    """GTK 3 enables its button once it has looked at the path. Enter would act only later."""
    if not dialog.native or not act.call.of(dialog).controls.names_file_first(dialog):
        return False
    if not _checks_paths(act, dialog) or not (
        button := dialogs.plain_accepting(act.watch.now.root)
    ):
        return False

    async def is_enabled() -> bool:
        return bool((now := await act.watch.current(button)) and "disabled" not in now.states)

    if not await act.watch.activity.until(is_enabled, _LOOKING):
        return False
    return await act.send.by_call(button, lambda it: it.press(button), presses=True)


async def _confirm(act: Act, dialog: Node) -> None:
    # A chooser looks at the path in the background, and ignores a confirmation until it has.
    await act.watch.hold_still(_LOOKING)
    # In Chromium's chooser, Enter presses Cancel or nothing.
    if act.send.may_input and _checks_paths(act, dialog):
        await keys.press(act, "enter")
    else:
        await pointer.activate(act, dialogs.accepting(act, act.watch.now.root))


async def _choose_several(act: Act, dialog: Node, paths: Sequence[str]) -> Goal:
    """Only its list tells whether a chooser takes several: some take the first of a typed few."""
    folder = os.path.dirname(paths[0])
    names = [_shown(os.path.basename(it)) for it in paths]
    await act.send.device()
    if not _checks_paths(act, dialog):
        await _walk_to(act, folder)
    elif missed := await _enter(act, dialog, os.path.join(folder, "")):
        return missed
    else:
        await _confirm(act, dialog)
    await _listed(act, folder, names)
    await _select(act, names)
    await pointer.activate(act, dialogs.accepting(act, act.watch.now.root))
    return goals.Answered(dialog)


async def _walk_to(act: Act, folder: str) -> None:
    """Chromium's chooser closes on any path that is entered, so its folders are opened in turn."""
    here = act.call.caller.env.get("HOME") or os.sep
    await keys.press(act, "alt+home")
    for step in PurePath(os.path.relpath(folder, here)).parts:
        if step == os.pardir:
            await _listed(act, here, [])
            await keys.press(act, "alt+up")
        else:
            item = (await _listed(act, here, [_shown(step)]))[_shown(step)]
            await pointer.tap(act, item, count=2)
        here = os.path.normpath(os.path.join(here, step))


async def _listed(act: Act, folder: str, names: Sequence[str]) -> dict[str, Node]:
    """Wait until the chooser lists these names, and nothing that is not in the folder."""

    async def has_listed() -> bool:
        if act.watch.is_closed:
            message = f"the chooser has closed at the folder {quote(folder)}, with no file chosen"
            raise DeskhandError("no_effect", message, "deskhand snapshot")
        if (files := _files(act, names)) is None:
            return False
        held = {_shown(it) for it in os.listdir(folder)}
        # A launcher is listed under the name of its app, and a busy folder's files come and go.
        slack = sum(it.endswith(".desktop") for it in held) + len(held) // 50
        return len(files.keys() - held) <= slack

    await act.watch.hold_still(_LOOKING)
    if not await act.watch.settle(has_listed, _LISTING_LIMIT, Reach.EVERYTHING):
        why = f"hides, filters out or does not tell of what is needed in {quote(folder)}"
        raise act.fail("not_found", why, "deskhand dialog file PATH", candidates=[])
    return _files(act, names) or {}


def _shown(name: str) -> str:
    return " ".join(name.split())


async def _select(act: Act, names: Sequence[str]) -> None:
    """Leave these selected, and no others."""
    adding = parse_chord("mod+a").modifiers

    def selected() -> set[str]:
        return {name for name, it in (_files(act, names) or {}).items() if _is_selected(it)}

    async def turn(name: str) -> None:
        was_selected = name in selected()

        async def has_turned() -> bool:
            return (name in selected()) != was_selected

        if item := (_files(act, names) or {}).get(name):
            # A plain click opens the file in some choosers.
            await pointer.tap(act, item, modifiers=adding)
            await act.watch.settle(has_turned, _LIMIT, Reach.EVERYTHING)

    if (field := _name_field(act, act.watch.now.root)) and field.name:
        # Qt's chooser keeps the folder that was entered selected, unseen, until a key selects.
        await turn(names[0])
        await keys.press(act, "end", "home")
        await act.watch.settle(reach=Reach.EVERYTHING)
    for count, name in enumerate(names, 1):
        if name not in selected():
            await turn(name)
        if not selected() >= set(names[:count]):
            why = "takes only one file" if name in selected() else f"does not take {quote(name)}"
            raise act.fail("unsupported", f"{why}; none was chosen", "deskhand dialog file PATH")
    for name in selected() - set(names):
        await turn(name)
    if selected() != set(names):
        raise act.fail("no_effect", "keeps other files selected; none was chosen")


def _files(act: Act, names: Sequence[str]) -> dict[str, Node] | None:
    """The items, by name, of the list that has all these names."""
    for holder in reversed(act.watch.now.nodes):
        if holder.role in roles.COLLECTIONS:
            items = (_first_named(it) for it in holder.children if not is_header(it))
            found = {it.name: it for it in items if it}
            if found.keys() >= set(names):
                return found
    return None


def _first_named(item: Node) -> Node | None:
    return next((it for it in item.walk() if it.name), None)


def _is_selected(item: Node) -> bool:
    return any(
        "selected" in it.states for it in (item, *item.ancestors()) if it.role in roles.ITEMS
    )


def _known_name_field(act: Act, dialog: Node) -> Node | None:
    fields = (it for it in dialog.walk() if it.role in roles.FIELDS and it.native)
    return next((it for it in fields if act.call.of(it).controls.is_name_field(it)), None)


def _name_field(act: Act, dialog: Node) -> Node | None:
    if known := _known_name_field(act, dialog):
        return known
    nodes: Iterable[Node] = dialog.walk()
    if dialog.native and act.call.of(dialog).controls.names_file_first(dialog):
        nodes = takewhile(lambda it: it.role != "table", nodes)
    fields = [
        node
        for node in nodes
        if not node.states & {"readonly", "disabled"}
        and not any(above.role in roles.COLLECTIONS for above in node.ancestors())
        and (editor_of(node).role == "textbox" or node.editable)
    ]
    focused = [node for node in fields if "focused" in node.states]
    if len(fields) > 1 and not focused and dialogs.is_for_opening(dialog):
        # Once the list has the focus, the field is the first below it in Qt's and KDE's choosers.
        below = list(takewhile(lambda it: it.role not in roles.COLLECTIONS, [*dialog.walk()][::-1]))
        return next((it for it in fields if it in below), None)
    return fields[0] if len(fields) == 1 else next(iter(focused), None)


async def _has_name_field(act: Act) -> bool:
    return _name_field(act, act.watch.now.root) is not None
