"""Which objects are painted by the app's own code, and tell nothing of what they show."""

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.model import roles

# A smaller drawing area is a ruler, a swatch or an ornament.
_LEAST_AREA = 32
_LEAST_CONTROL = 16
_LEAST_PAINTED = 150
_SILENT = frozenset({"generic", "group", "image"})
_SCROLLING = (Role.SCROLL_PANE, Role.DIRECTORY_PANE)
_TAKES_KEYS = State.FOCUSABLE | State.FOCUSED


def may_be_one(raw: Raw, role: str, toolkit: Toolkit) -> bool:
    """Whether only its size is left to tell."""
    if role not in _SILENT or _has_content(raw) or raw.omitted or raw.in_page or not raw.parent:
        return False
    if (
        raw.role == Role.DRAWING_AREA
        or is_own_control(raw)
        or (raw.role == Role.LAYERED_PANE and raw.ancestor(*_SCROLLING))
    ):
        return True
    # A view may have children that are all hidden, such as its scroll bars.
    is_view = raw.role == Role.FILLER and raw.states & _TAKES_KEYS
    if not is_view and (
        raw.count or (toolkit.is_only_layout(raw) and not raw.states & _TAKES_KEYS)
    ):
        return False
    if role == "image" and toolkit.has_own_name(raw):
        return False
    above = raw.parent
    # A tab may hold its page. In any other control, this is its icon or its padding.
    while above.parent and toolkit.role(above) not in roles.CONTROLS - {"tab"}:
        above = above.parent
    return not above.parent


def is_one(raw: Raw, role: str, toolkit: Toolkit) -> bool:
    if role not in _SILENT or _has_content(raw):
        return False
    if _is_scrolled(raw) and raw.states & State.FOCUSABLE and role != "image" and not raw.count:
        # A scrolling view, such as one of icons.
        return True
    # wxWidgets draws a list's rows in one part of what scrolls, and its header in another.
    is_list = raw.states & State.FOCUSABLE and raw.parent and _is_scrolled(raw.parent)
    least = _LEAST_AREA if raw.role == Role.DRAWING_AREA or is_list else _LEAST_PAINTED
    least = _LEAST_CONTROL if is_own_control(raw) else least
    is_large = raw.extents and min(raw.extents.width, raw.extents.height) >= least
    return bool(is_large) and may_be_one(raw, role, toolkit)


def is_own_control(raw: Raw) -> bool:
    """Of the app's own making, such as a field for tags."""
    takes_keys = raw.role == Role.FILLER and raw.states & State.FOCUSABLE
    is_small = not raw.extents or raw.extents.height < _LEAST_PAINTED
    return bool(takes_keys and raw.name and is_small and not _has_content(raw))


def _is_scrolled(raw: Raw) -> bool:
    return raw.parent is not None and raw.parent.role in _SCROLLING


def _has_content(raw: Raw) -> bool:
    """A view may have a message of its own drawing over it."""
    if raw.role != Role.FILLER or not raw.states & _TAKES_KEYS:
        return bool(raw.children)
    return any(
        it.role != Role.FILLER or it.name or it.children or it.states & _TAKES_KEYS
        for it in raw.children
    )
