"""What a process has loaded, which tells its toolkit where nothing else does."""

import contextlib
from pathlib import Path


def loaded_by(pid: int | None) -> str:
    """The paths of its mapped files, among other text. Empty if it is gone, or not the user's."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{pid}/maps").read_text(errors="replace")
    return ""
