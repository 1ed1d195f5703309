"""Which of an app's top-level objects each of its windows is."""

from collections.abc import Iterable, Sequence

from deskhand.backends.linux.atspi.link.protocol import Role, State
from deskhand.backends.linux.atspi.placement import Placement
from deskhand.backends.linux.atspi.quirks.base import Toolkit, Visibility
from deskhand.backends.linux.atspi.raw import Raw
from deskhand.backends.linux.atspi.vocabulary import tidy
from deskhand.model.native import Frame

_CLOSE_ENOUGH = 60
_WINDOWS = (Role.FRAME, Role.DIALOG, Role.ALERT, Role.FILE_CHOOSER, Role.COLOR_CHOOSER)
_NEVER_WINDOWS = (Role.TOOL_TIP, Role.POPUP_MENU, Role.MENU)


def pair(frames: Sequence[Frame], tops: Sequence[Raw]) -> dict[int, Raw]:
    """Pair by title, size, place and focus. Twins are paired by age: both lists go oldest first."""
    scored = [
        (score, frame, top)
        for frame in frames
        for top in tops
        if top.role not in _NEVER_WINDOWS and (score := _likeness(frame, top))
    ]
    paired: dict[int, Raw] = {}
    for _, frame, top in sorted(scored, key=lambda entry: -entry[0]):
        if frame.id not in paired and top not in paired.values():
            paired[frame.id] = top
    return paired


def is_window(top: Raw) -> bool:
    return top.role in _WINDOWS and bool(top.states & State.SHOWING)


def count(toolkit: Toolkit, tops: Iterable[Raw]) -> int:
    """The windows among them. A dialog of GTK 4 may never claim SHOWING, or be a filler."""
    windows = (it for it in tops if it.role in (*_WINDOWS, Role.FILLER))
    return sum(toolkit.visibility(it) is Visibility.SHOWN for it in windows)


def is_sure(frame: Frame, frames: Sequence[Frame], top: Raw) -> bool:
    """Whether no other window fits as well, so that the pairing can be remembered."""
    own = _likeness(frame, top)
    return all(other.id == frame.id or _likeness(other, top) < own for other in frames)


def _likeness(frame: Frame, top: Raw) -> int:
    title, name = tidy(frame.title), tidy(top.name)
    fit = top.extents and Placement.of(top.extents, frame)
    same_size = bool(fit and fit.misfit < _CLOSE_ENOUGH * fit.scale and fit.scale >= 1)
    titled = 2 if name and name == title else int(bool(name and title) and name.startswith(title))
    # On Wayland, a window with no title of its own is given its program's name.
    titled = titled or int(not name and is_window(top) and title == frame.app)
    if not titled and not same_size:
        return 0
    same_place = bool(fit and same_size and abs(fit.x) + abs(fit.y) < 4)
    same_focus = bool(top.states & State.ACTIVE) == ("focused" in frame.states)
    return 8 * same_place + 4 * titled + 3 * same_size + same_focus
