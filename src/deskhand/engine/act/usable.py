"""Whether a person could use an element: it is enabled, and no dialog or layer is in the way."""

from deskhand.backends.seam.elements import Hit
from deskhand.engine.find import windows
from deskhand.engine.find.finder import Finder, Found, blocked
from deskhand.engine.session.call import Call
from deskhand.model.errors import DeskhandError
from deskhand.model.native import Frame
from deskhand.model.quoting import quote


async def check(call: Call, finder: Finder, found: Found, needs_enabled: bool) -> None:
    view, node = found
    if (front := windows.front(view.frame, finder.frames)) is not view.frame:
        raise blocked(call, front)
    if view.modal and node is not view.root and not node.floating:
        line = [node, *node.ancestors()]
        page = next(it for it in view.modal.ancestors() if it.role == "document" or not it.parent)
        if page in line and view.modal not in line and not await _lies_on_modal(call, found):
            raise blocked(call, view.frame, call.element(view, view.modal))
    if needs_enabled and ("disabled" in node.states or await _is_dead_link(call, found)):
        element = call.element(view, node)
        raise DeskhandError(
            "disabled",
            f"{element.ref} {node.role} {quote(node.name)} is disabled",
            f"deskhand wait {element.ref} --state enabled",
            target=element,
        )


def check_no_newer_window(call: Call, finder: Finder, frame: Frame) -> None:
    """Text that is meant for a window which has just opened would be commands in the old one."""
    known = call.session.chosen_among
    newer = (it for it in finder.frames if known is not None and it.key not in known)
    rival = next((it for it in newer if it.pid == frame.pid and "focused" in it.states), frame)
    if rival.key != frame.key and not rival.is_dialog and not windows.named(call, finder.frames):
        new, old = call.window(rival), call.window(frame)
        raise DeskhandError(
            "ambiguous",
            f"{new.ref} {quote(rival.title)} has opened and has the focus, but {old.ref} is the "
            "current window; nothing was typed",
            f"deskhand grab {new.ref}, or deskhand grab {old.ref} to stay",
            candidates=[new, old],
        )


async def _lies_on_modal(call: Call, found: Found) -> bool:
    """The calendar or the list of a field in a page's dialog may be at the end of the page."""
    view, node = found
    if (
        not node.native
        or not view.modal
        or not any(it.role == "document" for it in node.ancestors())
    ):
        return False
    geometry = call.of(node).geometry
    place, under = [await geometry.locate(view.frame, it) for it in (node, view.modal)]
    if not place or not under or not under.contains(place.center):
        return False
    return await geometry.hit(view.frame, node, place.center) is Hit.TARGET


async def _is_dead_link(call: Call, found: Found) -> bool:
    view, node = found
    if node.role != "link" or call.options.via == "api" or not node.native:
        return False
    return await call.of(node).geometry.is_switched_off(view.frame, node)


async def check_no_backdrop(call: Call, found: Found) -> None:
    """A call would reach what no person can. An open drop-down may have laid one over itself."""
    view, node = found
    if call.options.via == "api" or not node.native or node.floating or "expanded" in node.states:
        return
    if node.gap != "relay" and (words := await call.of(node).geometry.backdrop(node)) is not None:
        element, said = call.element(view, node), f", which says {quote(words, 80)}" * bool(words)
        raise DeskhandError(
            "covered",
            f"{element.ref} {node.role} {quote(node.name)} is under a layer of the page{said}",
            "close that or wait for it to go; --via api would act through it",
            target=element,
        )
