"""Java Swing, through the ATK wrapper."""

from deskhand.backends.linux.atspi.quirks.base import Toolkit
from deskhand.backends.seam.reading import Pace


class Swing(Toolkit):
    # Calls are handed to another thread, and events come back from it.
    pace = Pace(quiet=0.05, patience=0.5)
    # The cache is filled from those events, and lags behind.
    has_cache = False
    accepting_button = 0
