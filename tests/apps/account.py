"""How a test app tells what has happened to it. The file is its first argument after options."""

import contextlib
import json
import os
from pathlib import Path

# Longer than any toolkit holds a press back, so that a timer of this length fires after it.
BARRIER_MS = 300


class Account:
    def __init__(self, path, **state):
        self.path, self.state = Path(path), state
        self._asked = None

    def __getitem__(self, key):
        return self.state[key]

    def report(self, **changes):
        self.state.update(changes)
        draft = self.path.with_suffix(".new")
        draft.write_text(json.dumps(self.state))
        while draft.exists():
            # Windows does not replace a file while the test is reading it.
            with contextlib.suppress(PermissionError):
                os.replace(draft, self.path)

    def answer_barriers(self, later):
        """`later(ms, function)` is the toolkit's timer. See `App.stays` in the rig."""
        request = self.path.with_suffix(".barrier")
        token = request.read_text() if request.exists() else ""
        if token and token != self._asked:
            self._asked = token
            later(BARRIER_MS, lambda: self.report(barrier=token))
        later(30, lambda: self.answer_barriers(later))
