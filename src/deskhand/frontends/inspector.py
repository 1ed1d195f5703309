"""The live tree of a window, in the terminal. Text from apps is never read as markup."""

import asyncio
import shlex
from typing import Any, Literal

import msgspec
from rich.text import Text
from textual import on, work
from textual.app import App, ComposeResult
from textual.containers import Horizontal, VerticalScroll
from textual.widgets import Footer, Input, Select, Static, Tree
from textual.widgets.tree import TreeNode

from deskhand.commands.core import lines
from deskhand.flows.running import Line
from deskhand.model.elements import Element, Snapshot, Window
from deskhand.model.errors import DeskhandError
from deskhand.model.quoting import escape, quote

Following = Literal["", "focus", "pointer"]
_PAUSE = 0.5
# So that running down the tree does not ask about every element on the way.
_DWELL = 0.1


class Inspector(App[str]):
    """Ends with the selector that was last copied."""

    ENABLE_COMMAND_PALETTE = False
    AUTO_FOCUS = "Tree"
    CSS = """
    #bar { height: 1; }
    #bar > * { width: 1fr; }
    Tree { width: 3fr; }
    VerticalScroll { width: 2fr; padding: 0 1; border-left: solid $primary; }
    #status { height: 1; color: $text-muted; }
    """
    BINDINGS = [
        ("slash", "search", "Search"),
        ("w", "windows", "Window"),
        ("h", "highlight", "Highlight"),
        ("f", "follow('focus')", "Follow focus"),
        ("p", "follow('pointer')", "Follow pointer"),
        ("c", "copy", "Copy selector"),
        ("q", "leave", "Quit"),
        ("escape", "forget", ""),
    ]

    def __init__(self, link: Line, window: Window) -> None:
        super().__init__()
        self._link, self._window = link, window.ref
        self._windows = [window]
        self._elements: dict[str, Element] = {}
        self._drawn: list[tuple[str, str | None, str]] = []
        self._branches: dict[str, TreeNode[str]] = {}
        self._folded: set[str | None] = set()
        self._following: Following = ""
        self._followed: str | None = None
        # The last one that was found, which stays up while the tree is redrawn.
        self._selector = "", ""
        self._copied: str | None = None
        self._tree: Tree[str] = Tree("")
        self._search = Input(placeholder="/ to search", compact=True)
        self._choice = Select(self._choices(), value=window.ref, allow_blank=False, compact=True)
        self._details = Static(id="details", markup=False)
        self._status = Static(id="status", markup=False)

    def compose(self) -> ComposeResult:
        self._tree.show_root, self._tree.auto_expand, self._tree.guide_depth = False, False, 2
        yield Horizontal(self._choice, self._search, id="bar")
        yield Horizontal(self._tree, VerticalScroll(self._details))
        yield self._status
        yield Footer()

    @work
    async def on_mount(self) -> None:
        while True:
            try:
                await self._read()
                following = f", following the {self._following}" if self._following else ""
                self._status.update(f"{len(self._drawn)} of {len(self._elements)} shown{following}")
            except DeskhandError as error:
                self._status.update(f"{error.code}: {escape(error.message)}")
                if error.code != "app_unresponsive":
                    self._elements = {}
                    self._draw()
            await asyncio.sleep(_PAUSE)

    async def _ask(self, command: str, **given: Any) -> Any:
        reply = await asyncio.to_thread(self._link.call, command, {"max_output": 0, **given})
        if error := reply.envelope.get("error"):
            raise DeskhandError(error["code"], error["message"], error["hint"])
        return reply.envelope["data"]

    async def _read(self) -> None:
        windows = msgspec.convert((await self._ask("windows"))["windows"], list[Window])
        followed = await self._follow(windows) if self._following else None
        if not self._choice.expanded and windows:
            gone = [it for it in self._windows if it.ref == self._window]
            before = self._choices()
            self._windows = windows + gone * all(it.ref != self._window for it in windows)
            with self.prevent(Select.Changed):
                if self._choices() != before:
                    self._choice.set_options(self._choices())
                self._choice.value = self._window
        shown = msgspec.convert(await self._ask("snapshot", window=self._window), Snapshot)
        self._elements = {it.ref: it for it in shown.elements}
        self._draw()
        if followed != self._followed and followed in self._branches:
            self._followed = followed
            self._go_to(followed)

    async def _follow(self, windows: list[Window]) -> str | None:
        try:
            if self._following == "focus":
                active = next((it.ref for it in windows if "focused" in it.states), self._window)
                element = (await self._ask("focused", window=active))["element"]
                self._window = active if element else self._window
                return element and str(element["ref"])
            at = await self._ask("mouse position")
            ref = str(
                (await self._ask("element-at", point=f"{at['x']},{at['y']}"))["element"]["ref"]
            )
            if ref not in self._elements:
                home = (await self._ask("snapshot", inside=ref, depth=1))["window"]["ref"]
                self._window = home if any(it.ref == home for it in windows) else self._window
            return ref
        except DeskhandError as error:
            if error.code != "not_found":
                raise
            return None

    def _choices(self) -> list[tuple[Text, str]]:
        return [(Text(f"{lines.word(it.app)} {quote(it.title)}"), it.ref) for it in self._windows]

    def _matches(self) -> list[str]:
        wanted = self._search.value.strip().casefold()
        return [
            it.ref
            for it in self._elements.values()
            if wanted in f"{it.role} {it.name} {it.value or ''} {it.id or ''}".casefold()
        ]

    def _draw(self) -> None:
        kept: set[str] = set()
        for match in self._matches():
            ref: str | None = match
            while ref in self._elements and ref not in kept:
                kept.add(ref)
                ref = self._elements[ref].parent
        # Its refs are of the inspector's own session, and would mean something else in another.
        drawn = [
            (it.ref, it.parent, lines.element(it).partition(" ")[2] or it.role)
            for it in self._elements.values()
            if it.ref in kept
        ]
        if drawn == self._drawn:
            return
        chosen, parents = self._chosen, {parent for _, parent, _ in drawn}
        self._folded = {
            ref for ref, it in self._branches.items() if it.children and it.is_collapsed
        }
        self._drawn, self._branches = drawn, {}
        self._tree.clear()
        for ref, parent, line in drawn:
            label = Text(line)
            label.highlight_regex(r"^[a-z]+", "cyan")
            self._branches[ref] = self._branches.get(parent or "", self._tree.root).add(
                label, ref, expand=ref not in self._folded, allow_expand=ref in parents
            )
        self._go_to(
            chosen.ref if chosen and chosen.ref in kept else next(iter(self._branches), None)
        )

    def _go_to(self, ref: str | None) -> None:
        node = self._branches.get(ref or "")
        above = node and node.parent
        while above:
            above.expand()
            above = above.parent
        # A node has no line until the tree has been laid out, which asking for one brings about.
        self._tree.get_node_at_line(0)
        self._tree.move_cursor(node)
        self._describe()

    @property
    def _chosen(self) -> Element | None:
        node = self._tree.cursor_node
        return self._elements.get(node.data or "") if node else None

    @on(Tree.NodeHighlighted)
    def _moved(self) -> None:
        self._describe()

    @work(exclusive=True, group="details")
    async def _describe(self) -> None:
        if not (it := self._chosen):
            self._details.update("")
            return
        facts = {
            "role": it.role,
            "name": quote(it.name),
            "value": None if it.value is None else quote(it.value),
            "states": " ".join(it.states),
            "bounds": it.bounds,
            "id": it.id and quote(it.id),
            "source": it.source,
        }
        text = "\n".join(f"{key:9}{value}" for key, value in facts.items() if value)
        known = self._selector[1] if self._selector[0] == it.ref else ""
        self._details.update(text + known)
        await asyncio.sleep(_DWELL)
        try:
            selector = (await self._ask("selector", target=it.ref))["value"]
        except DeskhandError as error:
            selector = f"({error.message})"
        self._selector = it.ref, f"\n\nselector {escape(selector)}"
        self._details.update(text + self._selector[1])

    @on(Select.Changed)
    def _picked(self, event: Select.Changed) -> None:
        if event.value != self._window:
            self._window, self._following = str(event.value), ""
        self._tree.focus()

    @on(Input.Changed)
    def _searched(self) -> None:
        self._draw()
        if self._search.value.strip():
            self._go_to(next(iter(self._matches()), None))

    @on(Input.Submitted)
    def _back_to_tree(self) -> None:
        self._tree.focus()

    def action_search(self) -> None:
        self._search.focus()

    def action_forget(self) -> None:
        self._search.clear()
        self._tree.focus()

    def action_windows(self) -> None:
        self._choice.focus()
        self._choice.action_show_overlay()

    def action_follow(self, what: Following) -> None:
        self._following, self._followed = "" if self._following == what else what, None

    def action_leave(self) -> None:
        self.exit(self._copied)

    @work
    async def action_highlight(self) -> None:
        await self._about_chosen("highlight")

    @work
    async def action_copy(self) -> None:
        if data := await self._about_chosen("selector"):
            self._copied = shlex.quote(data["value"])
            self.copy_to_clipboard(self._copied)
            self.notify(f"copied {escape(self._copied)}", markup=False)

    async def _about_chosen(self, command: str) -> Any:
        try:
            return (it := self._chosen) and await self._ask(command, target=it.ref)
        except DeskhandError as error:
            self.notify(escape(error.message), severity="error", markup=False)
            return None
