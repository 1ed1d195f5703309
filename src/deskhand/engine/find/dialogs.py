"""Which dialog is open, and what it says."""

from deskhand.engine.find import windows
from deskhand.engine.find.finder import Finder
from deskhand.engine.session.activity import Activity, persist
from deskhand.engine.session.call import Call
from deskhand.engine.session.options import TARGET_WAIT
from deskhand.engine.tree.view import View
from deskhand.model import roles
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame, Node
from deskhand.model.selectors import Selector, parse_selector


def frame_of(finder: Finder) -> Frame:
    """The front window, or if that is no dialog, the one dialog that it has open."""
    front = finder.front()
    if front.is_dialog:
        return front
    others = [it for it in windows.family(front, finder.frames) if it.is_dialog]
    return others[0] if len(others) == 1 else front


def inside(view: View) -> Node | None:
    drawn = [node for node in view.nodes[1:] if node.role == "dialog"]
    return view.modal or (view.root if view.root.role == "dialog" else drawn[-1] if drawn else None)


def buttons_of(dialog: Node) -> list[Node]:
    return [
        node
        for node in dialog.walk()
        if node.role == "button"
        and not node.checkable
        and not any(above.role in roles.ITEMS | {"toolbar"} for above in node.ancestors())
    ]


def words_of(dialog: Node) -> str:
    said = (
        node.value if node.role == "textbox" and "readonly" in node.states else node.name
        for node in dialog.walk()
        if node.role in ("text", "heading")
        or (node.role == "textbox" and "readonly" in node.states)
    )
    return "\n".join(filter(None, said))


async def awaited(call: Call, *, or_bare_chooser: bool = False) -> Selector:
    with Activity(call.desktop) as activity:

        async def find() -> Selector:
            finder = await Finder.begin(call, acting=True, activity=activity)
            view = await finder.look(frame_of(finder), call.scope())
            top = inside(view)
            if not top or not (top.children or (or_bare_chooser and view.frame.is_chooser)):
                why = "the dialog has no tree" if top else "no dialog is open"
                raise DeskhandError("not_found", why, "deskhand snapshot", candidates=[])
            return parse_selector(call.shown(view, [top])[0].ref)

        return await persist(activity, find, call.options.timeout_or(TARGET_WAIT), "not_found")
