"""LibreOffice."""

from deskhand.backends.atspi.protocol import Role, State
from deskhand.backends.atspi.quirks.gtk3 import Gtk3
from deskhand.backends.atspi.raw import Raw
from deskhand.backends.base import Pace


class LibreOffice(Gtk3):
    # It does most of its work from timers.
    pace = Pace(quiet=0.06, patience=0.6, starts_slowly=True)

    def role(self, raw: Raw) -> str:
        if raw.role == Role.PARAGRAPH and raw.states & State.EDITABLE:
            return "textbox"
        return super().role(raw)
