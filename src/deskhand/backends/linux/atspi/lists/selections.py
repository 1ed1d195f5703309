"""What is selected, for a toolkit that tells it only when the holder is asked."""

from collections.abc import Sequence

from deskhand.backends.linux.atspi.link import protocol
from deskhand.backends.linux.atspi.link.gateway import Gateway
from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.raw import Raw

_HOLDERS = (Role.PAGE_TAB_LIST, Role.MENU_BAR, Role.MENU)


async def mark(gateway: Gateway, raws: Sequence[Raw]) -> None:
    """The current tab, and the open or highlighted item of each menu."""
    holders = {it.parent.ref: None for it in raws if it.parent and it.parent.role in _HOLDERS}
    chosen = await gateway.ask([(it, protocol.SELECTED_CHILD, 0) for it in holders])
    for raw in raws:
        raw.states |= State.SELECTED if raw.ref in chosen else 0


async def mark_icons(gateway: Gateway, raws: Sequence[Raw]) -> None:
    """Those on a canvas do not even tell that they are enabled, or that they can be selected."""
    icons = [(it, it.parent) for it in raws if it.parent and it.parent.is_icon_canvas()]
    bare = [(it, canvas) for it, canvas in icons if not it.states & State.SELECTABLE]
    answers = await gateway.ask(
        [(canvas.ref, protocol.IS_CHILD_SELECTED, it.index) for it, canvas in bare]
    )
    for (icon, canvas), is_selected in zip(bare, answers, strict=True):
        if is_selected is not None:
            icon.states |= State.SELECTABLE | canvas.states & (State.ENABLED | State.SENSITIVE)
            icon.states |= State.SELECTED if is_selected else 0
