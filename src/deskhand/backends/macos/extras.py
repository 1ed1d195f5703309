"""The menu bar's extras, as a tray."""

from collections.abc import Iterator

from deskhand.backends.xa11y.link import Link
from deskhand.backends.xa11y.messages import Item, Request
from deskhand.model.shell import TrayEntry, TrayItem

_DEEPEST = 4


class MenuExtras:
    def __init__(self) -> None:
        self._link = Link(0, "the menu bar")

    async def items(self) -> list[TrayItem] | None:
        return [item for item, _ in await self._extras()]

    async def activate(self, item: TrayItem) -> bool:
        extra = await self._extra(item)
        return extra is not None and await self._link.act(extra, "press")

    async def menu(self, item: TrayItem) -> list[TrayEntry]:
        return [entry for entry, _ in await self._entries(item)]

    async def choose(self, item: TrayItem, entry: TrayEntry) -> bool:
        found = [it for now, it in await self._entries(item) if now.path == entry.path]
        return len(found) == 1 and await self._link.act(found[0], "press")

    async def _extras(self) -> list[tuple[TrayItem, Item]]:
        bars = await self._link.read(Request("surfaces", name="status_items")) or []
        trees = await self._link.read(Request("below", [it.handle for it in bars])) or []
        found = []
        for bar, tree in zip(bars, trees, strict=False):
            pid, app = int(bar.raw["pid"] or 0) or None, bar.name.lower()
            for number, it in enumerate(tree.children):
                id = f"{pid}/{it.id or number}"
                found.append((TrayItem(id, app, pid, it.name, it.description, "active"), it))
        return found

    async def _extra(self, item: TrayItem) -> Item | None:
        return next((it for now, it in await self._extras() if now.id == item.id), None)

    async def _entries(self, item: TrayItem) -> list[tuple[TrayEntry, Item]]:
        extra = await self._extra(item)
        found: list[tuple[TrayEntry, Item]] = []
        pending: list[tuple[list[str], Item]] = [([], extra)] if extra else []
        while pending:
            path, opener = pending.pop(0)
            if len(path) < _DEEPEST and (menus := list(_menus(opener))):
                for menu in await self._link.read(Request("below", menus)) or ():
                    for it in (child for child in menu.children if child.name):
                        states = [] if "enabled" in it.flags else ["disabled"]
                        found.append((TrayEntry(len(found), [*path, it.name], states), it))
                        pending.append(([*path, it.name], it))
        return found


def _menus(opener: Item) -> Iterator[int]:
    return (it.handle for it in opener.children if it.role == "menu")
