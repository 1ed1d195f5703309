"""Sliders, menus, drop-downs and the conventions of dialogs."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.bus import App
from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import while_alive
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.parts import own_actions
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.reading.nodes import Maker, handle
from deskhand.backends.linux.atspi.reading.walk import Walk
from deskhand.backends.seam.elements import Controls
from deskhand.backends.seam.reading import Reach
from deskhand.model.native import Draft, Node

_LISTS = (Role.MENU, Role.POPUP_MENU, Role.LIST, Role.LIST_BOX)


class AtspiControls(Controls):
    async def limits(self, node: Node) -> tuple[float, float] | None:
        app, raw = handle(node)
        with while_alive():
            least, most = await app.gateway.ask(
                [(raw.ref, protocol.MINIMUM), (raw.ref, protocol.MAXIMUM)]
            )
        return (least, most) if least is not None and most is not None and least < most else None

    async def options(self, node: Node) -> list[Draft]:
        app, raw = handle(node)
        if node.role != "combobox" and not app.toolkit.presses_closed_menus:
            return []
        walk = Walk(app, Reach.EVERYTHING)
        with while_alive():
            if await _is_made_when_opened(app, raw):
                return []
            children = await walk.children_of([_unread(raw)])
            # A drop-down, and a menu in Qt, holds one list, and that holds the options.
            lists = [child for child in children if child.role in _LISTS]
            # In GTK 3, a button holds the items themselves, and those that are lists are submenus.
            has_items = raw.role == Role.TOGGLE_BUTTON and lists and lists[0].name
            if lists and raw.role != Role.MENU and not has_items:
                children = await walk.children_of(lists[:1])
            elif node.role == "combobox":
                return []
            await walk.count([child for child in children if child.count is None])
        maker = Maker(app, app.toolkit)
        nodes = (maker.node(child) for child in children if app.toolkit.offers(child))
        return [option for option in nodes if option.name and option.role != "separator"]

    async def actions(self, node: Node) -> list[str]:
        return list(await own_actions.of(node))

    async def opens_menu(self, button: Node) -> bool:
        app, raw = handle(button)
        with while_alive():
            action = await app.gateway.one(raw.ref, protocol.ACTION_NAME, 0)
        return button.has_popup or action == "ShowMenu"

    def is_chosen_by_click(self, item: Node) -> bool:
        app, raw = handle(item)
        # A view of a model, which goes by its selection, is right inside what scrolls it.
        holder = raw.parent and raw.parent.parent
        is_in_box = raw.role == Role.LIST_ITEM and holder and holder.role != Role.SCROLL_PANE
        is_opened = app.toolkit.opens_rows_by_click and bool(is_in_box)
        return is_opened or super().is_chosen_by_click(item)

    def is_tile(self, item: Node) -> bool:
        _, raw = handle(item)
        return raw.parent is not None and raw.parent.holds_tiles

    def note_use(self, node: Node) -> None:
        app, raw = handle(node)
        reorders = app.gateway.reorders
        in_dialog = any(it.role == "dialog" for it in (node, *node.ancestors()))
        is_setting = node.checkable or node.role == "combobox"
        if node.role == "columnheader" or (is_setting and (in_dialog or node.role == "menuitem")):
            reorders.suspect()
        elif in_dialog:
            reorders.watch_selections()
        if node.role != "columnheader" and raw.position and raw.parent:
            reorders.note_row(raw.parent.ref)

    def opens_on_the_way_down(self, button: Node) -> bool:
        return button.has_popup and handle(button).app.toolkit.presses_without_pointer

    async def is_html_option(self, option: Node) -> bool:
        app, raw = handle(option)
        with while_alive():
            told = await app.gateway.one(raw.ref, protocol.GET_ATTRIBUTES) if raw.in_page else None
        return (told or {}).get("tag") == "option"

    def keys_to_edit(self, node: Node) -> Sequence[str]:
        app, raw = handle(node)
        return app.toolkit.keys_to_edit(raw)

    def tabs_with_ctrl(self, node: Node) -> bool:
        return handle(node).app.toolkit.tabs_with_ctrl

    def accepting_button(self, buttons: Sequence[Node]) -> Node | None:
        app, _ = handle(buttons[0])
        index = app.toolkit.accepting_button
        if index is None or handle(buttons[index]).raw.in_page:
            return None
        return buttons[index] if handle(buttons[index]).raw.states & State.IS_DEFAULT else None

    def names_file_first(self, chooser: Node) -> bool:
        # Only GTK 3 gives this role to the window itself.
        return handle(chooser).raw.role == Role.FILE_CHOOSER

    def checks_paths(self, chooser: Node) -> bool:
        return not chooser.native or handle(chooser).app.checks_paths

    def address_keys(self, chooser: Node) -> str | None:
        # KDE's is the one chooser of Qt with a slider, which is for the size of its icons.
        is_kde = handle(chooser).app.toolkit.has_kde_choosers and any(
            it.role == "slider" and it.parent and it.parent.role == "toolbar"
            for it in chooser.walk()
        )
        return "ctrl+l" if is_kde else None

    def path_keys(self, chooser: Node, is_folder: bool) -> Sequence[str]:
        # While it shows recent files, GTK's chooser takes no folder's path.
        return ("alt+home", "ctrl+l") if is_folder else ("ctrl+l",)


async def _is_made_when_opened(app: App, menu: Raw) -> bool:
    """What is left in such a menu may belong to a view that has gone, and crash its app."""
    if menu.role != Role.MENU or not menu.parent or menu.parent.role != Role.MENU_BAR:
        return False
    if not app.makes_menus_late:
        menus = (it for it in menu.parent.children if it.role == Role.MENU)
        counts = await app.gateway.ask([(it.ref, protocol.CHILD_COUNT) for it in menus])
        # One empty menu may be a list of windows or of recent files.
        app.makes_menus_late = counts.count(0) > 1
    return app.makes_menus_late


def _unread(raw: Raw) -> Raw:
    copy = Raw(raw.ref, raw.parent, raw.index)
    copy.role, copy.states = raw.role, raw.states
    return copy
