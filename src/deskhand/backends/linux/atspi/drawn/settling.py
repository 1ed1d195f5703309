"""Which cells have told the same, in the same place, for long enough to have been drawn so."""

import time
from collections.abc import Hashable
from typing import Any

from deskhand.backends.linux.atspi.link.protocol import Ref

DRAWN = 0.15
_MOST_CELLS = 10_000


class Settling:
    def __init__(self) -> None:
        self._since: dict[Ref, tuple[Hashable, float]] = {}

    def is_settled(self, cell: Ref, state: Hashable) -> bool:
        now = time.monotonic()
        was, since = self._since.get(cell, (state, now))
        since = since if was == state else now
        keep(self._since, cell, (state, since))
        return now - since > DRAWN


def keep(records: dict[Any, Any], key: Hashable, record: object, most: int = _MOST_CELLS) -> None:
    """Past a limit, the one that was kept longest ago goes."""
    records.pop(key, None)
    records[key] = record
    if len(records) > most:
        del records[next(iter(records))]
