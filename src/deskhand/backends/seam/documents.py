"""The whole text of a field or document, and what can be done inside it."""

from collections.abc import Sequence
from contextlib import AbstractAsyncContextManager
from typing import Literal, NamedTuple, Protocol

from deskhand.model.documents import Format, Span
from deskhand.model.elements import Route
from deskhand.model.native import Frame

MOST_CHARACTERS = 20_000_000
# A terminal's earlier lines, and the parts of a document that only its app's own interface has.
Lack = Literal["scrollback", "office"]
# Across and down an element, as shares of its size.
Place = tuple[float, float]
Side = Literal["before", "after"]
# The texts of a table, by the row and column in which each cell begins.
Cells = dict[tuple[int, int], str]


class Change(NamedTuple):
    span: Span
    text: str


class Part(NamedTuple):
    """A page, or a piece of a document that lies outside its main text."""

    span: Span
    kind: str | None = None
    page: int | None = None
    # Of a cell of a table on a slide.
    column: int | None = None


class Body:
    """A text as it was at one moment. Offsets count its code points, whatever the app counts.

    As with `Actor`, a method that returns False has no route, and has done nothing.
    """

    route: Route = "api"
    lack: Lack | None = None
    parts: Sequence[Part] = ()
    # Whether `replace` is one step of the app's undo.
    undoes_as_one = False
    is_read_only = False
    # Whether the document differs from its file. None if that is not told.
    is_modified: bool | None = None
    # The slide that is shown.
    current_page: int | None = None
    # The slides that a show leaves out.
    hidden_pages: Sequence[int] = ()

    def __init__(self, text: str) -> None:
        self.text = text

    async def selection(self) -> Span | None:
        """Or the caret. None if that cannot be told."""
        return None

    async def select(self, span: Span, caret: Side | None = None) -> bool:
        return False

    async def take_focus(self) -> bool:
        """From a toolbar or a sidebar, which a selection leaves it with."""
        return False

    async def turn_to(self, span: Span) -> bool:
        """Show the page or slide, so that its paragraphs become elements."""
        return False

    async def reveal(self, span: Span) -> tuple[Place, Place] | None:
        """Scroll to a stretch, and say where the pointer would begin and end selecting it."""
        return None

    async def replace(self, changes: Sequence[Change]) -> bool:
        """They are in order, and new text takes the format of what it replaces."""
        return False

    async def needing_keys(self, changes: Sequence[Change]) -> list[Change]:
        """Those in comments whose formats `replace` would lose."""
        return []

    async def is_plain(self, span: Span) -> bool:
        """Whether nothing but characters would be lost if all of it were written anew."""
        return False

    async def has_fields(self, spans: Sequence[Span]) -> bool:
        """Whether a stretch holds a placeholder, whose words cannot be changed one by one."""
        return False

    def hides_something(self, span: Span) -> bool:
        """Whether a picture or a control, which the text leaves out, lies between its ends."""
        return False

    def ends_link(self, span: Span) -> bool:
        """Whether it is the end of a link, behind which new text would land outside."""
        return False

    def risks_next_space(self, span: Span) -> bool:
        """Whether typing over it may turn the space behind it into a no-break one."""
        return False

    async def format(self) -> Format:
        """Of the selection, or at the caret."""
        return Format()

    async def generated(self, spans: Sequence[Span]) -> list[Change]:
        """What the app shows in place of its text, such as a list's numbers, in order.

        A mark that goes around its stretch has `OWN_WORDS` in it.
        """
        return []

    async def paragraph(self) -> Span | None:
        """Of the present caret. It may hold line breaks, and tabs that divide no cells."""
        return None

    async def cell_spans(self, name: str) -> dict[tuple[int, int], Span]:
        """Where in the text the cells of a table are, by their rows and columns."""
        return {}

    async def table(self, name: str) -> Cells | None:
        return None

    async def enter_cell(self, table: str, row: int, column: int) -> bool:
        """Put the caret at its start."""
        return False

    async def page_count(self) -> int:
        return max((part.page or 0 for part in self.parts), default=0)

    async def pages_of(self, spans: Sequence[Span]) -> list[int | None]:
        return [part and part.page for part in (self.part_at(span.start) for span in spans)]

    async def on_pages(self, pages: range) -> list[Span]:
        return [part.span for part in self.parts if part.page and part.page in pages]

    async def with_scrollback(self) -> str | None:
        """Scrolls through a terminal's earlier lines, and back."""
        return None

    def part_at(self, offset: int) -> Part | None:
        return next((it for it in self.parts if it.span.start <= offset <= it.span.end), None)


class Value(Body):
    """A text of which nothing is known but its characters."""

    async def is_plain(self, span: Span) -> bool:
        return "\n" not in self.text


class Office(Protocol):
    """LibreOffice's own interface. Each method gives None for a window that it does not reach."""

    def is_connected(self, frame: Frame) -> bool: ...

    def released(self, frame: Frame) -> AbstractAsyncContextManager[None]:
        """Stay disconnected from its app, which otherwise does not end with its last window."""

    async def body(self, frame: Frame) -> Body | None: ...
