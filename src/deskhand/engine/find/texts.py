"""Which of a window's texts a command means."""

from collections.abc import Sequence

from deskhand.engine.session.call import Call
from deskhand.engine.tree.view import View
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Node

FITS = frozenset({"textbox", "terminal", "document"})
_MOST_LISTED = 12


def around(node: Node) -> Node:
    """A paragraph's document, or else the node itself."""
    return next((it for it in node.ancestors() if it.is_paged and node.shares_text), node)


def is_comment(paragraph: Node) -> bool:
    """A comment hangs on a paragraph, with no frame or shape around it."""
    return paragraph.shares_text and paragraph.parent is not None and paragraph.parent.shares_text


def candidates(view: View, top: Node, *, to_change: bool = False) -> list[Node]:
    """The focused text, or else the documents and editors."""
    if top.role in FITS | {"combobox"} or top.shares_text:
        is_page = top.role == "document" and not top.is_paged
        if not (is_page and to_change):
            return [top]
    texts = [it for it in top.walk() if it.role in FITS or (it.role == "combobox" and it.editable)]
    texts = [it for it in texts if not it.shares_text and "password" not in it.states]
    is_main = [
        it for it in texts if it.role in ("document", "terminal") or "multiline" in it.states
    ]
    # The address bar, or the one for searching, often has the focus without being meant.
    beside = [it for it in texts if not is_main or it in is_main or not _is_in_toolbar(it)]
    if view.focused and (focused := around(view.focused)) in beside:
        return [focused]
    if any(it.gap == "sheet" for it in top.walk()):
        # Its formula bar would pass for an editor.
        message = "a spreadsheet is worked by its cells, and not as a text"
        raise DeskhandError("unsupported", message, "deskhand find WORDS, table, or fill cell=B2")
    if to_change:
        beside = [it for it in beside if it.role != "document" or it.is_paged]
    main = [it for it in beside if it in is_main]
    return [it for it in main if it.is_paged] or main or beside


def only(call: Call, view: View, found: Sequence[Node]) -> Node:
    """An editor comes before the page that it is on."""
    outer = {above for node in found for above in node.ancestors()}
    found = [it for it in found if it not in outer]
    if len(found) == 1:
        return found[0]
    if not found:
        message = "no text has the focus, and there is no document here"
        hint = "deskhand snapshot"
        if any(it.role == "canvas" for it in view.nodes):
            message += ", only a canvas"
            hint = "deskhand screenshot, and then work it with keys and the app's own search"
        raise DeskhandError("not_found", message, hint, candidates=[])
    shown = call.shown(view, found[:_MOST_LISTED])
    message = f"no text has the focus, and there are {len(found)} here; nothing was done"
    raise DeskhandError("ambiguous", message, f"name one, such as {shown[0].ref}", candidates=shown)


def _is_in_toolbar(node: Node) -> bool:
    return any(it.role == "toolbar" for it in node.ancestors())
